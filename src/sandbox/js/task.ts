import type { StepError } from "../../engine/step";
import type { Logs } from "../logs";
import type { Image } from "./machine";

/** Code that waits for a timer. It is only an image of its memory, so it holds no thread. */
export interface Asleep {
  image: Image;
  /** Times are in milliseconds since 1970. */
  wakeAt: number;
  deadline: number;
  logs: Logs;
}

/** What a thread is asked to run. */
export interface Task {
  ticket: number;
  source: string;
  /** The argument of `main`, as JSON. */
  input: string;
  timeout: number;
  memoryMb: number;
  outputKb: number;
  timezone: string;
  resume?: Asleep;
}

export interface Reply {
  /** What `main` returned, as JSON. It is empty for `undefined`. */
  json?: string;
  error?: StepError;
  logs?: string[];
  asleep?: Asleep;
}

/** Tickets and their replies in turn. A reply that has only `json` is that text. */
export type Replies = (number | string | Reply)[];

/** Tasks as one flat array, which crosses to a thread several times faster than objects. */
export type PackedTasks = Task[keyof Task][];
export const TASK_WIDTH = 8;

export function packTask(packed: PackedTasks, task: Task): void {
  const { ticket, source, input, timeout, memoryMb, outputKb, timezone, resume } = task;
  // One that has the source of the first need not bring it again.
  packed.push(ticket, source === packed[1] ? undefined : source, input, timeout, memoryMb, outputKb, timezone, resume);
}

export function unpackTask(packed: PackedTasks, at: number): Task {
  const [ticket, source = packed[1], input, timeout, memoryMb, outputKb, timezone, resume] = packed.slice(
    at,
    at + TASK_WIDTH,
  );
  return { ticket, source, input, timeout, memoryMb, outputKb, timezone, resume } as Task;
}

/** The places in the memory that a thread shares with the pool: the ticket that may begin next, and the last that ended. */
export const [NEXT, ENDED] = [0, 1];

export function timedOut(seconds: number): StepError {
  return { code: "timeout", message: `The code did not finish within ${seconds} s.` };
}
