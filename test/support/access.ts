import { vi } from "vitest";
import { get, makeFlow, pairs, reply, values } from "./flows";
import { startMcpServer } from "./mcp-server";
import { publish } from "./suite";
import { addKey, addPerson, addTeam, PASSWORD, tokenOf } from "./teams";

/** In whatever the team `main` has written, and so in nothing that another team may read. */
export const PRIVATE = "main-only";
/** In every credential, and so in nothing that a viewer may read. */
export const SECRET = "credential-canary";

const hook = { auth: { type: "token" }, mcp: true };
const auth = { type: "bearer", token: `${SECRET}-typed` };

/** Gives the team `main` one of everything, and gives their names and ids. */
export async function furnish(server, upstream) {
  const { api } = server;
  const outside = await upstream(({ url }) => ({
    status: url === "/fail" ? 400 : 200,
    body: { results: [], PRIVATE },
  }));
  const mcp = await startMcpServer(upstream);
  const hosts = ["127.0.0.1", `${PRIVATE}.example.com`];
  const signIn = { clientId: PRIVATE, clientSecret: SECRET, authorizeUrl: outside.url, tokenUrl: outside.url };
  const database = { type: "redis", host: "127.0.0.1", port: outside.port, password: `${SECRET}-db` };
  await Promise.all([
    api.credentials.putSecret.mutate({ name: "KEPT", value: `${SECRET}-secret`, hosts }),
    api.credentials.putSecret.mutate({ name: "DOOMED", value: `${SECRET}-doomed`, hosts }),
    api.credentials.putConnection.mutate({ name: "provider", hosts, auth: { type: "oauth2Code", ...signIn } }),
    api.databases.put.mutate({ name: "cache", target: database }),
    api.mcp.put.mutate({ name: "tracker", server: { url: `${mcp.url}/mcp`, token: `${SECRET}-mcp` } }),
    api.engines.put.mutate({ name: "searxng", url: `${outside.url}/${PRIVATE}` }),
    api.teams.rename.mutate({ name: PRIVATE }),
    addTeam(server, "partner", PRIVATE),
  ]);

  const headers = pairs({ "X-API-Key": `${SECRET}-header`, "X-Stored": "<<secrets.KEPT>>" });
  const call = get(`${outside.url}/<<start.query.path>>`, { auth, headers });
  const file = makeFlow("billing", { call, out: reply("1") }, { hook, description: PRIVATE });
  const node = get(outside.url, { auth });
  const toolFile = { format: "hookline/1", kind: "tool", name: "lookup", description: PRIVATE, node };
  const hold = { type: "wait", config: { callback: true } };
  const [flow, tool, approval] = await Promise.all([
    publish(server, file),
    publish(server, toolFile),
    publish(server, makeFlow("approval", { link: values({ to: "<<resumeUrl.hold>>" }), out: reply("1"), hold })),
  ]);
  const { token } = await api.flows.get.query({ id: flow });
  const order = (path, body, more) =>
    server.call(`billing?path=${path}`, body, { headers: { authorization: `Bearer ${token}`, ...more } });
  const run = await (await order("ok", { PRIVATE })).run();
  const failed = await (await order("fail", { PRIVATE })).run();
  const upload = await (await order("ok", Buffer.from(PRIVATE), { "content-type": "image/png" })).run();
  const waiting = (await server.call("approval", { PRIVATE })).id;
  const addressOf = async () =>
    (await api.runs.get.query({ id: waiting })).steps.find((step) => step.resumeUrl)?.resumeUrl;
  const resumeUrl = await vi.waitUntil(addressOf, 20_000);

  const [listener, invitation, key, member] = await Promise.all([
    api.samples.listen.mutate({ id: flow }),
    api.invitations.create.mutate({ role: "viewer", name: PRIVATE }),
    addKey(server, "editor", server, `${PRIVATE} key`),
    addPerson(server, "editor", server, PRIVATE),
    api.versions.keep.mutate({ id: flow, flow: file, note: PRIVATE }),
    api.insights.setState.mutate({ id: flow, mode: "live", key: "seen", value: PRIVATE }),
    api.tools.share.mutate({ id: tool, team: "partner", access: "read" }),
    api.tools.run.mutate({ name: "lookup" }),
  ]);
  return {
    outside,
    mcp,
    database,
    file,
    ids: { flow, tool, approval, run: run.id, failed: failed.id, upload: upload.id, waiting },
    fileId: upload.steps[0].output.body.$file,
    listener,
    invitation,
    key,
    member: (await member.api.account.me.query()).user.id,
    resumeUrl,
    /** What lets its holder act. */
    powers: [SECRET, token, resumeUrl.split("/").at(-1), listener.token, tokenOf(invitation), key.key],
  };
}

