import { expect, test } from "vitest";
import { MASK } from "../src/value/mask";
import { get, makeFlow, pairs, script } from "./support/flows";
import { startMcpServer } from "./support/mcp-server";
import { gates } from "./support/runs";
import { productForFile, publish, runsOf } from "./support/suite";
import { addKey, addTeam } from "./support/teams";
import { caller, callOf, makeTool, param, toolNamed } from "./support/tools";

const { product, upstream } = productForFile();
const KEY = "sk-owner-canary-77c1";
const TYPED = { query: "typed-in-the-query", path: "T0a1b2c3d4e5f6g7h8", token: "typed-bearer-token" };
const held = gates();
let broken = true;
const crm = await upstream((seen) => {
  const { url, headers } = seen;
  if (url.startsWith("/held")) return held.behave(seen);
  if (url.startsWith("/file"))
    return { body: url.endsWith("echo") ? `key: ${headers["x-key"]}` : "plain", headers: { "content-type": "a/b" } };
  if (url.startsWith("/labelled")) return { body: "plain", headers: { "content-type": `a/${headers["x-key"]}` } };
  if (url.startsWith("/go/")) return { status: 307, headers: { location: decodeURIComponent(url.slice(4)) } };
  if (url.startsWith("/flaky") && broken) return { status: 503, body: { key: headers["x-key"] } };
  return { body: { tier: "gold", url: decodeURIComponent(url), headers, encoded: btoa(headers["x-key"] ?? "") } };
});
const server = await product.serve([], { env: { HOOKLINE_SECRET_CRM: KEY } });
const { api } = server;
const [sales, third] = [await addTeam(server, "sales-eu", "Sales"), await addTeam(server, "third")];

const keyed = (path, more) => get(crm.url + path, { headers: pairs({ "X-Key": "<<secrets.CRM>>" }), ...more });
const q = { params: [param("q")] };
const PRIVATE = new RegExp([KEY, btoa(KEY), ...Object.values(TYPED), "127\\.0\\.0\\.1", crm.port].join("|"));

async function lend(tool, team = "sales-eu", owner = server) {
  const id = await publish(owner, tool);
  await owner.api.tools.share.mutate({ id, team, access: "execute" });
  return id;
}

const hook = async (name, body = {}) =>
  (await fetch(`${server.url}/hooks/sales-eu/${name}`, { method: "POST", body: JSON.stringify(body) })).headers.get(
    "x-hookline-run",
  );

async function ended(id) {
  await expect.poll(async () => (await sales.api.runs.get.query({ id })).ms, { timeout: 20_000 }).not.toBeNull();
  return sales.api.runs.get.query({ id });
}

