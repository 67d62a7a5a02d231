import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { FlowFile } from "../flow/file";
import type { Net } from "../net/net";
import { JsSandbox } from "../sandbox/js/sandbox";
import { OsSandbox } from "../sandbox/os/sandbox";
import type { Difference } from "../server/replay/compare";
import { runTest, type TestResult } from "../server/replay/run-test";
import { Subject } from "../server/replay/subject";
import { readSettings } from "../server/settings";
import { DiskFiles } from "../store/disk-files";
import { checkFile } from "./files";
import { EXIT, type ExitCode, print, printable, tell } from "./output";

function linesOf({ path, turn, kind, before, after }: Difference): string[] {
  const whole = /^requests\.\w+$/.test(path) && kind !== "changed";
  const note = whole ? (kind === "added" ? ": a new request" : ": no longer sent") : "";
  return [
    `${path}${turn ? ` (index ${turn.join(", ")})` : ""}${note}`,
    ...(before === undefined ? [] : [`  - ${before}`]),
    ...(after === undefined ? [] : [`  + ${after}`]),
  ];
}

function report(path: string, { name, status, differences, more, gaps, unchecked, error }: TestResult): string {
  const details = [
    ...differences.flatMap(linesOf),
    ...(more > 0 ? [`and ${more} more differences`] : []),
    ...(error && differences.some((each) => each.path === "outcome") ? [error] : []),
    ...gaps.map(({ node, reason }) => (node ? `${node}: no recording. ${reason}` : reason)),
    ...unchecked.map((node) => `${node}: not checked, since it depends on a masked value or on chance.`),
  ];
  return [`${status === "same" ? "ok  " : "FAIL"}  ${path}: ${name}`, ...details].join("\n        ");
}

/** Runs the flows' saved tests. It opens no store and makes no client, so nothing can leave the machine. */
export async function test(paths: string[]): Promise<ExitCode> {
  const { limits, sandboxes } = readSettings(process.env);
  // With no list of secrets or connections, any name passes.
  const files = paths.map((path) => checkFile(path, { maxNodes: limits.maxNodes }));
  const bad = files.filter(({ good }) => !good);
  for (const line of bad.flatMap(({ lines }) => lines)) tell(line);
  if (bad.length > 0) return EXIT.badInput;

  const place = mkdtempSync(join(tmpdir(), "hookline-test-"));
  process.on("exit", () => rmSync(place, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(EXIT.failed));
  const jsSandbox = new JsSandbox(limits);
  // It needs a network only to install packages, which a replay never asks of it.
  const osSandbox = new OsSandbox(
    join(place, "sandbox"),
    {} as Net,
    new DiskFiles(join(place, "files")),
    limits,
    sandboxes,
  );
  const count = { passed: 0, failed: 0 };
  try {
    for (const { path, good } of files) {
      const tests = good?.flow?.tests ?? [];
      if (tests.length === 0) {
        tell(`${path} has no tests. Save a run as one, in the editor or with runs save-test.`);
        continue;
      }
      const subject = new Subject(good?.flow as FlowFile);
      for (const each of tests) {
        const result = await runTest(subject, each, { jsSandbox, osSandbox, limits, teamId: "main" });
        count[result.status === "same" ? "passed" : "failed"]++;
        print(printable(report(path, result)));
      }
    }
  } finally {
    await Promise.all([jsSandbox.close(), osSandbox.close()]);
  }
  tell(count.passed + count.failed === 0 ? "No tests were run." : `${count.passed} passed, ${count.failed} failed.`);
  return count.failed > 0 ? EXIT.failed : EXIT.done;
}
