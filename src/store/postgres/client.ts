import pg, { type ClientBase, type QueryArrayConfig, type QueryConfig, type QueryResult } from "pg";

// PostgreSQL's text cannot hold U+0000. So every text is escaped on its way in, and unescaped on its way out: U+0000
// is U+0001 and "0", and U+0001 is U+0001 and "1".
const [NUL, MARK] = ["\u0000", "\u0001"];

function escaped(value: unknown): unknown {
  if (typeof value !== "string") return Array.isArray(value) ? value.map(escaped) : value;
  return value.replaceAll(MARK, `${MARK}1`).replaceAll(NUL, `${MARK}0`);
}

function unescaped(text: string): string {
  return text.replaceAll(`${MARK}0`, NUL).replaceAll(`${MARK}1`, MARK);
}

const { TEXT, INT8, NUMERIC } = pg.types.builtins;
const PARSERS: Record<number, (text: string) => unknown> = { [TEXT]: unescaped, [INT8]: Number, [NUMERIC]: Number };
const types = { getTypeParser: (type: number) => PARSERS[type] ?? pg.types.getTypeParser(type) };

/** A connection that takes any text, and gives numbers as numbers. All of the store's queries go through one. */
export interface Client {
  query(config: QueryConfig | QueryArrayConfig, values?: unknown[]): Promise<QueryResult>;
}

export function clientOf(connection: ClientBase): Client {
  return { query: (config, values = []) => connection.query({ ...config, types }, values.map(escaped)) };
}
