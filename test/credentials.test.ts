import { describe, expect, test } from "vitest";
import { get, makeFlow, pairs, reply, values } from "./support/flows";
import { placesHolding } from "./support/kept";
import { signInOwner } from "./support/owner";
import { productForFile } from "./support/suite";
import { inTurn, ONE_DELIVERY, sentHeader, trying } from "./support/trying";

const { product, upstream } = productForFile();
const server = await product.serve([], { env: { HOOKLINE_SECRET_FIXED: "canary-fixed" } });
const { prepare, send } = trying(server);
const { credentials, network, flows, runs } = server.api;
const putSecret = (name, value, more) => credentials.putSecret.mutate({ name, value, hosts: [], ...more });
const putConnection = (name, auth, more) =>
  credentials.putConnection.mutate({ name, auth, hosts: ["127.0.0.1"], ...more });
const holding = (name) => ({ headers: pairs({ "X-Note": `<<secrets.${name}>>` }) });
const echo = () => upstream(({ headers }) => ({ body: { note: headers["x-note"] } }));

test("values are used, but are in no procedure's answer and in no file, and outlive a restart", async () => {
  const api = await echo();
  await putSecret("KEY", "canary-key");
  const kept = { proxy: "http://me:canary-proxy@proxy.test", tls: { cert: "public", key: "canary-private" } };
  await putConnection("crm", { type: "bearer", token: "canary-token" }, kept);
  const call = await prepare({ node: get(api.url, { auth: "crm", ...holding("KEY") }) });
  const { id } = await call();
  const answers = await Promise.all([
    credentials.list.query(),
    credentials.uses.query(),
    flows.get.query({ id: call.id }),
    runs.list.query({}),
    runs.get.query({ id }),
    runs.flow.query({ id }),
  ]);
  expect([JSON.stringify([answers, server.output]).match(/canary.*/), await placesHolding(server, "canary")]).toEqual([
    null,
    [],
  ]);
  expect(answers[1]).toMatchObject(["KEY", "crm"].map((name) => ({ name, flow: call.flow, node: "node", live: true })));
  await server.restart();
  await call();
  const sent = { headers: { authorization: "Bearer canary-token", "x-note": "canary-key" } };
  expect(api.seen).toMatchObject([sent, sent]);
});

test("a key that is stored as the user name, with no password, cannot be read either", async () => {
  await putConnection("pay", { type: "basic", username: "canary-live-key", password: "" });
  expect(JSON.stringify(await credentials.list.query())).not.toContain("canary");
});

test("rotation and deletion reach a published flow at once, cached or not", async () => {
  const api = await upstream();
  const save = async (value, replace) => {
    await putSecret("TURNING", value, { replace });
    await putConnection("turning", { type: "bearer", token: value }, { replace });
  };
  await save("first-value");
  const calls = [
    await prepare({ node: get(api.url, { ...holding("TURNING"), cache: 60 }) }),
    await prepare({ node: get(api.url, { auth: "turning", cache: 60 }) }),
  ];
  for (const call of calls) await call();
  await expect(save("second-value")).rejects.toThrow("already");
  await save("second-value", true);
  for (const call of calls) await call();
  await credentials.delete.mutate({ kind: "secret", name: "TURNING" });
  await credentials.delete.mutate({ kind: "connection", name: "turning" });
  for (const call of calls) expect((await call()).code).toBe("missing_value");
  const sent = api.seen.map(({ headers }) => headers["x-note"] ?? headers.authorization);
  expect(sent).toEqual(["first-value", "Bearer first-value", "second-value", "Bearer second-value"]);
});

test("hosts cannot be changed without the value, nor can a secret of the environment", async () => {
  await putSecret("PINNED", "pinned-value", { hosts: ["api.test"] });
  for (const value of ["", undefined])
    await expect(putSecret("PINNED", value, { replace: true })).rejects.toThrow("value");
  await expect(putSecret("FIXED", "other", { replace: true })).rejects.toThrow("environment");
  await expect(putConnection("anywhere", { type: "bearer", token: "t" }, { hosts: [] })).rejects.toThrow("hosts");
});

test("only the owner allows a host, and taking it back also ends open connections", async () => {
  const host = "127.0.0.2";
  const inner = await upstream(undefined, { host });
  const own = await product.serve();
  const [{ api }, call] = [await signInOwner(own), await trying(own).prepare({ node: get(inner.url) })];
  await expect(network.allow.mutate({ host })).rejects.toMatchObject({ data: { code: "FORBIDDEN" } });
  expect([(await send(inner.url)).code, (await call()).step.error.host]).toEqual(["blocked", host]);
  await expect(api.network.allow.mutate({ host: inner.url })).rejects.toThrow("no scheme");
  await api.network.allow.mutate({ host });
  await own.restart();
  expect((await call()).status).toBe("succeeded");
  await api.network.allow.mutate({ host, allowed: false });
  expect([(await call()).code, inner.seen.length]).toEqual(["blocked", 1]);
});

describe("a node that is run alone", () => {
  async function draft(name, steps) {
    const created = await flows.create.mutate({ flow: makeFlow(name, steps) });
    return async (alone) => server.ended((await runs.test.mutate({ ...created, request: {}, alone })).runId);
  }

  test("is the only one to send, and gets the real data of an earlier test", async () => {
    const api = await upstream(() => ({ body: { token: "canary-session" } }));
    const trial = await draft("chain", {
      login: get(`${api.url}/login`, { outputs: [{ name: "token", path: "token", secret: true }] }),
      pick: values({ token: "<<login.token>>" }),
      node: get(`${api.url}/node`, { headers: pairs({ "X-Note": "<<pick.token>>" }) }),
      last: get(`${api.url}/last`),
    });
    expect([(await trial({ node: "node" })).status, api.seen]).toEqual(["failed", []]);
    const { id } = await trial({ node: "login" });
    const run = await trial({ node: "node", sources: { login: id } });
    expect([api.paths(), sentHeader(api, "x-note")[1]]).toEqual([["/login", "/node"], "canary-session"]);
    expect(JSON.stringify(run)).not.toContain("canary");
  });

  test("cannot borrow from another flow", async () => {
    const steps = { first: get((await upstream()).url), node: reply("<<first.body>>") };
    const { id } = await (await draft("lender", steps))();
    await expect((await draft("borrower", steps))({ node: "node", sources: { first: id } })).rejects.toThrow(
      "own runs",
    );
  });

  test("does not unmask a secret that was rotated since the earlier test", async () => {
    await putSecret("ECHOED", "canary-echoed");
    const trial = await draft("echoing", { first: get((await echo()).url, holding("ECHOED")), node: values({}) });
    const { id } = await trial();
    await putSecret("ECHOED", "its-successor", { replace: true });
    expect(JSON.stringify(await trial({ node: "node", sources: { first: id } }))).not.toContain("canary");
  });
});

test("a retry does not unmask a secret that was rotated since the first try", async () => {
  await putSecret("RETRIED", "canary-retried");
  const flaky = await upstream(inTurn({ status: 401 }, {}));
  const steps = { first: get((await echo()).url, holding("RETRIED")), node: get(flaky.url) };
  const call = await prepare(steps, ONE_DELIVERY);
  await call();
  await putSecret("RETRIED", "its-successor", { replace: true });
  expect(JSON.stringify((await call()).steps)).not.toContain("canary");
});