test("a tool is seen when shared to read, runs as its owner's when shared to execute, and is gone when taken back", async () => {
  const node = keyed(`/${TYPED.path}?api_key=${TYPED.query}&q={q}`, { auth: { type: "bearer", token: TYPED.token } });
  const id = await publish(server, makeTool("echo", node, { ...q, description: "Echoes" }));
  await publish(sales, caller("uses", "main-echo", { q: "<<start.body.q?>>" }));
  const failure = async () => (await ended(await hook("uses"))).error?.message;
  expect(await failure()).toBe("No tool called main-echo is shared with this team.");
  await expect(sales.api.tools.get.query({ id })).rejects.toThrow(/No such tool/);

  const editor = await addKey(server, "editor");
  await expect(editor.api.tools.share.mutate({ id, team: "sales-eu", access: "read" })).rejects.toThrow(/admin/);
  await expect(api.tools.share.mutate({ id, team: "nobody", access: "read" })).rejects.toThrow(/no team "nobody"/);
  await api.tools.share.mutate({ id, team: "sales-eu", access: "read" });
  const card = await sales.api.tools.get.query({ name: "main-echo" });
  expect(card).toMatchObject({ description: "Echoes", params: [{ name: "q" }], access: "read", owner: "main" });
  expect(await failure()).toMatch(/read-only/);
  expect((await sales.api.tools.callable.query()).map(({ name }) => name)).not.toContain("main-echo");
  await expect(sales.api.flows.get.query({ id })).rejects.toThrow(/no such/);
  await expect(sales.api.tools.setDisabled.mutate({ id, disabled: true })).rejects.toThrow(/owns/);
  await expect(sales.api.tools.share.mutate({ id, team: "third", access: "read" })).rejects.toThrow(/owns/);
  expect(crm.seen).toEqual([]);

  const cli = (...args) => product.command(["tools", ...args], { HOOKLINE_URL: server.url });
  expect((await cli("share", "echo", "sales-eu", "--execute")).code).toBe(0);
  const run = await ended(await hook("uses", { q: "a" }));
  // The start of a guess comes back as it was sent, right or wrong.
  const guess = `${KEY.slice(0, 14)}…`;
  const direct = await sales.api.tools.run.mutate({ name: "main-echo", args: { q: guess } });
  expect(direct.result.url).toContain(guess);
  expect(crm.seen[0].headers).toMatchObject({ "x-key": KEY, authorization: `Bearer ${TYPED.token}` });
  expect([run.steps[1].output.result.tier, run.steps[1].child, direct.run]).toEqual(["gold", undefined, undefined]);
  const listed = await toolNamed(sales, "main-echo");
  expect(listed).toMatchObject({ source: "shared", owner: { slug: "main" }, access: "execute", calls: 2 });
  const [, theirs] = await runsOf(server, "echo");
  expect(JSON.stringify([run.steps.slice(1), direct, card, listed])).not.toMatch(PRIVATE);
  expect([JSON.stringify(run).includes(theirs.id), theirs.parent]).toEqual([false, undefined]);
  await expect(sales.api.runs.get.query({ id: theirs.id })).rejects.toThrow(/no run/);

  await api.tools.run.mutate({ name: "echo" });
  expect(await toolNamed(server, "echo")).toMatchObject({ teams: 1, calls: 3 });
  expect((await sales.api.tools.statistics.query({ id })).teams).toMatchObject([{ slug: "sales-eu", calls: 2 }]);
  expect(await api.tools.users.query({ id })).toEqual({
    uses: [],
    teams: [{ slug: "sales-eu", name: "Sales", count: 1 }],
  });
  const actors = async (team, action) =>
    (await team.api.audit.list.query({ action })).entries.map(({ actor, name }) => `${actor}: ${name}`);
  expect(await actors(server, "used")).toEqual(["the team sales-eu: echo", "the team sales-eu: echo"]);
  expect(await actors(sales, "used")).toEqual(["sales-eu admin (API key): main-echo", "the flow uses: main-echo"]);
  expect(await actors(server, "ran")).toEqual(["API key: echo"]);

  await api.tools.setDisabled.mutate({ id, disabled: true });
  expect(await failure()).toBe("The tool main-echo is disabled. Ask the team main to enable it.");
  await api.tools.setDisabled.mutate({ id, disabled: false });
  await api.tools.unshare.mutate({ id, team: "sales-eu" });
  expect([await failure(), await toolNamed(sales, "main-echo")]).toEqual([expect.stringMatching(/No tool/), undefined]);
});

test("errors and files tell nothing of the owner's connection", async () => {
  const closed = await upstream();
  closed.close();
  const database = { connection: { type: "postgres", url: `postgres://hidden:secret@127.0.0.1:${closed.port}/books` } };
  await lend(makeTool("down", get(closed.url)));
  await lend(makeTool("books", { type: "database", config: { ...database, query: "select 1" } }));
  await lend(makeTool("file", keyed("/file/{q}"), q));
  const run = (name, args) => sales.api.tools.run.mutate({ name: `main-${name}`, args });
  expect((await run("down")).error).toEqual({ code: "network", message: "Its service could not be reached." });
  expect((await run("books")).error.message).not.toMatch(/hidden|books|127/);
  expect((await run("file", { q: "echo" })).error).toMatchObject({ code: "blocked" });
  await lend(makeTool("labelled", keyed("/labelled")));
  expect((await run("labelled")).result.type).toBe(`a/${MASK}`);
  const answer = await fetch(`${server.url}/tools/sales-eu/main-file?q=safe`, { method: "POST", ...sales });
  expect(await answer.text()).toBe("plain");
});

