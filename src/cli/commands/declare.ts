import { InvalidArgumentError } from "commander";
import type { ExitCode } from "../output";

export function integer(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

export function time(text: string): number {
  const parsed = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(parsed))
    throw new InvalidArgumentError("It must be a time such as 2030-01-31 or 2030-01-31T09:00Z.");
  return parsed;
}

export function collect(item: string, items: string[] = []): string[] {
  return [...items, item];
}

/** Each command's code is loaded only when it is run. */
export function action<Args extends unknown[]>(load: () => Promise<(...args: Args) => ExitCode | Promise<ExitCode>>) {
  return async (...args: Args): Promise<void> => {
    process.exitCode = await (await load())(...args);
  };
}
