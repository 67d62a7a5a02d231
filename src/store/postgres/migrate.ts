import { readMigrationFiles } from "drizzle-orm/migrator";
import { drizzle } from "drizzle-orm/node-postgres";
import { migrate as apply } from "drizzle-orm/node-postgres/migrator";
import pg from "pg";
import { fromRoot } from "../../root";
import { SCHEMA } from "./columns";
import { connectionTo } from "./database";
import { installTriggers } from "./triggers";

/** It waits as long as a migration takes. If its server freezes, the connection ends, and with it the lock. */
const SET_UP = `set statement_timeout = 0;
  select set_config(name, '5s', false) from pg_settings where name = 'idle_session_timeout'`;

/** Brings the tables up to date. Of servers that start together one does it. The others wait, for `andThen` too. */
export async function migrate(url: string, andThen?: (client: pg.Client) => Promise<void>): Promise<void> {
  const config = {
    migrationsFolder: fromRoot("drizzle/postgres"),
    migrationsSchema: SCHEMA,
    migrationsTable: "migrations",
  };
  const known = readMigrationFiles(config).length;
  const client = new pg.Client({ ...connectionTo(url), query_timeout: undefined });
  client.on("error", () => undefined);
  try {
    await client.connect();
    const [{ server_encoding: encoding }] = (await client.query("show server_encoding")).rows;
    if (encoding !== "UTF8") throw new Error(`its encoding is ${encoding}, and must be UTF8`);
    await client.query(SET_UP);
    await client.query("select pg_advisory_lock(hashtextextended('hookline migration', 0))");
    const applied = await appliedOn(client);
    if (applied > known) throw new Error("a newer version of Hookline wrote it");
    if (applied < known) await apply(drizzle(client), config);
    await installTriggers(client);
    await andThen?.(client);
  } finally {
    await client.end();
  }
}

async function appliedOn(client: pg.Client): Promise<number> {
  const [{ found }] = (await client.query(`select to_regclass('${SCHEMA}.migrations') as found`)).rows;
  return found ? Number((await client.query(`select from ${SCHEMA}.migrations`)).rowCount) : 0;
}
