import pg from "pg";
import { afterAll, expect, test } from "vitest";
import { freePort } from "./support/databases";
import { get, makeFlow, post, reply } from "./support/flows";
import { CLIENT, startOAuthServer } from "./support/oauth-server";
import { signInOwner, throughProvider } from "./support/owner";
import { ask, postgresForFile } from "./support/postgres";
import { productForFile, publish } from "./support/suite";
import { outcomeOf } from "./support/trying";
import { gate } from "./support/upstream";

const { newCluster } = postgresForFile();
const { product, upstream } = productForFile();
/** It stands for the load balancer, at an address that the guard does not allow. */
const front = await upstream(undefined, { host: "127.0.0.2" });
const env = { ...(await newCluster()), HOOKLINE_PUBLIC_URL: front.url };
const DATABASE = env.HOOKLINE_DATABASE_URL;
const [a, b] = await Promise.all([0, 1].map(async () => product.serve([], { env, port: await freePort() })));
const owner = await signInOwner(a);
const provider = await startOAuthServer(`${front.url}/api/oauth/callback`);
afterAll(provider.close);

const PATIENT = { timeout: 20_000 };
const ONLY_POST = { hook: { methods: ["POST"] } };
const together = (count, work) => Promise.all(Array.from({ length: count }, (_, i) => work(i % 2 ? b : a)));
const statusOf = async ({ api }, name) =>
  (await api.credentials.list.query()).connections.find((each) => each.name === name)?.status;

/** Publishes a flow of one node, and gives a function that runs it on a server. */
async function prepare(name, node) {
  await publish(a, makeFlow(name, { node, reply: reply("<<node.body>>") }, ONLY_POST));
  await expect.poll(async () => (await b.call(name, {}, { method: "DELETE" })).status, PATIENT).toBe(405);
  return (server) => server.call(name);
}

/** Presses Connect on one server, and comes back from the provider to the other. */
async function connect(name, auth, visit) {
  await a.api.credentials.putConnection.mutate({ name, hosts: ["127.0.0.1"], auth });
  await expect.poll(() => statusOf(b, name), PATIENT).toBe("not_connected");
  const { url } = await owner.api.credentials.connect.mutate({ name, origin: a.url });
  const back = `/api/oauth/callback${await visit(new URL(url))}`;
  const finish = async (server) =>
    (await fetch(server.url + back, { headers: owner.headers, redirect: "manual" })).headers.get("location");
  expect([await finish(b), await finish(a)]).toEqual([
    expect.stringContaining(`connected=${name}`),
    expect.stringContaining("failed="),
  ]);
  await expect.poll(() => statusOf(a, name), PATIENT).toBe("connected");
}

/** A connection whose provider rotates tokens, and takes only the latest. It answers once `held` is open. */
async function rotating(name) {
  const made = { issued: 0, spoilt: 0, held: undefined };
  made.tokens = await upstream(async ({ text }) => {
    const sent = new URLSearchParams(text).get("refresh_token");
    if (sent && sent !== `canary-refresh-${made.issued}`) return { status: 400, body: { error: "invalid_grant" } };
    const number = ++made.issued;
    await made.held?.opened;
    return { body: { access_token: `canary-access-${number}`, refresh_token: `canary-refresh-${number}` } };
  });
  made.api = await upstream(({ headers }) => {
    const isLive = made.issued > made.spoilt && headers.authorization === `Bearer canary-access-${made.issued}`;
    return { status: isLive ? 200 : 401, body: {} };
  });
  const auth = { ...provider.auth, tokenUrl: made.tokens.url };
  await connect(name, auth, ({ searchParams }) => `?code=1&state=${searchParams.get("state")}`);
  made.call = await prepare(name, get(made.api.url, { auth: name }));
  /** Has server `a` begin a refresh, whose answer is held back. */
  made.beginRefresh = async () => {
    made.spoilt = made.issued;
    await made.call(a);
    made.held = gate();
    const pending = made.call(a).catch(() => undefined);
    await expect.poll(() => made.issued, PATIENT).toBe(made.spoilt + 1);
    return { pending };
  };
  return made;
}

/** Saves waiting for the leases to run out. Were they not to, it would leave them. */
const HURRY = `delete from hookline.memos where topic = 'token leases'
  and expires_at < extract(epoch from now() + interval '10 s') * 1000`;

test("a rate limit holds for the cluster", async () => {
  const times = [];
  const api = await upstream(() => ({ body: times.push(performance.now()) }));
  const call = await prepare("paced", get(api.url, { rateLimit: { requests: 3, per: 0.25 } }));
  const began = performance.now();
  expect((await together(12, call)).map(({ status }) => status)).toEqual(Array(12).fill(200));
  for (const [i, at] of times.entries()) expect(at - began).toBeGreaterThanOrEqual(Math.floor(i / 3) * 250);
});

