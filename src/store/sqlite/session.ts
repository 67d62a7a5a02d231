import { sql } from "drizzle-orm";
import { ONLY_LANE } from "../../engine/run-id";
import type { Dialect, Session } from "../sql/session";
import type { Database } from "./database";
import { search } from "./search";
import { sqliteSpace } from "./space";
import * as tables from "./tables";

export function sqliteSession(db: Database): Session {
  const dialect: Dialect = {
    values: async (query) => db.values(query),
    changes: async (statement) => db.run(statement).changes,
    among: (column, numbers) => sql`${column} in (select value from json_each(${JSON.stringify(numbers)}))`,
    jsonAt: (document, paths) => sql`json_extract(${document}, ${sql.raw(paths.map((path) => `'$.${path}'`).join())})`,
    jsonObject: sql`json_object`,
    position: sql`instr`,
    indexed: (name) => sql.raw(name ? `indexed by ${name}` : "not indexed"),
    unindexed: (column) => sql`+${column}`,
    // There is only one writer.
    forUpdate: sql``,
    lock: async () => undefined,
    strings: (json) => sql`json_each(${json})`,
    search,
    space: sqliteSpace(db),
  };
  // A test holds that the two sets of tables agree.
  return { db, tables, dialect, self: { id: null, lane: ONLY_LANE } } as unknown as Session;
}
