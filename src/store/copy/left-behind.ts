import { existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { DATABASE_FILE } from "../backup";

/** Whether `folder` holds a SQLite installation other than the one that this team came from. */
export function holdsAnother(folder: string, teamId: string): boolean {
  const path = join(folder, DATABASE_FILE);
  if (!existsSync(path)) return false;
  let db: Sqlite.Database | undefined;
  try {
    db = new Sqlite(path, { readonly: true });
    return !db.prepare("select 1 from teams where id = ?").get(teamId);
  } catch {
    // What cannot be read cannot be copied, and is no reason not to start.
    return false;
  } finally {
    db?.close();
  }
}
