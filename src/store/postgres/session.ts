import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { drizzle, type NodePgClient } from "drizzle-orm/node-postgres";
import { PgDialect } from "drizzle-orm/pg-core";
import type { Dialect, Self, Session } from "../sql/session";
import type { Client } from "./client";
import { search } from "./search";
import { postgresSpace } from "./space";
import * as tables from "./tables";

export interface PostgresSession extends Session {
  client: Client;
}

const grammar = new PgDialect();

/**
 * PostgreSQL's JSON functions refuse a document that has `\u0000` or half a surrogate pair anywhere. So each `\u` escape
 * goes through them as plain text, once no escaped backslash is left to be taken for the start of one.
 */
function jsonAt(document: SQLWrapper, paths: string[]): SQL {
  const hidden = sql`replace(replace(${document}, ${"\\\\"}, ${"\\u005c"}), ${"\\u"}, ${"\\\\u"})`;
  const steps = paths.map((path) => path.split("."));
  const columns = sql.raw([...new Set(steps.map(([key]) => `"${key}" json`))].join());
  const values = sql.raw(steps.map(([key, ...inner]) => `card."${key}" #> '{${inner.join()}}'`).join());
  return sql`(
    select replace(json_build_array(${values})::text, ${"\\\\u"}, ${"\\u"})
    from json_to_record(${hidden}::json) as card(${columns})
  )`;
}

export function postgresSession(client: Client, self: Self): PostgresSession {
  const db = drizzle(client as unknown as NodePgClient);
  const dialect: Dialect = {
    async values(query) {
      const { sql: text, params } = grammar.sqlToQuery(query);
      return (await client.query({ text, rowMode: "array" }, params)).rows;
    },
    changes: async (statement) => (await db.execute(statement)).rowCount ?? 0,
    among: (column, numbers) => sql`${column} = any(${sql.param(numbers)}::bigint[])`,
    jsonAt,
    jsonObject: sql`json_build_object`,
    position: sql`strpos`,
    indexed: () => sql``,
    unindexed: (column) => sql`${column}`,
    forUpdate: sql`for update`,
    lock: async (name) => void (await db.execute(sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`)),
    strings: (json) => sql`json_array_elements_text(${json}::json)`,
    search,
    space: postgresSpace(client),
  };
  return { db, tables, dialect, self, client };
}
