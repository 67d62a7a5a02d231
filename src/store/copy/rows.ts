import type { Client } from "../postgres/client";
import { isTooLongForIndex } from "../postgres/database";
import { mendKeys, tooLong } from "./keys";
import type { Source } from "./source";
import type { Row, Table } from "./tables";

/** Few enough that the widest table stays far below PostgreSQL's 65,535 parameters. */
const BATCH_ROWS = 250;
const BATCH_BYTES = 2 * 2 ** 20;

/** Both databases sort text by its bytes, so they give the rows in the same order. */
function everyRow({ name, columns, key }: Table): string {
  return `select ${columns} from "${name}" order by ${key}`;
}

function* batchesOf({ db }: Source, table: Table): Iterable<Row[]> {
  let [rows, bytes]: [Row[], number] = [[], 0];
  for (const row of db.prepare<[], Row>(everyRow(table)).raw().iterate()) {
    rows.push(table.convert(row));
    for (const value of row) if (typeof value === "string" || Buffer.isBuffer(value)) bytes += value.length;
    if (rows.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield rows;
    [rows, bytes] = [[], 0];
  }
  if (rows.length > 0) yield rows;
}

function insertion({ name, columns }: Table, count: number): string {
  const tuple = (_: unknown, row: number): string => `(${columns.map((_, at) => `$${row * columns.length + at + 1}`)})`;
  return `insert into "${name}" (${columns}) values ${Array.from({ length: count }, tuple)}`;
}

/** SQLite remembers the highest id that it has given out, even if that row is gone. */
async function continueIds({ db }: Source, client: Client, { name, identity }: Table): Promise<void> {
  const highest = `select max(coalesce(max(${identity}), 0), coalesce((select seq from sqlite_sequence where name = ?), 0))`;
  const last = db.prepare(`${highest} from "${name}"`).pluck().get(name) as number;
  await client.query({ text: `alter table "${name}" alter column ${identity} restart with ${last + 1}` });
}

export async function copyRows(source: Source, client: Client, table: Table): Promise<void> {
  mendKeys(source, table);
  const full = { name: `copy ${table.name}`, text: insertion(table, BATCH_ROWS) };
  // The next batch is read while PostgreSQL writes this one.
  let writing: Promise<unknown> | undefined;
  try {
    for (const rows of batchesOf(source, table)) {
      await writing;
      writing = client
        .query(rows.length === BATCH_ROWS ? full : { text: insertion(table, rows.length) }, rows.flat())
        .catch((error) => Promise.reject(isTooLongForIndex(error) ? tooLong(source, table) : error));
    }
  } finally {
    await writing;
  }
  if (table.identity) await continueIds(source, client, table);
  await client.query({ text: `analyze "${table.name}"` });
}

/** Reads both sides and compares every value. It gives the number of rows, or throws. */
export async function verifyRows(source: Source, client: Client, table: Table): Promise<number> {
  const next = async (count: number): Promise<Row[]> =>
    (await client.query({ text: `fetch ${count} from copied`, rowMode: "array" })).rows;
  await client.query({ text: `declare copied no scroll cursor for ${everyRow(table)}` });
  let count = 0;
  for (const rows of batchesOf(source, table)) {
    const copies = await next(rows.length);
    for (const [at, row] of rows.entries()) {
      const column = row.findIndex((value, index) => !isSame(value, copies[at]?.[index]));
      if (column >= 0) throw new Error(`${table.columns[column]} differs in row ${count + at + 1} of "${table.name}"`);
    }
    count += rows.length;
  }
  if ((await next(1)).length > 0) throw new Error(`"${table.name}" has more rows in PostgreSQL`);
  await client.query({ text: "close copied" });
  return count;
}

function isSame(value: unknown, copy: unknown): boolean {
  return Buffer.isBuffer(value) && Buffer.isBuffer(copy) ? value.equals(copy) : value === copy;
}
