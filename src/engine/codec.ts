import type { StoredCommit } from "../store/runs";
import type { Vault } from "../store/vault";
import { FILE_KEY } from "../value/file";
import { findFiles, reviveFiles } from "../value/files";
import { parseForm } from "../value/form";
import { stringifyJson } from "../value/json";
import { isLonger, parsingJson } from "../value/json-pieces";
import { MASK } from "../value/mask";
import { getPath, type Path, withPath } from "../value/path";
import { setOwn, type Value, type ValueObject } from "../value/value";
import { atOnce, type Work } from "../value/work";
import { lengthen } from "./appends";
import type { Masker, Patch } from "./masker";
import { type Derived, LONG_TEXT, type Step, type TextRange } from "./step";

/** What a commit's masks stand for. It is stored encrypted, and opened only to resume or retry the run. */
export interface Sealed {
  /** Each path starts with the line's index in the commit. */
  patches: Patch[];
  secrets: string[];
}

/** What encoding a commit's steps turns up besides their text. */
export interface Extras {
  patches: Patch[];
  /** The files that they name. */
  files: { id: string; size: number }[];
  /** Long texts, to go beside the journal, where they need no escaping. */
  text?: Buffer;
}

const KEPT_FOR_RESUME = ["variables", "state", "memo", "memory", "task"] as const;

/** One with a lone surrogate needs JSON's escapes. So does one with a zero, at which SQLite's search would stop. */
function isLong(text: unknown): text is string {
  return typeof text === "string" && text.length > LONG_TEXT && text.isWellFormed() && !text.includes("\0");
}

function putBeside(text: string, textsAt: number, extras: Extras): TextRange {
  const from = textsAt + (extras.text?.length ?? 0);
  const bytes = Buffer.from(text);
  extras.text = extras.text ? Buffer.concat([extras.text, bytes]) : bytes;
  return [from, from + bytes.length];
}

/** A long text among a step's outputs goes beside the journal as a body's does. Its name is then stored as it is. */
function longTextIn(output: ValueObject, masker: Masker): Derived | undefined {
  for (const key in output) {
    const text = output[key];
    if (isLong(text) && masker.text(key) === key) return { key, format: "text", text };
  }
  return undefined;
}

function clears(masker: Masker, { format, text }: Derived): boolean {
  return format === "json" ? masker.clears(text) : format === "text" && masker.text(text) === text;
}

/** A null keeps the value's place among the outputs, whose order shows when they are written as JSON. */
function without(output: ValueObject, { key, as }: Derived): ValueObject {
  return { ...output, [key]: as ? (undefined as never) : null };
}

function maskOutput(
  step: Step,
  real: ValueObject,
  masker: Masker,
  line: number,
  patches: Patch[],
): Pick<Step, "output" | "derived"> {
  const derived = step.derived ?? longTextIn(real, masker);
  let output = real;
  const late: Patch[] = [];
  for (const path of step.hidden ?? []) {
    const value = getPath(output, path);
    if (value === undefined) continue;
    late.unshift([[line, "output", ...path], value]);
    output = withPath(output, path, MASK) as ValueObject;
  }
  if (derived?.as) output = { ...output, [derived.as]: undefined as never };
  // One look at a text saves a walk through all that it spells.
  const isClear = !!derived && output[derived.key] === real[derived.key] && clears(masker, derived);
  if (isClear) output = without(output, derived);
  output = masker.value(output, [line, "output"], patches) as ValueObject;
  patches.push(...late);
  if (!derived) return { output };
  if (isClear) return { output, derived };

  // The text is the one to keep, unless a mask went into either: the text could then hold the secret in disguise.
  const { key, format, text, as } = derived;
  if (format !== "other" && output[key] === real[key] && masker.text(text) === text) {
    return { output: without(output, derived), derived };
  }
  if (as) patches.push([[line, "output", as], text]);
  return { output, derived: undefined };
}

/** The line that only keeps a loop's many items, if one look at it saves a walk through them all. */
function clearItems(step: Step, masker: Masker): string | undefined {
  if (!Array.isArray(step.memo) || step.output || step.request || step.logs || !isLonger(step.memo, LONG_TEXT))
    return undefined;
  const text = stringifyJson(step);
  return masker.clears(text) && !text.includes(FILE_KEY) ? text : undefined;
}

