import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { messageOf } from "../../value/error";
import { causeOf } from "../sql/errors";
import { invoke, PARTS } from "../sql/parts";
import { auditWriter } from "./audit";
import { earlyCheckpoints } from "./checkpoints";
import { commitWriter } from "./commit";
import { openDatabase } from "./database";
import type { Batch, Call, Request, Response } from "./messages";
import { sqliteSession } from "./session";

// One such thread writes, so that a slow disk never stalls the server. Others do the long reads.

const port = parentPort as MessagePort;
const { path, readOnly } = workerData as { path: string; readOnly: boolean };
const db = openDatabase(path, readOnly);
const client = db.$client;
const session = sqliteSession(db);
const writeCommits = commitWriter(db, session);
const writeEntry = auditWriter(db, session);
const noteWritten = earlyCheckpoints(client, (work) => answer([], work));

const parts: Record<string, object> = {
  sql: {
    query(text: string, params: unknown[], method: "run" | "all" | "values" | "get"): unknown {
      const statement = client.prepare(text);
      if (method !== "run") return statement.raw()[method === "get" ? "get" : "all"](params);
      statement.run(params);
      return [];
    },
  },
};

const [begin, commit, rollback] = ["begin", "commit", "rollback"].map((word) => client.prepare(word));

/** Queries await nothing but the database, which answers at once, so no other message comes between. */
async function atomically(work: () => unknown): Promise<unknown> {
  begin?.run();
  try {
    const result = await work();
    commit?.run();
    return result;
  } catch (error) {
    if (client.inTransaction) rollback?.run();
    throw error;
  }
}

function call({ part, method, args }: Call): unknown {
  const work = (): unknown =>
    part in PARTS
      ? invoke(session, part, method, args)
      : (parts[part] as Record<string, (...args: unknown[]) => unknown>)[method]?.(...args);
  // SQLite refuses a checkpoint inside a transaction.
  return method === "checkpoint" ? work() : atomically(work);
}

async function writeGroup(group: Batch[]): Promise<number[]> {
  const refused: number[] = [];
  for (const { commits, entries } of group) {
    await writeCommits(commits, refused);
    for (const entry of entries) await writeEntry(entry);
  }
  return refused;
}

async function answer(ids: number[], work: () => unknown): Promise<void> {
  try {
    port.postMessage({ ids, result: await work() } satisfies Response);
  } catch (error) {
    port.postMessage({ ids, error: messageOf(causeOf(error)) } satisfies Response);
  }
}

port.on("message", async (first: Request | "close") => {
  // All the commits that came while the last sync was under way share the next one.
  const requests = [first];
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) requests.push(next.message);
  const open = requests.filter((request) => request !== "close");
  const group = open.filter((request) => "commits" in request);
  if (group.length > 0) {
    await answer(
      group.map(({ id }) => id),
      () => atomically(() => writeGroup(group)),
    );
    noteWritten(group);
  }
  for (const request of open) if ("part" in request) await answer([request.id], () => call(request));
  if (open.length < requests.length) {
    client.close();
    port.close();
  }
});
port.postMessage({ ids: [] } satisfies Response);
