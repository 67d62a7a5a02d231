import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../src/root";
import { openSqliteStore } from "../src/store/sqlite/store";
import { get, makeFlow, pairs, reply } from "./support/flows";
import { ON_POSTGRES } from "./support/product";
import { productForFile, publish } from "./support/suite";

const { product } = productForFile();
const server = await product.serve([makeFlow("given", {})]);
const { flows, versions, credentials } = server.api;
const hookline = (...args) => product.command(["versions", ...args], { HOOKLINE_URL: server.url });
const refused = (code, part) => ({ data: { code }, message: expect.stringContaining(part) });
const saying = (name, text) => makeFlow(name, { out: reply(JSON.stringify(text)) });
const said = ({ nodes }) => JSON.parse(nodes[1].config.body.content);

async function save(id, flow) {
  return flows.save.mutate({ id, revision: (await flows.head.query({ id })).revision, flow });
}

/** A flow with one version for each of `texts`, which is its answer and its note. */
async function history(name, ...texts) {
  const { id } = await flows.create.mutate({ flow: makeFlow(name, {}) });
  for (const text of texts) await flows.publish.mutate({ id, ...(await save(id, saying(name, text))), note: text });
  return id;
}

describe("history", () => {
  test("comes in pages, with notes that can be changed, who and when", async () => {
    const before = Date.now();
    const id = await history("paged", "a", "b", "c");
    await versions.setNote.mutate({ id, version: 2, note: " Better " });
    const first = await versions.list.query({ id, limit: 2 });
    expect(first.entries).toMatchObject([
      { number: 3, note: "c", author: "API key", live: true, rollbackOf: null },
      { number: 2, note: "Better", live: false },
    ]);
    expect(first.entries[0].at).toBeGreaterThanOrEqual(before);
    const rest = await versions.list.query({ id, limit: 1, cursor: first.nextCursor });
    expect([rest.entries.map(({ number }) => number), rest.nextCursor]).toEqual([[1], undefined]);
    expect(said((await versions.get.query({ id, version: 2 })).flow)).toBe("b");
  });

  test("refuses what it does not have", async () => {
    const [id, other] = [await history("lacking", "a"), await history("other")];
    const { kept } = await versions.keep.mutate({ id: other, flow: saying("other", "x"), note: "" });
    const read = (version, flow = id) => versions.get.query({ id: flow, version });
    await expect(read(2)).rejects.toMatchObject(refused("NOT_FOUND", "no version 2"));
    await expect(read(kept)).rejects.toMatchObject(refused("NOT_FOUND", "no kept draft"));
    await expect(read("live", other)).rejects.toMatchObject(refused("NOT_FOUND", "no live version"));
    await expect(read("latest")).rejects.toMatchObject(refused("BAD_REQUEST", "3, v3, k3, draft or live"));
    await expect(versions.setNote.mutate({ id, version: 2, note: "" })).rejects.toMatchObject(
      refused("NOT_FOUND", "2"),
    );
    await expect(versions.setNote.mutate({ id, version: 1, note: "x".repeat(2001) })).rejects.toMatchObject(
      refused("BAD_REQUEST", "2000"),
    );
    await expect(server.client().versions.list.query({ id })).rejects.toMatchObject(refused("UNAUTHORIZED", ""));
  });
});

