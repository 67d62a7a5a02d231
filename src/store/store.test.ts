import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { countBy, omit } from "lodash-es";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { missingDatabase } from "../../test/support/databases";
import { postgresForFile } from "../../test/support/postgres";
import { keyAt } from "../engine/run-id";
import { openPostgresStore } from "./postgres/store";
import { openSqliteStore } from "./sqlite/store";
import type { Store } from "./store";

// The contract of `Store`. A database gives its name, how to make a place for it and open that, and how many servers share it.
const { newDatabase } = postgresForFile();
const DATABASES = [
  ["SQLite", (folder) => join(folder, "test.db"), openSqliteStore, 1],
  ["PostgreSQL", () => newDatabase(), openPostgresStore, 4],
].filter(([name]) => name === "SQLite" || !missingDatabase("postgres"));

describe.each(DATABASES)("%s", (_, makePlace, open, servers) => {
  let store: Store, others: Store[], flows: Store["flows"], runs: Store["runs"];
  let folder: string, place: string, team: string, stranger: string, id: string, versionId: number;
  let serial = 0;

  const text = (name, behaviour = "one") => ({
    kind: "flow",
    name,
    behaviour,
    text: JSON.stringify({ name, behaviour }),
  });
  const file = (name, behaviour?) => ({ ...text(name, behaviour), id: `flow${++serial}`, token: "token" });
  const live = async () =>
    Object.fromEntries((await flows.routes()).filter((r) => r.teamId === team).map((r) => [r.name, r.number]));
  const begin = async (row = {}, more = {}) => {
    const ref = { key: 2 ** 51 + ++serial, token: "secret" };
    const whole = { token: ref.token, flowId: id, versionId, mode: "live", startedAt: 1000, ...row };
    await runs.commit({ key: ref.key, seq: 0, steps: "[0]", row: whole, ...more });
    return ref;
  };
  const keysOf = (found) => found.map(({ key }) => key);
  const connect = async () => {
    store = await open(place, () => {});
    ({ flows, runs } = store);
  };

  /** Begins `count` calls at once, spread over the servers. */
  const race = (count, call) =>
    Promise.all(Array.from({ length: count }, (_, i) => call([store, ...others][i % servers], i)));
  const tally = (results) => countBy(results, (each) => (typeof each === "object" ? "done" : each));
  const person = (name = `p${++serial}`) => ({ name, email: `${name}@x.test`, passwordHash: `hash of ${name}` });
  const pass = (more = {}) => ({
    id: `pass${++serial}`,
    hash: `hash${serial}`,
    role: "editor",
    name: `n${serial}`,
    author: "me",
    createdAt: serial,
    ...more,
  });
  const invite = async (teamId, more = {}) => {
    const invitation = pass({ expiresAt: Date.now() + 3_600_000, ...more });
    await store.teams.invite(teamId, invitation);
    return invitation;
  };
  const admit = async (role, who = person(), teamId = team) =>
    (await store.teams.join((await invite(teamId, { role })).hash, who)).userId;
  const secret = (name, more = {}) => ({
    teamId: team,
    kind: "secret",
    name,
    version: "1",
    updatedAt: 1,
    sealed: "s",
    grant: null,
    ...more,
  });
  const tool = (name, fields = {}) => ({
    ...file(name),
    kind: "tool",
    text: JSON.stringify({ name, node: { type: "http" }, ...fields }),
  });
  const calls = (toolId, teamId, day) => ({
    toolId,
    teamId,
    day,
    calls: 2,
    failures: 1,
    ms: 0.25,
    maxMs: day / 8,
    lastAt: 2 ** 41 + day,
    spread: { 3: 2 },
  });
  const slugOf = async (teamId) => (await store.teams.all()).find((each) => each.id === teamId).slug;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "hookline-store-"));
    place = await makePlace(folder);
    await connect();
    others = await Promise.all(Array.from({ length: servers - 1 }, () => open(place, () => {})));
  });
  afterAll(async () => {
    for (const each of [store, ...others]) await each.close();
    rmSync(folder, { recursive: true });
  });
  // Each test has two teams of its own, and in the first the published flow `a`.
  beforeEach(async () => {
    team = (await store.accounts.ensureTeam(`team${++serial}`)).id;
    stranger = (await store.accounts.ensureTeam(`team${++serial}`)).id;
    const flow = file("a");
    id = flow.id;
    await flows.create(team, flow);
    versionId = (await flows.publish(team, id, 1)).id;
  });

  test("teams, settings and the owner are made once", async () => {
    const mains = await race(8, ({ accounts }) => accounts.ensureTeam("main"));
    const values = await race(8, ({ accounts }, i) => accounts.ensureSetting("k", `${i}`));
    expect([new Set(mains.map(({ id }) => id)).size, new Set(values).size]).toEqual([1, 1]);
    expect([await store.accounts.ensureSetting("k", "later"), await store.accounts.hasUsers()]).toEqual([
      values[0],
      false,
    ]);
    expect(tally(await race(8, ({ accounts }) => accounts.createOwner(team, person())))).toEqual({ true: 1, false: 7 });
    expect([await store.teams.members(team), await store.accounts.hasUsers()]).toMatchObject([
      [{ role: "owner" }],
      true,
    ]);
  });

  test("a list in a setting loses no change", async () => {
    await race(8, ({ accounts }, i) => accounts.toggleInSetting("list", `${i % 4}`, true));
    await race(2, ({ accounts }, i) => accounts.toggleInSetting("list", `${i}`, false));
    expect([(await store.accounts.listSetting("list")).sort(), await store.accounts.listSetting("none")]).toEqual([
      ["2", "3"],
      [],
    ]);
  });

  test("the sign-in library keeps sessions, which a new password ends", async () => {
    const { accounts } = store;
    const who = person();
    const userId = await admit("viewer", who);
    const adapter = (await store.authDatabase())({});
    const [expiresAt, userAgent] = [new Date(2 ** 42), "a\u0000b"];
    const signIn = (token) =>
      adapter.create({ model: "session", data: { userId, token, expiresAt, userAgent, updatedAt: new Date() } });
    const [kept] = [await signIn("kept"), await signIn("ended")];
    expect(await accounts.passwordHash(who.email)).toBe(who.passwordHash);
    expect([await accounts.setPassword(who.email, "new", kept.id), await accounts.passwordHash(who.email)]).toEqual([
      userId,
      "new",
    ]);
    expect([await accounts.setPassword("nobody", "new"), await accounts.passwordHash("nobody")]).toEqual([
      undefined,
      undefined,
    ]);
    const where = [
      { field: "userId", value: userId },
      { field: "expiresAt", operator: "gt", value: new Date() },
    ];
    expect(await adapter.findMany({ model: "session", where })).toMatchObject([
      { token: "kept", expiresAt, userAgent },
    ]);
  });

  test("a slug, an invitation, an email and a key's name each go to one taker", async () => {
    const owner = await admit("owner");
    const made = await race(6, ({ teams }) => teams.create({ slug: "wanted", name: "Wanted" }, owner));
    expect(tally(made)).toEqual({ done: 1, undefined: 5 });
    const wanted = made.find(Boolean);
    await store.teams.rename(wanted.id, "Won");
    expect(await store.teams.all()).toContainEqual({ ...wanted, name: "Won", members: 1 });
    expect(await store.accounts.memberships(owner)).toContainEqual({ team: { ...wanted, name: "Won" }, role: "owner" });

    const { hash } = await invite(team);
    expect(tally(await race(6, ({ teams }) => teams.join(hash, person())))).toEqual({ done: 1, not_found: 5 });
    const links = await race(6, () => invite(stranger));
    const twin = person();
    expect(tally(await race(3, ({ teams }, i) => teams.join(links[i].hash, twin)))).toEqual({
      done: 1,
      email_taken: 2,
    });
    expect(tally(await race(3, ({ teams }, i) => teams.join(links[i + 3].hash, owner)))).toEqual({
      done: 1,
      member: 2,
    });
    expect(await store.teams.invitations(stranger)).toHaveLength(4);
    expect(tally(await race(6, ({ teams }) => teams.addKey(team, pass({ name: "ci", ending: "x" }))))).toEqual({
      true: 1,
      false: 5,
    });
  });

  test("a team keeps an owner when all of them step down at once", async () => {
    const owners = [];
    for (let i = 0; i < 6; i++) owners.push(await admit("owner"));
    const { setRole, members } = store.teams;
    expect([await setRole(team, owners[0], "admin", false), await setRole(stranger, owners[0], null, true)]).toEqual([
      "owners_only",
      "not_found",
    ]);
    const results = await race(6, ({ teams }, i) => teams.setRole(team, owners[i], i % 2 ? null : "viewer", true));
    expect(tally(results)).toEqual({ done: 5, last_owner: 1 });
    const last = { id: owners[results.indexOf("last_owner")], since: expect.any(Date) };
    expect((await members(team)).filter(({ role }) => role === "owner")).toMatchObject([last]);
  });

  test("an invitation ends with its time, its maker's right or its maker's key", async () => {
    const { teams } = store;
    const open = async (teamId) => (await teams.invitations(teamId)).map(({ id }) => id);
    await invite(stranger, { role: "owner" });
    const second = await invite(stranger, { role: "owner" });
    expect(await open(stranger)).toEqual([second.id]);

    const [makerId] = [await admit("owner"), await admit("owner")];
    const key = pass({ ending: "abcd", usedAt: null });
    await teams.addKey(team, key);
    await invite(team, { makerId, role: "owner" });
    const [plain, byKey, expired] = [
      await invite(team, { makerId }),
      await invite(team, { makerId: key.id }),
      await invite(team, { expiresAt: 1 }),
    ];
    await teams.setRole(team, makerId, "admin", true);
    expect([await open(team), await teams.invitation(expired.hash)]).toEqual([[plain.id, byKey.id], undefined]);
    expect(await teams.invitation(plain.hash)).toMatchObject({ team: { id: team }, role: "editor", author: "me" });

    await teams.noteKeyUse(team, key.id, 2 ** 42);
    await teams.noteKeyUse(stranger, key.id, 1);
    const used = { ...omit(key, "hash"), usedAt: 2 ** 42 };
    expect(await teams.keys(team)).toEqual([used]);
    expect((await teams.allKeys()).find(({ id }) => id === key.id)).toMatchObject({
      hash: key.hash,
      team: { id: team },
    });
    expect([await teams.revokeKey(stranger, key.id), await teams.revokeInvitation(stranger, plain.id)]).toEqual([
      undefined,
      undefined,
    ]);
    expect([await teams.revokeKey(team, key.id), await open(team)]).toEqual([used, [plain.id]]);
    expect([await teams.revokeInvitation(team, plain.id), await open(team)]).toEqual([
      omit(plain, "hash", "makerId"),
      [],
    ]);
  });

  test("a credential is replaced only when asked, and its grant only by who has the last one", async () => {
    const { put, grant, replaceGrant, all } = store.credentials;
    const held = async () => (await all()).filter(({ teamId }) => teamId === team);
    const connection = (version) => secret("c", { kind: "connection", version, grant: "first" });
    expect(tally(await race(6, ({ credentials }) => credentials.put(connection("1"), false)))).toEqual({
      true: 1,
      false: 5,
    });
    expect(await put(connection("2"), true)).toBe(true);
    await replaceGrant(team, "c", "first", "new");
    await replaceGrant(team, "c", "first", "late");
    expect([await grant(team, "c", "2"), await grant(team, "c", "1")]).toEqual(["new", undefined]);
    await store.credentials.delete(team, "secret", "c");
    expect(await held()).toEqual([{ ...connection("2"), grant: "new" }]);
    await store.credentials.delete(team, "connection", "c");
    expect(await held()).toEqual([]);
  });

  test("a name goes to one of those who create, import or rename at once", async () => {
    const own = Array.from({ length: 4 }, (_, i) => file(`own${i}`));
    await flows.publishAll(team, own);
    const results = await race(12, ({ flows }, i) => {
      if (i < 4) return flows.save(team, own[i].id, 1, text("wanted"));
      return i < 8 ? flows.create(team, file("wanted")) : flows.createAll(team, [file("wanted")], [], {});
    });
    expect(tally(results).name_taken).toBe(11);

    for (let round = 0; round < 5; round++) {
      const wanted = secret(`S${round}`);
      const both = await race(2, ({ flows, credentials }, i) =>
        i ? credentials.put(wanted, false) : flows.createAll(team, [file(`with${round}`)], [wanted], {}),
      );
      expect([
        [[], false],
        ["name_taken", true],
      ]).toContainEqual(both);
    }
  });

  test("createAll publishes those that ask, or creates nothing", async () => {
    const create = (names, secrets) =>
      flows.createAll(
        team,
        names.map((name) => ({ ...file(name), publish: name === "c" })),
        secrets,
        { note: "Imported" },
      );
    expect([await create(["b", "a"], [secret("S")]), await flows.idOf(team, "b")]).toEqual(["name_taken", undefined]);
    const routes = await create(["b", "c"], [secret("S")]);
    expect(routes).toMatchObject([{ name: "c", number: 1, disabled: false, team: await slugOf(team) }]);
    expect([await flows.routesOf(team, ["b", "c"]), await flows.routesOf(team, [])]).toEqual([routes, []]);
    expect(await create(["d"], [secret("S")])).toBe("name_taken");
  });

  test("servers that start together with the same files publish each once", async () => {
    const names = Array.from({ length: 30 }, (_, i) => `f${i}`);
    for (const [i, behaviour] of ["one", "two"].entries()) {
      const results = await race(6, ({ flows }) =>
        flows.publishAll(
          team,
          names.map((name) => file(name, behaviour)),
        ),
      );
      expect([results.flat().length, await live()]).toEqual([
        names.length,
        { a: 1, ...Object.fromEntries(names.map((name) => [name, i + 1])) },
      ]);
    }
  });

  test("publishes and rollbacks that race take each number once", async () => {
    const { list, get, setNote } = store.versions;
    await flows.save(team, id, 1, text("a", "two"));
    expect((await race(6, ({ flows }) => flows.publish(team, id, 2))).map(({ number }) => number)).toEqual(
      Array(6).fill(2),
    );
    const back = await race(6, ({ flows }, i) => flows.rollBack(team, id, 1, text("a", `old${i}`), { author: "me" }));
    expect(back.map(({ number }) => number).sort()).toEqual([3, 4, 5, 6, 7, 8]);
    expect(await flows.head(team, id)).toEqual({ revision: 2, version: 8 });
    expect([
      await setNote(team, id, 8, "Back"),
      await setNote(team, id, 9, ""),
      await setNote(stranger, id, 8, ""),
    ]).toEqual([true, false, false]);
    const newest = { number: 8, live: true, note: "Back", author: "me", rollbackOf: 1, at: expect.any(Number) };
    expect(await list(team, id, { limit: 1 })).toEqual([newest]);
    expect(await list(team, id, { before: 3, limit: 9 })).toMatchObject([{ number: 2, live: false }, { number: 1 }]);
    await flows.unpublish(team, id);
    expect(await get(team, id, 1)).toMatchObject({ text: text("a").text, live: false, rollbackOf: null });
    expect([await get(stranger, id, 1), await list(stranger, id, { limit: 9 })]).toEqual([undefined, []]);
    await flows.create(team, file("b"));
    expect(await flows.rollBack(team, id, 1, text("b"), {})).toBe("name_taken");
  });

  test("a draft is kept once, until it is discarded", async () => {
    const { keep, listKept, discard } = store.versions;
    const kept = await race(6, ({ versions }) => versions.keep(team, id, "{}", { note: "Mine" }));
    await discard(stranger, id, kept[0].number);
    expect([kept, await listKept(team, id, { limit: 9 })]).toMatchObject([
      Array(6).fill(kept[0]),
      [{ ...kept[0], note: "Mine" }],
    ]);
    await discard(team, id, kept[0].number);
    expect([await listKept(team, id, { limit: 9 }), await keep(stranger, id, "{}", {})]).toEqual([[], "not_found"]);
  });

  test("a list shows each flow's state, and a search looks in drafts and live versions", async () => {
    const made = tool("t", { displayName: "T" });
    await flows.publishAll(team, [tool("builtin-x")]);
    await flows.create(team, made);
    await begin({ startedAt: 2 ** 41 }, { end: { status: "failed", ms: 1 } });
    await begin({ mode: "test" });
    await flows.setToken(team, id, "new");
    const published = { version: 1, name: "a", at: expect.any(Number), changed: false };
    const summary = {
      id,
      kind: "flow",
      name: "a",
      displayName: null,
      description: null,
      revision: 1,
      updatedAt: expect.any(Number),
      published,
      lastRun: { status: "failed", startedAt: 2 ** 41 },
    };
    expect(await flows.list(team, "flow")).toEqual([summary]);
    expect(await flows.get(team, id)).toEqual({
      ...summary,
      token: "new",
      draft: text("a").text,
      publishedText: text("a").text,
    });
    expect(await flows.list(team, "tool")).toMatchObject([{ displayName: "T", published: null, lastRun: null }]);
    expect(await flows.save(team, made.id, 1, text("t"))).toBe("other_kind");
    await flows.save(team, id, 1, text("a", "two"));
    const found = async (...words) => (await flows.mentioning(team, words)).map(({ name }) => name);
    expect([await found("one"), await found("two", '"T"'), await found("ONE", "%")]).toEqual([["a"], ["a", "t"], []]);
  });

  test("a tool is shared, disabled and counted, and no count is lost", async () => {
    const { tools } = store;
    const made = tool("t", { category: "Live" });
    const [own, slug] = [await slugOf(team), await slugOf(stranger)];
    await flows.publishAll(team, [made]);
    await flows.save(team, made.id, 1, { ...tool("t", { category: "Draft" }), behaviour: "two" });
    expect([
      await tools.share(team, made.id, "nobody", "read"),
      await tools.share(stranger, made.id, own, "read"),
    ]).toEqual([undefined, undefined]);
    await race(4, ({ tools }) => tools.share(team, made.id, slug, "read"));
    await tools.share(team, made.id, slug, "execute");
    await tools.setDisabled(team, made.id, true);
    await tools.setDisabled(stranger, made.id, false);
    expect(await tools.shares(team, made.id)).toMatchObject([{ team: { id: stranger }, access: "execute" }]);
    expect(await tools.grants()).toMatchObject([{ toolId: made.id, teamId: stranger, access: "execute" }]);

    await tools.addTallies([calls(made.id, team, 5), calls("deleted", team, 5)], 0);
    const both = [calls(made.id, team, 9), calls(made.id, stranger, 9)];
    await race(24, ({ tools }, i) => tools.addTallies(i % 2 ? both : both.toReversed(), 6));
    const theirs = { calls: 48, failures: 24, ms: 6, lastAt: 2 ** 41 + 9 };
    const shown = {
      id: made.id,
      name: "t",
      publishedName: "t",
      displayName: null,
      description: null,
      type: "http",
      disabled: true,
      updatedAt: expect.any(Number),
    };
    expect(await tools.list(team)).toEqual([
      {
        ...shown,
        category: "Draft",
        changed: true,
        teams: 1,
        shared: null,
        totals: { ...theirs, calls: 98, failures: 49, ms: 12.25 },
      },
    ]);
    expect(await tools.list(stranger)).toEqual([
      {
        ...shown,
        category: "Live",
        changed: false,
        teams: 0,
        shared: { slug: own, name: own, access: "execute" },
        totals: theirs,
      },
    ]);
    expect((await tools.tallies(team, made.id, 1)).map(({ day }) => day).sort()).toEqual([0, 0, 9, 9]);
    expect(await tools.tallies(stranger, made.id, 10)).toMatchObject([
      { ...theirs, day: 0, maxMs: 1.125, spread: { 3: 48 }, team: { slug } },
    ]);
    await tools.share(team, made.id, slug, null);
    expect(await tools.list(stranger)).toEqual([]);
  });

  test("an MCP server's tools are remembered while it offers them or the library has them", async () => {
    const { see, put, list } = store.mcpTools;
    await race(4, ({ mcpTools }) => mcpTools.see(team, "s", ["z", "gone", "taken", "z"]));
    await put(team, "s", { tool: "taken", flowId: id, offered: "{}" });
    await see(team, "s", ["z", "Z"]);
    expect((await list(team, "s")).map(({ tool, flowId }) => [tool, flowId])).toEqual([
      ["Z", null],
      ["taken", id],
      ["z", null],
    ]);
    await flows.delete(team, id);
    await see(team, "s", []);
    expect([await list(team, "s"), await list(stranger, "s")]).toEqual([[], []]);
  });

  test("any text survives, in a column and inside a file", async () => {
    const awkward = [
      "\u0000",
      "\u0001",
      "0",
      "1",
      "\\",
      "u",
      "\\u0000",
      "\\u005c",
      "/",
      '"',
      "'",
      "\n",
      "{",
      ",",
      "😀",
      "\ud83d",
      "\ude00",
    ];
    const unit = fc.oneof(
      { arbitrary: fc.constantFrom(...awkward), weight: 4 },
      fc.string({ unit: "binary", maxLength: 2 }),
    );
    const made = tool("t");
    await flows.create(team, made);
    let revision = 1;
    const survives = async (any) => {
      const fields = { displayName: any, description: `${any}.`, category: any };
      const draft = tool("t", { ...fields, node: { [any]: any, type: any }, [`${any}key`]: [any] });
      await flows.save(team, made.id, revision++, draft);
      expect(await store.tools.list(team)).toMatchObject([{ ...fields, type: any }]);
      expect(await flows.list(team, "tool")).toMatchObject([omit(fields, "category")]);
      expect((await flows.get(team, made.id)).draft).toBe(draft.text);

      // UTF-8 has no half of a surrogate pair, so outside JSON one becomes U+FFFD.
      await store.mcpTools.see(team, any, [any]);
      const [{ tool: name }] = await store.mcpTools.list(team, any);
      const marked = (text) => text.replace(/[\ufffd\p{Surrogate}]+/gu, "\ufffd");
      expect(any.isWellFormed() ? name : marked(name)).toBe(any.isWellFormed() ? any : marked(any));
      expect(await store.mcpTools.list(team, `${any}\u0000`)).toEqual([]);
      await store.mcpTools.see(team, any, []);
    };
    await fc.assert(fc.asyncProperty(fc.string({ unit }), survives), { numRuns: 40, examples: [[awkward.join("")]] });
  });

  test("another team sees nothing and changes nothing", async () => {
    const ref = await begin({ dedupe: "k" });
    const before = await flows.get(team, id);
    const found = [
      flows.get(stranger, id),
      flows.idOf(stranger, "a"),
      flows.version(stranger, versionId),
      runs.get(stranger, ref, 0),
      runs.findDelivery(stranger, id, "k", 0),
    ];
    for (const each of found) expect(await each).toBeUndefined();
    expect([await flows.list(stranger), (await store.history.list(stranger, { flowId: id, limit: 9 })).runs]).toEqual([
      [],
      [],
    ]);
    for (const method of ["save", "publish"]) {
      expect(await flows[method](stranger, id, 1, text("b"))).toBe("not_found");
    }
    for (const method of ["unpublish", "setToken", "delete"]) await flows[method](stranger, id, "stolen");
    await flows.publishAll(stranger, [file("a", "two")]);
    expect(await flows.snapshot(stranger, id, "{}")).toBe("not_found");
    expect((await store.retention.deleteOfFlow(stranger, id, 9)).count).toBe(0);
    expect(await flows.get(team, id)).toEqual(before);
    expect((await runs.findDelivery(team, id, "k", 0)).run.key).toBe(ref.key);
  });

  test("of several saves at one revision only one wins", async () => {
    const drafts = Array.from({ length: 8 }, (_, i) => text("a", `edit${i}`));
    const results = await race(8, ({ flows }, i) => flows.save(team, id, 1, drafts[i]));
    expect(tally(results)).toEqual({ stale: 7, undefined: 1 });
    const draft = drafts[results.indexOf(undefined)].text;
    expect(await flows.get(team, id)).toMatchObject({ revision: 2, draft, published: { version: 1, changed: true } });
    expect(await flows.publish(team, id, 1)).toBe("stale");
  });

  test("versions are numbered and never change, and a tested draft takes no number", async () => {
    expect((await flows.publish(team, id, 1)).id).toBe(versionId);
    await flows.save(team, id, 1, text("a", "two"));
    const tested = await flows.snapshot(team, id, text("a", "two").text);
    expect([tested.number, await flows.snapshot(team, id, text("a", "two").text), await live()]).toEqual([
      null,
      tested,
      { a: 1 },
    ]);
    expect(await flows.publish(team, id, 2)).toMatchObject({ number: 2, text: text("a", "two").text });
    await flows.unpublish(team, id);
    expect(await live()).toEqual({});
    expect(await flows.version(team, versionId)).toMatchObject({ number: 1, text: text("a").text });
  });

  test("a renamed draft holds both names until it is published", async () => {
    await flows.save(team, id, 1, text("b"));
    for (const name of ["a", "b"]) expect(await flows.create(team, file(name))).toBe("name_taken");
    await flows.publish(team, id, 2);
    expect([await live(), await flows.create(team, file("a"))]).toEqual([{ b: 2 }, undefined]);
    expect(await flows.save(team, id, 2, text("a"))).toBe("name_taken");
  });

  test("publishAll adds and updates, and leaves alone other flows, unchanged ones and edited drafts", async () => {
    await flows.publishAll(team, [file("b"), file("c")]);
    await flows.save(team, id, 1, text("a", "edited"));
    await flows.publishAll(team, [file("a", "two"), file("b", "two")]);
    await flows.publishAll(team, [file("b", "two")]);
    expect(await live()).toEqual({ a: 2, b: 2, c: 1 });
    expect((await flows.get(team, id)).draft).toBe(text("a", "edited").text);
    expect((await flows.get(team, await flows.idOf(team, "b"))).draft).toBe(text("b", "two").text);
  });

  test("publishAll keeps a draft that it replaces, unless that is a version", async () => {
    await flows.publishAll(team, [file("a", "two")]);
    const noted = { ...text("a", "two"), text: text("a", "two, with a test").text };
    await flows.save(team, id, 2, noted);
    await flows.publishAll(team, [file("a", "three")]);
    expect((await flows.get(team, id)).draft).toBe(text("a", "three").text);
    const kept = await store.versions.listKept(team, id, { limit: 9 });
    expect(kept).toHaveLength(1);
    expect((await store.versions.getKept(team, id, kept[0].number)).text).toBe(noted.text);
  });

  test("publishAll publishes all or nothing", async () => {
    await expect(flows.publishAll(team, [file("b"), { ...file("c"), id }])).rejects.toThrow();
    expect([await live(), await flows.idOf(team, "b")]).toEqual([{ a: 1 }, undefined]);
  });

  test("publishAll takes no address away because a draft was renamed", async () => {
    await flows.save(team, id, 1, text("b"));
    await flows.publishAll(team, [file("a"), file("b", "two")]).catch(() => "refusing is safe too");
    expect(await live()).toHaveProperty("a");
  });

  test.each([10, 100_000])("a run whose first commit has %i characters survives a restart", async (size) => {
    const first = { seq: 0, steps: `["${"é".repeat(size)}"]`, sealed: "sealed" };
    const last = { seq: 1, steps: "[9007199254740993]", sealed: null, texts: new Uint8Array([1, 2]) };
    const end = { status: "failed", ms: 5, error: "{}" };
    const ref = await begin({ retryOf: "earlier" }, first);
    const synced = runs.commit({ key: ref.key, ...last, end });
    await Promise.all([synced, store.close()]);
    await connect();
    const run = { ...ref, ...end, flow: "a", version: 1, retryOf: "earlier" };
    // The bytes may come as a Buffer.
    const read = { ...last, texts: expect.toSatisfy((bytes) => Buffer.compare(bytes, last.texts) === 0) };
    expect(await runs.get(team, ref, 0)).toMatchObject({ run, commits: [first, read] });
    expect((await runs.get(team, ref, 1)).commits).toEqual([read]);
    expect([await runs.get(team, { ...ref, token: "guess" }, 0), await runs.lastKey()]).toEqual([undefined, ref.key]);
  });

  test("runs that come together are all kept, and are listed newest first, filtered and in pages", async () => {
    const ended = { end: { status: "succeeded", ms: 1 } };
    const begun = Array.from({ length: 50 }, (_, i) => (i === 0 ? begin({ mode: "test" }) : begin({}, ended)));
    const keys = keysOf(await Promise.all(begun)).reverse();
    const list = async (filter) => keysOf((await store.history.list(team, { limit: 99, ...filter })).runs);
    expect(await list({ flowId: id })).toEqual(keys);
    expect(await list({ before: keys[1], limit: 2 })).toEqual(keys.slice(2, 4));
    expect([await list({ mode: "test" }), await list({ status: "running" })]).toEqual([[keys[49]], [keys[49]]]);
    expect([
      await store.retention.deleteOfFlow(team, id, 30),
      await store.retention.deleteOfFlow(team, id, 30),
    ]).toMatchObject([{ count: 30 }, { count: 20 }]);
    await flows.delete(team, id);
    expect([await list({}), await flows.list(team), await live()]).toEqual([[], [], {}]);
  });

  test("a dedupe key leads to its flow's run, if that is recent", async () => {
    const { key } = await begin({ dedupe: "k" });
    const at = Math.floor(key / keyAt(1));
    const find = async (...args) => (await runs.findDelivery(team, ...args))?.run.key;
    const found = [find(id, "k", at), find(id, "k", at + 1), find(id, "other", 0), find("other", "k", 0)];
    expect(await Promise.all(found)).toEqual([key, undefined, undefined, undefined]);
  });
});
