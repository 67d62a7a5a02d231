import { type Evaluate, withValues } from "../flow/expressions";
import type { PlanNode } from "../flow/plan";
import { stepKey } from "../flow/scope";
import type { Repetition, StepControl } from "../nodes/runner";
import type { Spool } from "../store/files";
import type { Scope } from "../template/slot";
import { HooklineError } from "../value/error";
import type { Value } from "../value/value";
import type { Frame, Started } from "./frame";
import type { Journal } from "./journal";
import type { Pauses } from "./pauses";
import { conclude, toStepError, withOwnOutput } from "./result";
import type { Step, StepError, StepResult } from "./step";
import type { Walker } from "./walker";

/** What a step may ask of its run. */
export interface StepHost {
  journal: Journal;
  readonly pauses: Pauses;
  readonly cancelled: boolean;
  spool(): Spool;
  /** Commits what is recorded, and tells those who watch the run. */
  publish(): void;
}

export const INTERRUPTED: StepError = {
  code: "interrupted",
  message:
    "The server stopped while this step was under way. It may or may not have taken effect, so it was not repeated.",
};

/** A step that began at `at`, which may be before the run was loaded. */
export function resumed(node: PlanNode, frame: Frame, at: number): Started {
  return { node, frame, at, began: performance.now() - (Date.now() - at) };
}

export function failed(error: unknown): StepResult {
  return { output: {}, error: toStepError(error) };
}

export function isRepetition(result: StepResult | Repetition): result is Repetition {
  return "turn" in result;
}

/** Whether the sandbox has to work something out before the node can be rendered. */
export function hasExpressions({ expressions }: Started["node"]): boolean {
  return !!(expressions?.inputs.length || expressions?.settings.length);
}

export function lineOf(started: Pick<Started, "node" | "frame" | "inner">, status: Step["status"]): Step {
  const { turn } = started.frame.data;
  const node = started.inner ?? started.node.id;
  return turn ? { node, turn, status } : { node, status };
}

/** A runner's view of its step. */
export class Control implements StepControl {
  constructor(
    private readonly walker: Walker,
    private readonly started: Started,
    readonly memo: Value | undefined,
    readonly earlierMemo: Value | undefined,
  ) {}

  private get host(): StepHost {
    return this.walker.host;
  }

  get node(): string {
    return this.started.inner ?? this.started.node.id;
  }

  get key(): string {
    return stepKey(this.node, this.started.frame.data.turn);
  }

  readonly holdsSecret = (text: string): boolean => this.host.journal.holdsSecret(text);
  readonly spool = (): Spool => this.host.spool();

  conceal(secrets: string[]): void {
    this.host.journal.conceal(secrets);
  }

  mask(value: Value): Value {
    return this.host.journal.mask(value);
  }

  inner(...args: Parameters<StepControl["inner"]>): Promise<Step> {
    return this.walker.innerSteps().perform(this.started, ...args);
  }

  runSecrets(): string[] {
    return this.host.journal.secrets;
  }

  onCancel(abort: () => void): void {
    if (this.host.cancelled) throw new HooklineError("cancelled", "The run was cancelled.");
    this.started.abort = abort;
  }

  remember(line: Parameters<StepControl["remember"]>[0]): void {
    this.started.child = line.child;
    if (this.memo === undefined)
      this.host.journal.record({ ...lineOf(this.started, "running"), at: this.started.at, ...line });
  }

  sending({ request, once }: Parameters<StepControl["sending"]>[0]): Promise<void> {
    const line = lineOf(this.started, "running");
    line.at = this.started.at;
    if (request) line.request = request;
    if (once) line.once = true;
    if (request || once) this.host.journal.record(line);
    const synced = this.host.journal.sync();
    return this.confirm() ?? synced;
  }

  confirm(): Promise<void> | undefined {
    return this.host.journal.confirm();
  }

  onlyComputes(): void {
    this.started.pure = true;
  }

  report(logs: string[]): void {
    const { journal } = this.host;
    if (journal.ended) return;
    this.started.reported = true;
    journal.record({ ...lineOf(this.started, "running"), at: this.started.at, logs });
    this.host.publish();
  }

  pause(pause: Parameters<StepControl["pause"]>[0]): Promise<string | undefined> {
    return this.host.pauses.add(pause);
  }
}

/** Gives `work`'s result once the expressions that check it are worked out. */
export async function readyToVerify(
  started: Pick<Started, "node" | "scope">,
  work: Promise<StepResult>,
  evaluate: Evaluate,
): Promise<StepResult> {
  const { node } = started;
  const result = await work;
  if (result.error) return result;
  const { output } = conclude(node, { output: { ...result.output } });
  const scope = withOwnOutput(node, output, started.scope as Scope);
  started.scope = await withValues(node.expressions?.after ?? [], scope, evaluate);
  return result;
}

/** Records how a step ended, and gives that line. `answers` says that it is the run's answer if it succeeded. */
export function recordEnd(journal: Journal, started: Started, result: StepResult, answers: boolean): Step {
  const { node, at, began, scope } = started;
  const ms = Math.round((performance.now() - began) * 100) / 100;
  try {
    const { output, error, port, variables, state, derived, hidden, secrets, calls, logs, request } = started.inner
      ? result
      : conclude(node, result, scope);
    if (secrets) journal.conceal(secrets);
    // Members that are left out cost nothing to serialise, unlike those that are undefined.
    const step = lineOf(started, error ? "failed" : "succeeded");
    step.at = at;
    step.ms = ms;
    step.output = output;
    if (error) step.error = error;
    if (port) step.port = port;
    if (variables) step.variables = variables;
    if (state) step.state = state;
    if (state && node.body) step.repeats = true;
    if (result.memory) step.memory = result.memory;
    if (result.pinned) step.pinned = true;
    if (calls) step.calls = calls;
    if (logs?.length || started.reported) step.logs = logs ?? [];
    if (request) step.request = request;
    if (derived) step.derived = derived;
    if (hidden?.length) step.hidden = hidden;
    if (answers && !error) step.answered = true;
    journal.record(step);
    if (!error) result.accepted?.();
    return step;
  } catch (error) {
    const step = { ...lineOf(started, "failed"), at, ms, error: toStepError(error) };
    journal.record(step);
    return step;
  }
}