describe("rollback", () => {
  test("switches the address with no gap, shows in the history, and leaves the draft alone", async () => {
    const id = await history("rolled", "good", "bad");
    const { revision } = await save(id, saying("rolled", "unpublished"));
    let rolling = true;
    const callers = Array.from({ length: 4 }, async () => {
      const answers = [];
      while (rolling) answers.push((await server.call("rolled")).text);
      return answers;
    });
    for (const version of [1, 2, 1, 2]) await versions.rollback.mutate({ id, version });
    expect(await versions.rollback.mutate({ id, version: 1, note: "It broke" })).toEqual({ version: 7 });
    rolling = false;
    expect((await Promise.all(callers)).flat().filter((text) => !['"good"', '"bad"'].includes(text))).toEqual([]);
    const answer = await server.call("rolled");
    expect([answer.json(), (await answer.run()).version]).toEqual(["good", 7]);
    expect((await versions.list.query({ id })).entries[0]).toMatchObject({
      live: true,
      rollbackOf: 1,
      note: "It broke",
    });
    const stored = await flows.get.query({ id });
    expect([stored.revision, said(stored.draft), stored.published.changed]).toEqual([revision, "unpublished", true]);
    expect(await versions.rollback.mutate({ id, version: 1 })).toEqual({ version: 7 });
  });

  test("is refused with the reason if the version no longer passes the check", async () => {
    await credentials.putSecret.mutate({ name: "OLD_KEY", value: "canary-old-key", hosts: [] });
    const call = get("https://api.test", { headers: pairs({ "X-Key": "<<secrets.OLD_KEY>>" }) });
    const id = await publish(server, makeFlow("keyed", { call }));
    await flows.publish.mutate({ id, ...(await save(id, saying("keyed", "new"))) });
    await credentials.delete.mutate({ kind: "secret", name: "OLD_KEY" });
    expect(await hookline("rollback", "keyed", "1")).toEqual({
      code: 2,
      out: "",
      err: expect.stringMatching(/node call.*OLD_KEY/),
    });
    expect((await server.call("keyed")).json()).toBe("new");
    await expect(versions.rollback.mutate({ id, version: "draft" })).rejects.toMatchObject(
      refused("BAD_REQUEST", "published"),
    );
  });

  test("brings back a version's address, unless another flow has taken it", async () => {
    const id = await history("before", "old");
    await flows.publish.mutate({ id, ...(await save(id, saying("after", "new"))) });
    const other = await publish(server, saying("before", "other"));
    await expect(versions.rollback.mutate({ id, version: 1 })).rejects.toMatchObject(refused("CONFLICT", '"before"'));
    expect((await server.call("before")).json()).toBe("other");
    await flows.delete.mutate({ id: other });
    await versions.rollback.mutate({ id, version: 1 });
    expect([(await server.call("before")).json(), (await server.call("after")).status]).toEqual(["old", 404]);
  });
});

test("edges in another order, which makes another reply the first, are an unpublished change", async () => {
  const racing = (...order) =>
    makeFlow("racing", { a: reply('"a"'), b: reply('"b"') }, { wires: order.map((to) => ["start", to]) });
  const id = await publish(server, racing("a", "b"));
  expect((await server.call("racing")).text).toBe('"a"');
  const { revision } = await save(id, racing("b", "a"));
  expect((await flows.get.query({ id })).published.changed).toBe(true);
  await flows.publish.mutate({ id, revision });
  expect((await server.call("racing")).text).toBe('"b"');
});

test("a restore replaces only the draft that it names, and keeps that one", async () => {
  const id = await history("restored", "one", "two");
  const { revision } = await save(id, saying("renamed", "unpublished"));
  await expect(versions.restore.mutate({ id, revision: revision - 1, version: 1 })).rejects.toMatchObject(
    refused("CONFLICT", ""),
  );
  const { err } = await hookline("restore", "restored", "v1");
  const stored = await flows.get.query({ id });
  expect([stored.name, said(stored.draft), said(stored.live)]).toEqual(["renamed", "one", "two"]);

  const undo = /hookline versions (.*)/.exec(err)[1].split(" ");
  expect((await hookline("list", "restored", "--kept")).out).toMatch(
    new RegExp(`${undo.at(-1)} .*The draft before a restore`),
  );
  await hookline(...undo);
  expect(said((await flows.get.query({ id })).draft)).toBe("unpublished");
});

