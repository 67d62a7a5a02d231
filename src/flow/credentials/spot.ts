import { snakeCase } from "lodash-es";
import { isCredentialHeader } from "../../nodes/message/credentials";
import { replaceIn } from "../../template/mentions";
import { toText, tryParseJson } from "../../value/json";
import { MASK } from "../../value/mask";

// Tells a credential from other text, by its name or by its shape.

/** One in a text. */
export interface Spot {
  from: number;
  to: number;
  /** What it is called there. */
  label: string;
  /** How it is escaped there. */
  within?: "url" | "json";
}

const SURE =
  /(^|_)(password|passwd|pwd|passphrase|secret|token|(api|app|access)key|appid|authorization|(api|app|access|secret|private|client|auth|license|subscription)_key)$/;
/** These name other things too, so the value has to look the part. */
const MAYBE = /^(key|auth|pass|sig|signature)$|_(signature|auth|key)$|(^|_)appid$/;
/** Too little to move a value into a secret, but enough to hide one. */
const LOOSE = /(passw[a-z]*|secret|token|auth|signature)$|(^|_)(pin|pw|otp|sig)$/;
/** Anywhere in a name. Among a connection's own settings, little else is called so. */
const FAINT = /key|token|secret|pass|auth|credential|dsn/i;
/** An import leaves it where it is, since it soon expires. Until then it lets one in. */
const SESSION = /(^|_)session_(token|key)$/;
const HARMLESS =
  /(^|_)(postman|page|next|prev|previous|continuation|pagination|sync|cursor|max|idempotency|public|cache|session|primary|foreign|sort|object|file)_(token|key)$/;
