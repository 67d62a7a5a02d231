import { isBuiltin } from "../../flow/tool-name";
import { HooklineError } from "../../value/error";
import type { Client } from "../postgres/client";
import type { Table } from "./tables";

/** What a server writes by merely starting: the key's fingerprint, the team `main`, and the built-in tools. */
const FILLED_AT_START = ["settings", "teams", "flows", "versions"];

/** One that waits for an advisory lock is only starting, and goes on once the copy has ended. */
const SERVERS = `select from pg_stat_activity
  where datname = current_database() and pid != pg_backend_pid() and wait_event is distinct from 'advisory'
    and application_name in ('hookline', current_setting('application_name'))`;

async function isUsed(client: Client, tables: Table[]): Promise<boolean> {
  const others = tables.filter(({ name }) => !FILLED_AT_START.includes(name));
  const signs = ["select from teams where slug != 'main'", ...others.map(({ name }) => `select from "${name}"`)];
  if ((await client.query({ text: `${signs.join(" union all ")} limit 1` })).rowCount) return true;
  return (await client.query({ text: "select name from flows" })).rows.some(({ name }) => !isBuiltin(name));
}

/** Empties a database that nobody has put anything into, and keeps it to this transaction. It refuses any other. */
export async function claimTarget(client: Client, tables: Table[]): Promise<void> {
  if (await isUsed(client, tables)) {
    const cause =
      "The database at HOOKLINE_DATABASE_URL already holds a Hookline installation, and two cannot be merged.";
    throw new HooklineError("conflict", `${cause} Name a new, empty database.`);
  }
  if ((await client.query({ text: SERVERS })).rowCount) {
    const cause = "A Hookline server or worker is using the database at HOOKLINE_DATABASE_URL.";
    throw new HooklineError("conflict", `${cause} Stop it first.`);
  }
  await client.query({ text: `truncate ${tables.map(({ name }) => `"${name}"`)} cascade` });
}
