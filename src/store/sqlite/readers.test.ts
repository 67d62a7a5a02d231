import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WAL_BYTES } from "./messages";
import { Readers } from "./readers";
import { Thread } from "./thread";

test("a look-up is answered while a read goes on", async () => {
  const folder = mkdtempSync(join(tmpdir(), "hookline-readers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "hookline.db");
  const writer = await Thread.start(path, false, console.error);
  // A long WAL makes a read wait for a checkpoint, which this test holds back.
  await writer.call("sql", "query", [`create table filler as select zeroblob(${WAL_BYTES})`, [], "run"]);
  let release!: () => void;
  const checkpoint = new Promise<void>((resolve) => (release = resolve));
  const readers = new Readers(path, { call: () => checkpoint } as unknown as Thread, console.error);

  const slow = readers.read("sql", "query", ["select 1", [], "get"]);
  expect(await readers.lookUp("sql", "query", ["select 2", [], "get"])).toEqual([2]);
  release();
  expect(await slow).toEqual([1]);
  await readers.close();
  await writer.close();
});
