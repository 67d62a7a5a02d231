import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median, timed } from "../load";
import { startPostgres } from "../postgres";
import { scratch, startHookline } from "../servers";
import { BODIES } from "./bodies";
import { type Case, SECRETS, times } from "./case";
import { WORK } from "./work";

const SIZES = 5;
const ROUNDS = 3;
/** A size that has taken this long is not called again. */
const ENOUGH_MS = 400;

/** One case on a new server, from its smallest size up, so that the peak so far is that of the size. */
async function measure(each: Case, env: Record<string, string>): Promise<Record<string, string | number>> {
  const folder = mkdtempSync(join(scratch, "flows-"));
  for (const [n, file] of each.files.entries()) writeFileSync(join(folder, `${n}.json`), JSON.stringify(file));
  const all = { HOOKLINE_LOG_LEVEL: "error", ...env, ...(each.hasSecrets && SECRETS) };
  const server = await startHookline(undefined, all, folder);
  const sizes = times(SIZES, (n) => each.most / 10 ** (SIZES - 1 - n)).filter((size) => size >= (each.least ?? 1));
  await timed(...(await each.prepare(sizes[0] as number, server)));
  const ms: number[] = [];
  const peaks: number[] = [];
  let processorMs = 0;
  for (const size of sizes) {
    const trial = await each.prepare(size, server);
    const before = server.processorMs();
    const rounds = [await timed(...trial)];
    peaks.push(Math.round(server.megabytes("VmHWM")));
    while (rounds.length < ROUNDS && Math.min(...rounds) < ENOUGH_MS) rounds.push(await timed(...trial));
    ms.push(median(rounds));
    processorMs = (server.processorMs() - before) / rounds.length;
  }
  await server.stop();
  const [tenth, whole] = ms.slice(-2) as [number, number];
  return {
    largest: `${each.most.toLocaleString("en")} ${each.unit}`,
    "ms, at sizes ten times apart": ms.map(Math.round).join(", "),
    "last growth": Number((whole / tenth).toFixed(1)),
    "processor ms, last": Math.round(processorMs),
    "peak MB, last two": peaks.slice(-2).join(", "),
  };
}

/** Large data within one run. `CASES` is a regular expression that picks some by name. */
export async function sizes(): Promise<void> {
  const cases = [...BODIES, ...WORK].filter(({ name }) => new RegExp(process.env.CASES ?? "").test(name));
  const rows: Record<string, object> = {};
  for (const each of cases) {
    const postgres = each.name === "PostgreSQL" ? await startPostgres() : undefined;
    rows[each.name] = await measure(each, postgres ? { HOOKLINE_SECRET_POSTGRES: postgres.url } : {}).catch((cause) => {
      throw new Error(`The case "${each.name}" failed.`, { cause });
    });
    await postgres?.close();
  }
  console.table(rows);
}
