import Sqlite from "better-sqlite3";
import {
  generateDrizzleJson,
  generateMigration,
  generateSQLiteDrizzleJson,
  generateSQLiteMigration,
} from "drizzle-kit/api";
import { getTableColumns, getTableName } from "drizzle-orm";
import { mapValues, omit, pick } from "lodash-es";
import { beforeAll, describe, expect, test } from "vitest";
import { missingDatabase } from "../../test/support/databases";
import { ask, postgresForFile } from "../../test/support/postgres";
import { migrate } from "./postgres/migrate";
import * as postgresTables from "./postgres/tables";
import { openDatabase } from "./sqlite/database";
import * as sqliteTables from "./sqlite/tables";

// Each database's catalog is read into one form: for each table its columns, its key, its indexes and its references.

const { newDatabase } = postgresForFile();
const TYPES = { bigint: "integer", boolean: "integer", "double precision": "real", bytea: "blob" };
const ACTIONS = { a: "NO ACTION", r: "RESTRICT", c: "CASCADE", n: "SET NULL", d: "SET DEFAULT" };

/** A condition or a default, without what only one of the databases spells out. */
const plain = (text) =>
  text
    ?.toLowerCase()
    .replace(/<> all \(array\[(.*?)\]/g, "not in $1")
    .replace(/::\w+|"\w+"\.|["`()\s]/g, "")
    .replaceAll("<>", "!=") ?? null;

/** An index of SQLite's ends in the row's number unasked, where one of PostgreSQL's has to name it. */
function indexLine({ name, unique, columns, condition }, rowNumber) {
  const named = !unique && columns.length > 1 && columns.at(-1) === rowNumber ? columns.slice(0, -1) : columns;
  return `${name} ${unique ? "unique " : ""}(${named}) where ${plain(condition)}`;
}

function readSqlite(client) {
  const all = (text, ...values) => client.prepare(text).all(...values);
  const tables = all(
    "select name from sqlite_schema where type = 'table' and name not in ('sqlite_sequence', '__drizzle_migrations')",
  );
  return Object.fromEntries(
    tables.map(({ name: table }) => {
      const columns = all("select * from pragma_table_info(?) order by pk", table);
      const key = columns.filter(({ pk }) => pk).map(({ name }) => name);
      const indexes = all(
        "select * from pragma_index_list(?) join sqlite_schema using (name) where origin != 'pk'",
        table,
      ).map(({ name, unique, sql }) => {
        const columns = all("select name from pragma_index_info(?) order by seqno", name).map(({ name }) => name);
        return indexLine({ name, unique, columns, condition: sql?.split(/ where /i)[1] }, `${key}`);
      });
      const references = all("select * from pragma_foreign_key_list(?)", table).map(
        (each) => `${each.from} ${each.table}.${each.to} ${each.on_delete}, ${each.on_update}`,
      );
      const described = columns.map(({ name, type, notnull, dflt_value }) => [
        name,
        { type: type.toLowerCase(), required: notnull === 1, default: plain(dflt_value) },
      ]);
      return [
        table,
        { columns: Object.fromEntries(described), key, indexes: indexes.sort(), references: references.sort() },
      ];
    }),
  );
}

async function readPostgres(url) {
  const ours = "join pg_class t on t.relnamespace = 'hookline'::regnamespace and t.relkind = 'r' and t.oid =";
  const names = (table, numbers) => `array(select attname::text from unnest(${numbers}) with ordinality u(number, place)
    join pg_attribute on attrelid = ${table} and attnum = number order by place)`;
  const columns = await ask(
    url,
    "select * from information_schema.columns where table_schema = 'hookline' and table_name != 'migrations'",
  );
  const indexes = await ask(
    url,
    `select t.relname as "table", i.relname as name, indisunique as "unique", indisprimary as "primary",
      ${names("indrelid", "indkey::int2[]")} as columns, pg_get_expr(indpred, indrelid) as condition
    from pg_index join pg_class i on i.oid = indexrelid ${ours} indrelid`,
  );
  const references = await ask(
    url,
    `select t.relname as "table", f.relname as other, confdeltype, confupdtype,
      ${names("conrelid", "conkey")} as "from", ${names("confrelid", "confkey")} as "to"
    from pg_constraint join pg_class f on f.oid = confrelid ${ours} conrelid`,
  );

  const tables = {};
  for (const { table_name, column_name, data_type, collation_name, is_nullable, column_default } of columns) {
    // Text must sort by its bytes, as SQLite's does.
    const type = data_type === "text" && collation_name !== "C" ? "text in a locale" : (TYPES[data_type] ?? data_type);
    tables[table_name] ??= {
      columns: {},
      key: indexes.find((each) => each.table === table_name && each.primary)?.columns ?? [],
    };
    tables[table_name].columns[column_name] = { type, required: is_nullable === "NO", default: plain(column_default) };
  }
  return mapValues(tables, (table, name) => ({
    ...table,
    indexes: indexes
      .filter((each) => each.table === name && !each.primary)
      .map((each) => indexLine(each, `${table.key}`))
      .sort(),
    references: references
      .filter((each) => each.table === name)
      .map((each) => `${each.from} ${each.other}.${each.to} ${ACTIONS[each.confdeltype]}, ${ACTIONS[each.confupdtype]}`)
      .sort(),
  }));
}

const migratedSqlite = readSqlite(openDatabase(":memory:", false).$client);

test("SQLite's migrations make what its Drizzle schema describes", async () => {
  const statements = await generateSQLiteMigration(
    await generateSQLiteDrizzleJson({}),
    await generateSQLiteDrizzleJson(sqliteTables),
  );
  expect(migratedSqlite).toEqual(readSqlite(new Sqlite(":memory:").exec(statements.join("\n"))));
});

describe.skipIf(missingDatabase("postgres"))("PostgreSQL", () => {
  let migrated: object;
  beforeAll(async () => {
    const url = await newDatabase();
    await migrate(url);
    migrated = await readPostgres(url);
  });

  test("its migrations make what its Drizzle schema describes", async () => {
    const statements = await generateMigration(generateDrizzleJson({}), generateDrizzleJson(postgresTables));
    const url = await newDatabase();
    await ask(url, `create schema hookline; ${statements.join("\n")}`);
    expect(migrated).toEqual(await readPostgres(url));
  });

  test("it has SQLite's tables, with the same columns, keys, indexes and references", () => {
    const clusterOnly = Object.values(omit(postgresTables, Object.keys(sqliteTables))).map(getTableName);
    expect(omit(migrated, clusterOnly)).toEqual(migratedSqlite);
    expect(migratedSqlite.mcp_tools).toMatchObject({
      columns: { flow_id: { type: "text", required: false, default: null } },
      key: ["team_id", "server", "tool"],
      indexes: ["mcp_tools_flow (flow_id) where null"],
      references: ["flow_id flows.id SET NULL, NO ACTION", "team_id teams.id CASCADE, NO ACTION"],
    });
  });

  test("a query finds the same names in both Drizzle schemas", () => {
    const named = (table) => [getTableName(table), mapValues(getTableColumns(table), ({ name }) => name)];
    expect(mapValues(pick(postgresTables, Object.keys(sqliteTables)), named)).toEqual(mapValues(sqliteTables, named));
  });
});
