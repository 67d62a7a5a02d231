import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { expect, test } from "vitest";
import { sharedName } from "../src/flow/tool-name";
import { transformer } from "../src/value/transformer";
import { get, makeFlow, pairs, reply, script } from "./support/flows";
import { ACCOUNT, signIn, signInOwner } from "./support/owner";
import { ask, postgresForFile } from "./support/postgres";
import { productForFile, publish } from "./support/suite";
import { addKey, addTeam } from "./support/teams";
import { makeTool } from "./support/tools";

const { newCluster } = postgresForFile();
const { product, upstream } = productForFile();
const env = await newCluster();
const database = env.HOOKLINE_DATABASE_URL;
const held = makeFlow("held", { out: reply("1"), hold: { type: "wait", config: { callback: true } } });
const [a, b] = await Promise.all([product.serve([held], { env }), product.serve([held], { env })]);

const saying = (name, word, more) => makeFlow(name, { answer: reply(`"${word}"`) }, more);
const refusal = (call) => call.then(String, ({ message }) => message);
/** What is promised. A server that is slower than this has to look before it answers, so load cannot fail a test. */
const aSecond = () => sleep(1000);

test("servers that start together publish their files once, and share the set-up link", async () => {
  const { entries } = await b.api.audit.list.query({ action: "published" });
  expect(entries).toMatchObject([{ name: "held", detail: "Version 1", times: 1 }]);

  expect(await a.client().account.status.query()).toEqual({ needsOwner: true });
  const owner = await signInOwner({ ...b, output: a.output });
  expect(await a.client().account.status.query()).toEqual({ needsOwner: false });
  expect(await refusal(signInOwner(a))).toMatch(/already has its owner/);
  expect(await a.client(owner.headers).account.me.query()).toMatchObject({ role: "owner" });
});

test("what is made on one server can be used on the other at once", async () => {
  const sales = await addTeam(a, "sales");
  const api = b.client(sales.headers);
  expect((await api.tools.callable.query()).length).toBeGreaterThan(0);
  await sales.api.teams.rename.mutate({ name: "Sales" });
  await a.api.teams.rename.mutate({ name: "Head office" });
  expect([(await api.account.me.query()).teamName, (await b.api.account.me.query()).teamName]).toEqual([
    "Sales",
    "Head office",
  ]);

  const id = await publish(a, makeTool("one", script("function main() { return { n: 1 }; }")));
  const run = () => refusal(api.tools.run.mutate({ name: sharedName("main", "one") }).then(({ result }) => result.n));
  await a.api.tools.share.mutate({ id, team: "sales", access: "execute" });
  expect(await run()).toBe("1");
  await a.api.tools.setDisabled.mutate({ id, disabled: true });
  expect(await run()).toMatch(/is disabled/);
  await a.api.tools.unshare.mutate({ id, team: "sales" });
  expect(await run()).toMatch(/^No .* is shared/);

  const key = await addKey(a, "editor");
  const asKey = () => fetch(`${b.url}/tools/main/one`, { method: "POST", headers: key.headers });
  expect((await asKey()).status).toBe(403);
  await a.api.keys.revoke.mutate({ id: key.id });
  expect((await asKey()).status).toBe(401);
});

