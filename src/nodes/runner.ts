import type { Pause } from "../engine/pauses";
import type { Secrets } from "../engine/secrets";
import type { RunMode, Step, StepResult, Task } from "../engine/step";
import type { Plan } from "../flow/plan";
import type { Spool } from "../store/files";
import type { RunMeta } from "../store/runs";
import type { Scope } from "../template/slot";
import type { Value, ValueObject } from "../value/value";
import type { RenderedConfig } from "./define";
import type { Services } from "./services";

/** Which run a step belongs to. */
export interface RunContext {
  id: string;
  key: number;
  teamId: string;
  flowId: string;
  plan: Plan;
  mode: RunMode;
  startedAt: number;
  meta?: RunMeta;
  /** `plan` is a tool that a step of this run does within itself. */
  isWithinCaller?: boolean;
  /** The id of the run, or of the first one if it is a retry. */
  origin: string;
  secrets: Secrets;
  /** The address at which the step with this key can be called back. A retry has the same. */
  resumeUrl(key: string): string;
}

export interface StepControl {
  node: string;
  /** Tells it apart from the same node's steps in other turns. */
  key: string;
  /** What it remembered before the run last left memory. */
  memo: Value | undefined;
  /** What it remembered in the run that this one retries. */
  earlierMemo: Value | undefined;
  /** Notes that the step has begun, unless it is being resumed. This is stored with the run's next commit. */
  remember(line: Pick<Step, "memo" | "child" | "abroad" | "resumeUrl" | "request"> & { status?: "waiting" }): void;
  /**
   * To be awaited before anything leaves the process. It commits the run so far, and `request` with it. With `once`,
   * a crash from here on fails the step with `interrupted` instead of repeating it.
   */
  sending(details: { request?: ValueObject; once: boolean }): Promise<void>;
  /** To be awaited before a step sends more, or sends after a wait. It rejects if another server has taken the run. */
  confirm?(): Promise<void> | undefined;
  /** Says, before the runner first waits, that this step reaches nothing outside although its node could. */
  onlyComputes?(): void;
  /** Shows these lines while the step is under way, in place of those shown before. */
  report(logs: string[]): void;
  /** The run may leave memory meanwhile. The runner is then called again later, with its `memo`. */
  pause(pause: Pause): Promise<string | undefined>;
  /** Says how to stop what the step is about to do. Throws if the run is cancelled already. */
  onCancel(abort: () => void): void;
  /**
   * Does `work` as a step of its own within this one, and gives its ended line, failed or not. If the run has that line
   * already, `work` is not called. So a runner that goes on after a crash must ask for the same `id`s again, and must
   * wait for nothing else meanwhile. An id holds no hyphen. It rejects only if the run is cancelled.
   */
  inner(id: string, task: Task, work: (step: StepControl) => StepResult | Promise<StepResult>): Promise<Step>;
  /** `value` with masks for the secrets that the run knows. */
  mask(value: Value): Value;
  /** Masks these values from here on. */
  conceal(secrets: string[]): void;
  runSecrets(): string[];
  holdsSecret(text: string): boolean;
  spool(): Spool;
}

/** What a step gives to whatever connects for it, which asks `confirm` once it has its connection, and only then sends. */
export type Tether = Pick<StepControl, "onCancel" | "confirm">;

/** What the runner of a node with a body gives. The engine walks the body once for each turn. */
export interface Repetition {
  concurrency: number;
  /** What the node gives to its body in this turn, or `undefined` if there are no more. */
  turn(index: number): ValueObject | undefined;
  /** `scope` holds the turn's steps. With `followed`, the turn is being walked again, and the next one had begun. */
  after(index: number, scope: Scope, followed: boolean): void;
  result(): StepResult;
}

type Outcome = StepResult | Promise<StepResult> | Repetition;

export interface RunnerArguments<Config> {
  config: Config;
  step: StepControl;
  context: RunContext;
  services: Services;
}

/** Names a node for what its runs share. A tool has one, whichever step it is done in. */
export function nodeKey({ context, step }: RunnerArguments<unknown>): string {
  return context.plan.isTool ? context.flowId : `${context.flowId} ${step.node}`;
}

/** Does a node's work. It fails by throwing a `HooklineError`, or by giving `error` along with what it got. */
export type Runner<Definition> = (args: RunnerArguments<RenderedConfig<Definition>>) => Outcome;

/** By node type. Triggers have none: their step is given to the run. */
export type Runners = Record<string, (args: RunnerArguments<never>) => Outcome>;
