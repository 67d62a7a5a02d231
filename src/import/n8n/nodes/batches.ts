import { EACH } from "../../../nodes/loop/definition";
import { either, runsOf, together } from "../joins";
import { helper, type Js, sure } from "../js";
import { fixed } from "../parameter";
import type { Step } from "../step";
import { asList, constantsOf, firstOf, type Stream, single } from "../stream";
import { type N8nNode, reach, refuse, targetsOf } from "../workflow";

export const BATCHES = "splitInBatches";

/** The numbers of the outputs of Loop Over Items. */
export function outputsOf({ version }: N8nNode): { each: number; done: number } {
  return version < 3 ? { each: 0, done: 1 } : { each: 1, done: 0 };
}

export function bodyOf(loop: N8nNode): Set<N8nNode> {
  const starts = loop.outgoing.filter(({ output }) => output === outputsOf(loop).each).map(({ to }) => to);
  return reach(starts, (node) => (node === loop ? [] : targetsOf(node)));
}

/** `walk` converts the body, and gives what comes back from it. This gives what is done. */
export function batches(step: Step, given: Stream, walk: (batch: Stream) => Stream[]): Stream | undefined {
  const { id, version } = step;
  const size = fixed<number>(step.parameters.batchSize, version < 3 ? 10 : 1);
  if (step.options.reset) refuse("It starts over by a rule of its own.");
  if (!(size >= 1)) refuse("Its batches are empty.");
  const input = asList(given);
  const list = input.list as Js;
  const returns = bodyOf(step.node).has(step.node);
  const all = size === 1 ? list : helper("chunk", list, size);
  // With no way back, n8n never comes to the second batch.
  const left = step.add(input, "loop", { items: returns ? all : sure(`${all}.slice(0, 1)`) });
  const inside = { ...input, exits: [{ from: id, port: EACH }], sparse: false };
  const turn = sure(`${id}.item`);
  const back = walk(size === 1 ? single(inside, input.itemAt(turn)) : { ...inside, list: turn });
  if (back.length === 0) return undefined;

  const packing = step.packing(back, constantsOf(input));
  const [only, second] = runsOf(back);
  const end = second ? undefined : either(step, only as Stream[]);
  const certain = end?.when.size === input.when.size;
  if (end && certain && !end.list) {
    Object.assign(left.node.config, step.builder.write({ collect: packing.pack(firstOf(end)) }));
    return packing.stream(left, sure(`${id}.results`), input.sparse);
  }
  if (second)
    step.note(
      "If items come back to the loop by two connections in one turn, they go on together, where n8n takes a turn for each.",
    );
  const { lists } = together(step, [inside, ...(end ? [end] : back)], packing);
  const items =
    lists.length === 2
      ? (lists[1] as Js)
      : sure(
          `[${lists
            .slice(1)
            .map((each) => `...${each}`)
            .join(", ")}]`,
        );
  const mayStall = !certain || end?.sparse;
  if (mayStall) step.note("If no item comes back to the loop in a turn, n8n stops without a word. Here the run fails.");
  Object.assign(left.node.config, step.builder.write({ collect: mayStall ? helper("back", items) : items }));
  return packing.stream(left, sure(`${id}.results.flat()`), input.sparse);
}
