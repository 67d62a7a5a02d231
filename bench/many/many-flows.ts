import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { range } from "lodash-es";
import type { FlowFile, FlowNode } from "../../src/flow/file";
import { timed } from "../load";
import { API_KEY, type Hookline, scratch, startHookline, UPSTREAM } from "../servers";
import { shaped } from "./shapes";
import { count, Growth, hookline, post, SECRET, usually } from "./table";

const SIZES = [10, 100, 1000, 10_000];
const IDLE_MS = 2000;
const ZONES = ["UTC", "Europe/Paris", "America/New_York", "Asia/Tokyo"];

function plain(i: number): FlowFile {
  return shaped("chain", 5, `flow_${i}`);
}

/** Of every four flows, one is plain, one calls that, one sends a secret, and one has a schedule and calls the first. */
export function linked(i: number): FlowFile {
  const flow = plain(i);
  const [start, first] = flow.nodes as [FlowNode, FlowNode];
  const call = { type: "call", config: { target: `flow_${i - (i % 4)}`, args: { n: 1 } } };
  const headers = [{ key: "X-API-Key", value: "<<secrets.CRM_KEY>>" }];
  const send = { type: "http", config: { method: "POST", url: `${UPSTREAM}/count`, headers } };
  if (i % 4 === 0) return flow;
  flow.nodes.push({ id: "more", ...(i % 4 === 2 ? send : call) });
  flow.edges.push({ from: "start", to: "more" }, { from: "more", to: first.id });
  if (i % 4 < 3) return flow;
  // A day that has just passed, so that none fires.
  const cron = `${(i >> 2) % 60} ${Math.floor(i / 240) % 24} ${new Date(Date.now() - 3 * 86_400_000).getUTCDate()} * *`;
  const schedule = { ...start, type: "schedule", config: { cron, timezone: ZONES[(i >> 2) % ZONES.length] as string } };
  return { ...flow, nodes: [schedule, { id: "more", ...call }], edges: [{ from: "start", to: "more" }] };
}

export function writeFlows(size: number, make: (i: number) => FlowFile): { folder: string; files: string[] } {
  const folder = mkdtempSync(join(scratch, "flows-"));
  const files = range(size).map((i) => join(folder, `flow_${i}.json`));
  for (const [i, file] of files.entries()) writeFileSync(file, JSON.stringify(make(i)));
  return { folder, files };
}

async function measure(add: (row: string, figure: number) => void, size: number, make: typeof plain): Promise<void> {
  const { folder, files } = writeFlows(size, make);
  const data = mkdtempSync(join(scratch, "data-"));
  const empty = (): string => mkdtempSync(join(scratch, "empty-"));
  const call = ({ hooks }: Hookline): Promise<string> => post(`${hooks}flow_1`, { n: 7 });
  const start = async (how: string, flows: string): Promise<Hookline> => {
    const began = performance.now();
    const started = await startHookline(data, SECRET, flows);
    add(`${how}, ms`, performance.now() - began + (await timed(() => call(started), "7")));
    return started;
  };
  await (await start("first start with --flows", folder)).stop();
  await (await start("restart with --flows", folder)).stop();
  const server = await start("restart without", empty());
  const { api, url } = server;

  await sleep(500);
  const before = server.processorMs();
  await sleep(IDLE_MS);
  add("idle processor time, ms/s", ((server.processorMs() - before) * 1000) / IDLE_MS);
  add("idle memory, MB", server.megabytes("VmRSS"));

  const all = range(size).map(make);
  const having = (type: string): number => all.filter(({ nodes }) => nodes.some((node) => node.type === type)).length;
  const headers = {
    authorization: `Bearer ${API_KEY}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const read = async (path: string, body?: string): Promise<string> =>
    (await fetch(url + path, { method: body ? "POST" : "GET", headers, body })).text();
  const listTools = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list", params: {} });
  const asked: Record<string, [() => Promise<unknown>, unknown]> = {
    "a webhook": [() => call(server), "7"],
    "the flows list": [async () => (await api.flows.list.query()).length, size],
    "the next times of schedules": [async () => (await api.insights.schedules.query()).length, having("schedule")],
    "secrets' usage": [async () => (await api.credentials.uses.query()).length, having("http")],
    "MCP's list": [async () => count(await read("/mcp/main", listTools), /"flow_\d+"/g), having("webhook")],
    OpenAPI: [async () => count(await read("/openapi/main.json"), /\/hooks\/main\/flow_/g), having("webhook")],
  };
  for (const [what, [work, expected]] of Object.entries(asked)) add(`${what}, ms`, await usually(work, expected));

  const [pulled, printed] = [
    empty(),
    async (pattern: RegExp, ...args: string[]) => count(await hookline(args, url), pattern),
  ];
  add("hookline check, ms", await timed(() => printed(new RegExp(`No errors in ${size} `, "g"), "check", ...files), 1));
  add("hookline pull, ms", await timed(() => printed(/^created /gm, "pull", pulled), size));
  writeFileSync(join(pulled, "flow_0.json"), JSON.stringify(shaped("chain", 6, "flow_0")));
  add(
    "hookline push --publish, one changed, ms",
    await timed(() => printed(/^published /gm, "push", pulled, "--publish"), 1),
  );

  let more = size;
  const publish = async (): Promise<unknown> => {
    const flow = plain(more++);
    await api.flows.publish.mutate(await api.flows.create.mutate({ flow }));
    return post(server.hooks + flow.name, { n: 7 });
  };
  add("creating, publishing and calling one more, ms", await usually(publish, "7"));
  await server.stop();
}

/** Servers with many published flows: plain ones, and ones with schedules, secrets and calls between them. */
export async function manyFlows(): Promise<void> {
  const table = new Growth();
  for (const [kind, make] of Object.entries({ plain, linked })) {
    for (const size of SIZES)
      await measure((row, figure) => table.add(`${kind}: ${row}`, `${size} flows`, figure), size, make);
  }
  table.print();
}
