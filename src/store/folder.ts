import { randomBytes } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import Sqlite from "better-sqlite3";
import { codeOf, HooklineError, messageOf } from "../value/error";
import { DATABASE_FILE, KEY_FILE } from "./backup";
import { DiskFiles } from "./disk-files";
import type { Files } from "./files";
import type { Postgres } from "./postgres/database";
import { openSqliteStore } from "./sqlite/store";
import type { Store } from "./store";
import { openVault, type Vault } from "./vault";

export interface DataFolder {
  path: string;
  /** The folder of this process's sandbox. */
  sandbox: string;
  store: Store;
  files: Files;
  vault: Vault;
  /** In a cluster, where the store is. */
  postgres?: Postgres;
  close(): Promise<void>;
}

/** SQLite's file lock is the system's, so it ends with the process, however that ends. */
function lock(path: string, timeout: number): Sqlite.Database {
  const held = new Sqlite(path, { timeout });
  try {
    held.pragma("journal_mode = MEMORY");
    held.exec("begin exclusive");
    return held;
  } catch (error) {
    held.close();
    throw error;
  }
}

export function lockFolder(folder: string): Sqlite.Database {
  return lock(join(folder, "server.lock"), 500);
}

/** A cluster's processes may share a folder. Each takes the first sandbox in it that no other is using. */
export function takeSandbox(folder: string): { sandbox: string; release(): void } {
  for (let number = 1; ; number++) {
    const sandbox = resolve(folder, `sandbox-${number}`);
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      accessSync(folder, constants.W_OK);
      const held = lock(`${sandbox}.lock`, 0);
      return { sandbox, release: () => void held.close() };
    } catch (error) {
      if (codeOf(error) !== "SQLITE_BUSY") throw explain(folder, error);
    }
  }
}

function ownKey(folder: string): string {
  const path = join(folder, KEY_FILE);
  if (!existsSync(path)) {
    writeFileSync(`${path}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  }
  return readFileSync(path, "utf8").trim();
}

function explain(folder: string, error: unknown): HooklineError {
  if (error instanceof HooklineError) return error;
  if (codeOf(error) === "SQLITE_BUSY") {
    return new HooklineError(
      "conflict",
      `Another Hookline server is using ${folder}. Stop it, or choose another --data.`,
    );
  }
  const system = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  const cause = codeOf(error) === "EEXIST" ? "it is a file" : (system ?? messageOf(error));
  return new HooklineError(
    "unavailable",
    `Cannot write to the data folder ${folder}: ${cause}. Choose another --data.`,
  );
}

/** Takes the folder for this process alone, and opens what is in it. `key` is 64 hex digits. */
export async function openDataFolder(
  folder: string,
  key: string | undefined,
  onError: (message: string) => void,
): Promise<DataFolder> {
  let held: Sqlite.Database | undefined;
  let store: Store | undefined;
  const close = async (): Promise<void> => {
    await store?.close();
    held?.close();
  };
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    held = lockFolder(folder);
    const path = join(folder, DATABASE_FILE);
    // Made here so that it, and the files that SQLite puts beside it, are private in a folder that is not.
    writeFileSync(path, "", { flag: "a", mode: 0o600 });
    store = await openSqliteStore(path, onError).catch((error) => {
      throw new HooklineError("unavailable", `Cannot open the database ${path}: ${messageOf(error)}.`);
    });
    const fix = `Set HOOKLINE_ENCRYPTION_KEY to that key, or restore ${KEY_FILE}.`;
    const vault = await openVault(store, key ?? ownKey(folder), folder, fix);
    return {
      path: resolve(folder),
      sandbox: resolve(folder, "sandbox"),
      store,
      vault,
      close,
      files: new DiskFiles(join(folder, "files")),
    };
  } catch (error) {
    await close();
    throw explain(folder, error);
  }
}
