import {
  closeSync,
  copyFileSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { codeOf, HooklineError } from "../value/error";

export const DATABASE_FILE = "hookline.db";
export const KEY_FILE = "encryption.key";
/** Holds each team's built-in database. */
export const TEAM_DATABASES = "databases";

function sync(path: string, flags = "r+"): void {
  const fd = openSync(path, flags);
  fsyncSync(fd);
  closeSync(fd);
}

function snapshot(from: string, to: string): void {
  // Made here so that it is private in a folder that is not.
  writeFileSync(to, "", { mode: 0o600 });
  const source = new Sqlite(from, { readonly: true });
  try {
    // One read transaction, which no writer waits for.
    source.prepare("vacuum into ?").run(to);
  } finally {
    source.close();
  }
  sync(to);
}

/** Copies a data folder that may be in use into an empty one, which is then a data folder itself. */
export function backUp(from: string, to: string): { files: number; hasKey: boolean } {
  if (!existsSync(join(from, DATABASE_FILE)))
    throw new HooklineError("bad_request", `${from} holds no Hookline data. Name its folder with --data.`);
  if (existsSync(to) && (!statSync(to).isDirectory() || readdirSync(to).length > 0))
    throw new HooklineError("bad_request", `${to} is not empty. Choose a new folder.`);
  const folders = [join(to, "files"), join(to, TEAM_DATABASES)];
  for (const folder of folders) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const copied = new Set<string>();
  const copy = (name: string): void => {
    if (copied.has(name)) return;
    try {
      copyFileSync(join(from, name), join(to, name));
      sync(join(to, name));
      copied.add(name);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
    }
  };
  const copyFiles = (): void => {
    for (const entry of readdirSync(join(from, "files"), { withFileTypes: true }))
      if (entry.isFile()) copy(join("files", entry.name));
  };

  // Files are copied before the database, since retention may delete some meanwhile, and after it, for the new ones.
  copyFiles();
  const partial = join(to, `${DATABASE_FILE}.partial`);
  snapshot(join(from, DATABASE_FILE), partial);
  // These come after the runs, so that every write which a run in the backup has made is in it too.
  for (const name of existsSync(join(from, TEAM_DATABASES)) ? readdirSync(join(from, TEAM_DATABASES)) : [])
    if (name.endsWith(".db")) snapshot(join(from, TEAM_DATABASES, name), join(to, TEAM_DATABASES, name));
  copyFiles();
  const files = copied.size;
  copy(KEY_FILE);
  // The database gets its name last, so that a backup which was cut short cannot be taken for a whole one.
  renameSync(partial, join(to, DATABASE_FILE));
  // Names are on disk once their folder is. Windows has no way to ask for that.
  if (process.platform !== "win32") for (const folder of [...folders, to]) sync(folder, "r");
  return { files, hasKey: copied.has(KEY_FILE) };
}
