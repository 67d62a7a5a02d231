import { CLOSE, endOfString, FOLD, OPEN, parseJson, QUOTE, stringifyJson } from "./json";
import { isObject, setOwn, type Value, type ValueObject } from "./value";
import type { Work } from "./work";

// The engine's parser and serialiser cannot pause, so long JSON is given to them a run of members at a time.

/** In characters. A piece takes about half a millisecond. */
const PIECE = 2 ** 16;
const COMMA = ",".charCodeAt(0);
/** In a piece, a list of this alone stands for a member that was read in pieces of its own. No data can know it. */
const HOLE = crypto.getRandomValues(new Uint32Array(4)).join("");

type Container = Value[] | ValueObject;

/** A list or an object of which some members have been read. */
interface Cut {
  value?: Container;
  /** Where the members that are yet to be read begin. */
  from: number;
  /** One of those that has been read, and the text before it. */
  inner?: { before: string; value: Container };
}

/** Adds the members in `json` to those that `cut` has. */
function take(cut: Cut, json: string, maxDepth: number): Container {
  const members = parseJson(json, maxDepth) as ValueObject;
  const { inner, value = Array.isArray(members) ? [] : {} } = cut;
  const filled = (member: Value): Value =>
    inner && Array.isArray(member) && member[0] === HOLE ? inner.value : member;
  if (/^.\s*.$/.test(json)) throw new SyntaxError("A comma has no member beside it.");
  if (Array.isArray(value)) for (const member of members as unknown as Value[]) value.push(filled(member));
  else for (const key in members) setOwn(value, key, filled(members[key] as Value));
  return value;
}

function* readPieces(text: string, maxDepth: number, piece: number): Work<Value> {
  // By depth. The whole text is read as the one member of a list, which is at depth 0.
  const starts = [-1];
  const cuts: (Cut | undefined)[] = [];
  let depth = 0;
  const cutHere = (): Cut => (cuts[depth] ??= { from: (starts[depth] as number) + 1 });
  const unread = ({ from, inner }: Cut, to: number): string =>
    (inner ? `${inner.before}["${HOLE}"]` : "") + text.slice(from, to);
  const readUpTo = (at: number, close?: string): Container => {
    const cut = cutHere();
    const open = text[starts[depth] as number] ?? "[";
    const value = take(cut, open + unread(cut, at) + (close ?? (open === "[" ? "]" : "}")), maxDepth - depth + 1);
    cuts[depth] = { value, from: at + 1 };
    return value;
  };
  /** Finds the next comma or closing bracket at which a piece ends. */
  const nextEnd = (from: number): number => {
    let level = depth;
    let at = from;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === QUOTE) at = endOfString(text, at);
      else if ((code | FOLD) === OPEN) starts[++level] = at;
      else if ((code | FOLD) === CLOSE) {
        if (cuts[level] || level === 0) break;
        level--;
      } else if (code === COMMA) {
        const cut = cuts[level];
        if (cut?.inner || at - (cut?.from ?? (starts[level] as number)) > piece) break;
      }
      if (level > maxDepth) break;
    }
    depth = level;
    return at;
  };

  for (let at = nextEnd(0); at < text.length; at = nextEnd(at + 1)) {
    if (depth === 0 || depth > maxDepth) throw new SyntaxError("It is not one value, or is too deep.");
    if (text[at] === ",") readUpTo(at);
    else {
      const value = readUpTo(at, text[at]);
      const start = starts[depth] as number;
      cuts[depth--] = undefined;
      const outer = cutHere();
      if (outer.inner) throw new SyntaxError("A comma is missing.");
      outer.inner = { before: text.slice(outer.from, start), value };
      outer.from = at + 1;
    }
    yield;
  }
  const all = depth === 0 ? (readUpTo(text.length) as Value[]) : [];
  if (all.length !== 1) throw new SyntaxError("It is not one value.");
  return all[0] as Value;
}

/** `parseJson`, with pauses. */
export function* parsingJson(text: string, maxDepth = Number.POSITIVE_INFINITY, piece = PIECE): Work<Value> {
  try {
    if (text.length > 2 * piece) return yield* readPieces(text, maxDepth, piece);
  } catch {
    // The fault is told of with its place in the whole text.
  }
  return parseJson(text, maxDepth);
}

/** Those of the objects that have many. Listing them takes long, and would be done again for each level above. */
type KnownKeys = Map<object, string[]>;

const MANY_KEYS = 1000;

function keysOf(object: ValueObject, known: KnownKeys): string[] {
  const keys = (known.size > 0 && known.get(object)) || Object.keys(object);
  if (keys.length > MANY_KEYS) known.set(object, keys);
  return keys;
}

/** What is left of `room` after about the length of `value` as JSON. It stops counting below zero. */
function roomAfter(value: unknown, room: number, known: KnownKeys): number {
  let left = room - (typeof value === "string" ? value.length : 0) - 8;
  if (Array.isArray(value)) for (let i = 0; i < value.length && left >= 0; i++) left = roomAfter(value[i], left, known);
  else if (isObject(value))
    for (const key of keysOf(value, known)) {
      if (left < 0) break;
      left = roomAfter(value[key], left - key.length, known);
    }
  return left;
}

/** Whether `value` as JSON is longer than about `length`. It looks no further than that. */
export function isLonger(value: unknown, length: number, known: KnownKeys = new Map()): boolean {
  return roomAfter(value, length, known) < 0;
}

function* listPieces(list: unknown[], piece: number, known: KnownKeys): Generator<string> {
  yield "[";
  for (let from = 0, to = 0; from < list.length; from = to) {
    if (from > 0) yield ",";
    for (let room = piece; to < list.length; to++) {
      room = roomAfter(list[to], room, known);
      if (room < 0) break;
    }
    if (to > from) yield stringifyJson(list.slice(from, to)).slice(1, -1);
    else yield* jsonPieces(list[to++] ?? null, piece, known);
  }
  yield "]";
}

function* objectPieces(object: ValueObject, piece: number, known: KnownKeys): Generator<string> {
  let text = "{";
  let comma = "";
  for (const key of keysOf(object, known)) {
    const member = object[key];
    if (member === undefined) continue;
    text += `${comma}${JSON.stringify(key)}:`;
    comma = ",";
    if (isLonger(member, piece - text.length, known)) {
      yield text;
      yield* jsonPieces(member, piece, known);
      text = "";
    } else text += stringifyJson(member);
  }
  yield `${text}}`;
}

/** The text of `stringifyJson`, in pieces. */
export function jsonPieces(value: unknown, piece = PIECE, known: KnownKeys = new Map()): Iterable<string> {
  if (!isLonger(value, piece, known)) return [stringifyJson(value)];
  if (Array.isArray(value)) return listPieces(value, piece, known);
  return isObject(value) ? objectPieces(value, piece, known) : [stringifyJson(value)];
}