test("the commands list, show, compare and roll back", async () => {
  const id = await history("told", "first", "second");
  await save(id, { ...saying("told", "third"), variables: { n: 1 } });
  const [listed, given, shown, compared, same, missing] = await Promise.all([
    hookline("note", "told", "2", "Two\nlines \u001b[31m").then(() => hookline("list", "told", "--limit", "1")),
    hookline("list", "given"),
    hookline("show", "told", "v1"),
    hookline("diff", "told"),
    hookline("diff", "told", "2", "live"),
    hookline("list", "nothing"),
  ]);
  expect(listed.out).toMatch(/\nv2 \(live\) +\S+Z +API key +Two lines \\u001b\[31m\n$/);
  expect(listed.err).toContain("--before 2");
  expect(given.out).toContain("serve --flows");
  expect(said(JSON.parse(shown.out))).toBe("first");
  expect(compared.out.split("\n")).toEqual([
    ...["~ node out (respond)", "    body.content", '      - "second"', '      + "third"'],
    ...["~ flow", "    variables.n", "      + 1", ""],
  ]);
  expect(same).toEqual({ code: 0, out: "", err: "They run the same.\n" });
  expect(missing).toEqual({ code: 2, out: "", err: expect.stringContaining('no flow or tool named "nothing"') });
  expect(await hookline("rollback", "told", "1", "--note", "Why")).toEqual({ code: 0, out: "v3\n", err: "" });
  expect((await server.call("told")).json()).toBe("first");
});

test.skipIf(ON_POSTGRES).each([
  ["the history", 1],
  ["tools and teams", 2],
])(
  "a database from before %s opens whole, belongs to its team, and loses no version to retention",
  async (_, migrations) => {
    const folder = product.folder();
    const migrationsFolder = join(folder, "migrations");
    cpSync(fromRoot("drizzle/sqlite"), migrationsFolder, { recursive: true });
    const journalFile = join(migrationsFolder, "meta/_journal.json");
    const journal = JSON.parse(readFileSync(journalFile, "utf8"));
    writeFileSync(journalFile, JSON.stringify({ ...journal, entries: journal.entries.slice(0, migrations) }));
    const old = new Sqlite(join(folder, "old.db"));
    migrate(drizzle(old), { migrationsFolder });
    old.exec(`
    insert into teams values ('t', 'main', 'main', 1);
    insert into flows (id, team_id, name, revision, behaviour, published_id, published_name, token, updated_at, draft)
      values ('f', 't', 'old', 3, 'c', 2, 'old', 'sealed', 1, '{"n":3}');
    insert into versions (id, flow_id, number, behaviour, created_at, text)
      values (1, 'f', 1, 'a', 1, '{"n":1}'), (2, 'f', 2, 'b', 2, '{"n":2}'), (3, 'f', null, 'c', 3, '{"n":3}');
  `);
    old.close();

    const store = await openSqliteStore(join(folder, "old.db"), () => {});
    try {
      const { number } = await store.versions.keep("t", "f", '{"n":4}', {});
      expect(await store.retention.pruneRest(0, Date.now() + 1000, 100)).toBe(1);
      expect(await store.flows.get("t", "f")).toMatchObject({ draft: '{"n":3}', revision: 3, token: "sealed" });
      expect(await store.flows.routes()).toMatchObject([
        { name: "old", kind: "flow", disabled: false, number: 2, text: '{"n":2}' },
      ]);
      expect([await store.tools.list("t"), await store.teams.keys("t")]).toEqual([[], []]);
      await store.flows.publish("t", "f", 3, { note: "New", author: "Owner" });

      const page = { limit: 10 };
      await store.versions.discard("stranger", "f", number);
      expect([
        await store.versions.list("stranger", "f", page),
        await store.versions.listKept("stranger", "f", page),
        await store.versions.get("stranger", "f", 1),
        await store.versions.getKept("stranger", "f", number),
        await store.versions.setNote("stranger", "f", 1, "Mine"),
        await store.versions.keep("stranger", "f", "{}", {}),
        await store.flows.rollBack("stranger", "f", 1, { name: "old", text: "{}", behaviour: "" }, {}),
      ]).toEqual([[], [], undefined, undefined, false, "not_found", "not_found"]);

      expect(await store.versions.list("t", "f", page)).toMatchObject([
        { number: 3, note: "New", author: "Owner", live: true },
        { number: 2, note: "", author: null, at: 2, live: false },
        { number: 1, note: "", author: null, at: 1, live: false },
      ]);
      expect(await store.versions.getKept("t", "f", number)).toMatchObject({ text: '{"n":4}' });
    } finally {
      await store.close();
    }
  },
);