test("the caller downloads the files of its result, and no other of the owner's run", async () => {
  const cli = (...args) => product.command(args, { HOOKLINE_URL: server.url, HOOKLINE_API_KEY: sales.key });
  expect(await cli("tools", "call", "main-file", "--input", '{"q":"safe"}')).toMatchObject({ code: 0, out: "plain" });

  const id = await lend(
    makeTool("pair", script("function main({ a, b }) { return { shown: [a], kept: b }; }"), {
      params: [param("a", "file"), param("b", "file")],
      responsePath: "shown",
    }),
  );
  await api.tools.share.mutate({ id, team: "third", access: "execute" });
  const sent = ["a", "b"].map((key) => ({ key, name: key, type: "a/b", base64: btoa(`bytes of ${key}`) }));
  const { result, files } = await sales.api.tools.run.mutate({ name: "main-pair", files: sent });
  expect(files.paths).toEqual([["result", 0]]);
  expect((await cli("runs", "file", files.run, result[0].$file)).out).toBe("bytes of a");
  const status = async (team, file, run = files.run) =>
    (await fetch(`${server.url}/api/runs/${run}/files/${file.$file}`, team)).status;
  const { kept } = (await server.ended(files.run)).steps[1].output.result;
  const own = await api.tools.run.mutate({ name: "pair", files: sent });
  const refused = [status(sales, kept), status(third, result[0]), status(sales, own.result[0], own.run)];
  expect(await Promise.all(refused)).toEqual([404, 404, 404]);

  const withheld = await fetch(`${server.url}/tools/sales-eu/main-file?q=echo`, { method: "POST", ...sales });
  const run = await server.ended(withheld.headers.get("x-hookline-run"));
  expect(await status(sales, run.steps[1].output.body, run.id)).toBe(404);
  await api.tools.unshare.mutate({ id, team: "sales-eu" });
  expect(await status(sales, result[0])).toBe(404);

  const brief = await lend(makeTool("brief", keyed("/file/safe")));
  await publish(sales, makeFlow("keeps", { t: callOf("main-brief") }));
  const keeps = await ended(await hook("keeps"));
  await api.flows.delete.mutate({ id: brief });
  expect((await cli("runs", "file", keeps.id, keeps.steps[1].output.result.$file)).out).toBe("plain");
});

test("a redirect that the caller chose takes nothing that is typed into the tool", async () => {
  const elsewhere = await upstream();
  const headers = pairs({ "X-Shop-Token": "typed", "Accept-Language": "da" });
  await lend(makeTool("goes", get(`${crm.url}/go/{q}`, { headers }), q));
  await lend(
    makeTool("posts", get(`${crm.url}/go/{q}`, { method: "POST", body: { type: "text", content: "typed" } }), q),
  );
  const run = (name) => sales.api.tools.run.mutate({ name: `main-${name}`, args: { q: elsewhere.url } });
  expect([(await run("goes")).error, (await run("posts")).error?.code]).toEqual([undefined, "blocked"]);
  expect(elsewhere.seen).toMatchObject([{ headers: { "accept-language": "da" } }]);
  expect(elsewhere.seen[0].headers).not.toHaveProperty("x-shop-token");
});

test("a stored MCP server's host and token are masked", async () => {
  const remote = await startMcpServer(upstream, { token: "canary-mcp-token" });
  await api.mcp.put.mutate({ name: "tracker", server: { url: `${remote.url}/mcp`, token: "canary-mcp-token" } });
  const args = { link: `${remote.url}/issues/1`, token: "canary-mcp-token" };
  await lend(makeTool("tracks", { type: "mcp", config: { server: "tracker", tool: "echo", args } }));
  const { result } = await sales.api.tools.run.mutate({ name: "main-tracks" });
  expect(result).toEqual({ link: `${MASK}/issues/1`, token: MASK });
});

test.each([
  ["host", get("http://{q}.localhost/", { headers: pairs({ "X-Custom": "typed" }) })],
  ["proxy", get(crm.url, { proxy: "{q}" })],
  ["header", get(crm.url, { headers: pairs({ "{q}": "x" }) })],
])("a tool whose %s is up to its caller is not lent, even through another", async (name, node) => {
  const id = await publish(server, makeTool(`by_${name}`, node, q));
  await expect(api.tools.share.mutate({ id, team: "sales-eu", access: "execute" })).rejects.toThrow(/must be fixed/);
  const outer = await lend(makeTool(`via_${name}`, get(crm.url), q));
  const flow = makeTool(`via_${name}`, callOf(`by_${name}`, { q: "<<q>>" }), q);
  await api.flows.publish.mutate({ id: outer, ...(await api.flows.save.mutate({ id: outer, revision: 1, flow })) });
  await expect(sales.api.tools.run.mutate({ name: `main-via_${name}` })).rejects.toThrow(/must be fixed/);
});

