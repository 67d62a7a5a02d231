import { sortBy } from "lodash-es";
import { replaceIn } from "../../template/mentions";
import { parseTemplate, type Span } from "../../template/parse";
import { tryParseJson } from "../../value/json";
import { MASK } from "../../value/mask";
import type { Work } from "../../value/work";
import { afterScheme, decode, isCredentialName, type Spot, spotInside, spotLongWords, spotWhole } from "./spot";

// What in one typed text could be a credential. Where it is sent, that goes by its place, and no name has to give it away.

/** How much a text's place says about it. */
export const Risk = { none: 0, sent: 1, credential: 2 } as const;
export type Risk = (typeof Risk)[keyof typeof Risk];

/** An `address` is a URL whose password may hold any character. Of `graphql`, only the strings are values. */
export type Form = "url" | "address" | "body" | "graphql";

export interface Typed {
  name: string;
  text: string;
  risk: Risk;
  form?: Form;
  /** If it is a template: the names that single braces may hold. */
  params?: ReadonlySet<string>;
}

export interface Hidden {
  /** With masks. */
  text: string;
  /** What they stand for, as typed and as meant. */
  values: string[];
  /** The references whose values are sent, as typed. */
  reads: { source: string; risk: Risk }[];
}

/** With `bare`, it is JSON outside quotes. */
type Candidate = Spot & { risk: Risk; bare?: boolean };

