import { expect, test, vi } from "vitest";
import { sampleOf } from "../src/nodes/webhook/sample";
import { transformer } from "../src/value/transformer";
import { get, makeFlow, pairs, post, reply, values } from "./support/flows";
import { placesHolding } from "./support/kept";
import { signIn, signInOwner } from "./support/owner";
import { finished } from "./support/runs";
import { productForFile, publish } from "./support/suite";
import { addKey, addPerson, addTeam, PASSWORD, tokenOf } from "./support/teams";

const { product, upstream } = productForFile();
const server = await product.serve([], { env: { HOOKLINE_PROXY_HOPS: "1" } });
const owner = await signInOwner(server);
const sales = await addTeam(server, "sales", "Sales");
const boss = await addPerson(server, "owner", sales, "Boss");
const stranger = server.client();

const refusal = (call) =>
  call.then(
    () => "allowed",
    ({ data, message }) => `${data.code} ${message}`,
  );
const inTeam = ({ cookie }, team) => server.client({ cookie, "x-hookline-team": team });
const idOf = async ({ api }) => (await api.account.me.query()).user.id;

const hold = { type: "wait", config: { callback: true } };
const waiting = async ({ api }, id) => {
  await vi.waitUntil(async () => (await api.runs.get.query({ id })).status === "waiting", 20_000);
  return id;
};
await publish(server, makeFlow("held", { out: reply("1"), hold }));
const held = await waiting(server, (await server.call("held")).id);

/** Follows a run. `ended` gives all that was sent. */
async function watch({ headers }, id = held) {
  const input = encodeURIComponent(JSON.stringify(transformer.serialize({ id })));
  const response = await fetch(`${server.url}/api/trpc/runs.watch?team=main&input=${input}`, { headers });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  while (!/^id: /m.test(text)) text += (await reader.read()).value;
  const drain = async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) text += next.value;
  };
  return {
    ended: drain()
      .catch(() => undefined)
      .then(() => text),
  };
}

const attempt = (email, password, from, cookie = "") =>
  fetch(`${server.url}/api/auth/sign-in/email`, {
    method: "POST",
    headers: { "x-forwarded-for": from, cookie },
    body: JSON.stringify({ email, password }),
  });

test("those who run the server make teams, whose slugs are fit for addresses", async () => {
  for (const slug of ["builtin", "Sales", "1st", "a--b", "a-", "a_b", "a/b", "", "x".repeat(31)])
    expect(await refusal(server.api.teams.create.mutate({ slug })), slug).toMatch(/^BAD_REQUEST slug/);
  expect(await refusal(server.api.teams.create.mutate({ slug: "sales" }))).toMatch(/^CONFLICT/);
  for (const { api } of [sales, boss, await addKey(server, "editor")])
    expect(await refusal(api.teams.create.mutate({ slug: "more" }))).toMatch(/^FORBIDDEN/);
  for (const slug of ["sales", "main"])
    expect(await refusal(server.api.teams.inviteOwner.mutate({ slug }))).toMatch(/^FORBIDDEN/);
  expect(await refusal(boss.api.network.allow.mutate({ host: "db.internal" }))).toMatch(/^FORBIDDEN/);
  expect((await boss.api.insights.retention.query()).used).toBeUndefined();

  await sales.api.teams.rename.mutate({ name: "Sales EU" });
  expect(await sales.api.account.me.query()).toMatchObject({ team: "sales", teamName: "Sales EU" });
});

test("each request of a person in two teams goes to the one that it names", async () => {
  await owner.api.teams.create.mutate({ slug: "r-and-d" });
  const lab = inTeam(owner, "r-and-d");
  const { id } = await lab.flows.create.mutate({ flow: makeFlow("held", {}) });
  expect((await lab.flows.list.query()).map((flow) => flow.id)).toEqual([id]);
  expect(await refusal(inTeam(owner, "main").flows.get.query({ id }))).toMatch(/^NOT_FOUND/);
  const home = async (link) => (await owner.api.account.teams.query(link)).find(({ has }) => has)?.slug;
  expect([await home({ flow: id }), await home({ run: held }), await home({ flow: "x" })]).toEqual([
    "r-and-d",
    "main",
    undefined,
  ]);
  for (const client of [
    inTeam(owner, "sales"),
    inTeam(owner, ""),
    server.client({ ...sales.headers, "x-hookline-team": "main" }),
  ])
    expect(await refusal(client.flows.list.query())).toMatch(/^FORBIDDEN/);
});

