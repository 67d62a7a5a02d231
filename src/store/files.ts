import { randomBytes } from "node:crypto";
import { FileValue } from "../value/file";

/** Where one request or one run puts the files that it receives. */
export interface Spool {
  save(chunks: AsyncIterable<Buffer>, name: string, type: string | undefined): Promise<FileValue>;
  /** Deletes those that no commit has kept. */
  discard(): void;
}

/** The bytes of files, beside the journal. */
export interface Files {
  spool(): Spool;
  /** To be awaited before each commit that names the files, so that a stored run never lacks one. */
  keep(ids: string[], runKey: number): Promise<void>;
  /** The file is opened only once someone reads, who then also sees any error. */
  read(id: string): AsyncIterable<Buffer>;
  /** For files that no run names any more. */
  remove(ids: string[]): Promise<void>;
  /** Where other processes remove files too: keeps these for the run, and says whether all were still there. */
  hold?(ids: string[], runKey: number): Promise<boolean>;
  /** Where that cannot be done at the start: deletes what crashes left long before `now`. */
  sweep?(now: number): Promise<void>;
}

/** `write` gives the file's size. */
export function spoolOf(
  write: (id: string, chunks: AsyncIterable<Buffer>) => Promise<number>,
  discard: (ids: string[]) => Promise<unknown>,
): Spool {
  const ids: string[] = [];
  return {
    async save(chunks, name, type) {
      const id = randomBytes(12).toString("hex");
      ids.push(id);
      const size = await write(id, chunks);
      return new FileValue(id, name, type?.replace(/[^\x20-\x7e]/g, "") || "application/octet-stream", size);
    },
    discard: () => void discard(ids.splice(0)).catch(() => undefined),
  };
}
