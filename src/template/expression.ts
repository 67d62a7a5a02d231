import type { Path } from "../value/path";
import { getOwn, isObject, setOwn, type Value, type ValueObject } from "../value/value";
import type { Names } from "./field";
import { freeNames } from "./javascript";
import { type Binding, type Scope, segmentsInName } from "./slot";

/** What an expression has besides the flow's names, which hide these. */
export const GLOBALS: ReadonlySet<string> = new Set(
  `undefined NaN Infinity Object Array String Number Boolean BigInt Symbol Math JSON Date RegExp Map Set WeakMap WeakSet
  Promise Reflect Iterator Error TypeError RangeError SyntaxError ReferenceError URIError ArrayBuffer DataView Int8Array Uint8Array
  Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array parseInt parseFloat isNaN
  isFinite encodeURI encodeURIComponent decodeURI decodeURIComponent escape unescape _ btoa atob crypto Buffer TextEncoder
  TextDecoder URL URLSearchParams Intl structuredClone n8n`.split(/\s+/),
);

/** A `<<= … >>`, checked and ready for the sandbox. */
export interface Expression {
  /** Tells it apart from the node's other expressions. Its value is read from the scope by this. */
  key: string;
  typed: string;
  /** As a code node's source, whose `main` takes `inputsOf`. */
  script: string;
  reads: { binding: Binding; path: Path }[];
  /** It is read once its own node has its data. */
  seesOwnNode: boolean;
}

/** Finds what each name in `source` stands for. `report` gets a sentence for each that is wrong. */
export function bindExpression(
  source: string,
  names: Names,
  seesOwnNode: boolean,
  report: (message: string) => void,
): Pick<Expression, "script" | "reads"> {
  const reads = freeNames(source).flatMap(({ path }) => {
    const root = names.resolve(path.slice(0, 1), seesOwnNode);
    const name = String(path[0]);
    if (typeof root === "string" && GLOBALS.has(name)) return [];
    // What follows a secret or an address is a member of its text, such as `length`.
    const named = typeof root === "string" ? 2 : root.source === "input" ? 1 : path.length;
    const binding = names.resolve(path.slice(0, named), seesOwnNode);
    if (typeof binding !== "string") return { binding, path };
    report(binding);
    return [];
  });
  const taken = [...new Set(reads.map(({ path }) => path[0]))];
  return { reads, script: `function main({ ${taken.join(", ")} }) { return (${source}\n); }` };
}

/** `value` with only the members that `paths` lead to. An object stands in for a list that is only counted or indexed. */
function narrow(value: Value | undefined, paths: Path[]): Value | undefined {
  const canNarrow = Array.isArray(value)
    ? paths.every(([first]) => first === "length" || typeof first === "number")
    : isObject(value) && paths.every(({ length }) => length > 0);
  if (!canNarrow) return value;
  const kept: ValueObject = {};
  for (const key of new Set(paths.map(([first]) => String(first)))) {
    const inner = paths.flatMap(([first, ...rest]) => (String(first) === key ? [rest] : []));
    const member = narrow(getOwn(value as ValueObject, key), inner);
    if (member !== undefined) setOwn(kept, key, member);
  }
  return kept;
}

/** What the expression reads and no more, so that `start.body.id` costs the same whatever else the body holds. */
export function inputsOf({ reads }: Expression, scope: Scope): ValueObject {
  const all: ValueObject = {};
  for (const { binding, path } of reads) {
    const name = String(path[0]);
    const value = scope.read(binding.source, binding.name);
    if (segmentsInName(binding) > 1) all[name] = { ...(all[name] as ValueObject), [binding.name]: value as Value };
    else if (value !== undefined) setOwn(all, name, value);
    // The outputs of a node that was skipped are absent, as they are for a path.
    else if (binding.source === "node" && reads.every((read) => read.path[0] !== name || read.path.length > 1))
      setOwn(all, name, {});
  }
  return narrow(
    all,
    reads.map(({ path }) => path),
  ) as ValueObject;
}
