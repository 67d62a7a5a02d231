import { readMigrationFiles } from "drizzle-orm/migrator";
import { drizzle } from "drizzle-orm/node-postgres";
import { migrate as apply } from "drizzle-orm/node-postgres/migrator";
import pg from "pg";
import { fromRoot } from "../../root";
import { SCHEMA } from "./columns";
import { connectionTo } from "./database";
import { installTriggers } from "./triggers";

/** Brings the tables up to date. Of servers that start together one does it, and the others wait for it. */
export async function migrate(url: string): Promise<void> {
  const client = new pg.Client({ ...connectionTo(url), statement_timeout: undefined, query_timeout: undefined });
  client.on("error", () => undefined);
  await client.connect();
  try {
    const [{ server_encoding: encoding }] = (await client.query("show server_encoding")).rows;
    if (encoding !== "UTF8") throw new Error(`its encoding is ${encoding}, and must be UTF8`);
    // It ends with the connection.
    await client.query("select pg_advisory_lock(hashtextextended('hookline migration', 0))");
    const migrationsFolder = fromRoot("drizzle/postgres");
    await apply(drizzle(client), { migrationsFolder, migrationsSchema: SCHEMA, migrationsTable: "migrations" });
    const { rowCount } = await client.query(`select from ${SCHEMA}.migrations`);
    if (Number(rowCount) > readMigrationFiles({ migrationsFolder }).length)
      throw new Error("a newer version of Hookline wrote it");
    await installTriggers(client);
  } finally {
    await client.end();
  }
}
