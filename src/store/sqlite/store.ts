import { statSync } from "node:fs";
import { remote } from "../sql/remote";
import type { Store } from "../store";
import { Batcher } from "./batcher";
import { WAL_BYTES } from "./messages";
import { Shortcut } from "./shortcut";
import { Thread } from "./thread";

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
  const batcher = new Batcher((batch) => shortcut.write(batch));

  return {
    accounts: written("accounts"),
    teams: written("teams"),
    credentials: written("credentials"),
    mcpTools: written("mcpTools"),
    flows: written("flows"),
    tools: written<Store["tools"]>("tools", { list: (...args) => read("tools", "list", args) }),
    versions: written("versions"),
    runs: written<Store["runs"]>("runs", { commit: batcher.commit }),
    claims: written("claims"),
    retention: written("retention"),
    history: remote<Store["history"]>((method, args) => read("history", method, args), { size }),
    audit: written<Store["audit"]>("audit", {
      append: batcher.append,
      list: (...args) => read("audit", "list", args),
    }),
    async authDatabase() {
      const { authAdapter } = await import("./auth-adapter");
      return authAdapter((...args) => writer.call("sql", "query", args));
    },
    async close() {
      await batcher.idle();
      await lastRead;
      await (await reader)?.close();
      shortcut.close();
      await writer.close();
    },
  };
}
