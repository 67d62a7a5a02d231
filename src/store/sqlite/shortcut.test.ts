import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { openDatabase } from "./database";
import { packCommit } from "./messages";
import { Shortcut } from "./shortcut";

const folder = mkdtempSync(join(tmpdir(), "hookline-shortcut-"));
const path = join(folder, "test.db");
const { $client: other } = openDatabase(path, false);
afterEach(() => vi.restoreAllMocks());
afterAll(() => {
  other.close();
  rmSync(folder, { recursive: true });
});

test("a commit is written on this thread only while that can hold nobody up", async () => {
  let [now, syncMs, key] = [0, 0, 0];
  vi.spyOn(performance, "now").mockImplementation(() => (now += syncMs));
  const thread = { isIdle: true, write: async () => [] };
  const shortcut = new Shortcut(path, thread);
  const row = { token: "t", flowId: "f", versionId: 1, mode: "live", startedAt: 1 };
  /** How many of `count` commits, each alone, another connection finds without the thread's help. */
  const writtenHere = async (count, more = {}) => {
    const from = key;
    for (let i = 0; i < count; i++) {
      const commits = [];
      packCommit(commits, { key: ++key, seq: 0, steps: "[]", row, ...more });
      await shortcut.write({ commits, entries: [] });
    }
    return other.prepare("select count(*) from runs where key > ?").pluck().get(from);
  };

  expect([await writtenHere(8), await writtenHere(2)]).toEqual([0, 2]);
  expect(shortcut.client.pragma("synchronous", { simple: true })).toBe(other.pragma("synchronous", { simple: true }));
  // The thread gets one of them, and with it the chance of a checkpoint.
  expect(await writtenHere(100)).toBe(99);
  expect(await writtenHere(1, { steps: `["${"x".repeat(20_000)}"]` })).toBe(0);
  expect(await writtenHere(1, { effects: { reportsFailure: true } })).toBe(0);

  other.exec("begin immediate");
  expect(await writtenHere(1)).toBe(0);
  other.exec("commit");
  syncMs = 5;
  expect(await writtenHere(20)).toBe(1);
  [syncMs, thread.isIdle] = [0, false];
  expect(await writtenHere(20)).toBe(0);
  shortcut.close();
});
