import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { missingDatabase } from "../../test/support/databases";
import { ask, postgresForFile } from "../../test/support/postgres";
import { keyAt } from "../engine/run-id";
import { DiskFiles } from "./disk-files";
import { takeSandbox } from "./folder";
import { PostgresFiles, storeFile } from "./postgres/files";
import { openPostgresStore, type PostgresStore } from "./postgres/store";

const { newDatabase } = postgresForFile();
const missing = !!missingDatabase("postgres");
const folder = mkdtempSync(join(tmpdir(), "hookline-files-"));
let stores: PostgresStore[] = [];
let url: string, one: PostgresFiles, other: PostgresFiles;
beforeAll(async () => {
  if (missing) return;
  url = await newDatabase();
  stores = [await openPostgresStore(url, () => {}), await openPostgresStore(url, () => {})];
  [one, other] = stores.map(({ postgres }) => new PostgresFiles(postgres));
});
afterAll(async () => {
  await Promise.all(stores.map((store) => store.close()));
  rmSync(folder, { recursive: true });
});

const runKey = keyAt(Date.now());
const save = (spool, ...pieces) => spool.save(Readable.from(pieces), "a.bin", undefined);
const has = (files, id) => buffer(files.read(id)).then(Boolean, () => false);
const rowsOf = async (id) => (await ask(url, "select from hookline.files where id = $1", [id])).length;
const forget = (id) => ask(url, "delete from hookline.run_files where file_id = $1 and run_key = $2", [id, runKey]);
const disk = new DiskFiles(folder);

describe.each([["on disk", () => [disk, disk]], ...(missing ? [] : [["in PostgreSQL", () => [one, other]]])])(
  "%s",
  (_, open) => {
    test.each([0, 1, 2 ** 19, 2 ** 20 + 7])(
      "a kept file of %i bytes is read whole until it is removed",
      async (size) => {
        const [writer, reader] = open();
        const bytes = randomBytes(size);
        const spool = writer.spool();
        const file = await save(spool, bytes.subarray(0, 1000), bytes.subarray(1000));
        expect(file).toMatchObject({ size, name: "a.bin", type: "application/octet-stream" });
        await writer.keep([file.id, file.id], runKey);
        await reader.keep([file.id], runKey);
        spool.discard();
        expect((await buffer(reader.read(file.id))).equals(bytes)).toBe(true);
        if (reader !== disk) await forget(file.id);
        await reader.remove([file.id]);
        expect(await has(writer, file.id)).toBe(false);
      },
    );
  },
);

describe.skipIf(missing)("in a cluster", () => {
  test("a file that broke off is absent, and a spool discards only what nobody has kept", async () => {
    async function* breaking() {
      yield randomBytes(2 ** 20);
      throw new Error("hung up");
    }
    await expect(storeFile(stores[0].postgres, "half", breaking())).rejects.toThrow("hung up");
    await expect(buffer(other.read("half"))).rejects.toThrow("no longer stored");
    expect(await other.hold(["half"], runKey)).toBe(false);

    const spool = one.spool();
    const [kept, loose] = [await save(spool, Buffer.from("a")), await save(spool, Buffer.from("b"))];
    await other.keep([kept.id], runKey);
    spool.discard();
    await expect.poll(() => rowsOf(loose.id), { timeout: 20_000 }).toBe(0);
    expect(await has(other, kept.id)).toBe(true);
  });

  test("processes that share a data folder each have a sandbox, which a later one takes over", () => {
    const [first, second] = [takeSandbox(folder), takeSandbox(folder)];
    first.release();
    const third = takeSandbox(folder);
    for (const { release } of [second, third]) release();
    expect(second.sandbox).not.toBe(first.sandbox);
    expect(third.sandbox).toBe(first.sandbox);
  });

  test("of a hold and a removal at once, exactly one has its way", async () => {
    for (let round = 0; round < 30; round++) {
      const { id } = await save(one.spool(), Buffer.from("a"));
      const late = () => ask(url, "select").then(() => one.hold([id], runKey));
      const [held] = await Promise.all([round % 2 ? late() : one.hold([id], runKey), other.remove([id])]);
      expect(await has(one, id)).toBe(held);
    }
  });

  test("what a crash left goes once it is old, and what outlived its run in a state stays", async () => {
    const ids = [];
    for (const text of ["unkept", "uncommitted", "in a state"])
      ids.push((await save(one.spool(), Buffer.from(text))).id);
    await one.keep([ids[1]], runKey);
    await one.keep([ids[2]], 0);
    await other.sweep(Date.now());
    expect(await Promise.all(ids.map(rowsOf))).toEqual([1, 1, 1]);
    await other.sweep(Date.now() + 86_400_000);
    expect(await ask(url, "select file_id from hookline.file_chunks")).toEqual([{ file_id: ids[2] }]);
  });
});
