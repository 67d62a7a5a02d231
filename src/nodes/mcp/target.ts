import { isCredentialSetting } from "../../flow/credentials/spot";
import type { Pair } from "../message/rows";

export const TRANSPORTS = ["http", "sse"] as const;
export type HttpTransport = (typeof TRANSPORTS)[number];
export const TRANSPORT_TITLES = { "": "Detect", http: "Streamable HTTP", sse: "SSE" };

/** A server at an address. With no `transport`, streamable HTTP is tried first, then SSE. */
export interface HttpTarget {
  url: string;
  transport?: HttpTransport;
  headers: Pair[];
  /** The name of a stored connection. */
  connection?: string;
}

/** A program that the server's operator allows, by the name that they gave it. */
export interface CommandTarget {
  command: string;
  env: Record<string, string>;
}

export type McpTarget = HttpTarget | CommandTarget;

/** The transport sets these itself. */
export function faultOfOwnHeader(name: string): string | undefined {
  return /^(host|accept(-encoding)?|content-\w+|last-event-id|mcp-.*)$/i.test(name.trim())
    ? `The header ${name.trim()} belongs to the protocol, and cannot be set.`
    : undefined;
}

const SHORTEST_SECRET = 6;
/** Text that a key could be, whatever it is called: a long word with a digit in it. */
const KEY_LIKE = /^(?=.*\d)[^\s/]{20,}$/;

/** The parts of a header, a variable or a piece of a URL that must be masked. Others would match ordinary data. */
function secretsIn(name: string, value: string): string[] {
  const bare = value.trim().replace(/^(bearer|basic|token)\s+/i, "");
  if (URL.canParse(bare) && new URL(bare).password) return [bare, new URL(bare).password];
  return isCredentialSetting(name) || KEY_LIKE.test(bare) ? [bare] : [];
}

/** Some services put the key in the address. */
export function secretsInUrl(url: string): string[] {
  const { pathname, searchParams } = new URL(url);
  return [
    ...pathname.split("/").flatMap((segment) => secretsIn("", segment)),
    ...[...searchParams].flatMap(([name, value]) => secretsIn(name, value)),
  ];
}

export function credentialsOf(target: McpTarget): string[] {
  const found =
    "url" in target
      ? [...secretsInUrl(target.url), ...target.headers.flatMap(({ key, value }) => secretsIn(key, value))]
      : Object.entries(target.env).flatMap(([name, value]) => secretsIn(name, value));
  return found.filter(({ length }) => length >= SHORTEST_SECRET);
}
