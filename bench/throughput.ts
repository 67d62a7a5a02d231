import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { range, unzip } from "lodash-es";
import { applyLoad, type Load, median, type Outcome } from "./load";
import { answers, type Started, startPeer } from "./peers";
import { scratch, startHookline } from "./servers";

export const BODY = JSON.stringify({
  id: 70412,
  customer: { name: "Example Ltd", email: "shop@example.com" },
  items: [
    { sku: "K-7", qty: 3, price: 12.5 },
    { sku: "M-2", qty: 1, price: 8 },
    { sku: "T-9", qty: 2, price: 3.75 },
  ],
});
export const EXPECTED = {
  echo: '{"id":70412,"name":"Example Ltd"}',
  http: '{"tier":"gold"}',
  code: '{"total":53}',
  chain: '{"total":53,"tier":"gold"}',
};
const ROUNDS = 5;

type Pressure = Pick<Load, "connections" | "seconds" | "headers">;
const FULL: Pressure = { connections: 32, seconds: 4 };
/** Many senders of webhooks open a connection for each. */
const CLOSING: Pressure = { connections: 32, seconds: 2, headers: { Connection: "close" } };
const LONE: Pressure = { connections: 1, seconds: 1 };

/** The median time to overwrite a page on the benchmark's disk and sync it. */
function syncMs(): number {
  const [page, pages] = [Buffer.alloc(4096, 1), 500];
  const fd = openSync(join(scratch, "sync"), "w");
  writeSync(fd, Buffer.alloc(page.length * pages));
  fsyncSync(fd);
  const times = range(pages).map((n) => {
    const began = performance.now();
    writeSync(fd, page, 0, page.length, n * page.length);
    fsyncSync(fd);
    return performance.now() - began;
  });
  closeSync(fd);
  return median(times);
}

/**
 * Hookline and `peers`, which map a name to the start of its flows' addresses, in interleaved rounds. A peer that has
 * one of `commands` is started with it.
 */
export async function throughput(peers: Map<string, string>, commands: Map<string, string>): Promise<void> {
  const hookline = await startHookline();
  const started: Started[] = [];
  for (const [name, command] of commands)
    started.push(await startPeer(command, { url: `${peers.get(name)}echo`, body: BODY, expected: EXPECTED.echo }));
  const sides = [["Hookline", hookline.hooks] as const, ...peers];
  const rows: Record<string, Record<string, number>> = {};
  let answered = 0;

  for (const [flow, expected] of Object.entries(EXPECTED)) {
    const round = async (pressure: Pressure): Promise<Outcome[]> => {
      const outcomes: Outcome[] = [];
      for (const [, base] of sides) {
        const question = { url: base + flow, body: BODY, expected };
        outcomes.push(await applyLoad({ ...question, ...pressure }));
        // A slow peer first has to finish what wrk left it.
        await answers(question);
      }
      answered += outcomes[0]?.answers ?? 0;
      return outcomes;
    };
    const medians = async (pressure: Pressure, figure: keyof Outcome): Promise<number[]> => {
      const rounds: Outcome[][] = [];
      while (rounds.length < ROUNDS) rounds.push(await round(pressure));
      return unzip(rounds).map((outcomes) => median(outcomes.map((outcome) => outcome[figure])));
    };
    await round(FULL);
    const rates = await medians(FULL, "perSecond");
    const closingRates = await medians(CLOSING, "perSecond");
    const times = await medians(LONE, "medianMs");
    const ratio = (figures: number[], side: number): number =>
      Number(((figures[0] ?? 0) / (figures[side] ?? 0)).toFixed(2));
    for (const [side, [name]] of sides.entries()) {
      rows[`${flow}, ${name}`] = {
        "requests/s at 32": Math.round(rates[side] ?? 0),
        "Hookline's ÷ that": ratio(rates, side),
        "none reused": Math.round(closingRates[side] ?? 0),
        "Hookline's ÷ those": ratio(closingRates, side),
        "median ms at 1": times[side] ?? 0,
        "Hookline's ÷ this": ratio(times, side),
      };
    }
  }
  console.table(rows);
  console.log(`A sync of this disk takes ${syncMs().toFixed(2)} ms.`);
  const stored = hookline.storedRuns();
  if (stored < answered) throw new Error(`${answered} answers, but only ${stored} stored runs.`);
  console.log(`Every answer was right, and all ${answered} of Hookline's have a stored run.`);
  for (const server of [hookline, ...started]) await server.stop();
}