/** A shorter value, such as a page's size or a language, is taken for a credential only by its name. */
const SHORTEST_SENT = 8;
/** Stands for each character of a reference. */
const GAP = "\0";
const JSON_TOKEN = /"([^"\\]*(?:\\.[^"\\]*)*)"?(\s*:)?|[^\s"{}[\],:]+/dgs;
const QUOTED = /(["'`])((?:(?!\1)[^\\]|\\.)*)\1|(?<=[\w\]).])\[(["'])[^"']*\3\]/dgs;
const LOGIN = /^(\s*(?:[\w+]+:\/\/|(?![\w+]+:\/\/)))([^/?#]*)@/;
const LOOSE_LOGIN = /^(\s*(?:[\w+]+:\/\/|(?![\w+]+:\/\/)))(.*)@/s;

function riskOf(name: string): Risk {
  return isCredentialName(name) ? Risk.credential : Risk.sent;
}

function inUrl(text: string, isLoose: boolean): Candidate[] {
  const { 0: start = "", 1: scheme = "", 2: login = "" } = (isLoose ? LOOSE_LOGIN : LOGIN).exec(text) ?? [];
  // With no password, the user's name is the credential.
  const user = /^[^:]*:(?=.)/s.exec(login)?.[0] ?? "";
  const [from, to] = [scheme.length + user.length, scheme.length + login.length];
  const found: Candidate[] = [{ from, to, label: "password", within: "url", risk: Risk.credential }];
  const query = text.slice(start.length).search(/[?#]/) + 1;
  const at = start.length + query;
  for (const { 0: pair, 1: label = "", index } of query ? text.slice(at).matchAll(/(?:([^&#=]*)=)?[^&#]*/g) : []) {
    const [from, to] = [at + index + (pair.includes("=") ? label.length + 1 : 0), at + index + pair.length];
    found.push({ from, to, label, within: "url", risk: riskOf(label) });
  }
  return found;
}

function inJson(text: string, onlyStrings: boolean): Candidate[] {
  const found: Candidate[] = [];
  let label = "";
  for (const { 0: token, 1: quoted, 2: colon, indices } of text.matchAll(JSON_TOKEN)) {
    const bare = quoted === undefined;
    const [from, to] = indices?.[bare ? 0 : 1] ?? [0, 0];
    if (colon || (bare && onlyStrings)) label = quoted ?? token;
    else if (!/^(true|false|null)$/.test(token))
      found.push({ from, to, label, within: "json", risk: riskOf(label), bare });
  }
  return found;
}

/** The values that a text sends. What names them, and a URL's host and path, are none. */
function valuesIn(text: string, { name, risk, form }: Typed): Candidate[] {
  if (risk === Risk.none) return [];
  if (risk === Risk.sent) {
    const scheme = /^\s*([\w+]+):\/\/\S*$/.exec(text)?.[1];
    if (form === "url" || form === "address" || scheme)
      return inUrl(text, form === "address" || (form !== "url" && !/^https?$/i.test(scheme ?? "")));
    const isJson = /^\s*[{[]/.test(text) && (form === "body" || tryParseJson(text) !== undefined);
    if (isJson || form === "graphql") return inJson(text, form === "graphql");
  }
  return [{ from: afterScheme(name, text), to: text.length, label: name, risk }];
}

/** Wherever they stand, by their name or their shape. */
function guessedIn(text: string, name: string): Candidate[] {
  const spots = [spotWhole(name, text) ?? [], spotInside(text), spotLongWords(text)].flat();
  return spots.map((spot) => ({ ...spot, risk: Risk.credential }));
}

/** The strings in an expression or a fallback, but for those that name a member. */
function quotedIn(source: string, at: number, risk: Risk): Candidate[] {
  return [...source.matchAll(QUOTED)].flatMap(({ 2: quoted, indices }) => {
    const [start = 0] = indices?.[2] ?? [];
    const plain = (quoted ?? "").replace(/\$\{[^{}]*\}/g, (inner) => GAP.repeat(inner.length));
    const found = [{ from: 0, to: plain.length, label: "", within: "json" as const, risk }, ...guessedIn(plain, "")];
    return found
      .flatMap((each) => piecesOf(plain, each))
      .map((each) => ({ ...each, from: at + start + each.from, to: at + start + each.to }));
  });
}

/** The parts of a candidate that are typed, and long enough. */
function piecesOf(text: string, candidate: Candidate): Candidate[] {
  const { from, to, risk } = candidate;
  if (risk === Risk.none) return [];
  const whole = text.slice(from, to);
  return [...whole.matchAll(/[^\0]+/g)].flatMap(({ 0: piece, index }) => {
    const isLong = piece.trim().length >= (risk === Risk.sent ? SHORTEST_SENT : 1);
    const onlyJoins = piece !== whole && !/[\p{L}\p{N}]/u.test(piece);
    return isLong && !onlyJoins ? { ...candidate, from: from + index, to: from + index + piece.length } : [];
  });
}

function masked(text: string, pieces: Candidate[]): string {
  const masks: (Span & { text: string })[] = [];
  for (const { from, to, bare } of sortBy(pieces, "from")) {
    const last = masks.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else masks.push({ from, to, text: bare ? `"${MASK}"` : MASK });
  }
  return replaceIn(text, masks);
}

/** Masks what could be a credential. References stay as they are, but for the strings in them. */
export function* hidingIn(typed: Typed): Work<Hidden> {
  const { name, text, risk, params } = typed;
  const references = (params ? parseTemplate(text, params) : []).filter(
    (part) => part.kind !== "text" || part.text !== text.slice(part.from, part.to),
  );
  const plain = replaceIn(
    text,
    references.map(({ from, to }) => ({ from, to, text: GAP.repeat(to - from) })),
  );
  const sent = valuesIn(plain, typed);
  yield;
  const candidates = [...sent, ...guessedIn(plain, name)];
  yield;
  const risks = new Uint8Array(text.length).fill(risk);
  for (const each of candidates) if (each.risk === Risk.credential) risks.fill(each.risk, each.from, each.to);
  const reads = references.map(({ from, to }) => ({
    at: from,
    source: text.slice(from, to),
    risk: risks[from] as Risk,
  }));
  const pieces = reads.flatMap(({ source, at, risk }) => quotedIn(source, at, risk));
  for (const candidate of candidates) {
    for (const piece of piecesOf(plain, candidate)) pieces.push(piece);
    yield;
  }
  const values: string[] = [];
  for (const { from, to, within } of pieces) {
    values.push(text.slice(from, to), decode(text.slice(from, to), within));
    yield;
  }
  return { text: masked(text, pieces), values, reads: reads.filter((each) => each.risk !== Risk.none) };
}
