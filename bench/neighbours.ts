import { setTimeout as sleep } from "node:timers/promises";
import { range } from "lodash-es";
import { answerWith, type Next, slowCall, writeLines } from "./lines";
import { API_KEY, type Hookline, startHookline } from "./servers";
import { requireAll, steadily, within } from "./steady";
import { BODY, EXPECTED } from "./throughput";

const RATE = 200;
const TURNS = 100_000;
/** A quick neighbour is repeated for this long, so that `echo` is never measured without it. */
const LEAST_MS = 6000;

const item = (n: number): object => ({ n, name: `item ${n}` });
const ITEMS = Buffer.from(JSON.stringify(range(TURNS).map(item)));
const GROUPS = Buffer.from(JSON.stringify(range(0, TURNS, 250).map((n) => range(n, n + 250).map(item))));
const FEWER = JSON.stringify(range(10_000).map(item));
const LAST = String(TURNS - 1);

function loop(id: string, items: string, collect: string, port?: string): Next {
  return { id, type: "loop", config: { items: `<<${items}>>`, collect: `<<${collect}>>` }, port };
}

function code(source: string, more?: object): Next {
  return { id: "work", type: "code", config: { source, ...more } };
}

const COPY: Next = { id: "copy", type: "set", config: { values: { n: "<<each.item.n>>" } }, port: "each" };
const LOOP = [loop("each", "start.body", "copy.n"), COPY];
const FLOWS: Record<string, Next[]> = {
  slow: [slowCall(LEAST_MS), answerWith("<<slow.status>>")],
  spin: [code("function main() { for (;;); }", { timeout: 3 }), answerWith("1")],
  spin_expression: [answerWith("<<= (() => { for (;;); })() >>")],
  loop: [...LOOP, answerWith("<<each.results[-1]>>", "each")],
  loop_code: [
    loop("each", "start.body", "work.result"),
    { ...code("function main({ n }) { return n; }", { inputs: { n: "<<each.item.n>>" } }), port: "each" },
    answerWith("<<each.results[-1]>>", "each"),
  ],
  nested: [
    loop("group", "start.body", "each.results[-1]"),
    loop("each", "group.item", "copy.n", "each"),
    COPY,
    answerWith("<<group.results[-1]>>", "group"),
  ],
  // Its wait is long enough that it leaves memory, and is loaded again.
  loop_wait: [
    ...LOOP,
    { id: "rest", type: "wait", config: { seconds: 3 }, after: "each" },
    answerWith("<<each.results[-1]>>"),
  ],
};

/** What goes on beside `echo`. None parses a long reply, since this thread also keeps the time. */
function neighboursOn({ hooks, url, api }: Hookline): Record<string, () => Promise<unknown>> {
  const call = (flow: string, body: Buffer<ArrayBuffer> | string, expected: string) => async (): Promise<void> => {
    const headers = { "content-type": "application/json" };
    const text = await (await fetch(hooks + flow, { method: "POST", headers, body })).text();
    if (!text.includes(expected)) throw new Error(`${flow} answered ${text}`);
  };
  const latest = async (flow: string): Promise<{ id: string; flowId: string }> =>
    (await api.runs.list.query({ flow, limit: 1 })).runs[0] as never;
  const read = (procedure: string, expected: string) => async (): Promise<void> => {
    const input = encodeURIComponent(JSON.stringify(JSON.stringify({ id: (await latest("loop")).id })));
    const headers = { authorization: `Bearer ${API_KEY}` };
    const { body } = await fetch(`${url}/api/trpc/runs.${procedure}?input=${input}`, { headers });
    let end = Buffer.alloc(0);
    for await (const chunk of body ?? []) end = Buffer.concat([end.subarray(-2000), chunk]);
    if (!end.includes(expected)) throw new Error(`runs.${procedure} ended with ${end.subarray(-300)}`);
  };
  return {
    nothing: () => sleep(LEAST_MS),
    "a slow upstream": call("slow", "{}", "200"),
    "spinning JavaScript": call("spin", "{}", "run_failed"),
    "a spinning expression": call("spin_expression", "{}", "run_failed"),
    "100,000 turns": call("loop", ITEMS, LAST),
    "100,000 turns of code": call("loop_code", ITEMS, LAST),
    "400 × 250 turns": call("nested", GROUPS, LAST),
    "100,000 turns, a wait, and loading the run": call("loop_wait", ITEMS, LAST),
    "streaming such a run, as the editor does": read("watch", "event: return"),
    "fetching such a run whole": read("get", "answered"),
    "replaying runs of 10,000 turns": async () => {
      await call("loop", FEWER, "9999")();
      const { id, revision } = await api.flows.get.query({ id: (await latest("loop")).flowId });
      const [verdict] = await api.replay.live.query({ id, revision });
      if (verdict?.status !== "same") throw new Error(`The replay gave ${JSON.stringify(verdict)}`);
    },
  };
}

/** A light, steady load on `echo`, beside one heavy thing at a time. `CASES` picks some of those by name. */
export async function neighbours(): Promise<void> {
  const server = await startHookline(undefined, { HOOKLINE_LOG_LEVEL: "error" }, writeLines(FLOWS));
  const rows: Record<string, Record<string, number>> = {};
  const beside = async (work: Promise<unknown>): Promise<Record<string, number>> => {
    const replies = await steadily(`${server.hooks}echo`, BODY, RATE, work);
    requireAll(replies, ({ text }) => text === EXPECTED.echo);
    const [median, p99, worst] = [0.5, 0.99, 1].map((share) => within(replies, share)) as [number, number, number];
    return { requests: replies.length, "median, ms": median, "p99, ms": p99, "worst, ms": worst };
  };
  const repeat = async (work: () => Promise<unknown>): Promise<void> => {
    for (const until = performance.now() + LEAST_MS - 10; performance.now() < until; ) await work();
  };
  await beside(server.api.runs.list.query({}).then(() => sleep(1000)));
  for (const [name, work] of Object.entries(neighboursOn(server)))
    if (new RegExp(process.env.CASES ?? "").test(name)) rows[name] = await beside(repeat(work));

  const ids = new Set((await server.api.flows.list.query()).filter(({ name }) => name !== "echo").map(({ id }) => id));
  const deleting = async (): Promise<void> => {
    for (const id of ids) await server.api.flows.delete.mutate({ id });
  };
  rows["deleting all those runs"] = await beside(Promise.all([deleting(), sleep(LEAST_MS)]));
  if (server.storedRuns("failed") > 0) throw new Error("The deleted flows' runs are still there.");
  console.table(rows);
  await server.stop();
}
