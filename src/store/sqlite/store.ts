import { remote } from "../sql/remote";
import type { Store } from "../store";
import { Batcher } from "./batcher";
import { Readers } from "./readers";
import { Shortcut } from "./shortcut";
import { Thread } from "./thread";

type Size = Awaited<ReturnType<Store["history"]["size"]>>;

const MANY_RUNS = 100;

/** Opens, and migrates, the database at `path`. `onError` hears of each operation that the database refuses. */
export async function openSqliteStore(path: string, onError: (message: string) => void): Promise<Store> {
  const writer = await Thread.start(path, false, onError);
  const written = <Part extends object>(part: string, local?: Partial<Part>): Part =>
    remote((method, args) => writer.call(part, method, args), local);
  const readers = new Readers(path, writer, onError);
  const { read } = readers;

  /** Asked for by every server, most of which never need the second thread. But adding up many files takes long. */
  let hasFiles = false;
  const size: Store["history"]["size"] = async () => {
    const found = await (hasFiles ? read<Size>("history", "size", []) : writer.call<Size>("history", "size", []));
    hasFiles = found.files > 0;
    return found;
  };

  /** Old runs may have to come from the disk. When many go, another thread fetches them, and no commit waits for that. */
  const prune: Store["retention"]["prune"] = async (pruning) => {
    const slice = pruning.limit > MANY_RUNS ? await readers.lookUp("retention", "slice", [pruning]) : undefined;
    return writer.call("retention", "prune", [pruning, slice]);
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
    retention: written<Store["retention"]>("retention", { prune }),
    history: remote<Store["history"]>((method, args) => read("history", method, args), {
      size,
      get: (...args) => readers.lookUp("history", "get", args),
    }),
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
      await readers.close();
      shortcut.close();
      await writer.close();
    },
  };
}
