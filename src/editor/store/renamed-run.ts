import { ownerOf } from "../../engine/step";
import { type Renaming, renameKey } from "../../flow/declarations";
import type { FlowFile } from "../../flow/file";
import { partsOf } from "../../flow/tool";
import type { EditorState, ShownRun, ShownStep } from "./store";

type Shown = Pick<EditorState, "run" | "turns" | "opened">;

function renameInStep(step: ShownStep, { kind, node, from, to }: Renaming): ShownStep {
  if (kind === "node" && ownerOf(step.node) === from)
    return { ...step, node: to + step.node.slice(from.length), former: step.former ?? from };
  if (kind === "variable" && step.variables) return { ...step, variables: renameKey(step.variables, from, to) };
  if (kind === "output" && step.node === node && step.output)
    return { ...step, output: renameKey(step.output, from, to) };
  return step;
}

/** What the editor shows, under the new name, so that the last test's data stays at hand. */
export function afterRenaming({ run, turns, opened }: Shown, renaming: Renaming): Shown {
  const { kind, from, to } = renaming;
  const steps = run && { ...run, steps: run.steps.map((step) => renameInStep(step, renaming)) };
  if (kind !== "node") return { run: steps, turns, opened };
  return {
    run: steps?.error?.node === from ? { ...steps, error: { ...steps.error, node: to } } : steps,
    turns: renameKey(turns, from, to),
    opened: opened?.node === from ? { node: to } : opened,
  };
}

/** A tool's own node has the tool's name, so in a test from before a renaming it has another. */
export function underToolName(run: ShownRun, tested: FlowFile, now: FlowFile): ShownRun {
  const [from, to] = [tested, now].map((flow) => partsOf(flow).own.id) as [string, string];
  return from === to ? run : (afterRenaming({ run, turns: {} }, { kind: "node", from, to }).run as ShownRun);
}
