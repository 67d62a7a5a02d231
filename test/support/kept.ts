import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ask } from "./postgres";

const TABLES = `select format('%I.%I', schemaname, tablename) as name from pg_tables
  where schemaname not in ('pg_catalog', 'information_schema')`;

export function filesUnder(folder) {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }).map((name) => join(folder, name)) : [];
  return paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** The runs' files that a server has, whole or not. */
export async function storedFiles({ data, database }) {
  const rows = database ? await ask(database, "select id from hookline.files") : [];
  return [...filesUnder(join(data, "files")), ...rows.map(({ id }) => id)].sort();
}

/** Those of them that are not whole. */
export async function halfWritten({ data, database }) {
  const rows = database ? await ask(database, "select id from hookline.files where size is null") : [];
  return [...filesUnder(join(data, "files/incoming")), ...rows.map(({ id }) => id)];
}

async function tablesOf(database) {
  const tables = [];
  const textOf = (value) => (typeof value === "string" || Buffer.isBuffer(value) ? `${value}` : JSON.stringify(value));
  for (const { name } of await ask(database, TABLES)) {
    const rows = await ask(database, `select * from ${name}`);
    tables.push([name, rows.flatMap(Object.values).map(textOf).join("\n")]);
  }
  return tables;
}

/** All that a server keeps, as pairs of a place and its text: its files, and in a cluster every table. */
export async function keptBy({ data, database }) {
  const files = filesUnder(data).map((path) => [path, readFileSync(path, "utf8")]);
  return [...files, ...(database ? await tablesOf(database) : [])];
}

/** The places where a server keeps `text` as it is. */
export const placesHolding = async (server, text) =>
  (await keptBy(server)).filter(([, kept]) => kept.includes(text)).map(([place]) => place);
