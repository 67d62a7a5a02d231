import { range } from "lodash-es";
import type { FlowFile } from "../src/flow/file";
import { MASK } from "../src/value/mask";
import { answerWith, type Next, writeLines } from "./lines";
import { clientOf, startHookline, UPSTREAM } from "./servers";
import { requireAll, steadily, within } from "./steady";
import { BODY, EXPECTED } from "./throughput";

const [VALUES, VERSIONS, TURNS, RUNS] = [20_000, 1000, 100_000, 500];
const TYPED = "typed-";

/** A request that has these values typed into its body. */
function sending(from: number, count: number): Next {
  const content = JSON.stringify(Object.fromEntries(range(from, from + count).map((n) => [`f${n}`, `${TYPED}v${n}`])));
  return {
    id: "send",
    type: "http",
    config: { method: "POST", url: `${UPSTREAM}/slow/0`, body: { type: "json", content } },
  };
}

const FLOWS: Record<string, Next[]> = {
  wide: [sending(0, VALUES), answerWith("1")],
  old: [sending(0, 20), answerWith("1")],
  long: [
    sending(0, 20),
    { id: "each", type: "loop", config: { items: "<<start.body>>" } },
    { id: "copy", type: "set", config: { values: { n: "<<each.item.name>>" } }, port: "each" },
    answerWith("1", "each"),
  ],
};

/** How long a viewer's reads take, the first time and again, and how long they keep `echo` waiting. */
export async function viewers(): Promise<void> {
  const server = await startHookline(undefined, { HOOKLINE_LOG_LEVEL: "error" }, writeLines(FLOWS));
  const { api } = server;
  const { key } = await api.keys.create.mutate({ name: "viewer", role: "viewer" });
  const [viewer, headers] = [clientOf(server.url, key), { authorization: `Bearer ${key}` }];
  const call = async (flow: string, body: unknown = {}): Promise<void> => {
    const headers = { "content-type": "application/json" };
    const answer = await fetch(server.hooks + flow, { method: "POST", headers, body: JSON.stringify(body) });
    if ((await answer.text()) !== "1") throw new Error(`${flow} answered with ${answer.status}.`);
  };
  const latest = async (flow: string): Promise<{ id: string; flowId: string }> =>
    (await api.runs.list.query({ flow, limit: 1 })).runs[0] as never;

  await call("wide");
  await call(
    "long",
    range(TURNS).map((n) => ({ name: `${TYPED}v${n % 20}` })),
  );
  await call("old");
  const [wide, long, old] = [await latest("wide"), await latest("long"), await latest("old")];
  const { draft, revision } = await api.flows.get.query({ id: old.flowId });
  for (const n of range(1, VERSIONS)) {
    const flow: FlowFile = { ...draft, nodes: draft.nodes.with(1, sending(n * 20, 20)) };
    await api.flows.save.mutate({ id: old.flowId, revision: revision + n - 1, flow });
    await api.flows.publish.mutate({ id: old.flowId, revision: revision + n });
    if (n % (VERSIONS / RUNS) === 0) await call("old", { said: `${TYPED}v${n}` });
  }

  const search = (flow: string) => async (): Promise<string> =>
    (await viewer.runs.list.query({ flow, text: TYPED })).runs.length === 0 ? MASK : TYPED;
  const reads: Record<string, () => Promise<unknown>> = {
    "a flow with 20,000 typed values": () => viewer.flows.get.query({ id: wide.flowId }),
    "its run": () => viewer.runs.get.query({ id: wide.id }),
    "50 runs of a flow with 1,000 versions": () => viewer.runs.list.query({ flow: "old" }),
    "a search of 500 such runs": search("old"),
    "a search of a run of 100,000 steps": search("long"),
    // It is not parsed, since this thread also keeps the time.
    "that run": async () => {
      const input = encodeURIComponent(JSON.stringify(JSON.stringify({ id: long.id })));
      const { body } = await fetch(`${server.url}/api/trpc/runs.get?input=${input}`, { headers });
      const found = new Set<string>();
      for await (const chunk of body ?? [])
        for (const each of [MASK, TYPED]) if (Buffer.from(chunk).includes(each)) found.add(each);
      return [...found];
    },
  };
  const rows: Record<string, Record<string, number>> = {};
  for (const [name, read] of Object.entries(reads)) {
    const timed = async (): Promise<number> => {
      const began = performance.now();
      const shown = JSON.stringify(await read());
      if (shown.includes(TYPED) || !shown.includes(MASK)) throw new Error(`Not masked: ${name}.`);
      return Math.round(performance.now() - began);
    };
    const times = (async () => ({ "first, ms": await timed(), "again, ms": await timed() }))();
    const replies = await steadily(`${server.hooks}echo`, BODY, 200, times);
    requireAll(replies, ({ text }) => text === EXPECTED.echo);
    rows[name] = { ...(await times), "echo's median, ms": within(replies, 0.5), "worst, ms": within(replies, 1) };
  }
  console.table(rows);
  await server.stop();
}
