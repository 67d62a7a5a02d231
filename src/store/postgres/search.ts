import { or, type SQL, sql } from "drizzle-orm";
import { containing } from "../sql/queries";
import type { Search } from "../sql/session";

// Bytes need not be valid text, so they are searched as `encode(…, 'escape')` spells them: a backslash doubled, and zero
// and whatever is not ASCII as a backslash and three octal digits. In the collation "C", only ASCII letters have a case.

/** Keeps a match from beginning inside the spelling of a byte. */
const WHOLE_BYTES = String.raw`^(?:[^\\]|\\\\|\\[0-7]{3})*`;

function patternOf(byte: number): string {
  if (byte === 0 || byte > 127) return String.raw`\\${byte.toString(8).padStart(3, "0")}`;
  return `\\u${byte.toString(16).padStart(4, "0")}`.repeat(byte === 0x5c ? 2 : 1);
}

export const search: Search = {
  inText(column, texts) {
    return or(...texts.map((text) => sql`${column} ilike ${containing(text)}`)) as SQL;
  },

  inBytes(column, texts) {
    const any = texts.map((text) => Array.from(Buffer.from(text), patternOf).join("")).join("|");
    return sql`encode(${column}, 'escape') collate "C" ~* ${`${WHOLE_BYTES}(?:${any})`}`;
  },
};
