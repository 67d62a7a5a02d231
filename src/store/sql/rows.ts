import type { SQL, SQLWrapper } from "drizzle-orm";
import type { Dialect } from "./session";

export function first<Row>(rows: Row[]): Row | undefined {
  return rows[0];
}

/** For a query that always gives one row. */
export function only<Row>(rows: Row[]): Row {
  return rows[0] as Row;
}

export function some(rows: unknown[]): boolean {
  return rows.length > 0;
}

/** The string that a JSON document holds at `path`. */
export function textAt(dialect: Dialect, document: SQLWrapper, ...path: string[]): SQL<string | null> {
  return dialect.jsonAt(document, path).mapWith((json): string | null => JSON.parse(json));
}
