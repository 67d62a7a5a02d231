import { resolve } from "node:path";
import { codeOf, HooklineError } from "../../value/error";
import { type DataFolder, takeSandbox } from "../folder";
import { openVault } from "../vault";
import { reasonOf } from "./database";
import { PostgresFiles } from "./files";
import { openPostgresStore, type PostgresStore } from "./store";

/** The driver's words, but for where they leave the fix unsaid. */
export function explain(error: unknown): string {
  const reason = reasonOf(error);
  if (/client password must be/.test(reason)) return "it asks for a password, and the address has none";
  const untrusted = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/.test(codeOf(error) ?? "");
  return untrusted ? `${reason}. To trust its authority, name that certificate's file with sslrootcert` : reason;
}

export function connect(url: string, onError: (message: string) => void): Promise<PostgresStore> {
  return openPostgresStore(url, onError).catch((error) => {
    throw new HooklineError("unavailable", `Cannot open the database at HOOKLINE_DATABASE_URL: ${explain(error)}.`);
  });
}

/** Opens what the servers of a cluster share. `folder` holds only what this one can make again. */
export async function openShared(
  folder: string,
  url: string,
  key: string | undefined,
  onError: (message: string) => void,
): Promise<DataFolder> {
  if (!key) {
    const fix = "Set it to the same 64 hex digits on every server, such as `openssl rand -hex 32` prints.";
    throw new HooklineError("bad_request", `HOOKLINE_DATABASE_URL needs HOOKLINE_ENCRYPTION_KEY. ${fix}`);
  }
  const store = await connect(url, onError);
  try {
    const vault = await openVault(store, key, "PostgreSQL", "Set HOOKLINE_ENCRYPTION_KEY to that key.");
    const { sandbox, release } = takeSandbox(folder);
    const close = (): Promise<void> => store.close().finally(release);
    const files = new PostgresFiles(store.postgres);
    return { path: resolve(folder), sandbox, store, vault, files, postgres: store.postgres, close };
  } catch (error) {
    await store.close();
    throw error;
  }
}