test("requests that the database has held up do not all go at once", async () => {
  const api = await upstream();
  const call = await prepare("stalled", post(api.url, "{}", { rateLimit: { requests: 1, per: 0.25 } }));
  const lock = async (table) => {
    const client = new pg.Client(DATABASE);
    await client.connect();
    await client.query(`begin; lock table hookline.${table} in exclusive mode`);
    return () => client.end();
  };
  const count = async (rows) => (await ask(DATABASE, `select from hookline.${rows}`)).length;
  const before = await count("turns");
  // Each gets its turn, and then cannot note that it is sending.
  const freeTurns = await lock("turns");
  const calls = together(4, call);
  await expect.poll(() => count("runs where ms is null"), PATIENT).toBe(4);
  const freeRuns = await lock("runs");
  await freeTurns();
  await expect.poll(() => count("turns"), PATIENT).toBe(before + 4);
  const freed = performance.now();
  await freeRuns();
  expect((await calls).map(({ status }) => status)).toEqual(Array(4).fill(200));
  expect(performance.now() - freed).toBeGreaterThanOrEqual(500);
});

test("a sign-in ends on another server, and the servers refresh once between them", async () => {
  await connect("crm", provider.auth, async (page) => (await throughProvider(page)).search);
  const client = { type: "oauth2", ...CLIENT, tokenUrl: provider.auth.tokenUrl };
  for (const [name, auth, grant] of [
    ["person", "crm", "refresh_token"],
    ["client", client, "client_credentials"],
  ]) {
    const call = await prepare(name, get(`${provider.url}/api`, { auth }));
    await together(2, call);
    for (const server of [a, b]) {
      await provider.revokeLastToken();
      provider.grants.length = 0;
      expect((await outcomeOf(await call(server))).code).toBe("http_status");
      // The other server knows of the refusal too.
      const statuses = (await together(8, call)).map(({ status }) => status);
      expect([statuses, provider.grants]).toEqual([Array(8).fill(200), [grant]]);
    }
  }
  expect(JSON.stringify(await ask(DATABASE, "select * from hookline.memos"))).not.toContain(provider.tokens.at(-1));
});

test("wrong passwords are counted on all servers together", async () => {
  const statuses = await together(14, async ({ url }) => {
    const body = JSON.stringify({ email: "nobody@example.com", password: "a wrong password" });
    const headers = { "content-type": "application/json", origin: front.url };
    return (await fetch(`${url}/api/auth/sign-in/email`, { method: "POST", headers, body })).status;
  });
  expect(statuses.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
});

test("an address listens on every server, for one call", async () => {
  const { id } = await a.api.flows.create.mutate({ flow: makeFlow("draft", {}, ONLY_POST) });
  const { token, url } = await a.api.samples.listen.mutate({ id });
  const send = async (server, method = "POST") =>
    (await fetch(url.replace(front.url, server.url), { method, body: "9223372036854775807" })).status;
  expect(await send(b, "DELETE")).toBe(405);
  expect((await a.api.samples.heard.query({ token })).refusal).toContain("DELETE");
  expect((await together(4, send)).sort()).toEqual([200, 410, 410, 410]);
  for (const { api } of [a, b])
    expect(JSON.stringify(await api.samples.heard.query({ token }))).toContain("9223372036854775807");
  await b.api.samples.stop.mutate({ token });
  expect(await a.api.samples.heard.query({ token })).toEqual({ status: "ended" });
});

test("a refresh that a frozen server began holds up the others only for a while, and is kept", async () => {
  const made = await rotating("frozen");
  const { pending } = await made.beginRefresh();
  process.kill(a.pid, "SIGSTOP");
  try {
    made.held.open();
    await ask(DATABASE, HURRY);
    expect((await outcomeOf(await made.call(b))).error.message).toContain("Connect");
    expect(await statusOf(b, "frozen")).toBe("expired");
  } finally {
    process.kill(a.pid, "SIGCONT");
  }
  await pending;
  await expect.poll(() => statusOf(b, "frozen"), PATIENT).toBe("connected");
  expect([(await made.call(b)).status, made.issued]).toEqual([200, 2]);
});

test("a refresh that ends while PostgreSQL is away is not lost, or made again", async () => {
  const made = await rotating("outage");
  await made.beginRefresh();
  const name = new URL(DATABASE).pathname.slice(1);
  const tell = (text) => ask(DATABASE.replace(/\w+$/, "postgres"), text);
  await tell(`alter database ${name} allow_connections false`);
  await tell(`select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}'`);
  made.held.open();
  await expect.poll(() => a.output.out + a.output.err, PATIENT).toContain("not currently accepting");
  await tell(`alter database ${name} allow_connections true`);
  await expect.poll(async () => (await made.call(b)).status, PATIENT).toBe(200);
  expect(made.tokens.seen.length).toBe(2);
});

test("the cluster's own webhooks pass the guard, on a server and on a worker, and nothing else there does", async () => {
  await prepare("inner", get((await upstream(() => ({ body: [7] }))).url));
  const own = await prepare("outer", post("<<baseUrl>>/hooks/main/inner", "{}"));
  const other = await prepare("astray", get("<<baseUrl>>/healthz"));
  for (const server of [a, b])
    expect([(await own(server)).json(), (await outcomeOf(await other(server))).code]).toEqual([[7], "blocked"]);
  expect(front.seen).toEqual([]);

  const start = { type: "schedule", config: { cron: "* * * * * *" } };
  await publish(a, makeFlow("ticking", { start, node: post("<<baseUrl>>/hooks/main/inner", "{}") }));
  await product.worker(env);
  await Promise.all([a.stop("SIGTERM"), b.stop("SIGTERM")]);
  await expect.poll(front.paths, PATIENT).toContain("/hooks/main/inner");
});
