import { stringifyJson, toText } from "../value/json";
import { JsonSyntaxError, type JsonToken, scanJson } from "../value/json-syntax";
import type { Piece } from "./field";
import type { Span } from "./parse";
import type { Render, Slot } from "./slot";

interface Token extends Span {
  kind: JsonToken;
}

/** JSON text, or `undefined` for an absent optional. */
type RenderJson = Render<string | undefined>;

/**
 * Compiles JSON text with references in it, or throws a `JsonSyntaxError`. The structure is fixed here, and values
 * only ever fill its leaves, so no value can break or extend it. Typed text keeps its layout.
 */
export function compileJson(source: string, pieces: Piece[]): Render<string> {
  const { text, slots, tokens } = tokenise(source, pieces);
  if (slots.size === 0) return () => text;
  let next = 0;
  const take = (): Token => tokens[next++] as Token;
  const spaceBeforeNext = (): string => text.slice(tokens[next - 1]?.to ?? 0, tokens[next]?.from);

  const quoted = ({ kind, from, to }: Token): RenderJson => {
    const whole = kind === "string" ? slots.get(from + 1) : undefined;
    if (whole && to - from === 3) {
      return (scope) => {
        const value = whole.read(scope);
        return value === undefined ? undefined : JSON.stringify(value === null ? null : toText(value));
      };
    }
    const runs: (string | Slot)[] = [];
    let start = from;
    for (let at = from; at < to; at++) {
      const slot = slots.get(at);
      if (!slot) continue;
      runs.push(text.slice(start, at), slot);
      start = at + 1;
    }
    const rest = text.slice(start, to);
    if (runs.length === 0) return () => rest;
    return (scope) => {
      let result = "";
      for (const run of runs) {
        result += typeof run === "string" ? run : JSON.stringify(toText(run.read(scope))).slice(1, -1);
      }
      return result + rest;
    };
  };

  const container = (open: string, close: string): RenderJson => {
    const members: { indent: string; key?: RenderJson; colon: string; value: RenderJson }[] = [];
    while (tokens[next]?.kind !== close) {
      if (members.length > 0) take();
      const indent = spaceBeforeNext();
      if (open === "[") {
        members.push({ indent, colon: "", value: element() });
        continue;
      }
      const key = take();
      take();
      members.push({ indent, key: quoted(key), colon: text.slice(key.to, tokens[next]?.from), value: element() });
    }
    const end = spaceBeforeNext() + close;
    take();
    return (scope) => {
      let result = open;
      let comma = "";
      for (const { indent, key, colon, value } of members) {
        const rendered = value(scope);
        if (key && rendered === undefined) continue;
        result += comma + indent + (key ? key(scope) + colon : "") + (rendered ?? "null");
        comma = ",";
      }
      return result + end;
    };
  };

  const element = (): RenderJson => {
    const token = take();
    if (token.kind === "{") return container("{", "}");
    if (token.kind === "[") return container("[", "]");
    if (token.kind === "string") return quoted(token);
    const slot = slots.get(token.from);
    const typed = text.slice(token.from, token.to);
    if (!slot) return () => typed;
    return (scope) => {
      const value = slot.read(scope);
      return value === undefined ? undefined : typeof value === "number" ? `${value}` : stringifyJson(value);
    };
  };

  const root = element();
  return (scope) => root(scope) ?? "null";
}

/** Scans the template with one placeholder character for each reference. Errors point into `source`. */
function tokenise(source: string, pieces: Piece[]): { text: string; slots: Map<number, Slot>; tokens: Token[] } {
  const slots = new Map<number, Slot>();
  const starts: number[] = [];
  const tokens: Token[] = [];
  let text = "";
  for (const piece of pieces) {
    starts.push(text.length);
    if (piece.kind === "slot") slots.set(text.length, piece);
    text += piece.kind === "slot" ? "?" : piece.text;
  }
  try {
    scanJson(text, {
      isHole: (offset) => slots.has(offset),
      token: (kind, from, to) => tokens.push({ kind, from, to }),
    });
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    const index = starts.findLastIndex((start) => start <= error.offset);
    const inPiece = (pieces[index]?.from ?? 0) + error.offset - (starts[index] ?? 0);
    throw new JsonSyntaxError(source, error.offset < text.length ? inPiece : source.length, error.reason);
  }
  return { text, slots, tokens };
}
