import { isInner, ownerOf } from "../../engine/step";
import type { StepView } from "../../engine/view";
import { stepKey } from "../../flow/scope";

/** The turns in which one node has a step, within one turn of each loop around its own. */
export interface Turns {
  count: number;
  /** In order, the turns in which it failed or waits. */
  failed: number[];
  waiting: number[];
}

export interface StepIndex<T> {
  /** The steps that are in no loop, or within another. */
  byKey: Map<string, T>;
  /** By the key of the node and the outer turns. */
  turns: Map<string, Turns & { steps: T[] }>;
  /** The steps in loops that wrote variables or state. */
  writers: T[];
  /** By a step's key, the steps within it. */
  within: Map<string, T[]>;
}

const BY_NUMBER = new Intl.Collator("en", { numeric: true });
const indexes = new WeakMap<StepView[], StepIndex<StepView>>();

/** Made once for each list of steps, so that no card has to search a run of many turns. */
export function indexOf<T extends StepView>(steps: T[]): StepIndex<T> {
  const known = indexes.get(steps);
  if (known) return known as StepIndex<T>;
  const index: StepIndex<T> = { byKey: new Map(), turns: new Map(), writers: [], within: new Map() };
  for (const step of steps) {
    const last = step.turn?.at(-1);
    if (last === undefined || isInner(step)) index.byKey.set(stepKey(step.node, step.turn), step);
    if (isInner(step)) {
      const owner = stepKey(ownerOf(step.node), step.turn);
      if (!index.within.get(owner)?.push(step)) index.within.set(owner, [step]);
      continue;
    }
    if (last === undefined) continue;
    if (step.variables || step.state) index.writers.push(step);
    const key = stepKey(step.node, step.turn?.slice(0, -1));
    const turns = index.turns.get(key) ?? { count: 0, failed: [], waiting: [], steps: [] };
    if (turns.count === 0) index.turns.set(key, turns);
    turns.steps[last] = step;
    turns.count = Math.max(turns.count, last + 1);
    if (step.status === "failed" || step.status === "waiting") turns[step.status].push(last);
  }
  for (const inner of index.within.values()) inner.sort((a, b) => BY_NUMBER.compare(a.node, b.node));
  indexes.set(steps, index);
  return index;
}

export function findStep<T extends StepView>(steps: T[], node: string, turn: readonly number[] = []): T | undefined {
  const { byKey, turns } = indexOf(steps);
  return byKey.get(stepKey(node, turn)) ?? turns.get(stepKey(node, turn.slice(0, -1)))?.steps[turn.at(-1) ?? -1];
}

const NONE: never[] = [];

/** The steps within `step`, by their ids, which a retry's order need not follow. */
export function stepsWithin<T extends StepView>(steps: T[] | undefined, { node, turn }: StepView): T[] {
  const within = steps && indexOf(steps).within;
  return (within?.size && within.get(stepKey(node, turn))) || NONE;
}
