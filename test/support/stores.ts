import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { openPostgresStore } from "../../src/store/postgres/store";
import { openSqliteStore } from "../../src/store/sqlite/store";
import { missingDatabase } from "./databases";
import { postgresForFile } from "./postgres";

/** For each database, its name and a way to open a new store as two servers have it. SQLite's two are the same. */
export function storesForFile() {
  const { newDatabase } = postgresForFile();
  const folder = mkdtempSync(join(tmpdir(), "hookline-stores-"));
  const opened = [];
  afterAll(async () => {
    await Promise.all(opened.map((store) => store.close()));
    rmSync(folder, { recursive: true });
  });

  async function onSqlite() {
    opened.push(await openSqliteStore(join(folder, `${opened.length}.db`), console.error));
    return [opened.at(-1), opened.at(-1)];
  }

  async function onPostgres() {
    const url = await newDatabase();
    opened.push(await openPostgresStore(url, console.error), await openPostgresStore(url, console.error));
    return opened.slice(-2);
  }

  return [["SQLite", onSqlite], ...(missingDatabase("postgres") ? [] : [["PostgreSQL", onPostgres]])];
}