test("an example calls its own team's webhooks", async () => {
  const { id } = await sales.api.examples.add.mutate({ name: "customer_lookup" });
  const { draft, revision } = await sales.api.flows.get.query({ id });
  const { runId } = await sales.api.runs.test.mutate({ id, revision, request: sampleOf(draft) });
  expect((await finished(sales, runId)).status).toBe("succeeded");
  expect(JSON.stringify(draft)).toContain("/hooks/sales/sample_crm");
});

test("an invitation works once, until it expires or is revoked, and is stored as a hash", async () => {
  const invite = (more) => sales.api.invitations.create.mutate({ role: "viewer", ...more });
  const signUp = (invitation, email) =>
    refusal(stranger.invitations.signUp.mutate({ token: tokenOf(invitation), name: "New", email, password: PASSWORD }));
  const [open, revoked, expired] = [await invite({ name: "For Ann" }), await invite(), await invite({ days: 1e-9 })];
  await sales.api.invitations.revoke.mutate({ id: revoked.id });
  expect(await sales.api.invitations.list.query()).toMatchObject([{ name: "For Ann", author: "sales admin" }]);
  expect(await placesHolding(server, tokenOf(open))).toEqual([]);
  for (const dead of [revoked, expired]) expect(await signUp(dead, "a@example.com")).toMatch(/^NOT_FOUND/);

  // Neither of these uses it up.
  expect(await signUp(open, owner.email)).toMatch(/^CONFLICT/);
  expect(await refusal(boss.api.invitations.accept.mutate({ token: tokenOf(open) }))).toMatch(/already in this team/);
  const raced = await Promise.all([signUp(open, "a@example.com"), signUp(open, "b@example.com")]);
  expect(raced.filter((result) => result === "allowed")).toHaveLength(1);

  await owner.api.invitations.accept.mutate({ token: tokenOf(await invite()) });
  expect((await inTeam(owner, "sales").account.me.query()).role).toBe("viewer");
  await inTeam(owner, "sales").members.leave.mutate();
  expect(await refusal(inTeam(owner, "sales").flows.list.query())).toMatch(/^FORBIDDEN/);
});

test("the link for a team's first owner ends with a new one, and with its maker's right to make it", async () => {
  const isOpen = async (link) =>
    (await refusal(stranger.invitations.show.mutate({ token: tokenOf(link) }))) === "allowed";
  const [key, admin] = [await addKey(server, "admin"), await addPerson(server, "admin")];
  const { invitation: lost } = await addTeam(server, "ownerless");
  const byKey = await key.api.teams.inviteOwner.mutate({ slug: "ownerless" });
  expect([await isOpen(lost), await isOpen(byKey)]).toEqual([false, true]);
  await server.api.keys.revoke.mutate({ id: key.id });
  expect(await isOpen(byKey)).toBe(false);
  const byPerson = await admin.api.teams.inviteOwner.mutate({ slug: "ownerless" });
  await server.api.members.setRole.mutate({ id: await idOf(admin), role: "editor" });
  expect(await isOpen(byPerson)).toBe(false);
});

test("only owners make and unmake owners, and the last one stays", async () => {
  const admin = await addPerson(server, "admin", sales);
  const [bossId, adminId] = [await idOf(boss), await idOf(admin)];
  for (const call of [
    () => admin.api.members.setRole.mutate({ id: adminId, role: "owner" }),
    () => admin.api.members.setRole.mutate({ id: bossId, role: "viewer" }),
    () => admin.api.members.remove.mutate({ id: bossId }),
    () => admin.api.invitations.create.mutate({ role: "owner" }),
  ])
    expect(await refusal(call())).toMatch(/^FORBIDDEN Only an owner/);
  expect(await refusal(admin.api.keys.create.mutate({ name: "k", role: "owner" }))).toMatch(/^BAD_REQUEST/);
  expect(await refusal(boss.api.members.leave.mutate())).toMatch(/needs an owner/);
  expect(await refusal(boss.api.members.setRole.mutate({ id: bossId, role: "admin" }))).toMatch(/needs an owner/);

  // Nobody comes back by a link that they made while they could.
  const wayBack = await admin.api.invitations.create.mutate({ role: "admin" });
  await boss.api.members.remove.mutate({ id: adminId });
  expect(await refusal(admin.api.invitations.accept.mutate({ token: tokenOf(wayBack) }))).toMatch(/^NOT_FOUND/);
  expect(await admin.api.account.teams.query()).toEqual([]);
});