test("publishing, renaming and rotating reach the other server's webhooks, and leave the rest as it is", async () => {
  const home = await upstream();
  const inner = await upstream(undefined, { host: "127.0.0.2" });
  const tokens = await upstream(() => ({ body: { access_token: "a-fetched-token", expires_in: 3600 } }));
  const auth = { type: "oauth2", tokenUrl: tokens.url, clientId: "id", clientSecret: "a client's secret" };
  const putSecret = (value) => a.api.credentials.putSecret.mutate({ name: "crm", value, hosts: [], replace: true });
  await putSecret("the first value");
  await a.api.credentials.putConnection.mutate({ name: "crm", hosts: ["127.0.0.1"], auth });
  const node = get(home.url, {
    auth: "crm",
    headers: pairs({ note: "<<secrets.crm>>" }),
  });
  await publish(b, makeFlow("sends", { node, answer: reply("1") }));
  await publish(a, makeFlow("inward", { node: get(inner.url), answer: reply("1") }));
  const renamed = await publish(a, saying("before", "old"));
  const gone = await publish(a, saying("gone", "here"));
  const locked = await publish(a, saying("locked", "in", { hook: { auth: undefined } }));
  const { token: oldToken } = await b.api.flows.get.query({ id: locked });
  const status = async (name, token) =>
    (await b.call(name, {}, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await Promise.all(["sends", "before", "gone", "locked"].map((name) => status(name, oldToken)))).toEqual([
    200, 200, 200, 200,
  ]);
  await status("inward");
  expect(inner.seen).toEqual([]);

  await putSecret("the second value");
  await (await signIn(a, ACCOUNT)).api.network.allow.mutate({ host: "127.0.0.2" });
  await a.api.flows.save.mutate({ id: renamed, revision: 1, flow: saying("after", "new") });
  await a.api.flows.publish.mutate({ id: renamed, revision: 2 });
  await a.api.flows.delete.mutate({ id: gone });
  const { token } = await a.api.flows.replaceToken.mutate({ id: locked });
  await aSecond();
  expect([await status("locked", oldToken), await status("locked", token)]).toEqual([401, 200]);
  expect([await status("sends"), await status("inward"), await status("before"), await status("gone")]).toEqual([
    200, 200, 404, 404,
  ]);
  expect((await b.call("after")).json()).toBe("new");
  expect(home.seen.map(({ headers }) => headers.note)).toEqual(["the first value", "the second value"]);
  // The connection has the secret's name, and has kept its token.
  expect(tokens.seen.length).toBe(1);

  await a.api.credentials.delete.mutate({ kind: "secret", name: "crm" });
  expect(await b.api.credentials.list.query()).toMatchObject({ secrets: [], connections: [{ name: "crm" }] });
  await publish(a, saying("before", "another"));
  expect((await b.call("before")).json()).toBe("another");

  const last = () => ask(database, "select max(number) from hookline.changes");
  const then = await last();
  await a.api.flows.save.mutate({ id: renamed, revision: 2, flow: saying("draft", "only") });
  await ask(database, "update hookline.flows set fired_until = 1; update hookline.api_keys set used_at = 1");
  expect(await last()).toEqual(then);
});

test("a stream ends when its access does, with no request to its server", async () => {
  const { id } = await b.call("held");
  const input = encodeURIComponent(JSON.stringify(transformer.serialize({ id })));
  const key = await addKey(a, "viewer");
  const person = await signIn(a, ACCOUNT);
  const ends = async ({ headers }, takeAway) => {
    const signal = AbortSignal.timeout(25_000);
    const response = await fetch(`${b.url}/api/trpc/runs.watch?team=main&input=${input}`, { headers, signal });
    const stream = response.body.pipeThrough(new TextDecoderStream());
    const reader = stream.getReader();
    for (let text = ""; !/^id: /m.test(text); ) text += (await reader.read()).value;
    reader.releaseLock();
    await takeAway();
    await expect(stream.pipeTo(new WritableStream())).rejects.toThrow("terminated");
  };
  await ends(key, () => a.api.keys.revoke.mutate({ id: key.id }));
  await ends(person, () => ask(database, "delete from hookline.sessions"));
});

test("changes that commit out of order are both found, by a server that was frozen too", async () => {
  const [slow, quick] = [await publish(a, saying("slow", "1")), await publish(a, saying("quick", "1"))];
  const other = new pg.Client(database);
  await other.connect();
  await other.query("begin");
  await other.query("update hookline.flows set published_id = null, published_name = null where id = $1", [slow]);
  await a.api.flows.unpublish.mutate({ id: quick });
  await b.api.account.me.query();
  expect([(await b.call("quick")).status, (await b.call("slow")).status]).toEqual([404, 200]);

  process.kill(b.pid, "SIGSTOP");
  await other.query("commit");
  await other.end();
  const late = b.call("slow");
  await aSecond();
  process.kill(b.pid, "SIGCONT");
  expect((await late).status).toBe(404);
});

test("a server that cannot look answers 503, and recovers", async () => {
  const other = new pg.Client(database);
  await other.connect();
  await other.query("begin; lock table hookline.changes");
  const health = async ({ url }) => (await fetch(`${url}/healthz`)).status;
  const [status, api, hook] = await Promise.all([
    health(b),
    b.api.flows.list.query().catch(({ data }) => data.httpStatus),
    aSecond().then(() => b.call("after")),
  ]);
  expect([status, api, hook.status, hook.id]).toEqual([503, 503, 503, null]);
  await other.end();
  for (const server of [a, b]) await expect.poll(() => health(server)).toBe(200);
  expect((await b.call("after")).json()).toBe("new");
});

test("a session that cannot be read, made or ended gives 503, and no token reaches the log", async () => {
  const { api, headers } = await signIn(a, ACCOUNT);
  const post = async (path, body) =>
    (await fetch(`${a.url}/api/auth/${path}`, { method: "POST", headers, body: JSON.stringify(body) })).status;
  await ask(database, "alter table hookline.sessions rename to away");
  const statuses = [
    await api.flows.list.query().catch(({ data }) => data.httpStatus),
    await post("sign-in/email", ACCOUNT),
    await post("sign-out"),
    (await fetch(`${a.url}/api/oauth/callback?state=1`, { headers, redirect: "manual" })).status,
  ];
  await ask(database, "alter table hookline.away rename to sessions");
  expect(statuses).toEqual([503, 503, 503, 503]);
  expect(a.output.err).not.toContain("params");
  expect(await post("sign-out")).toBe(200);
  expect(await refusal(api.flows.list.query())).toMatch(/Sign in/);
});

test("a published flow that cannot be read fails by itself", async () => {
  await publish(a, saying("damaged", "1"));
  await ask(database, "update hookline.flows set token = 'damaged' where name = 'damaged'");
  await b.api.account.me.query();
  expect([(await b.call("damaged")).status, (await b.call("after")).status]).toEqual([500, 200]);
});

test("servers follow a database that has lost its latest changes, as a replica may have", async () => {
  const revoked = await publish(a, saying("revoked", "1"));
  await a.api.credentials.putSecret.mutate({ name: "kept", value: "a kept value", hosts: [] });
  await publish(a, saying("lost", "1"));
  await a.api.credentials.putSecret.mutate({ name: "lost", value: "a lost value", hosts: [] });
  await b.api.account.me.query();
  // The numbers that are given out next are ones that both servers have passed.
  await ask(
    database,
    `set search_path = hookline; set session_replication_role = replica;
    update flows set published_id = null, published_name = null where name = 'lost';
    delete from credentials where name = 'lost'; delete from changes where name = 'lost';
    select setval(pg_get_serial_sequence('changes', 'number'), max(number)) from changes`,
  );
  await a.api.flows.unpublish.mutate({ id: revoked });
  for (const { api, call } of [a, b]) {
    expect((await api.credentials.list.query()).secrets).toMatchObject([{ name: "kept" }]);
    const answers = await Promise.all(["revoked", "lost", "after"].map((name) => call(name)));
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 200]);
  }
});
