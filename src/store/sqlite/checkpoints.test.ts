import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { earlyCheckpoints } from "./checkpoints";

test.each([
  ["short commits leave the checkpoint to SQLite", "x".repeat(4000), false],
  ["long steps bring it forward", "x".repeat(40_000), true],
  ["so do long texts", new Uint8Array(40_000), true],
])("%s", async (_, field, isCopied) => {
  const folder = mkdtempSync(join(tmpdir(), "hookline-test-"));
  const client = new Sqlite(join(folder, "db"));
  onTestFinished(() => {
    client.close();
    rmSync(folder, { recursive: true });
  });
  client.exec("pragma journal_mode = wal; pragma wal_autocheckpoint = 0; create table t as select zeroblob(100000)");

  const noteWritten = earlyCheckpoints(client, (work) => work());
  for (let bytes = 0; bytes < 4 * 2 ** 20; bytes += field.length) noteWritten([{ commits: [1, field], entries: [] }]);
  await setImmediate();
  expect(statSync(client.name).size > 100_000).toBe(isCopied);
});
