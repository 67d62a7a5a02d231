import { statSync } from "node:fs";
import type { Commit } from "../runs";
import { hasOccasion } from "../sql/begin";
import { refused } from "../sql/errors";
import { remote } from "../sql/remote";
import type { Store } from "../store";
import { type Batch, COMMIT_WIDTH, packCommit, WAL_BYTES } from "./messages";
import { Shortcut } from "./shortcut";
import { Thread } from "./thread";

/**
 * Commits travel at the end of each turn of the event loop, or as soon as there are this many. Without the second rule
 * one turn takes in every waiting request, and the two threads then take turns at being idle.
 */
const BATCH = 12;

type Size = Awaited<ReturnType<Store["history"]["size"]>>;

/** Opens, and migrates, the database at `path`. `onError` hears of each operation that the database refuses. */
export async function openSqliteStore(path: string, onError: (message: string) => void): Promise<Store> {
  const writer = await Thread.start(path, false, onError);
  const written = <Part extends object>(part: string, local?: Partial<Part>): Part =>
    remote((method, args) => writer.call(part, method, args), local);
  let reader: Promise<Thread> | undefined;

  let lastRead: Promise<unknown> = Promise.resolve();
  let mayRead = lastRead;

  /** The WAL starts over only after a checkpoint that no read overlaps, and reads that follow each other leave none. */
  const read = <T>(part: string, method: string, args: unknown[]): Promise<T> => {
    reader ??= Thread.start(path, true, onError);
    // On a full disk the checkpoint fails, and reading still works.
    if ((statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > WAL_BYTES)
      mayRead = lastRead.then(() => writer.call("retention", "checkpoint", [])).catch(() => undefined);
    const result = Promise.all([reader, mayRead]).then(([thread]) => thread.call<T>(part, method, args));
    lastRead = result.catch(() => undefined);
    return result;
  };

  /** Asked for by every server, most of which never need the second thread. But adding up many files takes long. */
  let hasFiles = false;
  const size: Store["history"]["size"] = async () => {
    const found = await (hasFiles ? read<Size>("history", "size", []) : writer.call<Size>("history", "size", []));
    hasFiles = found.files > 0;
    return found;
  };

  const shortcut = new Shortcut(path, writer);
  let batch: (Batch & { synced: Promise<unknown>; settle(outcome: unknown): void }) | undefined;
  const flush = (): void => {
    batch?.settle(shortcut.write(batch));
    batch = undefined;
  };
  const openBatch = (): NonNullable<typeof batch> => {
    if (!batch) {
      let settle!: (outcome: unknown) => void;
      const synced = new Promise((resolve) => (settle = resolve));
      batch = { commits: [], entries: [], synced, settle };
      setImmediate(flush);
    }
    return batch;
  };
  const commit = (each: Commit): Promise<void> => {
    const { commits, synced } = openBatch();
    packCommit(commits, each);
    if (commits.length >= BATCH * COMMIT_WIDTH) flush();
    if (!each.row || !hasOccasion(each.row)) return synced as Promise<void>;
    return synced.then((keys) => ((keys as number[]).includes(each.key) ? Promise.reject(refused()) : undefined));
  };

  return {
    accounts: written("accounts"),
    teams: written("teams"),
    credentials: written("credentials"),
    mcpTools: written("mcpTools"),
    flows: written("flows"),
    tools: written<Store["tools"]>("tools", { list: (...args) => read("tools", "list", args) }),
    versions: written("versions"),
    runs: written<Store["runs"]>("runs", { commit }),
    claims: written("claims"),
    retention: written("retention"),
    history: remote<Store["history"]>((method, args) => read("history", method, args), { size }),
    audit: written<Store["audit"]>("audit", {
      append(entry) {
        const { entries, synced } = openBatch();
        entries.push(entry);
        return synced as Promise<void>;
      },
      list: (...args) => read("audit", "list", args),
    }),
    async authDatabase() {
      const { authAdapter } = await import("./auth-adapter");
      return authAdapter((...args) => writer.call("sql", "query", args));
    },
    async close() {
      await batch?.synced.catch(() => undefined);
      await lastRead;
      await (await reader)?.close();
      shortcut.close();
      await writer.close();
    },
  };
}
