import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { packCommit } from "./messages";
import { Thread } from "./thread";

const MB = 2 ** 20;

test.each([
  ["short commits leave the checkpoint to SQLite", { steps: "x".repeat(4000) }, false],
  ["long steps bring it forward", { steps: "x".repeat(40_000) }, true],
  ["so do long texts", { steps: "", texts: new Uint8Array(40_000) }, true],
])("%s", async (_, fields, isCopied) => {
  const folder = mkdtempSync(join(tmpdir(), "hookline-test-"));
  const path = join(folder, "hookline.db");
  const writer = await Thread.start(path, false, console.error);
  onTestFinished(async () => {
    await writer.close();
    rmSync(folder, { recursive: true });
  });
  const commits = [];
  const size = fields.steps.length + (fields.texts?.length ?? 0);
  for (let seq = 1; seq * size < 4 * MB; seq++) packCommit(commits, { key: 1, seq, ...fields });

  await writer.write({ commits, entries: [] });
  // A checkpoint starts once the thread has no message, and a query that comes then waits for it.
  await sleep(100);
  await writer.call("sql", "query", ["select 1", [], "run"]);
  await expect.poll(() => statSync(path).size > 3 * MB).toBe(isCopied);
});