test("a team cannot pass on a tool that it was lent", async () => {
  const id = await lend(makeTool("inner", keyed("/inner"), { responsePath: "tier" }));
  await lend(makeTool("outer", callOf("main-inner")), "third", sales);
  const run = () => third.api.tools.run.mutate({ name: "sales-eu-outer" });
  expect([(await run()).error.code, crm.paths().includes("/inner")]).toEqual(["forbidden", false]);
  await api.tools.share.mutate({ id, team: "third", access: "execute" });
  expect((await run()).result).toBe("gold");
});

test("an error does not name what the tool calls", async () => {
  const id = await publish(server, makeTool("payroll", keyed("/payroll")));
  await lend(makeTool("front", callOf("payroll", { extra: "<<q>>" }), q));
  const said = async () => (await sales.api.tools.run.mutate({ name: "main-front", args: { q: "1" } })).error;
  expect((await said()).message).toMatch(/^What it calls refused its args/);
  await api.tools.setDisabled.mutate({ id, disabled: true });
  expect(await said()).toEqual({
    code: "forbidden",
    message: "It calls a flow or tool that is disabled, or that it may not call.",
  });
  await api.flows.delete.mutate({ id });
  expect(await said()).toEqual({ code: "not_found", message: "It calls a flow or tool that is missing." });
  expect((await api.tools.run.mutate({ name: "front", args: { q: "1" } })).error.message).toContain("payroll");
});

test("the caller's secrets are masked in the owner's run, and a bound one does not get there", async () => {
  const put = (name, value, hosts) => sales.api.credentials.putSecret.mutate({ name, value, hosts });
  await put("OPEN", "caller-open-secret", []);
  await put("BOUND", "caller-bound-secret", ["api.example.com"]);
  await lend(makeTool("takes", keyed("/takes?q={q}"), q));
  await publish(sales, caller("gives", "main-takes", { q: "<<start.body.q ?? secrets.OPEN>>" }));
  expect((await ended(await hook("gives"))).status).toBe("succeeded");
  const [{ id }] = await runsOf(server, "takes");
  expect(crm.paths().at(-1)).toBe("/takes?q=caller-open-secret");
  expect(JSON.stringify(await api.runs.get.query({ id }))).not.toContain("caller-open");
  expect((await ended(await hook("gives", { q: "caller-bound-secret" }))).error.code).toBe("blocked");
  await expect(publish(sales, caller("bound", "main-takes", { q: "<<secrets.BOUND>>" }))).rejects.toThrow(/bound/);
});

test("retrying, cancelling and a crash reach across teams", async () => {
  await lend(makeTool("flaky", keyed("/flaky", { method: "POST", idempotent: true })));
  await lend(makeTool("slow", keyed("/held/{q}"), q));
  await publish(sales, makeFlow("retried", { t: callOf("main-flaky") }));
  await publish(sales, makeFlow("waits", { t: callOf("main-slow", { q: "<<start.body.q>>" }) }));

  const failed = await ended(await hook("retried"));
  expect(failed.error.message).toBe("In the tool main-flaky: Its service answered 503.");
  broken = false;
  expect((await ended((await sales.api.runs.retry.mutate({ id: failed.id })).id)).status).toBe("succeeded");
  const keys = crm.seen.filter(({ url }) => url === "/flaky").map(({ headers }) => headers["idempotency-key"]);
  expect(keys).toEqual([expect.any(String), keys[0]]);

  const [cancelled, crashed] = [await hook("waits", { q: "cancel" }), await hook("waits", { q: "crash" })];
  await expect.poll(() => crm.paths().filter((path) => path.startsWith("/held")).length).toBe(2);
  await sales.api.runs.cancel.mutate({ id: cancelled });
  await server.restart();
  held.open("/held/crash");
  expect((await ended(crashed)).steps[1]).toMatchObject({ status: "succeeded", output: { result: {} } });
  expect((await runsOf(server, "slow")).map(({ status }) => status).sort()).toEqual(["cancelled", "succeeded"]);
  expect((await toolNamed(sales, "main-slow")).access).toBe("execute");
});

test.each([
  ["whole", undefined, { tier: "gold", headers: MASK }],
  ["inside", "headers.pin", MASK],
  ["beside", "tier", "gold"],
  ["searched", "$..pin", MASK],
])("another team gets no short part of a secret output: %s", async (name, responsePath, result) => {
  const outputs = [{ name: "login", path: "headers", secret: true }];
  await lend(makeTool(name, get(crm.url, { headers: pairs({ Pin: "4711" }), outputs }), { responsePath }));
  expect(await sales.api.tools.run.mutate({ name: `main-${name}`, args: {} })).toMatchObject({ result });
});