test("a key is named as an author, shows its use, and ends with its streams when revoked", async () => {
  const key = await addKey(server, "editor", server, "Deploy bot");
  const listed = async () => (await server.api.keys.list.query()).find(({ id }) => id === key.id);
  expect(await listed()).toMatchObject({ usedAt: null, ending: key.key.slice(-4) });
  expect(await refusal(addKey(server, "viewer", server, "Deploy bot"))).toMatch(/^CONFLICT/);
  const id = await publish(key, makeFlow("deployed", {}));
  expect((await key.api.versions.list.query({ id })).entries).toMatchObject([{ author: "Deploy bot" }]);
  expect((await listed()).usedAt).toBeGreaterThan(0);
  expect(await placesHolding(server, key.key)).toEqual([]);

  const { ended } = await watch(key);
  await server.api.keys.revoke.mutate({ id: key.id });
  expect(await refusal(key.api.flows.list.query())).toMatch(/^UNAUTHORIZED/);
  await ended;
});

test("a member's streams end when they are removed", async () => {
  const member = await addPerson(server, "editor");
  const { ended } = await watch(member);
  await server.api.members.remove.mutate({ id: await idOf(member) });
  expect(await ended).toContain('\\"waiting\\"');
});

test("a viewer sees nothing that starts or resumes a run", async () => {
  const api = await upstream(({ body }) => ({ body: { got: String(body) } }));
  const flow = makeFlow(
    "guarded",
    {
      out: reply("1"),
      keep: values({ link: "<<resumeUrl.hold>>" }),
      ask: post(api.url, "<<resumeUrl.hold>>", { params: pairs({ back: "<<resumeUrl.hold>>" }) }),
      hold,
      cached: {
        type: "database",
        config: { connection: { type: "redis", url: "redis://:typed-p%40ss@127.0.0.1:1" }, command: ["PING"] },
      },
      after: get(api.url.replace("//", "//ann:typed-login@"), {
        headers: pairs({ "X-API-Key": "typed-header" }),
        auth: { type: "bearer", token: "<<pass>>" },
      }),
    },
    { hook: { auth: { type: "token", token: "typed-token" } }, variables: { pass: "typed-variable", plain: "shown" } },
  );
  const id = await publish(server, flow);
  const other = { ...flow, variables: { pass: "typed-later", plain: "shown" } };
  await server.api.flows.save.mutate({ id, revision: 1, flow: other });
  const run = await waiting(
    server,
    (await server.call("guarded", {}, { headers: { authorization: "Bearer typed-token" } })).id,
  );
  const { resumeUrl } = (await server.api.runs.get.query({ id: run })).steps.find(({ node }) => node === "hold");
  const proof = resumeUrl.split("/").at(-1);
  const { token } = await server.api.flows.get.query({ id });

  const viewer = await addKey(server, "viewer");
  const seenBy = async ({ api: { flows, runs, versions } }) =>
    JSON.stringify([
      await flows.get.query({ id }),
      await versions.get.query({ id, version: 1 }),
      await versions.diff.query({ id, from: 1, to: "draft" }),
      await runs.flow.query({ id: run }),
      await runs.get.query({ id: run }),
    ]);
  const hidden = new RegExp(`typed-|${token}|${proof}`);
  expect(await seenBy(server)).toMatch(hidden);
  expect(await seenBy(viewer)).not.toMatch(hidden);
  expect(await seenBy(viewer)).toContain("shown");
  const found = async ({ api }) => (await api.runs.list.query({ text: `hold/${proof.slice(0, 4)}` })).runs.length;
  expect([await found(server), await found(viewer)]).toEqual([1, 0]);

  const { ended } = await watch(viewer, run);
  await server.api.runs.cancel.mutate({ id: run });
  expect(await ended).toContain("_resume");
  expect(await ended).not.toMatch(hidden);
});

