import type { Part, StoredCommit, StoredRun } from "../store/runs";
import { parseJson } from "../value/json";
import type { Work } from "../value/work";
import { readingSteps, readSteps } from "./codec";
import { formatRunId } from "./run-id";
import { mergeSteps, merging, type RunError, type RunMode, type RunStatus, type Step, type StepStatus } from "./step";

const STEPS_AT_ONCE = 2000;

export interface RunSummary {
  id: string;
  flow: string;
  flowId: string;
  /** The published version that ran, or null for a draft. */
  version: number | null;
  mode: RunMode;
  status: RunStatus;
  /** As ISO text. */
  startedAt: string;
  ms: number | null;
  error?: RunError;
  /** It waits for its turn, and has not started. */
  queued?: boolean;
  retryOf?: string;
  /** The run that called it. */
  parent?: string;
  /** The run whose failure it was told of. */
  failureOf?: string;
  chatId?: string;
  /** A test of a part of the flow. */
  part?: Part;
  /** A test in which pins stood for nodes. */
  pins?: boolean;
  /** The live run whose data it stood on. */
  dataOf?: string;
}

export type StepView = Omit<Step, "derived" | "sentRange" | "appends" | "hidden" | "once" | "repeats" | "status"> & {
  status: StepStatus;
  logs: string[];
};
export type RunView = RunSummary & { steps: StepView[] };

export function summarise(run: StoredRun): RunSummary {
  const { flow, flowId, version, mode, ms, meta } = run;
  const queued = run.status === "queued";
  return {
    id: formatRunId(run),
    flow,
    flowId,
    version,
    mode,
    status: run.status === "queued" ? "waiting" : run.status,
    queued: queued || undefined,
    startedAt: new Date(run.startedAt).toISOString(),
    ms,
    error: run.error === null ? undefined : (parseJson(run.error) as RunError),
    retryOf: run.retryOf ?? undefined,
    parent: meta?.parent?.teamId ? undefined : meta?.parent?.id,
    failureOf: meta?.failureOf,
    chatId: meta?.chat?.id,
    part: meta?.part,
    pins: meta?.pins,
    dataOf: meta?.dataOf,
  };
}

export function shownOf(lines: Step[]): Step[] {
  return lines.filter(({ status }) => status !== "earlier");
}

/** One entry for each step that people see. */
export function stepsIn(lines: Step[]): Step[] {
  return mergeSteps(shownOf(lines));
}

export function viewStep({ derived, hidden: _hidden, once: _once, repeats: _repeats, ...step }: Step): StepView {
  if (derived?.as) delete step.output?.[derived.as];
  if (step.abroad) step.child = step.memo = undefined;
  step.logs ??= [];
  return step as StepView;
}

export function viewSteps(commits: Pick<StoredCommit, "steps" | "texts">[]): StepView[] {
  return stepsIn(readSteps(commits)).map(viewStep);
}

/** The same, with pauses. */
export function* viewingSteps(commits: Pick<StoredCommit, "steps" | "texts">[]): Work<StepView[]> {
  const merged = yield* merging(shownOf(yield* readingSteps(commits)));
  const steps: StepView[] = [];
  for (const step of merged.values()) if (steps.push(viewStep(step)) % STEPS_AT_ONCE === 0) yield;
  return steps;
}

/** A run as the editor, the API and the command line show it. */
export function viewRun(run: StoredRun, commits: StoredCommit[]): RunView {
  return { ...summarise(run), steps: viewSteps(commits) };
}
