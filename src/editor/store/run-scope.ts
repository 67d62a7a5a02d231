import type { FlowFile } from "../../flow/file";
import type { Plan, PlanNode } from "../../flow/plan";
import { parseStepKey, RunData, type StepData, withInputs } from "../../flow/scope";
import { mainOf } from "../../nodes/define";
import { sampleOf, sketchOutput } from "../../nodes/webhook/sample";
import type { Scope } from "../../template/slot";
import { MASK } from "../../value/mask";
import type { Value, ValueObject } from "../../value/value";
import { withExpressions } from "./expression-values";
import { findStep, indexOf } from "./step-index";
import type { EditorState, ShownStep } from "./store";
import { shownTurn } from "./turns";

const picks = new WeakMap<ValueObject, { by: PlanNode["extract"]; output: ValueObject }>();

/** Outputs that were declared since the run are picked from its reply, so that they can be used at once. */
function withNewOutputs({ definition, extract }: PlanNode, step: StepData): StepData {
  const main = step.output?.[mainOf(definition, step.output) ?? ""];
  if (!step.output || !extract || main === undefined) return step;
  // A JSONPath can take long on a large reply.
  if (picks.get(step.output)?.by !== extract) {
    const output = { ...step.output };
    extract(main, output, () => undefined);
    picks.set(step.output, { by: extract, output });
  }
  return { ...step, output: picks.get(step.output)?.output };
}

const sketches = new WeakMap<object, ValueObject>();

/** The same object for as long as the sample is not edited, so that what shows it is not redrawn. */
function sketchOf(flow: FlowFile): ValueObject {
  const key = flow.sample ?? flow;
  if (!sketches.has(key)) sketches.set(key, sketchOutput(sampleOf(flow)));
  return sketches.get(key) as ValueObject;
}

/** The items that a loop went through. If it has not run, those that it would take. */
function itemsOf(loop: PlanNode, step: ShownStep | undefined, data: RunData): Value | undefined {
  if (Array.isArray(step?.memo)) return step.memo;
  try {
    return (loop.render(data.scopeOf(loop, Date.now())) as { items?(): Value | undefined }).items?.();
  } catch {
    return undefined;
  }
}

/** What the turns of `loop` before the last of `turn` wrote. */
function writtenBefore(plan: Plan, writers: ShownStep[], loop: string, turn: number[]): StepData {
  const depth = turn.length - 1;
  const written = { node: loop, variables: {}, state: {} };
  for (const step of writers) {
    const isEarlier = turn.every((index, i) => (i < depth ? step.turn?.[i] === index : Number(step.turn?.[i]) < index));
    if (!isEarlier || plan.byId.get(step.node)?.loops[depth] !== loop) continue;
    Object.assign(written.variables, step.variables);
    Object.assign(written.state, step.state);
  }
  return written;
}

/** What a node could read in `run`, in the turn on show, worked out by the engine's own code. With no run, the sample request. */
export function scopeInRun(
  state: Pick<EditorState, "flow" | "compiled" | "run" | "turns"> & { readOnly?: boolean },
  nodeId: string,
  baseUrl: string,
  secret: (name: string) => string = () => MASK,
): Scope | undefined {
  const { flow, compiled, run } = state;
  const plan = compiled.draft;
  const node = plan?.byId.get(nodeId);
  if (!plan || !node) return undefined;
  const steps = run?.steps ?? [];
  const { writers } = indexOf(steps);
  const resumeUrl = (key: string): string => {
    const { node: id, turn } = parseStepKey(key);
    return findStep(steps, id, turn)?.resumeUrl ?? `${baseUrl}/hooks/_resume/…`;
  };
  let data = new RunData(plan, { appId: run?.flowId ?? "", runId: run?.id ?? "", baseUrl, secret, resumeUrl });
  if (!run) {
    const scheduled = plan.trigger.definition.type === "schedule";
    const output = scheduled ? { time: new Date().toISOString() } : sketchOf(flow);
    data.add({ node: plan.trigger.id, output });
  }

  const byIndex = new Map(plan.nodes.map((each) => [each.index, each]));
  const ordered = [...plan.graph.order].flatMap((index) => byIndex.get(index) ?? []);
  const stepAt = ({ id }: PlanNode): ShownStep | undefined => findStep(steps, id, data.turn);
  const dataOf = (from: PlanNode): StepData | undefined =>
    from.pin ? { node: from.id, output: from.pin.output } : stepAt(from);
  const addUpstream = (loop: string | undefined): void => {
    for (const from of ordered) {
      const seen = from === plan.trigger || plan.graph.isUpstream(from.index, node.index);
      // A loop's own step holds what all its turns gave, which the nodes in its body do not see.
      const step = seen && from.loops.at(-1) === loop && !node.loops.includes(from.id) && !from.off && dataOf(from);
      if (step) data.add(withNewOutputs(from, step));
    }
  };
  const enter = (id: string, index: number): void => {
    const loop = plan.byId.get(id);
    const items = loop && itemsOf(loop, stepAt(loop), data);
    const item = Array.isArray(items) ? items[index] : undefined;
    data = data.enter(id, index, item === undefined ? { index } : { index, item });
  };

  const turn = shownTurn(state, [...node.loops, nodeId]);
  addUpstream(undefined);
  for (const [depth, loop] of node.loops.entries()) {
    enter(loop, turn[depth] ?? 0);
    data.add(writtenBefore(plan, writers, loop, turn.slice(0, depth + 1)));
    addUpstream(loop);
  }
  const time = stepAt(node)?.at ?? Date.now();
  // A loop reads its body after each turn.
  if (node.body) enter(nodeId, turn.at(-1) ?? 0);
  for (const from of node.body?.nodes.slice(1) ?? []) {
    const { output, error } = dataOf(from) ?? {};
    data.add(withNewOutputs(from, { node: from.id, output, error }));
  }
  const evaluating = (scope: Scope): Scope => (state.readOnly ? scope : withExpressions(node, scope, plan.timezone));
  const outer = evaluating(data.scopeAt(time));
  try {
    return evaluating(withInputs(node, outer));
  } catch {
    // An input that cannot be read hides nothing else.
    return outer;
  }
}
