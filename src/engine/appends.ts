import { getOwn, type ValueObject } from "../value/value";
import { PROBE_LENGTH } from "./finder";
import type { Masker } from "./masker";
import type { Step } from "./step";

// A loop may add to a text at each turn. Within one commit, a line then holds only what was added.

const SHORTEST = 256;

/** By variable, the long texts that a commit last wrote, and in which nothing is to be masked. */
export type Written = ReadonlyMap<string, string>;

export interface Shortened {
  step: Step;
  written: Written;
  /** How many characters are left out. */
  spared: number;
}

export function shorten(step: Step, before: Written | undefined, masker: Masker): Shortened {
  const written = new Map(before);
  const added: [string, string][] = [];
  let spared = 0;
  for (const [name, text] of Object.entries(step.variables ?? {})) {
    const old = written.get(name) ?? "";
    written.delete(name);
    if (typeof text !== "string" || text.length < SHORTEST || !masker.clears(name)) continue;
    // As a comparison it is many times quicker than `startsWith`.
    const kept = text.slice(0, old.length) === old ? old.length : 0;
    // A secret or an escape that begins in the old text is known by its start, which lies within this.
    if (!masker.clears(text.slice(Math.max(0, kept - PROBE_LENGTH)))) continue;
    written.set(name, text);
    if (kept > 0) added.push([name, text.slice(kept)]);
    spared += kept;
  }
  if (spared === 0) return { step, written, spared };
  const variables = { ...step.variables, ...Object.fromEntries(added) };
  return { step: { ...step, variables, appends: added.map(([name]) => name) }, written, spared };
}

/** Undoes that for all the lines of a commit, and gives how many characters it put back. */
export function lengthen(lines: Step[]): number {
  let latest: ValueObject = {};
  let spared = 0;
  for (const step of lines) {
    if (!step.variables) continue;
    for (const name of step.appends ?? []) {
      const old = getOwn(latest, name) as string;
      step.variables[name] = old + step.variables[name];
      spared += old.length;
    }
    if (step.appends) delete step.appends;
    latest = { ...latest, ...step.variables };
  }
  return spared;
}