test("wrong passwords are limited by account, alike whether it exists, but not for a browser that is known", async () => {
  const person = await addPerson(server, "viewer");
  // A password this long is refused without being hashed, which keeps the test short.
  const wrong = "x".repeat(200);
  const answers = [];
  for (const email of [person.email, "nobody@example.com"]) {
    const tries = await Promise.all(Array.from({ length: 12 }, (_, i) => attempt(email, wrong, `192.0.2.${i}`)));
    const last = await attempt(email.toUpperCase(), PASSWORD, "192.0.2.99");
    answers.push([tries.map(({ status }) => status).sort(), last.status, await last.text()]);
    expect(Number(last.headers.get("retry-after"))).toBeGreaterThan(0);
  }
  expect(answers[0]).toEqual([[...Array(10).fill(401), 429, 429], 429, expect.stringContaining("15 minutes")]);
  expect(answers[1]).toEqual(answers[0]);
  expect((await attempt(person.email, PASSWORD, "192.0.2.1", owner.cookie)).status).toBe(429);
  expect((await attempt(person.email, PASSWORD, "192.0.2.1", person.cookie)).status).toBe(200);

  const reset = await product.command(["reset-password", person.email, "--data", server.data]);
  expect(await refusal(person.api.account.me.query())).toMatch(/^UNAUTHORIZED/);
  expect((await attempt(person.email, reset.out.trim(), "192.0.2.1")).status).toBe(200);
});

test("and by address, which a caller cannot choose", async () => {
  await Promise.all(Array.from({ length: 50 }, (_, i) => attempt(`no email ${i}`, "x", `10.0.0.${i}, 198.51.100.1`)));
  expect((await attempt(boss.email, PASSWORD, "198.51.100.1")).status).toBe(429);
  expect((await attempt(boss.email, PASSWORD, "198.51.100.1", boss.cookie)).status).toBe(200);
  expect((await attempt(boss.email, PASSWORD, "198.51.100.2")).status).toBe(200);
});

test("a new password needs the old one, and ends the other sessions", async () => {
  const elsewhere = await signIn(server, boss);
  const change = (current) =>
    refusal(boss.api.account.changePassword.mutate({ current, password: "a newer password" }));
  expect([await change("not it"), await change(PASSWORD)]).toEqual([
    "FORBIDDEN The current password is wrong.",
    "allowed",
  ]);
  expect(await refusal(elsewhere.api.account.me.query())).toMatch(/^UNAUTHORIZED/);
  expect(await refusal(boss.api.account.me.query())).toBe("allowed");
  expect((await attempt(boss.email, "a newer password", "198.51.100.2")).status).toBe(200);
});

test("the command line makes a team and manages its keys, invitations and members", async () => {
  const cli = (args, key) =>
    product.command(args.split(" "), { HOOKLINE_URL: server.url, ...(key && { HOOKLINE_API_KEY: key }) });
  const [link, key] = (await cli("teams create ops --key ci")).out.split("\n");
  expect(await stranger.invitations.show.mutate({ token: tokenOf({ path: link }) })).toMatchObject({
    team: "ops",
    role: "owner",
  });
  const [reader, invitation] = await Promise.all([
    cli("keys create reader --role viewer", key),
    cli("invitations create --role editor", key),
  ]);
  await boss.api.invitations.accept.mutate({ token: tokenOf({ path: invitation.out.trim() }) });
  await cli(`members role ${boss.email} viewer`, key);
  const [members, refused] = await Promise.all(
    ["members list", "keys revoke ci"].map((args) => cli(args, reader.out.trim())),
  );
  expect(members.out).toMatch(/boss@example.com +Boss +viewer/);
  expect(refused).toMatchObject({ code: 2, err: "This needs the role admin, and yours is viewer.\n" });
});

test("the audit log has each of these changes", async () => {
  const { entries } = await sales.api.audit.list.query({});
  expect(entries.map(({ action, kind }) => `${action} ${kind}`)).toEqual(
    expect.arrayContaining([
      "created team",
      "renamed team",
      "created key",
      "created invitation",
      "revoked invitation",
      "joined member",
      "left member",
      "removed member",
      "changed password",
    ]),
  );
});

test("a password is reset while the server is stopped, and keys outlast the restart", async () => {
  await server.stop();
  const reset = (email, data = server.data) => product.spawn(["reset-password", email, "--data", data, "--stdin"]);
  const typed = ({ child, exited }) => child.stdin.on("error", () => undefined).end("typed by hand\n") && exited;
  expect((await typed(reset("nobody@example.com"))).err).toContain("no account");
  expect((await typed(reset(owner.email, product.folder()))).err).toContain("not a Hookline data folder");
  expect(await typed(reset(owner.email))).toMatchObject({ code: 0, out: "" });
  const again = await server.restart();
  await signIn(again, { ...owner, password: "typed by hand" });
  expect((await sales.api.account.me.query()).team).toBe("sales");
});
