import { median, timed } from "./load";
import { startHookline, UPSTREAM } from "./servers";

const ROUNDS = 15;

/** Picking one field from a 10 MB JSON reply, with the run stored, beside a bare fetch and parse. */
export async function largeReply(): Promise<void> {
  const { hooks } = await startHookline();
  const bare = async (): Promise<string> => JSON.parse(await (await fetch(`${UPSTREAM}/large`)).text()).meta.cursor;
  const flow = async (): Promise<string> => (await fetch(`${hooks}pick`)).text();
  const rounds: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await timed(bare, "end"), await timed(flow, "end")]);
  const [theirs = 0, ours = 0] = [0, 1].map((side) => median(rounds.slice(2).map((round) => round[side] as number)));
  console.table({
    "10 MB reply": {
      "fetch and JSON.parse, ms": Math.round(theirs),
      "Hookline, ms": Math.round(ours),
      times: Number((ours / theirs).toFixed(2)),
    },
  });
}
