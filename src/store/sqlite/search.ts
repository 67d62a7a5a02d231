import { or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { containing } from "../sql/queries";
import type { Search } from "../sql/session";

function inText(column: SQLWrapper, texts: string[], notBeside?: string): SQL {
  const holds = or(...texts.map((text) => sql`${column} like ${containing(text)} escape '\\'`)) as SQL;
  return notBeside ? sql`(${holds} and instr(${column}, ${notBeside}) = 0)` : holds;
}

export const search: Search = { inText, inBytes: (column, ...rest) => inText(sql`cast(${column} as text)`, ...rest) };
