import { isBuiltin } from "../../flow/tool-name";
import { HooklineError } from "../../value/error";
import type { Client } from "../postgres/client";
import { HELD_LANES } from "../postgres/lane";
import type { Table } from "./tables";

/** What a server writes by merely starting: the key's fingerprint, the team `main`, and the built-in tools. */
const FILLED_AT_START = ["settings", "teams", "flows", "versions"];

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
  if ((await client.query({ text: HELD_LANES })).rowCount) {
    const cause = "A Hookline server or worker is using the database at HOOKLINE_DATABASE_URL.";
    throw new HooklineError("conflict", `${cause} Stop it first.`);
  }
  await client.query({ text: `truncate ${tables.map(({ name }) => `"${name}"`)} cascade` });
}