/** The masking point: every step goes through here on its way to be stored, and nothing streams but from the store. */
export function encodeStep(step: Step, masker: Masker, line: number, textsAt: number, extras: Extras): string {
  const { patches, files } = extras;
  const clear = step.memo && clearItems(step, masker);
  if (clear) return clear;
  const stored = { ...step, ...(step.output && maskOutput(step, step.output, masker, line, patches)) };
  if (step.request) stored.request = masker.value(step.request) as ValueObject;
  if (step.calls) stored.calls = masker.value(step.calls) as Step["calls"];
  // As one text, since a secret may have several lines.
  if (step.logs?.length) stored.logs = masker.text(step.logs.join("\n")).split("\n");
  for (const key of KEPT_FOR_RESUME) {
    if (step[key]) stored[key] = masker.value(step[key] as Value, [line, key], patches) as never;
  }
  if (step.error) {
    const { code, ...words } = step.error;
    stored.error = { code, ...(masker.value(words, [line, "error"], patches) as typeof words) };
  }
  if (isLong(stored.derived?.text))
    stored.derived = { ...stored.derived, text: "", range: putBeside(stored.derived.text, textsAt, extras) };
  if (isLong(stored.request?.body)) {
    stored.sentRange = putBeside(stored.request.body, textsAt, extras);
    stored.request = { ...stored.request, body: "" };
  }
  const text = stringifyJson(stored);
  if (!text.includes(FILE_KEY)) return text;

  const found = findFiles(step as unknown as Value);
  files.push(...found.map(([, { id, size }]) => ({ id, size })));
  stored.files = masker.value(
    found.map(([path]) => path),
    [line, "files"],
    patches,
  ) as Path[];
  return found.length > 0 ? stringifyJson(stored) : text;
}

function textAt(texts: StoredCommit["texts"], [from, to]: TextRange): string {
  return texts ? Buffer.from(texts.buffer, texts.byteOffset + from, to - from).toString() : "";
}

function* withDerived({ derived, ...rest }: Step, texts: StoredCommit["texts"]): Work<Step> {
  const { key, format, as, range, text: short } = derived as Derived;
  const text = range ? textAt(texts, range) : short;
  const value = format === "json" ? yield* parsingJson(text) : format === "form" ? parseForm(text) : text;
  const output = { ...rest.output, [key]: value, ...(as && { [as]: text }) };
  return format === "text" && !as ? { ...rest, output } : { ...rest, output, derived: { key, format, as, text } };
}

/** Adds a commit's `lines` to `steps`, with all that was stored only once or beside them. */
function* expand(lines: Step[], texts: StoredCommit["texts"], steps: Step[], whole = true): Work<void> {
  for (const step of lines) {
    if (whole) reviveFiles(step, step.files);
    if (step.sentRange) {
      step.request = { ...step.request, body: textAt(texts, step.sentRange) };
      delete step.sentRange;
    }
    const { derived } = step;
    const isRead = derived && (whole ? derived.format !== "other" : derived.format === "text" && !derived.as);
    steps.push(isRead ? yield* withDerived(step, texts) : step);
  }
  yield;
}

/** The steps as people may see them: with their masks. Without `whole`, what would have to be parsed is left out. */
export function* readingSteps(commits: Pick<StoredCommit, "steps" | "texts">[], whole = true): Work<Step[]> {
  const steps: Step[] = [];
  for (const commit of commits) {
    const lines = (yield* parsingJson(commit.steps)) as unknown as Step[];
    lengthen(lines);
    yield* expand(lines, commit.texts, steps, whole);
  }
  return steps;
}

export function readSteps(commits: Pick<StoredCommit, "steps" | "texts">[], whole = true): Step[] {
  return atOnce(readingSteps(commits, whole));
}

type Unsealed = { steps: Step[]; secrets: string[] };

/** The steps as they really were, for the engine alone. */
export function* unsealingSteps(commits: StoredCommit[], vault: Vault): Work<Unsealed> {
  const steps: Step[] = [];
  const secrets: string[] = [];
  for (const commit of commits) {
    const lines = yield* parsingJson(commit.steps);
    if (commit.sealed) {
      const sealed = (yield* parsingJson(vault.open(commit.sealed))) as unknown as Sealed;
      for (const [path, real] of sealed.patches) {
        setOwn(getPath(lines, path.slice(0, -1)) as ValueObject, String(path.at(-1)), real);
      }
      secrets.push(...sealed.secrets);
    }
    lengthen(lines as unknown as Step[]);
    yield* expand(lines as unknown as Step[], commit.texts, steps);
  }
  return { steps, secrets };
}

export function unsealSteps(commits: StoredCommit[], vault: Vault): Unsealed {
  return atOnce(unsealingSteps(commits, vault));
}
