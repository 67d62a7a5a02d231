import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { range } from "lodash-es";
import { median, timed } from "../load";
import { scratch, startHookline } from "../servers";
import { shaped } from "./shapes";
import { hookline, post } from "./table";

const ROUNDS = 5;

/** Each command in a new process, on a flow of five nodes. */
export async function commands(): Promise<void> {
  const { api, url, hooks, stop } = await startHookline(undefined, undefined, mkdtempSync(join(scratch, "empty-")));
  await api.flows.publish.mutate(await api.flows.create.mutate({ flow: shaped("chain", 5, "small") }));
  await post(`${hooks}small`, { n: 7 });
  await api.replay.save.mutate({ run: (await api.runs.list.query()).runs[0]?.id ?? "" });
  const folder = mkdtempSync(join(scratch, "pulled-"));
  await hookline(["pull", folder], url);
  const file = join(folder, "small.json");

  const cases: Record<string, [args: string[], printed: RegExp]> = {
    "--help": [["--help"], /^Usage: hookline/],
    check: [["check", file], /^No errors in 1 file/],
    run: [["run", file, "--input", '{"n":7}'], /^7$/m],
    test: [["test", file], /^1 passed, 0 failed/m],
    "runs list": [["runs", "list"], /small.*succeeded/],
  };
  const rows: Record<string, { ms: number }> = {};
  const add = async (row: string, work: () => Promise<boolean>): Promise<void> => {
    const times: number[] = [];
    for (const _ of range(ROUNDS)) times.push(await timed(work, true));
    rows[row] = { ms: Math.round(median(times)) };
  };
  await add("Node alone", async () => execFileSync(process.execPath, ["-e", ""]).length === 0);
  for (const [name, [args, printed]] of Object.entries(cases))
    await add(`hookline ${name}`, async () => printed.test(await hookline(args, url)));
  console.table(rows);
  await stop();
}
