import { getTableName, is } from "drizzle-orm";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import { SQLiteTable } from "drizzle-orm/sqlite-core";
import * as postgresTables from "../postgres/tables";
import * as sqliteTables from "../sqlite/tables";

export type Row = unknown[];

/** A table that both databases have. Its names are quoted. */
export interface Table {
  name: string;
  columns: string[];
  /** The columns of its primary key. */
  key: string[];
  /** The column whose values PostgreSQL gives out. */
  identity?: string;
  /** One of SQLite's rows, as PostgreSQL takes it and gives it back. */
  convert(row: Row): Row;
}

/** SQLite has no booleans, and keeps a fraction even in an integer column, as for a wait of 2.0005 seconds. */
const CONVERSIONS: Record<string, (value: number) => unknown> = { boolean: Boolean, bigint: Math.ceil };

const quoted = ({ name }: { name: string }): string => `"${name}"`;

function describe(table: PgTable): Table {
  const { name, columns, primaryKeys } = getTableConfig(table);
  const conversions = columns.map((column) => CONVERSIONS[column.getSQLType()]);
  return {
    name,
    columns: columns.map(quoted),
    key: (primaryKeys[0]?.columns ?? columns.filter(({ primary }) => primary)).map(quoted),
    identity: columns.filter(({ generatedIdentity }) => generatedIdentity).map(quoted)[0],
    convert: (row) => row.map((value, at) => (typeof value === "number" ? (conversions[at]?.(value) ?? value) : value)),
  };
}

/** Every table in SQLite's schema, each after those that it refers to. */
export function tablesToCopy(): Table[] {
  const mirrors = Object.values<unknown>(postgresTables).filter((each) => is(each, PgTable));
  const ordered = new Set<PgTable>();
  const add = (table: PgTable): void => {
    for (const key of getTableConfig(table).foreignKeys) add(key.reference().foreignTable);
    ordered.add(table);
  };
  for (const table of Object.values<unknown>(sqliteTables).filter((each) => is(each, SQLiteTable))) {
    const mirror = mirrors.find((each) => getTableName(each) === getTableName(table));
    if (!mirror) throw new Error(`PostgreSQL has no table ${getTableName(table)}`);
    add(mirror);
  }
  return [...ordered].map(describe);
}
