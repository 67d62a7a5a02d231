import { HooklineError } from "./error";
import { scanJson } from "./json-syntax";
import { ExactNumber, needsExact, serialising } from "./number";
import { setOwn, type Value, type ValueObject } from "./value";

/*
 * The engine's own parser and serialiser do the work. An exact number crosses them as a string that starts with MARK,
 * which is random and never leaves this file, so no data can pose as a number.
 */
const MARK = `n${crypto.getRandomValues(new Uint32Array(4)).join("")}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");

export const DEFAULT_MAX_DEPTH = 200;

/** Parses JSON, keeping every digit. Throws `bad_value`, with a line and a column for a fault of syntax. */
export function parseJson(text: string, maxDepth: number = Number.POSITIVE_INFINITY): Value {
  const marked = survey(text, maxDepth);
  let value: Value;
  try {
    value = JSON.parse(marked);
  } catch (error) {
    scanJson(text);
    throw error;
  }
  return marked === text ? value : reviveExactNumbers(value);
}

export class TooDeepError extends HooklineError {
  constructor(maxDepth: number) {
    super("too_large", `nested more than ${maxDepth} levels deep`);
  }
}

/** The value that `text` spells, or `undefined` if it is not JSON. Past a `maxDepth` that is given, it still throws. */
export function tryParseJson(text: string, maxDepth?: number): Value | undefined {
  try {
    return parseJson(text, maxDepth ?? DEFAULT_MAX_DEPTH);
  } catch (error) {
    if (error instanceof TooDeepError && maxDepth) throw error;
    return undefined;
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  serialising.mark = MARK;
  serialising.found = false;
  try {
    const text = JSON.stringify(value, undefined, indent);
    return serialising.found ? text.replace(MARKED, "$1") : text;
  } finally {
    serialising.mark = "";
  }
}

/** Strings as they are, null and absent as nothing, anything else as compact JSON. */
export function toText(value: Value | undefined): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? stringifyJson(value) : String(value);
}

export const [QUOTE, BACKSLASH, MINUS, PLUS, DOT, ZERO, NINE, LOWER_E, OPEN, CLOSE] = [...'"\\-+.09e{}'].map(
  (character) => character.charCodeAt(0),
) as [number, number, number, number, number, number, number, number, number, number];
/** With this bit set, `[` reads as `{`, `]` as `}`, and `E` as `e`. */
export const FOLD = 32;
/** No shorter number can lose a digit: the shortest is one such as 1e999. */
const SHORTEST_EXACT = 5;
const SHORTEST_EXACT_INTEGER = 16;
const BEFORE_COLON = /\s*:/y;

function inNumber(code: number): boolean {
  return (code >= ZERO && code <= NINE) || code === DOT || (code | FOLD) === LOWER_E || code === MINUS || code === PLUS;
}

/** Where the string that opens at `from` closes. */
export function endOfString(text: string, from: number): number {
  let at = from + 1;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) break;
    if (code === BACKSLASH) at++;
  }
  return at;
}

/** One pass before parsing. It refuses deep nesting at once, and gives `text` with its exact numbers marked. */
function survey(text: string, maxDepth: number): string {
  let result = "";
  let copied = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if ((code | FOLD) === OPEN) {
      if (++depth > maxDepth) throw new TooDeepError(maxDepth);
    } else if ((code | FOLD) === CLOSE) depth--;
    else if ((code >= ZERO && code <= NINE) || code === MINUS) {
      const from = at;
      let next = text.charCodeAt(at + 1);
      while (next >= ZERO && next <= NINE) next = text.charCodeAt(++at + 1);
      const shortest = inNumber(next) ? SHORTEST_EXACT : SHORTEST_EXACT_INTEGER;
      while (inNumber(text.charCodeAt(at + 1))) at++;
      if (at + 1 - from < shortest || !needsExact(text.slice(from, at + 1))) continue;
      // A number where a key belongs must stay an error, which in quotes it would not be.
      BEFORE_COLON.lastIndex = at + 1;
      if (BEFORE_COLON.test(text)) continue;
      result += `${text.slice(copied, from)}"${MARK}${text.slice(from, at + 1)}"`;
      copied = at + 1;
    }
  }
  return copied === 0 ? text : result + text.slice(copied);
}

function reviveExactNumbers(value: Value): Value {
  if (typeof value === "string") return value.startsWith(MARK) ? new ExactNumber(value.slice(MARK.length)) : value;
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) value[i] = reviveExactNumbers(value[i] as Value);
  } else if (typeof value === "object" && value !== null) {
    const object = value as ValueObject;
    for (const key in object) {
      const revived = reviveExactNumbers(object[key] as Value);
      if (revived !== object[key]) setOwn(object, key, revived);
    }
  }
  return value;
}
