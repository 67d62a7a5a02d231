import { copyFileSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mapValues } from "lodash-es";
import { fromRoot } from "../src/root";
import { median } from "./load";
import { answers, type Question, startPeer } from "./peers";
import { scratch } from "./servers";
import { BODY, EXPECTED } from "./throughput";

const ROUNDS = 5;
const PORT = 9901;
const IDLE_MS = 1000;

type Figures = Record<string, number>;

/** With the four flows that the peers have, and no other. */
function hooklineCommand(): string {
  const flows = mkdtempSync(join(scratch, "flows-"));
  for (const name of Object.keys(EXPECTED)) copyFileSync(fromRoot(`bench/flows/${name}.json`), `${flows}/${name}.json`);
  const serve = `"${process.execPath}" "${fromRoot("dist/hookline.js")}" serve`;
  return `HOOKLINE_ALLOW_HOSTS=127.0.0.1 ${serve} --port ${PORT} --data "$DATA" --flows "${flows}"`;
}

async function measure(command: string, base: string, data: string): Promise<Figures> {
  const questions = Object.entries(EXPECTED).map(([flow, expected]) => ({ url: base + flow, body: BODY, expected }));
  const { ms, megabytes, stop } = await startPeer(command, questions[0] as Question, data);
  await sleep(IDLE_MS);
  const idle = megabytes();
  for (const each of questions) if (!(await answers(each))) throw new Error(`${each.url} gave a wrong answer.`);
  await sleep(IDLE_MS);
  const figures = { "to the first answer, ms": ms, "idle, MB": idle, "after all four flows, MB": megabytes() };
  await stop();
  return figures;
}

/** Hookline and each of `peers` that has one of `commands`, in interleaved rounds. Both are started and asked alike. */
export async function starting(peers: Map<string, string>, commands: Map<string, string>): Promise<void> {
  const sides = [
    { name: "Hookline", command: hooklineCommand(), base: `http://127.0.0.1:${PORT}/hooks/main/` },
    ...[...commands].map(([name, command]) => ({ name, command, base: peers.get(name) as string })),
  ];
  const rounds: Record<string, Figures[]> = {};
  for (let round = 0; round < ROUNDS; round++) {
    const folders = sides.map(() => mkdtempSync(join(scratch, "start-")));
    for (const folder of ["new", "existing"]) {
      for (const [side, { name, command, base }] of sides.entries()) {
        const row = `${folder} folder, ${name}`;
        rounds[row] = [...(rounds[row] ?? []), await measure(command, base, folders[side] as string)];
      }
    }
  }
  console.table(
    mapValues(rounds, (all) => mapValues(all[0], (_, key) => Math.round(median(all.map((each) => each[key] ?? 0))))),
  );
}
