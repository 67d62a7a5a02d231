import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sumBy } from "lodash-es";
import { readSettings } from "../src/server/settings";
import { applyLoad } from "./load";
import { API_KEY, type Hookline, processorMsOf, startHookline } from "./servers";
import { BODY, EXPECTED } from "./throughput";

const PARTS = 10;
/** For each of the four flows. */
const CONNECTIONS = 8;
const MB = 2 ** 20;

async function metric({ url }: Hookline, name: string): Promise<number> {
  const text = await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${API_KEY}` } })).text();
  const samples = text.split("\n").filter((line) => line.startsWith(name));
  return sumBy(samples, (line) => Number(line.split(" ").at(-1)));
}

async function loadAll({ hooks }: Hookline, seconds: number): Promise<{ answers: number; perSecond: number }> {
  const outcomes = await Promise.all(
    Object.entries(EXPECTED).map(([flow, expected]) =>
      applyLoad({ url: hooks + flow, body: BODY, expected, connections: CONNECTIONS, seconds }),
    ),
  );
  return { answers: sumBy(outcomes, "answers"), perSecond: sumBy(outcomes, "perSecond") };
}

/** Counts at a moment when retention deletes nothing, so that no run is counted twice or not at all. */
async function countRuns(server: Hookline): Promise<{ stored: number; pruned: number }> {
  for (;;) {
    const pruned = await metric(server, "hookline_runs_pruned_total");
    await sleep(500);
    const stored = server.storedRuns();
    if (pruned === (await metric(server, "hookline_runs_pruned_total"))) return { stored, pruned };
  }
}

/** The four flows at once and at full load, in ten parts, while someone has the runs page open. */
export async function soak(seconds: number): Promise<void> {
  const server = await startHookline();
  const each = Math.ceil(seconds / PARTS);
  const megabytesOf = (file: string): number => statSync(join(server.data, file)).size / MB;
  let [isOver, wal] = [false, 0];
  const reading = (async (): Promise<void> => {
    for (; !isOver; await sleep(1000)) {
      await server.api.runs.list.query({ text: "nowhere" });
      wal = Math.max(wal, megabytesOf("hookline.db-wal"));
    }
  })();

  let { answers } = await loadAll(server, 3);
  const rows: Record<string, Record<string, number>> = {};
  let first: number | undefined;
  for (let part = 1; part <= PARTS; part++) {
    const busy = await metric(server, "process_cpu_seconds_total");
    const wrkBusy = processorMsOf(process.pid, "children");
    const outcome = await loadAll(server, each);
    answers += outcome.answers;
    first ??= outcome.perSecond;
    rows[`to ${part * each} s`] = {
      "requests/s": Math.round(outcome.perSecond),
      "of the first": Number((outcome.perSecond / first).toFixed(2)),
      "processor, µs each": Math.round(
        (((await metric(server, "process_cpu_seconds_total")) - busy) * 1e6) / outcome.answers,
      ),
      // Its work for a request never changes, so this shows when the machine itself is slower.
      "wrk, µs each": Number(
        (((processorMsOf(process.pid, "children") - wrkBusy) * 1000) / outcome.answers).toFixed(1),
      ),
      "memory, MB": Math.round(server.megabytes("VmRSS")),
      "database, MB": Math.round(megabytesOf("hookline.db")),
      "largest WAL, MB": Math.round(wal),
      "pruned so far": await metric(server, "hookline_runs_pruned_total"),
    };
    wal = 0;
  }
  isOver = true;
  await reading;
  console.table(rows);

  const { stored, pruned } = await countRuns(server);
  // wrk hangs up on the requests that are under way when it stops, and those have runs too.
  const unheard = stored + pruned - answers;
  const counts = `${answers} answers, ${stored} stored runs and ${pruned} pruned ones`;
  if (unheard < 0 || unheard > (PARTS + 1) * CONNECTIONS * 4) throw new Error(`${counts} do not add up.`);
  const used = await metric(server, "hookline_stored_bytes");
  if (pruned > 0 && used < readSettings(process.env).retention.maxBytes * 0.9)
    throw new Error(`Retention went far below its cap, to ${Math.round(used / MB)} MB.`);
  console.log(`Every answer was right and has its run: ${counts}.`);
  await server.stop();
}