/** Where documentation and generators show that a credential belongs. */
const STAND_IN =
  /\{\{\s*[$(]|\{\{[^{}]*\}\}|<<|\$\{|^[<[{].*[>\]}]$|^\$[A-Z_]+$|^(string|null|undefined|true|false|none|bearer|basic)$|your|xxx|\*\*\*|\.\.\.|replace|placeholder|here$|^(enter|insert|put|add|paste)[\W_]/i;
const SCHEME = /^\s*(?:(?:bearer|basic|token|bot|key|api-?key)\s+)?/i;

const SHAPES: [label: string, pattern: RegExp][] = [
  ["password", /\b[a-z][a-z\d+]{1,20}:\/\/[^\s/:@"]{0,200}:([^\s/@"]{1,500})@/dgi],
  ["token", /\bBearer ((?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*)/dg],
  ["token", /(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/dg],
  [
    "key",
    /(?<![\w-])((?:sk-|[sr]k_(?:live|test)_|xox[abpr]-|gh[opsu]_|github_pat_|glpat-|AIza|fastgpt-|pplx-|hf_|apify_api_)(?=[\w-]{0,200}\d)[\w-]{20,})/dg,
  ],
  [
    "webhook_key",
    /(?:hooks\.slack\.com\/services\/\w+\/\w+|discord(?:app)?\.com\/api\/webhooks\/\d+|\/bot\/v2\/hook)\/([\w-]{16,})/dg,
  ],
  ["bot_token", /api\.telegram\.org\/bot\d+:([\w-]{16,})/dg],
];

/** Each has a name, and then a value. */
const PAIRS: [within: Spot["within"], pattern: RegExp][] = [
  ["url", /(?:^|[?&])([\w.-]{1,60})=([^\s&#"'<>]{1,5000})(?=$|[\s&#"'])/dg],
  ["json", /"([\w.-]{1,60})"\s*:\s*"((?:[^"\\\n]|\\.){1,5000})"/dg],
  [undefined, /(?<![\w-])([\w-]{1,60})'?\s*[:=]\s*["']([^\s"'\\]{1,5000})["']/dg],
  [undefined, /<(?:\w+:)?(\w{1,60})>([^\s<&]+)<\//dg],
];

export function isStandIn(value: string): boolean {
  // A long random key may hold such a word by chance.
  return (
    value === "" || (STAND_IN.test(value) && !/^(?=(?:\D*\d){4})[\w.~+/=-]{20,}$/.test(value.replace(/x{4}/i, " ")))
  );
}

/** Whether a name says that its value may be a credential, whatever that looks like. */
export function isCredentialName(name: string): boolean {
  const words = snakeCase(name);
  if (isCredentialHeader(name) || SESSION.test(words)) return true;
  return !HARMLESS.test(words) && [SURE, MAYBE, LOOSE].some((each) => each.test(words));
}

/** The same for a header, a variable or a param of the connection to a server. */
export function isCredentialSetting(name: string): boolean {
  return FAINT.test(name) || isCredentialName(name);
}

/** Where the value starts, after a scheme such as `Bearer`. */
export function afterScheme(name: string, text: string): number {
  return /pass/i.test(name) ? 0 : (SCHEME.exec(text)?.[0].length ?? 0);
}

function isNamed(name: string, value: string): boolean {
  const words = snakeCase(name);
  if (HARMLESS.test(words) || isStandIn(value)) return false;
  if (MAYBE.test(words) && !/(api|app|access|secret|private)_key$/.test(words) && !isCredentialHeader(name))
    return /^(?=.*\d)(?=.*[a-z])[\w.~+/=%-]{16,}$/i.test(value);
  // A sentence under such a name describes the credential.
  return isCredentialHeader(name) || (SURE.test(words) && (!/\s.*\s/.test(value) || value.startsWith("-----BEGIN")));
}

/** All of `text` but a scheme such as `Bearer`, if it is `sure` to be a credential or is named like one. */
export function spotWhole(name: string, text: string, sure = false): Spot | undefined {
  const [from, to] = [afterScheme(name, text), text.length];
  const value = text.slice(from).trim();
  return (sure ? !isStandIn(value) : isNamed(name, value)) ? { from, to, label: name } : undefined;
}

/** Those inside a longer text, in order. */
export function spotInside(text: string): Spot[] {
  const spots: Spot[] = [];
  for (const [within, pattern] of PAIRS) {
    for (const { 1: name = "", 2: value = "", indices } of text.matchAll(pattern)) {
      const [at] = indices?.[2] ?? [0];
      const spot = spotWhole(name, value);
      if (spot) spots.push({ from: at + spot.from, to: at + spot.to, label: name, within });
    }
  }
  for (const [label, pattern] of SHAPES) {
    for (const { 1: value = "", indices } of text.matchAll(pattern)) {
      const [from, to] = indices?.[1] ?? [0, 0];
      if (!isStandIn(value)) spots.push({ from, to, label, within: label === "password" ? "url" : undefined });
    }
  }
  return apart(spots);
}

/** What is too long and mixed to be a word, as in the address of a chat's webhook. An id looks the same. */
export function spotLongWords(text: string): Spot[] {
  return [...text.matchAll(/[\w-]{16,}/g)].flatMap(({ 0: word, index: from }) =>
    /\d/.test(word) ? { from, to: from + word.length, label: "key" } : [],
  );
}

/** For words that quote a file, such as a note or the name of a request. */
export function withoutCredentials(text: string): string {
  return replaceIn(
    text,
    spotInside(text).map((spot) => ({ ...spot, text: MASK })),
  );
}

/** In order, and of those that overlap only the first. */
export function apart(spots: Spot[]): Spot[] {
  let end = 0;
  return spots
    .toSorted((a, b) => a.from - b.from)
    .filter(({ from, to }) => {
      if (from < end) return false;
      end = to;
      return true;
    });
}

export function decode(raw: string, within: Spot["within"]): string {
  if (within === "json") return toText(tryParseJson(`"${raw}"`) ?? raw);
  return within === "url"
    ? (new URLSearchParams(`v=${raw.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? raw)
    : raw;
}
