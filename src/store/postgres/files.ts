import { and, eq, isNotNull, lt, ne, notExists, type SQL, sql } from "drizzle-orm";
import { keyAt } from "../../engine/run-id";
import { HooklineError } from "../../value/error";
import { type Files, type Spool, spoolOf } from "../files";
import { swept } from "../garbage";
import { NO_RUN } from "../sql/retention";
import type { Postgres } from "./database";
import { fileChunks, files, runFiles, runs } from "./tables";

const CHUNK_BYTES = 2 ** 18;
const FILES_AT_A_TIME = 500;
const CHUNKS_AT_A_TIME = 100;
/** A file that no run has named after this long was left by a crash. */
const STRAY_MS = 6 * 3_600_000;
/** A sweep looks at every file. */
const SWEEP_MS = 3_600_000;
/** The `writtenAt` of a file that is being deleted. */
const CONDEMNED = 0;

const oneOf = (ids: string[]): SQL => sql`${files.id} = any(${sql.param(ids)}::text[])`;
const UNNAMED = sql`not exists (select 1 from ${runFiles} where ${runFiles.fileId} = ${files.id})`;

function gone(): HooklineError {
  return new HooklineError("not_found", "The file is no longer stored.");
}

/** Cuts bytes into chunks, of which only the last is short, or even empty. Each is overwritten by the next. */
async function* cut(pieces: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let filled = 0;
  for await (const piece of pieces) {
    for (let at = 0; at < piece.length; ) {
      const copied = piece.copy(chunk, filled, at);
      at += copied;
      filled = (filled + copied) % CHUNK_BYTES;
      if (filled === 0) yield chunk;
    }
  }
  yield chunk.subarray(0, filled);
}

/** Stores a file under a new id, and gives its size. It is absent until it is whole. No connection waits for `bytes`. */
export async function storeFile(
  postgres: Pick<Postgres, "transaction">,
  id: string,
  bytes: AsyncIterable<Buffer>,
): Promise<number> {
  let start = 0;
  for await (const data of cut(swept(bytes))) {
    const state = { size: data.length < CHUNK_BYTES ? start + data.length : null, writtenAt: Date.now() };
    const { rowCount } = await postgres.transaction("none", ({ db }) => {
      const file =
        start === 0
          ? db.insert(files).values({ id, ...state })
          : db
              .update(files)
              .set(state)
              .where(and(eq(files.id, id), ne(files.writtenAt, CONDEMNED)));
      return db.execute(sql`with file as (${file.getSQL()} returning id)
        insert into ${fileChunks} (file_id, start, data) select id, ${start}::bigint, ${data}::bytea from file`);
    });
    if (rowCount === 0) throw gone();
    start += data.length;
  }
  return start;
}

/** The bytes of files, for every server of a cluster. A file is deleted only while no row of `run_files` names it. */
export class PostgresFiles implements Files {
  /** Saved here, and neither kept nor discarded yet. */
  private readonly loose = new Set<string>();
  private sweptAt = 0;

  constructor(private readonly postgres: Pick<Postgres, "transaction">) {}

  spool(): Spool {
    return spoolOf(
      (id, bytes) => {
        this.loose.add(id);
        return storeFile(this.postgres, id, bytes);
      },
      (ids) => this.remove(ids.filter((id) => this.loose.delete(id))),
    );
  }

  async keep(ids: string[], runKey: number): Promise<void> {
    await this.hold(ids, runKey);
  }

  /** Names the files for the run ahead of its commit. The lock makes this and a deletion happen one after the other. */
  async hold(ids: string[], runKey: number): Promise<boolean> {
    if (ids.length === 0) return true;
    for (const id of ids) this.loose.delete(id);
    const { rowCount } = await this.postgres.transaction("none", ({ db }) =>
      db.execute(sql`with whole as (select id, size from ${files} where ${oneOf(ids)} and size is not null for share),
        named as (
          insert into ${runFiles} (run_key, file_id, size) select ${runKey}::bigint, id, size from whole order by id
          on conflict do nothing
        ) select from whole`),
    );
    return rowCount === new Set(ids).size;
  }

  read(id: string): AsyncIterable<Buffer> {
    return swept(this.chunksOf(id));
  }

  async remove(ids: string[]): Promise<void> {
    if (ids.length > 0) await this.removeWhere(oneOf(ids));
  }

  async sweep(now: number): Promise<void> {
    if (now - this.sweptAt < SWEEP_MS) return;
    this.sweptAt = now;
    await this.postgres.transaction("none", async ({ db }) => {
      const uncommitted = notExists(db.select({ key: runs.key }).from(runs).where(eq(runs.key, runFiles.runKey)));
      const old = and(ne(runFiles.runKey, NO_RUN), lt(runFiles.runKey, keyAt(now - STRAY_MS)));
      await db.delete(runFiles).where(and(old, uncommitted));
    });
    await this.removeWhere(lt(files.writtenAt, now - STRAY_MS));
  }

  private async *chunksOf(id: string): AsyncIterable<Buffer> {
    for (let start = 0, size = 1; start < size; ) {
      const [chunk] = await this.postgres.transaction("none", ({ db }) =>
        db
          .select({ data: fileChunks.data, size: files.size })
          .from(files)
          .innerJoin(fileChunks, eq(fileChunks.fileId, files.id))
          .where(and(eq(files.id, id), isNotNull(files.size), eq(fileChunks.start, start))),
      );
      if (!chunk) throw gone();
      if (chunk.data.length > 0) yield chunk.data;
      start += chunk.data.length;
      size = chunk.size as number;
    }
  }

  private async removeWhere(where: SQL): Promise<void> {
    for (let more = true; more; ) {
      const ids = await this.condemn(where);
      if (ids.length > 0) await this.purge(ids);
      more = ids.length === FILES_AT_A_TIME;
    }
  }

  /** Makes files absent at once, however large. The second statement sees each `hold` that came before the locks. */
  private condemn(where: SQL): Promise<string[]> {
    return this.postgres.transaction("read committed", async ({ db }) => {
      const locked = await db
        .select({ id: files.id })
        .from(files)
        .where(and(where, UNNAMED))
        .limit(FILES_AT_A_TIME)
        .for("update", { skipLocked: true });
      if (locked.length === 0) return [];
      const condemned = await db
        .update(files)
        .set({ size: null, writtenAt: CONDEMNED })
        .where(and(oneOf(locked.map(({ id }) => id)), UNNAMED))
        .returning({ id: files.id });
      return condemned.map(({ id }) => id);
    });
  }

  private purge(ids: string[]): Promise<void> {
    return this.postgres.transaction("none", async ({ db }) => {
      const some = sql`(file_id, start) in
        (select file_id, start from ${fileChunks} where file_id = any(${sql.param(ids)}::text[]) limit ${CHUNKS_AT_A_TIME})`;
      for (let more = true; more; ) more = (await db.delete(fileChunks).where(some)).rowCount === CHUNKS_AT_A_TIME;
      await db.delete(files).where(oneOf(ids));
    });
  }
}
