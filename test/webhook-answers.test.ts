import { once } from "node:events";
import { request } from "node:http";
import { expect, test, vi } from "vitest";
import { get, makeFlow, pairs, reply } from "./support/flows";
import { ON_POSTGRES } from "./support/product";
import { productForFile, publish, runsOf } from "./support/suite";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();
const server = await product.serve();
const poll = (answer) => async () => (await fetch(new URL(answer.headers.get("location"), server.url))).json();

async function held() {
  const { opened, open } = gate();
  return { ...(await upstream(() => opened.then(() => ({ body: {} })))), open };
}

test.each([
  ["has no respond node", "later", {}, {}],
  ["passes its timeout", "slow", { reply: reply("{}") }, { timeout: 0.05 }],
])("a flow that %s answers 202, with an address to poll", async (_, name, steps, hook) => {
  const api = await held();
  await publish(server, makeFlow(name, { api: get(api.url), ...steps }, { hook }));
  const answer = await server.call(name);
  expect([answer.status, answer.json()]).toEqual([202, { run: answer.id }]);
  await expect.poll(api.paths).toEqual(["/"]);
  expect(await poll(answer)()).toEqual({ status: "running" });
  api.open();
  await expect.poll(poll(answer)).toEqual({ status: "succeeded" });
});

test("a run cannot be read through another flow's address", async () => {
  for (const name of ["one", "two"]) await publish(server, makeFlow(name, {}));
  const { id } = await server.call("one");
  expect((await server.call(`two/runs/${id}`, null, { method: "GET" })).status).toBe(404);
});

test("the first respond node answers, and the run goes on", async () => {
  const api = await held();
  const first = reply("1", { status: 201, headers: pairs({ "X-Run": "<<runId>>" }) });
  await publish(server, makeFlow("early", { first, api: get(api.url), second: reply("2") }));
  const answer = await server.call("early");
  expect([answer.status, answer.text, answer.headers.get("x-run")]).toEqual([201, "1", answer.id]);
  api.open();
  expect((await answer.run()).status).toBe("succeeded");
});

test("a run that ends without reaching a respond node answers 204", async () => {
  const api = await upstream();
  const wires = [
    ["start", "api"],
    ["api", "sorry", "error"],
  ];
  await publish(server, makeFlow("quiet", { api: get(api.url), sorry: reply("{}") }, { wires }));
  expect(await server.call("quiet")).toMatchObject({ status: 204, text: "", id: expect.any(String) });
});

test("a failed run answers 500 with no detail but its id", async () => {
  await publish(server, makeFlow("fails", { reply: reply("<<start.body.internal_name>>") }));
  const answer = await server.call("fails");
  expect(answer.status).toBe(500);
  expect(answer.json().error.message).toContain(answer.id);
  expect(answer.text).not.toMatch(/internal_name|missing_value/);
  expect((await answer.run()).error).toMatchObject({ node: "reply", code: "missing_value" });
});

test("an HTML reply escapes its values, and keeps its sandbox and its run's id whatever it types", async () => {
  const headers = pairs({
    "Content-Type": "text/html",
    "Content-Security-Policy": "default-src *",
    "X-Hookline-Run": "x",
  });
  const body = { type: "text", content: "<p><<start.body.a>></p>" };
  await publish(server, makeFlow("page", { reply: reply("", { headers, body }) }));
  const answer = await server.call("page", { a: "<b>&" });
  expect(answer.text).toBe("<p>&lt;b&gt;&amp;</p>");
  expect(answer.headers.get("content-security-policy")).toMatch(/(^|, )sandbox/);
  expect(answer.headers.get("content-security-policy")).not.toContain("allow-same-origin");
  expect((await answer.run()).status).toBe("succeeded");
});

test("CORS opens a flow to the listed origins, and a preflight needs no auth", async () => {
  const origin = "https://app.example.com";
  await publish(
    server,
    makeFlow("shared", {}, { hook: { cors: [origin], auth: { type: "token" }, methods: ["POST"] } }),
  );
  const asks = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };
  const preflight = (from) => server.call("shared", null, { method: "OPTIONS", headers: { origin: from, ...asks } });
  const allowed = ({ status, headers }) => [status, headers.get("access-control-allow-origin")];
  expect(allowed(await preflight(origin))).toEqual([204, origin]);
  expect((await preflight(origin)).headers.get("access-control-allow-headers")).toBe("authorization");
  expect(allowed(await preflight("https://other.example.com"))).toEqual([204, null]);
  expect(allowed(await server.call("shared", {}, { headers: { origin } }))).toEqual([401, origin]);
  expect(await runsOf(server, "shared")).toEqual([]);
});

test.each([
  ["runs", { HOOKLINE_MAX_RUNS: "2" }, {}],
  ["runs with dedupe keys", { HOOKLINE_MAX_RUNS: "2" }, { dedupe: "<<start.body.key>>" }],
  ["bytes", { HOOKLINE_MAX_PENDING_MB: "0.0025" }, {}],
])("past the limit of %s under way, callers get 503 and no run is lost", async (_, env, hook) => {
  const api = await held();
  // In a cluster, a run that nobody waits for is queued in the database, and takes no room until its turn.
  const steps = { api: get(api.url), ...(ON_POSTGRES && { reply: reply("1") }) };
  const small = await product.serve([makeFlow("busy", steps, { hook: { ...hook, timeout: 0.05 } })], { env });
  const call = (key) => small.call("busy", { key, padding: "x".repeat(1000) });
  const answers = await Promise.all(Array.from({ length: 20 }, (_, key) => call(key)));
  const taken = answers.filter(({ status }) => status === 202);
  expect(taken.length).toBe(2);
  for (const { status, id, headers } of answers.filter((each) => !taken.includes(each))) {
    expect([status, id, headers.has("retry-after")]).toEqual([503, null, true]);
  }
  // The refusal does not wait for the body, unless that could show the request to be a repeated delivery.
  if (hook.dedupe) expect((await call(answers.indexOf(taken[0]))).id).toBe(taken[0].id);
  else {
    const headers = { "content-type": "application/json", "content-length": 1000 };
    const unsent = request(`${small.url}/hooks/main/busy`, { method: "POST", headers });
    unsent.on("error", () => undefined).flushHeaders();
    expect((await once(unsent, "response"))[0].statusCode).toBe(503);
    unsent.destroy();
  }
  api.open();
  for (const answer of taken) expect((await answer.run()).status).toBe("succeeded");
  // A run's end can be read a moment before its room is free.
  const again = await vi.waitUntil(() => call("again").then((answer) => answer.status !== 503 && answer), 20_000);
  expect((await again.run()).status).toBe("succeeded");
});

test.runIf(process.platform === "linux")("more callers than it may have open files fail no run", async () => {
  const api = await held();
  const flow = makeFlow("busy", { api: get(api.url), reply: reply("1") }, { hook: { timeout: 0.05 } });
  const small = await product.serve([flow], { env: { OPEN_FILES: "400" } });
  const answers = await Promise.all(Array.from({ length: 500 }, () => small.call("busy").catch(() => ({}))));
  const taken = answers.filter(({ status }) => status === 202);
  expect(taken.length).toBe(100);
  api.open();
  const statuses = async () => (await runsOf(small, "busy")).map(({ status }) => status);
  await expect.poll(statuses).toEqual(taken.map(() => "succeeded"));
});
