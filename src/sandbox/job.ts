import type { StepError } from "../engine/step";
import type { FileValue } from "../value/file";
import type { Value, ValueObject } from "../value/value";

export interface CodeLimits {
  memoryMb: number;
  diskMb: number;
  /** For each of stdout and stderr. */
  outputKb: number;
}

export interface ResultLimits {
  maxReplyBytes: number;
  maxJsonDepth: number;
}

/** One call of a user's `main`. */
export interface CodeJob {
  language: "javascript" | "python";
  source: string;
  inputs: ValueObject;
  /** In seconds, from when the code starts. */
  timeout: number;
  limits: CodeLimits;
  /** The time zone that the code finds itself in. */
  timezone: string;
  packages: string[];
  registry?: string;
  command?: string[];
  artifacts: { path: string; optional: boolean }[];
}

/** Code that fails keeps what it printed. */
export interface CodeOutcome {
  result?: Value;
  /** The text that `result` was parsed from, if it is long and names no file. */
  json?: string;
  artifacts?: FileValue[];
  error?: StepError;
  logs: string[];
}
