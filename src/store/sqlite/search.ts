import { or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { containing } from "../sql/queries";
import type { Search } from "../sql/session";

function inText(column: SQLWrapper, texts: string[]): SQL {
  return or(...texts.map((text) => sql`${column} like ${containing(text)} escape '\\'`)) as SQL;
}

export const search: Search = { inText, inBytes: (column, texts) => inText(sql`cast(${column} as text)`, texts) };
