import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { opendir } from "node:fs/promises";
import { join } from "node:path";
import { ONLY_LANE } from "../../engine/run-id";
import { swept } from "../garbage";
import type { Client } from "../postgres/client";
import type { Postgres } from "../postgres/database";
import { PostgresFiles, storeFile } from "../postgres/files";
import { postgresSession } from "../postgres/session";
import type { Source } from "./source";

export interface FileCount {
  count: number;
  bytes: number;
  /** How many are named by a run, and were not in the folder. */
  lost: number;
}

/** Makes each of the store's operations a part of the transaction that `client` is in. */
function within(client: Client): Pick<Postgres, "transaction"> {
  const session = postgresSession(client, { id: null, lane: ONLY_LANE });
  return { transaction: (_isolation, work) => work(session) };
}

async function* filesOf({ folder }: Source): AsyncIterable<{ id: string; path: string }> {
  const place = join(folder, "files");
  if (!existsSync(place)) return;
  for await (const entry of await opendir(place))
    if (!entry.isDirectory()) yield { id: entry.name, path: join(place, entry.name) };
}

async function digestOf(chunks: AsyncIterable<Buffer>, onChunk?: (size: number) => void): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of swept(chunks, onChunk)) hash.update(chunk);
  return hash.digest("hex");
}

export async function copyFiles(source: Source, client: Client): Promise<void> {
  const postgres = within(client);
  for await (const { id, path } of filesOf(source)) await storeFile(postgres, id, createReadStream(path));
  await client.query({ text: "analyze files, file_chunks" });
}

/** Reads each file from both sides, the copy as a server would. Throws if one differs. */
export async function verifyFiles(source: Source, client: Client): Promise<FileCount> {
  const copies = new PostgresFiles(within(client));
  let [count, bytes] = [0, 0];
  for await (const { id, path } of filesOf(source)) {
    const original = await digestOf(createReadStream(path), (size) => (bytes += size));
    if (original !== (await digestOf(copies.read(id)))) throw new Error(`the copy of ${path} differs`);
    count++;
  }
  const text =
    "select count(distinct file_id) as lost from run_files where not exists (select from files where id = file_id)";
  return { count, bytes, lost: (await client.query({ text })).rows[0].lost };
}
