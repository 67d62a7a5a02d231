import { codeOf, HooklineError } from "../../value/error";
import { type Client, clientOf } from "../postgres/client";
import { SET_UP } from "../postgres/database";
import { migrate } from "../postgres/migrate";
import { explain } from "../postgres/open";
import { copyFiles, type FileCount, verifyFiles } from "./files";
import { copyRows, verifyRows } from "./rows";
import type { Source } from "./source";
import { tablesToCopy } from "./tables";
import { claimTarget } from "./target";

export interface Copied {
  /** By table. */
  rows: Map<string, number>;
  files: FileCount;
}

/** A slow disk may keep PostgreSQL waiting. */
const PATIENCE = "set idle_in_transaction_session_timeout = '10min'";

async function fill(source: Source, client: Client, onStage: (stage: string) => void): Promise<Copied> {
  const tables = tablesToCopy();
  await claimTarget(client, tables);
  onStage("Copying…");
  for (const table of tables) await copyRows(source, client, table);
  await copyFiles(source, client);
  onStage("Verifying…");
  const rows = new Map<string, number>();
  for (const table of tables) rows.set(table.name, await verifyRows(source, client, table));
  return { rows, files: await verifyFiles(source, client) };
}

/** Copies and verifies in one transaction. A server that starts meanwhile waits, as it does for a migration. */
export async function copyToPostgres(source: Source, url: string, onStage: (stage: string) => void): Promise<Copied> {
  let copied: Copied | undefined;
  try {
    await migrate(url, async (connection) => {
      await connection.query(`${SET_UP}; ${PATIENCE}`);
      await connection.query("begin");
      copied = await fill(source, clientOf(connection), onStage);
      await connection.query("commit");
    });
    return copied as Copied;
  } catch (error) {
    if (error instanceof HooklineError) throw error;
    const outcome = copied
      ? "The copy may or may not have been committed. Run this again, which is refused if it was"
      : "Nothing was copied to the database at HOOKLINE_DATABASE_URL";
    const cause = /^(EPIPE|ECONNRESET)$/.test(codeOf(error) ?? "") ? "the connection broke" : explain(error);
    throw new HooklineError("unavailable", `${outcome}: ${cause}.`);
  }
}
