import { createReadStream, mkdirSync, rmSync } from "node:fs";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, HooklineError } from "../value/error";
import { type Files, type Spool, spoolOf } from "./files";
import { swept } from "./garbage";

/**
 * A file starts in `incoming/`, and moves out just before the first commit that names it. So whatever a crash leaves in
 * `incoming/` can go.
 */
export class DiskFiles implements Files {
  private readonly incoming: string;

  constructor(private readonly folder: string) {
    this.incoming = join(folder, "incoming");
    rmSync(this.incoming, { recursive: true, force: true });
    mkdirSync(this.incoming, { recursive: true, mode: 0o700 });
  }

  spool(): Spool {
    return spoolOf(
      async (id, chunks) => {
        let size = 0;
        const counted = swept(chunks, (bytes) => (size += bytes));
        await writeFile(join(this.incoming, id), counted, { mode: 0o600, flush: true }).catch((error) => {
          throw error?.syscall
            ? new HooklineError("unavailable", `A file could not be stored: ${codeOf(error)}.`)
            : error;
        });
        return size;
      },
      (ids) => Promise.all(ids.map((id) => rm(join(this.incoming, id), { force: true }))),
    );
  }

  async keep(ids: string[]): Promise<void> {
    for (const id of ids) {
      await rename(join(this.incoming, id), join(this.folder, id)).catch((error) => {
        // Kept before, by an earlier step or run.
        if (codeOf(error) !== "ENOENT") throw error;
      });
    }
    // A rename is on disk once its folder is. Windows has no way to ask for that.
    if (process.platform === "win32") return;
    const folder = await open(this.folder);
    await folder.sync().finally(() => folder.close());
  }

  async *read(id: string): AsyncIterable<Buffer> {
    yield* swept(createReadStream(join(this.folder, id)));
  }

  async remove(ids: string[]): Promise<void> {
    for (const id of ids) await rm(join(this.folder, id), { force: true });
  }
}
