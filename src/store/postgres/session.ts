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

/** The JSON operators refuse a document with `\u0000` or half a surrogate pair in it, so they see no such escape. */
function jsonAt(document: SQLWrapper, path: string[]): SQL {
  const hidden = sql`replace(replace(${document}, ${"\\/"}, ${"\\//"}), ${"\\u"}, ${"\\/u"})`;
  return sql`replace(replace((${hidden}::json #> ${sql.param(path)})::text, ${"\\/u"}, ${"\\u"}), ${"\\//"}, ${"\\/"})`;
}

export function postgresSession(client: Client, self: Self): PostgresSession {
  const db = drizzle(client as unknown as NodePgClient);
  const dialect: Dialect = {
    async values(query) {
      const { sql: text, params } = grammar.sqlToQuery(query);
      return (await client.query({ text, rowMode: "array" }, params)).rows;
    },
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
