import { setTimeout as sleep } from "node:timers/promises";
import { range } from "lodash-es";
import { readSettings } from "../src/server/settings";
import { answerWith, slowCall, writeLines } from "./lines";
import { startHookline } from "./servers";
import { requireAll, steadily, within } from "./steady";
import { BODY, EXPECTED } from "./throughput";

const UPSTREAM_MS = 10_000;
/** Long enough that the first runs end, and others take their places. */
const LOAD_MS = 11_000;
const { maxRuns, maxPendingBytes } = readSettings(process.env).limits;

const FLOWS = {
  answers: [slowCall(UPSTREAM_MS), answerWith("<<slow.status>>")],
  acknowledges: [slowCall(UPSTREAM_MS)],
};
const LINES = range(20_000).map((n) => ({ sku: `K-${n}`, qty: n % 7, price: n / 4, tag: "new" }));
const BODIES = { "200 B": BODY, "1 MB": JSON.stringify(LINES) };

async function overloadOne(flows: string, flow: string, body: string): Promise<Record<string, number>> {
  const server = await startHookline(undefined, undefined, flows);
  const places = Math.min(maxRuns, maxPendingBytes / body.length);
  const rate = Math.round((10 * places * 1000) / UPSTREAM_MS);
  const replies = await steadily(server.hooks + flow, body, rate, sleep(LOAD_MS));
  const refused = replies.filter(({ status }) => status === 503);
  const taken = replies.filter(({ status }) => status !== 503);
  requireAll(refused, ({ text }) => text.includes("at its limit"));
  requireAll(taken, ({ status, text }) => (flow === "answers" ? text === "200" : status === 202));
  if (refused.length === 0) throw new Error("The server was not overloaded.");

  for (const until = Date.now() + 60_000; server.storedRuns("running") > 0 && Date.now() < until; ) await sleep(200);
  const stored = server.storedRuns();
  if (stored !== taken.length) throw new Error(`${taken.length} requests were taken, but ${stored} runs succeeded.`);
  const after = await steadily(`${server.hooks}echo`, BODY, 200, sleep(1000));
  requireAll(after, ({ text }) => text === EXPECTED.echo);
  const peak = server.megabytes("VmHWM");
  await server.stop();
  return {
    "requests/s": rate,
    taken: taken.length,
    refused: refused.length,
    "503, median ms": within(refused, 0.5),
    "503, p99": within(refused, 0.99),
    "peak memory, MB": Math.round(peak),
    "echo afterwards, p99": within(after, 0.99),
  };
}

/** Ten times the rate that the default limits let a server keep up against a slow upstream. Each row has a new server. */
export async function overload(): Promise<void> {
  const flows = writeLines(FLOWS);
  const rows: Record<string, Record<string, number>> = {};
  for (const flow of Object.keys(FLOWS))
    for (const [size, body] of Object.entries(BODIES)) rows[`${flow}, ${size}`] = await overloadOne(flows, flow, body);
  console.table(rows);
  console.log("Every request that was taken has a run that succeeded, and no other has one.");
}
