import { type Memory, stepKey } from "../flow/scope";
import type { ErrorCode } from "../value/error";
import type { Path } from "../value/path";
import type { Value, ValueObject } from "../value/value";
import type { Work } from "../value/work";
import type { RUN_STATUSES } from "./statuses";

export type RunMode = "test" | "live";
export type RunStatus = (typeof RUN_STATUSES)[number];
export type StepStatus = RunStatus | "skipped";

export function isUnfinished(status: string): boolean {
  return status === "running" || status === "waiting";
}

/** `line` is the line of the node's own code that failed, from 1. */
export type StepError = { code: ErrorCode; message: string; host?: string; line?: number };
export type RunError = StepError & { node?: string; turn?: number[] };

/** A longer text is stored beside its step's JSON. */
export const LONG_TEXT = 32_768;

/** Where a text is in its commit's `texts`. */
export type TextRange = [from: number, to: number];

/** Says that `output[key]` is `text`, parsed, so that only one of the two is stored. */
export interface Derived {
  key: string;
  /** `other` cannot be parsed again from the text alone. */
  format: "json" | "form" | "text" | "other";
  text: string;
  /** The output that holds the text itself, if one does. */
  as?: string;
  /** As stored, in place of a long `text`. */
  range?: TextRange;
}

/** One exchange with the outside, of the several that a step may have. */
export type Call = {
  /** What it was for, such as "page 2, try 3". Empty for a step's first. */
  purpose: string;
  method: string;
  url: string;
  at: number;
  ms: number;
  status?: number;
  error?: string;
};

/** What a node's runner gives back. */
export interface StepResult {
  output: ValueObject;
  /** The node failed, and `output` is what it got. */
  error?: StepError;
  /** The port that it leaves by, if not `next`. */
  port?: string;
  /** Written to the run's variables. */
  variables?: ValueObject;
  /** Written to the flow's state. */
  state?: ValueObject;
  memory?: Memory;
  derived?: Derived;
  /** Places in `output` that are stored as a mask whatever they hold. */
  hidden?: Path[];
  /** Values that count as secrets from here on. */
  secrets?: string[];
  calls?: Call[];
  /** The lines that it printed. */
  logs?: string[];
  /** What it would have sent, if it answered from a cache. */
  request?: ValueObject;
  pinned?: boolean;
  /** Called if the step succeeds, which its outputs and its checks still have a say in. */
  accepted?(): void;
}

/** What a step within another is for. */
export type Task = {
  /** What people know it by. */
  title: string;
  /** The tool that it calls, and with what. */
  tool?: string;
  args?: Value;
  /** Its owner goes on when it fails, so a retry takes the failure over. */
  tolerated?: boolean;
};

/** What stands for the node in a step within that node's own. No node's id holds a slash. */
export function innerName(node: string, id: string): string {
  return `${node}/${id}`;
}

/** The node that a step belongs to. */
export function ownerOf(name: string): string {
  return name.split("/", 1)[0] as string;
}

export function isInner({ node }: Pick<Step, "node">): boolean {
  return node.includes("/");
}

/** One line of a run's journal. A node that reaches outside has two: one before it does, and one after. */
export interface Step {
  /** A node's id, or for a step within another, its `innerName`. */
  node: string;
  task?: Task;
  /** For each loop that it is in, outermost first, the index of the turn. */
  turn?: number[];
  /** `earlier` is no step: it only carries the `memo` of the run that this one retries. */
  status: StepStatus | "earlier";
  port?: string;
  /** What it needs in order to go on after the run has left memory. */
  memo?: Value;
  /** The run that it called. */
  child?: string;
  /** That run is another team's, so nobody is shown its id. */
  abroad?: boolean;
  /** The address that it waits to be called at. */
  resumeUrl?: string;
  state?: ValueObject;
  /** Its `state` only repeats what its turns wrote. */
  repeats?: boolean;
  /** On the trigger's step. */
  memory?: Memory;
  /** When it started, in milliseconds since 1970. */
  at?: number;
  ms?: number;
  /** What it sent. */
  request?: ValueObject;
  /** As stored, in place of the request's body if that is long. */
  sentRange?: TextRange;
  calls?: Call[];
  logs?: string[];
  /** The places in this line that hold files. */
  files?: Path[];
  /** Doing it twice could differ from doing it once, so it is not repeated after a crash. */
  once?: boolean;
  output?: ValueObject;
  error?: StepError;
  variables?: ValueObject;
  /** As stored: those of `variables` that hold only what was added to the text that its commit last wrote. */
  appends?: string[];
  /** Its output is the run's answer to its caller. */
  answered?: boolean;
  /** Taken over from the run that this one retries. */
  inherited?: boolean;
  /** Taken over from a live run, so its masks stand for nothing. */
  borrowed?: boolean;
  /** It was skipped since it is switched off, and the run went on by `port`. */
  off?: boolean;
  /** Its output is its pin's, and it did nothing. */
  pinned?: boolean;
  derived?: Derived;
  hidden?: Path[];
}

type Line = Pick<Step, "node" | "turn" | "files" | "status" | "memo">;

/** How many lines are merged without a pause. */
const LINES_AT_ONCE = 500;

/** One entry for each step, in the order in which they started. */
export function mergeSteps<T extends Line>(lines: T[]): T[] {
  return [...mergeInto(new Map<string, T>(), lines).values()];
}

/** The same by their keys, with pauses. */
export function* merging<T extends Line>(lines: T[]): Work<Map<string, T>> {
  const byKey = new Map<string, T>();
  for (let from = 0; from < lines.length; from += LINES_AT_ONCE) {
    mergeInto(byKey, lines.slice(from, from + LINES_AT_ONCE));
    yield;
  }
  return byKey;
}

/** Adds later lines to the steps, by their keys, that earlier ones made. */
export function mergeInto<T extends Line>(byKey: Map<string, T>, lines: T[]): Map<string, T> {
  for (const line of lines) {
    const key = stepKey(line.node, line.turn);
    const before = byKey.get(key);
    const files = before?.files && line.files ? [...before.files, ...line.files] : undefined;
    // A step that a retry skips keeps its memo for the next retry, and nothing of what it had inherited.
    if (before?.status === "earlier") byKey.set(key, { memo: before.memo, ...line });
    else byKey.set(key, before && line.status !== "skipped" ? { ...before, ...line, ...(files && { files }) } : line);
  }
  return byKey;
}
