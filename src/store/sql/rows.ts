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

/** The strings that a JSON document holds at `paths`, under the same names. */
export function textsAt<Name extends string>(
  dialect: Dialect,
  document: SQLWrapper,
  paths: Record<Name, string>,
): SQL<Record<Name, string | null>> {
  return dialect.jsonAt(document, Object.values(paths)).mapWith((json) => {
    const texts = JSON.parse(json);
    return Object.fromEntries(Object.keys(paths).map((name, i) => [name, texts[i]])) as Record<Name, string | null>;
  });
}

/** Puts a row's `texts` among its other fields. */
export function withTexts<Row extends { texts: object }>({ texts, ...row }: Row): Omit<Row, "texts"> & Row["texts"] {
  return { ...row, ...texts };
}
