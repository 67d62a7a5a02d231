import Sqlite from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { fromRoot } from "../../root";
import { SYNCED } from "./messages";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

export function openDatabase(path: string, readOnly: boolean): Database {
  const client = new Sqlite(path, { readonly: readOnly });
  if (readOnly) return drizzle(client);
  // Can only be chosen before the first table exists; it lets deleted runs give their space back.
  client.pragma("auto_vacuum = INCREMENTAL");
  client.pragma("journal_mode = WAL");
  client.exec(SYNCED);
  client.pragma("foreign_keys = ON");
  // Four times the default. Each checkpoint costs two syncs, during which no run is committed.
  client.pragma("wal_autocheckpoint = 4000");

  const db = drizzle(client);
  const config = { migrationsFolder: fromRoot("drizzle/sqlite") };
  migrate(db, config);
  const applied = client.prepare("select count(*) from __drizzle_migrations").pluck().get() as number;
  if (applied > readMigrationFiles(config).length) throw new Error("a newer version of Hookline wrote it");
  return db;
}
