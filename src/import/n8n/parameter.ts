import type { Value } from "../../value/value";
import { type Site, Translator } from "./expression";
import { type Js, joined, literal } from "./js";
import { refuse } from "./workflow";

export const isExpression = (value: Value | undefined): value is `=${string}` =>
  typeof value === "string" && value.startsWith("=") && /\{\{.*\}\}/s.test(value);

/** Text and code by turns, as n8n splits a parameter. */
export function piecesOf(value: string, site: Site): (string | Js)[] {
  if (/(?<!\\)\\\{\{/.test(value)) refuse("It has a backslash before an expression.");
  return value
    .split(/\{\{(.*?)\}\}/s)
    .map((piece, i) => (i % 2 === 0 ? piece : new Translator(piece.replace(/;\s*$/, ""), site).translate()));
}

/** The value of a parameter, which is an expression if it starts with `=`. */
export function evaluate(value: Value | undefined, site: Site): Js {
  if (typeof value !== "string" || !value.startsWith("=")) return literal(value ?? null);
  const pieces = piecesOf(value.slice(1), site);
  const [before, only, after] = pieces;
  return pieces.length === 3 && before === "" && after === "" ? (only as Js) : joined(pieces);
}

/** The value of a parameter that must be the same in every run. */
export function fixed<T extends string | number | boolean>(value: Value | undefined, fallback: T): T {
  if (isExpression(value)) refuse(`The setting ${value.slice(1, 80)} is an expression, and here it cannot be one.`);
  const plain = typeof value === "string" ? value.replace(/^=/, "") : (value ?? fallback);
  const typed = typeof fallback === "number" && typeof plain === "string" && plain !== "" ? Number(plain) : plain;
  if (typeof typed === typeof fallback && !Number.isNaN(typed)) return typed as T;
  return refuse(`One of its settings is not ${typeof fallback === "string" ? "text" : `a ${typeof fallback}`}.`);
}

/** A parameter that lists names between commas. */
export function namesIn(value: Value | undefined): string[] {
  const names = Array.isArray(value)
    ? value.map((each) => fixed<string>(each, ""))
    : fixed<string>(value, "").split(",");
  return names.map((name) => name.trim()).filter(Boolean);
}
