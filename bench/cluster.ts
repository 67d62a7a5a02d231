import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fromRoot } from "../src/root";
import { applyLoad, median, type Outcome } from "./load";
import { ask, type PostgresServer, startPostgres } from "./postgres";
import { type Hookline, startHookline } from "./servers";
import { BODY, EXPECTED } from "./throughput";

const ROUNDS = 5;
const HOOKLINE_ENCRYPTION_KEY = randomBytes(32).toString("hex");
/** Besides the four flows: one that keeps state, and so starts from the queue. */
const FLOWS = { ...EXPECTED, stateful: '{"id":70412}' };

function load({ hooks }: Hookline, flow: string, connections: number, seconds: number): Promise<Outcome> {
  return applyLoad({
    url: hooks + flow,
    body: BODY,
    expected: FLOWS[flow as keyof typeof FLOWS],
    connections,
    seconds,
  });
}

/** The processor time of PostgreSQL's processes so far, ended ones included. It reads /proc, so it needs Linux. */
async function busyMs({ url }: PostgresServer): Promise<number> {
  const [{ file = "" } = {}] = await ask(url, "select pg_read_file('postmaster.pid') as file");
  const main = Number.parseInt(file, 10);
  const children = readFileSync(`/proc/${main}/task/${main}/children`, "utf8").trim().split(" ");
  const ticks = [main, ...children].flatMap((pid) =>
    readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 17),
  );
  return ticks.reduce((sum, each) => sum + Number(each), 0) * 10;
}

async function compare(postgres: PostgresServer): Promise<void> {
  const sides = [
    await startHookline(),
    await startHookline(undefined, { HOOKLINE_DATABASE_URL: postgres.url, HOOKLINE_ENCRYPTION_KEY }),
  ];
  const [, shared] = sides as [Hookline, Hookline];
  const rows: Record<string, Record<string, number>> = {};
  let answered = 0;
  for (const flow of Object.keys(FLOWS)) {
    const rates = sides.map((): number[] => []);
    const [before, busyBefore] = [answered, await busyMs(postgres)];
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [side, hookline] of sides.entries()) {
        const { perSecond, answers } = await load(hookline, flow, 32, 3);
        if (round > 0) rates[side]?.push(perSecond);
        if (hookline === shared) answered += answers;
      }
    }
    const [alone = 0, together = 0] = rates.map((each) => Math.round(median(each)));
    rows[flow] = {
      "SQLite, requests/s": alone,
      PostgreSQL: together,
      share: Number((together / alone).toFixed(2)),
      "PostgreSQL's processor, µs for a run": Math.round(
        (((await busyMs(postgres)) - busyBefore) * 1000) / (answered - before),
      ),
    };
  }
  console.table(rows);
  for (const hookline of sides) await hookline.stop();
  const [{ count } = {}] = await ask(postgres.url, "select count(*) from hookline.runs where status = 'succeeded'");
  if (Number(count) < answered) throw new Error(`${answered} answers, but only ${count} stored runs.`);
}

/** Counts, on the wire, how often PostgreSQL says that it is ready for the next query. */
async function countRoundTrips(postgres: PostgresServer): Promise<void> {
  const { startRelay } = await import(fromRoot("test/support/relay.ts"));
  const READY = Buffer.from("Z\0\0\0\x05");
  let trips = 0;
  const relay = await startRelay(postgres.port, ({ server }: { server: Socket }) =>
    server.on("data", (bytes: Buffer) => {
      for (let at = bytes.indexOf(READY); at >= 0; at = bytes.indexOf(READY, at + 1)) trips++;
    }),
  );
  const url = postgres.url.replace(String(postgres.port), relay.port);
  const hookline = await startHookline(undefined, { HOOKLINE_DATABASE_URL: url, HOOKLINE_ENCRYPTION_KEY });
  await sleep(2000);
  trips = 0;
  await sleep(10_000);
  const idle = trips / 10;
  const perRun = async (flow: string, connections: number): Promise<number> => {
    trips = 0;
    const { answers, perSecond } = await load(hookline, flow, connections, 3);
    return Number((trips / answers - idle / perSecond).toFixed(2));
  };
  const rows: Record<string, Record<string, number>> = {};
  for (const flow of Object.keys(FLOWS))
    rows[flow] = { "round trips for a run, at 1 connection": await perRun(flow, 1), "at 32": await perRun(flow, 32) };
  console.table(rows);
  console.log(`An idle server makes ${idle} a second, and has had at most ${relay.most} connections.`);
  await hookline.stop();
  relay.close();
}

/** One server on PostgreSQL beside one on SQLite, in interleaved rounds. */
export async function cluster(): Promise<void> {
  const postgres = await startPostgres();
  await compare(postgres);
  await countRoundTrips(postgres);
  await postgres.close();
}