/**
 * Every procedure, as `[who may call it, what another team's admin gets, an input that is valid in main]`.
 *
 * Who may call it is `anyone`, any `person` who is signed in, a least role, or `operator` for those who run the server.
 * Another team's admin is `refused`, or gets an answer about their `own` team. The owner of `main` calls them in this
 * order, so what destroys comes last. A fourth item is the refusal that even the owner gets.
 */
export function proceduresOf(main, revisionOf) {
  const { ids, file, listener, outside, mcp, database } = main;
  const [flow, tool, run] = [ids.flow, ids.tool, ids.run].map((id) => ({ id }));
  const draft = (more) => async () => ({ ...flow, revision: await revisionOf(ids.flow), ...more });
  const fresh = makeFlow("fresh", { out: reply("1") });
  const person = { name: "Nobody", email: "nobody@example.com", password: PASSWORD };
  const guess = { token: "0".repeat(48) };
  const bearer = { type: "bearer", token: "another token" };
  return {
    "account.status": ["anyone", "own"],
    "account.setUp": ["anyone", "refused", { ...guess, ...person }, "FORBIDDEN"],
    "invitations.show": ["anyone", "refused", guess, "NOT_FOUND"],
    "invitations.signUp": ["anyone", "refused", { ...guess, ...person }, "NOT_FOUND"],
    "invitations.accept": ["person", "refused", guess, "NOT_FOUND"],
    "account.changePassword": ["person", "refused", { current: "x".repeat(8), password: PASSWORD }, "FORBIDDEN"],
    "account.teams": ["person", "own", { flow: ids.flow }],
    "account.me": ["viewer", "own"],

    "flows.list": ["viewer", "own", { kind: "all" }],
    "flows.get": ["viewer", "refused", flow],
    "flows.getAll": ["viewer", "own", { ids: [ids.flow] }],
    "files.checkAll": ["viewer", "own", { flows: [fresh] }],
    "flows.head": ["viewer", "refused", flow],
    "files.check": ["viewer", "own", { flow: fresh }],
    "versions.list": ["viewer", "refused", flow],
    "versions.listKept": ["viewer", "refused", flow],
    "versions.get": ["viewer", "refused", { ...flow, version: "k1" }],
    "versions.diff": ["viewer", "refused", { ...flow, from: 1, to: "draft" }],
    "runs.list": ["viewer", "own", { flowId: ids.flow }],
    "runs.get": ["viewer", "refused", { id: ids.waiting }],
    "runs.watch": ["viewer", "refused", run],
    "runs.flow": ["viewer", "refused", run],
    "runs.retriedBy": ["viewer", "own", { id: ids.failed }],
    "insights.statistics": ["viewer", "own", { flowId: ids.flow, hours: 1 }],
    "insights.schedules": ["viewer", "own"],
    "insights.retention": ["viewer", "own"],
    "insights.state": ["viewer", "own", { ...flow, mode: "live" }],
    "examples.list": ["viewer", "own"],
    "credentials.list": ["viewer", "own"],
    "credentials.uses": ["viewer", "own"],
    "engines.list": ["viewer", "own"],
    "mcp.commands": ["viewer", "own"],
    "members.list": ["viewer", "own"],
    "tools.callable": ["viewer", "own"],
    "tools.list": ["viewer", "own"],
    "tools.get": ["viewer", "refused", tool],
    "tools.users": ["viewer", "refused", tool],
    "tools.statistics": ["viewer", "refused", tool],
    "tools.shares": ["viewer", "refused", tool],

    "network.allowed": ["editor", "own"],
    "expressions.evaluate": ["editor", "own", { script: "1", typed: "1", inputs: {} }],
    "examples.add": ["editor", "own", { name: "greeting" }],
    "imports.fetch": ["editor", "own", { url: "no address" }],
    "imports.preview": ["editor", "own", { sources: [{ text: "curl https://api.test/pets" }] }],
    "imports.create": ["editor", "own", { sources: [{ text: "curl https://api.test/pets" }] }],
    "samples.heard": ["editor", "own", { token: listener.token }],
    "samples.ofRun": ["editor", "refused", run],
    "samples.listen": ["editor", "refused", flow],
    "samples.stop": ["editor", "own", { token: listener.token }],
    "replay.live": ["editor", "refused", draft()],
    "replay.record": ["editor", "refused", { run: ids.run }],
    "replay.test": ["editor", "own", { flow: fresh }],
    "replay.save": ["editor", "refused", { run: ids.run }],
    "runs.test": ["editor", "refused", draft({ request: {} })],
    "runs.retry": ["editor", "refused", { id: ids.failed }],
    "runs.retryAll": ["editor", "own", { flowId: ids.flow }],
    "runs.cancel": ["editor", "refused", { id: ids.waiting }],
    "insights.setState": ["editor", "refused", { ...flow, mode: "live", key: "seen", value: 2 }],
    "flows.create": ["editor", "own", { flow: fresh }],
    "flows.save": ["editor", "refused", draft({ flow: { ...fresh, name: file.name } })],
    "flows.publish": ["editor", "refused", draft()],
    "flows.replaceToken": ["editor", "refused", flow],
    "versions.setNote": ["editor", "refused", { ...flow, version: 1, note: "noted" }],
    "versions.keep": ["editor", "refused", { ...flow, flow: fresh, note: "" }],
    "versions.rollback": ["editor", "refused", { ...flow, version: 1 }],
    "versions.restore": ["editor", "refused", draft({ version: 1 })],
    "versions.discard": ["editor", "own", { ...flow, kept: 1 }],
    "tools.run": ["editor", "refused", { name: "lookup" }],
    "tools.setDisabled": ["editor", "refused", { ...tool, disabled: true }],
    "credentials.connect": ["editor", "refused", { name: "provider", origin: outside.url }],
    "credentials.delete": ["editor", "refused", { kind: "secret", name: "DOOMED" }],
    "databases.test": ["editor", "refused", { connection: "cache" }],
    "databases.schema": ["editor", "own", { connection: "cache" }],
    "mcp.test": ["editor", "refused", { server: "tracker" }],
    "mcp.tools": ["editor", "own", { server: "tracker" }],
    "mcp.review": ["editor", "own", { server: "tracker" }],
    "mcp.take": ["editor", "refused", { server: "tracker", tools: [{ tool: "echo" }] }],
    "credentials.putSecret": ["editor", "own", { name: "KEPT", value: "another value", hosts: [], replace: true }],
    "credentials.putConnection": [
      "editor",
      "own",
      { name: "provider", hosts: ["a.example"], auth: bearer, replace: true },
    ],
    "databases.put": ["editor", "own", { name: "cache", target: { ...database, password: "" }, replace: true }],
    "mcp.put": ["editor", "own", { name: "tracker", server: { url: `${mcp.url}/sse` }, replace: true }],

    "audit.list": ["admin", "own", { limit: 1000 }],
    "audit.summary": ["admin", "own"],
    "engines.test": ["admin", "refused", { name: "searxng" }],
    "engines.disable": ["admin", "refused", { name: "searxng" }],
    "engines.put": ["admin", "own", { name: "searxng", url: outside.url }],
    "tools.share": ["admin", "refused", { ...tool, team: "sales", access: "read" }],
    "tools.unshare": ["admin", "refused", { ...tool, team: "partner" }],
    "teams.rename": ["admin", "own", { name: "Renamed" }],
    "keys.list": ["admin", "own"],
    "keys.create": ["admin", "own", { name: "Another", role: "admin" }],
    "keys.revoke": ["admin", "refused", { id: main.key.id }],
    "invitations.list": ["admin", "own"],
    "invitations.create": ["admin", "own", { role: "admin" }],
    "invitations.revoke": ["admin", "refused", { id: main.invitation.id }],
    "members.setRole": ["admin", "refused", { id: main.member, role: "admin" }],
    "members.remove": ["admin", "refused", { id: main.member }],

    "teams.all": ["operator", "refused"],
    "teams.create": ["operator", "refused", { slug: "more" }],
    "teams.inviteOwner": ["operator", "refused", { slug: "partner" }],
    "network.allow": ["operator", "refused", { host: "db.internal" }],

    "flows.unpublish": ["editor", "refused", flow],
    "flows.delete": ["editor", "refused", flow],
    "members.leave": ["viewer", "own", undefined, "CONFLICT"],
  };
}
