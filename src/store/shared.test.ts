import { randomBytes } from "node:crypto";
import { afterAll, describe, expect, test } from "vitest";
import { ask, postgresForFile } from "../../test/support/postgres";
import { parseJson } from "../value/json";
import { Postgres } from "./postgres/database";
import { migrate } from "./postgres/migrate";
import { SharedInPostgres } from "./postgres/shared";
import { SharedInMemory } from "./shared";
import { Vault } from "./vault";

const HOUR = 3_600_000;
const url = await postgresForFile().newDatabase();
await migrate(url);
const postgres = new Postgres(url, console.error);
afterAll(() => postgres.close());
const inPostgres = new SharedInPostgres(postgres, new Vault(randomBytes(32)));
const together = (count, work) => Promise.all(Array.from({ length: count }, work));

describe.each([
  ["memory", new SharedInMemory()],
  ["PostgreSQL", inPostgres],
])("in %s", (_name, shared) => {
  test("a memo is kept whole, in its own topic, until it is deleted or expires", async () => {
    const memos = shared.memos("kept");
    const value = parseJson('{"id": 9223372036854775807, "text": "a\\u0000b"}');
    await memos.set("a\u0000", value, HOUR);
    expect([await memos.get("a\u0000"), await shared.memos("other").get("a\u0000")]).toEqual([value, undefined]);
    expect((await together(5, () => memos.delete("a\u0000"))).filter(Boolean)).toEqual([true]);

    for (const key of ["brief", "briefer"]) await memos.set(key, 1, 1);
    await expect.poll(() => memos.get("briefer")).toBeUndefined();
    await expect.poll(() => memos.get("brief")).toBeUndefined();
    expect(await memos.delete("briefer")).toBe(false);
    expect([await memos.update("brief", HOUR, (old = 5) => old + 1), await memos.get("brief")]).toEqual([true, 6]);
  });

  test("updates that race lose nothing", async () => {
    const memos = shared.memos("counted");
    const done = await together(20, () => memos.update("n", HOUR, (n = 0) => (n < 12 ? n + 1 : undefined)));
    expect([done.filter(Boolean).length, await memos.get("n")]).toEqual([12, 12]);
    expect([await memos.update("n", HOUR, () => null), await memos.get("n")]).toEqual([true, undefined]);
  });

  test("a window gives so many turns, and follows a change of its limit", async () => {
    const turn = async (...limit) => (await shared.turn(...limit)) || turn(...limit);
    const waits = (await together(20, () => turn("api", 7, HOUR))).filter((each) => typeof each === "number");
    expect(waits.map((ms) => Math.ceil(ms / 600_000))).toEqual(Array(13).fill(6));
    await shared.sweep();
    expect(await turn("api", 7, HOUR)).toBeTypeOf("number");
    expect(await turn("api", 8, HOUR)).toBeTypeOf("function");
    expect(await turn("another", 1, HOUR)).toBeTypeOf("function");
    await expect.poll(() => turn("api", 1, 1)).toBeTypeOf("function");
  });

  test("a turn that is used late counts from then", async () => {
    const use = await shared.turn("late", 1, HOUR);
    const wait = () => shared.turn("late", 1, HOUR);
    await expect.poll(wait).toBeLessThan(HOUR - 100);
    const before = performance.now();
    use();
    await expect.poll(async () => (await wait()) + performance.now() - before).toBeGreaterThan(HOUR - 5);
  });
});

test("PostgreSQL holds no key or value in the clear, and no row for good", async () => {
  await inPostgres.memos("secret").set("canary-key", "canary-value", HOUR);
  await inPostgres.turn("old", 1, 1000);
  expect(JSON.stringify(await ask(url, "select * from hookline.memos"))).not.toContain("canary");
  await ask(url, "update hookline.memos set expires_at = 0 where topic <> 'secret'");
  await ask(url, "update hookline.turns set at = 0 where key <> 'old'");
  await inPostgres.sweep();
  const left = await ask(url, "select topic from hookline.memos union all select key from hookline.turns");
  expect(left).toEqual([{ topic: "secret" }, { topic: "old" }]);
});
