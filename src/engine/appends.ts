import { getOwn, type ValueObject } from "../value/value";
import { PROBE_LENGTH } from "./finder";
import type { Masker } from "./masker";
import type { Step } from "./step";

// A loop may add to a text at each turn. Within one commit, a line then holds only what was added.

const SHORTEST = 256;

/** By variable, the long texts that a commit last wrote, and in which nothing is to be masked. */
export type Written = ReadonlyMap<string, { text: string; isSplit: boolean }>;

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
    const old = written.get(name)?.text ?? "";
    written.delete(name);
    if (typeof text !== "string" || text.length < SHORTEST || !masker.clears(name)) continue;
    // As a comparison it is many times quicker than `startsWith`.
    const kept = text.slice(0, old.length) === old ? old.length : 0;
    // A secret or an escape that begins in the old text is known by its start, which lies within this.
    if (!masker.clears(text.slice(Math.max(0, kept - PROBE_LENGTH)))) continue;
    written.set(name, { text, isSplit: kept > 0 });
    if (kept > 0) added.push([name, text.slice(kept)]);
    spared += kept;
  }
  if (spared === 0) return { step, written, spared };
  const variables = { ...step.variables, ...Object.fromEntries(added) };
  return { step: { ...step, variables, appends: added.map(([name]) => name) }, written, spared };
}

/** The texts that no line holds whole, and that grow no further. Each holds all that its variable was on the way. */
export function grown(before: Written, now: Written | undefined): string[] {
  return [...before].flatMap(([name, { text, isSplit }]) => (isSplit && !now?.get(name)?.isSplit ? text : []));
}

/** A commit's text. It begins with how much its lines leave out, so that its size is known without parsing it. */
export function joinLines(lines: string[], spared: number): string {
  const all = lines.join(",");
  return spared > 0 ? `[{"spared":${spared},${all.slice(1)}]` : `[${all}]`;
}

export function sparedIn(steps: string): number {
  return Number(/^\[\{"spared":(\d+)/.exec(steps)?.[1] ?? 0);
}

/** Undoes `shorten` for all the lines of a commit. */
export function lengthen(lines: (Step & { spared?: number })[]): void {
  if (lines[0]?.spared) delete lines[0].spared;
  let latest: ValueObject = {};
  for (const step of lines) {
    if (!step.variables) continue;
    for (const name of step.appends ?? [])
      step.variables[name] = (getOwn(latest, name) as string) + step.variables[name];
    if (step.appends) delete step.appends;
    latest = { ...latest, ...step.variables };
  }
}
