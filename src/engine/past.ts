import { isEmpty, pick } from "lodash-es";
import { ERROR } from "../flow/file";
import type { Plan, PlanNode } from "../flow/plan";
import { parseStepKey, stepKey } from "../flow/scope";
import type { Part, StoredCommit } from "../store/runs";
import type { Vault } from "../store/vault";
import type { Value, ValueObject } from "../value/value";
import type { Work } from "../value/work";
import { unsealingSteps } from "./codec";
import type { Journal } from "./journal";
import { paced } from "./pace";
import { conclude } from "./result";
import { isInner, merging, ownerOf, type Step } from "./step";

const VARYING = ["cTime", "runId", "state", "histories"];

export function byKey(steps: Step[]): Map<string, Step> {
  return new Map(steps.map((step) => [stepKey(step.node, step.turn), step]));
}

/**
 * The steps that a retry need not do again: those that succeeded, and failures that an error port dealt with. All
 * are recorded at once, since the retry may itself crash, fail or be cancelled before its walk has met them.
 */
export function inherit(
  steps: Step[],
  before: Plan,
  now: Plan,
  journal: Journal,
): { past: Map<string, Step>; earlier: Map<string, Value> } {
  const past = new Map<string, Step>();
  const earlier = new Map<string, Value>();
  for (const [key, step] of byKey(steps)) {
    const id = ownerOf(step.node);
    const [was, is] = [before.byId.get(id), now.byId.get(id)];
    if (!was || !is || was.definition !== is.definition || was.loops.join() !== is.loops.join()) continue;
    const code = step.error?.code;
    const handled = isInner(step)
      ? past.has(stepKey(id, step.turn)) || (step.task?.tolerated && code !== "interrupted")
      : code !== "cancelled" && before.graph.hasLinkFrom(was.index, ERROR) && now.graph.hasLinkFrom(is.index, ERROR);
    // A loop that has finished is not walked again, so nothing else would list the steps that it skipped.
    const passedOver =
      step.status === "skipped" && is.loops.some((id, depth) => past.has(stepKey(id, step.turn?.slice(0, depth))));
    if (step.status === "succeeded" || (step.status === "failed" && handled) || passedOver)
      past.set(key, { ...step, memory: undefined, inherited: true });
    else if (step.memo !== undefined) earlier.set(key, step.memo);
  }
  for (const step of past.values()) journal.record(step);
  for (const [key, memo] of earlier) journal.record({ ...parseStepKey(key), status: "earlier", memo });
  return { past, earlier };
}

/** Where a run had got to, by its own journal. */
export interface Recollection {
  past: Map<string, Step>;
  earlier: Map<string, Value>;
  secrets: string[];
}

/** A long journal is read in pieces, between which the server sees to others. */
export function recollect(commits: StoredCommit[], vault: Vault): Promise<Recollection> {
  return paced(recollecting(commits, vault));
}

function* recollecting(commits: StoredCommit[], vault: Vault): Work<Recollection> {
  const { steps, secrets } = yield* unsealingSteps(commits, vault);
  const merged = yield* merging(steps);
  // Failures come first, as they ended, so that the run's error stays the first one.
  const failures = byKey(steps.filter(({ error }) => error));
  const past = failures.size > 0 ? failures : merged;
  const earlier = new Map<string, Value>();
  for (const [key, step] of merged) {
    if (step.status === "earlier") past.delete(key);
    else if (past !== merged) past.set(key, step);
    if (step.status === "earlier" && step.memo !== undefined) earlier.set(key, step.memo);
  }
  yield;
  return { past, earlier, secrets };
}

/** Whether doing a step again could be slow, be seen outside, or give something else. */
function isCostly({ uses, definition, expressions, body, writes, slots }: PlanNode): boolean {
  const varies = slots.some(({ slot }) =>
    slot.bindings.some(({ source, name }) => source === "system" && VARYING.includes(name)),
  );
  return !!(uses || definition.slow || body || writes?.state || definition.trigger || expressions) || varies;
}

/**
 * Earlier steps, to stand in for the nodes before one that is run alone. Their outputs are picked anew, since those may
 * have been edited. For the same reason, a step that is quick and always gives the same is done again.
 */
export function standIn(
  steps: Step[],
  plan: Plan,
  { node: id, turn = [] }: Part,
  journal: Journal,
): { past: Map<string, Step>; earlier: Map<string, Value> } {
  const around = plan.byId.get(id)?.loops ?? [];
  const earlier = new Map<string, Value>();
  const kept = steps.flatMap((step): Step[] => {
    const node = plan.byId.get(step.node);
    if (!node || node.id === id || node.loops.includes(id) || node.off || node.pin || !isCostly(node)) return [];
    if (node.loops.length !== (step.turn?.length ?? 0)) return [];
    if (node.loops.some((loop, depth) => loop === around[depth] && step.turn?.[depth] !== (turn[depth] ?? 0)))
      return [];
    if (around.includes(node.id)) {
      if (node.expressions && step.memo) earlier.set(stepKey(node.id, step.turn), step.memo);
      return [];
    }
    const failure = step.error?.code === "no_match" ? undefined : step.error;
    // What failed and reaches nothing outside may have been repaired since. A loop that was cut short gave nothing.
    if (!step.output || (failure && !node.uses) || (node.body && isEmpty(step.output))) return [];
    // Its values have been renamed since.
    if (!node.extract && !node.uses && Object.keys(step.output).some((name) => !node.given.includes(name))) return [];
    const given = node.extract ? (pick(step.output, node.given) as ValueObject) : step.output;
    const {
      output,
      error,
      hidden,
      secrets = [],
    } = conclude(node, { output: given, error: failure, hidden: step.hidden });
    journal.conceal(secrets);
    return [{ ...step, status: error ? "failed" : "succeeded", output, error, hidden, inherited: true }];
  });
  return { past: byKey(kept), earlier };
}
