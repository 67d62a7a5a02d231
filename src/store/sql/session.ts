import type { SQL, SQLWrapper } from "drizzle-orm";
import type { NodePgDatabase } from "drizzle-orm/node-postgres";
import type { Lane } from "../../engine/run-id";
import type * as postgres from "../postgres/tables";
import type * as sqlite from "../sqlite/tables";

/** The tables that both databases have. */
export type Tables = Pick<typeof postgres, keyof typeof sqlite>;

/** Holds if the column has one of `texts` anywhere, in any case of ASCII letters. */
export type Search = Record<"inText" | "inBytes", (column: SQLWrapper, texts: string[]) => SQL>;

/** The room that the data takes. Only one transaction at a time may tell it of deletions, or call `tidy`. */
export interface Space {
  /** In bytes. It falls as runs are deleted. */
  used(): Promise<number>;
  /** Hears that the runs with these keys were deleted. */
  freed(keys: number[]): Promise<void>;
  /** The same for some of the runs from one key to another. */
  freedBetween(first: number, last: number): Promise<void>;
  /** Does a little upkeep, and gives 0 once none is left. */
  tidy(): Promise<number>;
  checkpoint(): Promise<void>;
}

/** What the two databases say differently. */
export interface Dialect {
  /** The rows of a query written in SQL, each as an array. */
  values<Row extends unknown[]>(query: SQL): Promise<Row[]>;
  /** Runs a statement written in SQL, and tells how many rows it changed. */
  changes(statement: SQL): Promise<number>;
  /** Holds for any number of whole numbers, which travel as one parameter. */
  among(column: SQLWrapper, numbers: number[]): SQL;
  /** The text of a JSON array of what a document holds at two or more paths, such as `node.type`. It is read once. */
  jsonAt(document: SQLWrapper, paths: string[]): SQL;
  /** The function that makes a JSON object of keys and values in turn. */
  jsonObject: SQL;
  /** The function that says where its second text is in its first, or gives 0. */
  position: SQL;
  /** Goes after a table's name, to make SQLite use this index; or with null, the table's own order. */
  indexed(name: string | null): SQL;
  /** The column, in a way that keeps SQLite from using an index on it. */
  unindexed(column: SQLWrapper): SQL;
  /** Ends a `select`, and keeps others from changing its rows until this transaction has ended. */
  forUpdate: SQL;
  /** Keeps other transactions that ask for this name waiting until this one has ended. */
  lock(name: string): Promise<void>;
  /** A table whose column `value` has the strings of a JSON array. */
  strings(json: SQLWrapper): SQL;
  search: Search;
  space: Space;
}

/** This process, among those that share the database. */
export interface Self {
  /** Null outside a cluster. */
  id: string | null;
  lane: Lane;
}

/**
 * One connection, inside a transaction. The queries in this folder are written once, with the types of Drizzle's
 * PostgreSQL driver, and use only what its SQLite driver has too. They await nothing but the database.
 */
export interface Session {
  db: NodePgDatabase;
  tables: Tables;
  dialect: Dialect;
  self: Self;
}
