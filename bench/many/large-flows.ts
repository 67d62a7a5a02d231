import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "../load";
import { startHookline } from "../servers";
import { SHAPES, shaped } from "./shapes";
import { Growth, post, usually } from "./table";

const SIZES = [3, 20, 200, 2000];
const SENT = { n: 7 };

/** Flows of each shape and size, through what the editor asks of the server, and through their webhooks. */
export async function largeFlows(): Promise<void> {
  const { api, hooks, stop } = await startHookline();
  const table = new Growth();
  for (const shape of Object.keys(SHAPES) as (keyof typeof SHAPES)[]) {
    for (const size of SIZES) {
      const flow = shaped(shape, size);
      const time = async (what: string, work: () => Promise<unknown>, expected: unknown): Promise<void> =>
        table.add(`${shape}: ${what}, ms`, `${size} nodes`, await usually(work, expected));
      let { id, revision } = await api.flows.create.mutate({ flow });
      let run = "";
      const edited = structuredClone(flow);
      for (const node of edited.nodes) if (node.type === "set") node.config.inputs = { edited: true };

      await time("check", async () => (await api.files.check.mutate({ flow })).length, 0);
      await time("publish", async () => (await api.flows.publish.mutate({ id, revision })).version, 1);
      const save = async (): Promise<number> => (await api.flows.save.mutate({ id, revision, flow: edited })).revision;
      await time("save", async () => (await save()) === ++revision, true);
      const diff = (): ReturnType<typeof api.versions.diff.query> =>
        api.versions.diff.query({ id, from: 1, to: "draft" });
      const sets = flow.nodes.filter(({ type }) => type === "set").length;
      await time("diff", async () => (await diff()).nodes.length, sets);
      const test = async (): Promise<unknown> => {
        run = (await api.runs.test.mutate({ id, revision, request: { body: JSON.stringify(SENT) } })).runId ?? "";
        for (; ; await sleep(2)) {
          const { status } = await api.runs.get.query({ id: run, commits: [2 ** 30, 2 ** 30] });
          if (status !== "running") return status;
        }
      };
      await time("test run", test, "succeeded");
      const nodesIn = async (): Promise<number> =>
        new Set((await api.runs.get.query({ id: run })).steps.map(({ node }) => node)).size;
      await time("runs.get", nodesIn, flow.nodes.length);
      const call = (): Promise<string> => post(hooks + flow.name, SENT);
      table.add(`${shape}: first webhook, ms`, `${size} nodes`, await timed(call, "7"));
      await time("webhook", call, "7");
    }
  }
  table.print();
  await stop();
}
