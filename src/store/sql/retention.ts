import { and, between, eq, inArray, isNull, lt, not, type SQL, sql } from "drizzle-orm";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import { formatRunId, parseRunId } from "../../engine/run-id";
import type { Deleted, Pruning, RetentionStore } from "../history";
import { sizeOf } from "./history";
import { runSelectors } from "./queries";
import type { Session } from "./session";

/** About what a run takes besides its data. */
const ROW_BYTES = 100;

/** Stands in `run_files` for the runs, now deleted, that put a file in a state or a chat. */
export const NO_RUN = 0;

/** Runs that follow each other, by their first and last key. */
interface Slice {
  count: number;
  first: number;
  last: number;
}

interface RetentionQueries extends RetentionStore {
  /** What `prune` would look at. It only reads, so another connection can find it. */
  slice(pruning: Pruning): Promise<Slice | undefined>;
  prune(pruning: Pruning, slice?: Slice): ReturnType<RetentionStore["prune"]>;
}

export function retentionQueries(session: Session): RetentionQueries {
  const { db, dialect } = session;
  const { chats, commits, deliveries, flows, runFiles, runs, signals, states, versions } = session.tables;
  const { selectRuns } = runSelectors(session);
  const keptFiles = sql`select value from ${states}, ${dialect.strings(states.files)} where ${states.files} is not null
    union all select value from ${chats}, ${dialect.strings(chats.files)} where ${chats.files} is not null`;
  /** Two at once could each leave to the other a file or a signal that their runs share. */
  const takeTurn = (): Promise<void> => dialect.lock("retention");

  async function orphans<File extends { id: string }>(files: File[]): Promise<File[]> {
    const found = [];
    for (const file of files)
      if ((await db.select().from(runFiles).where(eq(runFiles.fileId, file.id)).limit(1)).length === 0)
        found.push(file);
    return found;
  }

  /** `where` is asked twice, so that a row stays if another transaction has renewed it meanwhile. */
  function deleteSome(table: PgTable, primary: PgColumn[], where: SQL | undefined, limit: number): Promise<unknown[]> {
    const key = sql.join(primary, sql`, `);
    const some = sql`(${key}) in (select ${key} from ${table} where ${where} limit ${limit})`;
    return db.delete(table).where(and(some, where)).returning({ one: sql`1` });
  }

  async function remove(doomed: { key: number; token: string; origin: string | null }[]): Promise<Deleted> {
    const keys = doomed.map(({ key }) => key);
    if (keys.length === 0) return { count: 0, files: [] };
    // The runs go first: that waits for a commit that is under way, whose rows the next statements then see.
    await db.delete(runs).where(dialect.among(runs.key, keys));
    await db.delete(commits).where(dialect.among(commits.runKey, keys));
    // A line's signals go with its last run.
    const lines = doomed.map((run) => run.origin ?? formatRunId(run));
    const ended = sql`not exists (select 1 from ${runs} where ${runs.origin} = ${signals.origin})`;
    await db
      .delete(signals)
      .where(
        and(sql`${signals.origin} in (select value from ${dialect.strings(sql`${JSON.stringify(lines)}`)})`, ended),
      );
    const named = await db.delete(runFiles).where(dialect.among(runFiles.runKey, keys)).returning();
    const kept = new Set(named.length > 0 ? (await dialect.values<[string]>(keptFiles)).flat() : []);
    for (const file of named.filter(({ fileId }) => kept.has(fileId)))
      await db
        .insert(runFiles)
        .values({ ...file, runKey: NO_RUN })
        .onConflictDoNothing();
    await dialect.space.freed(keys);
    const files = new Map(named.map(({ fileId: id, size }) => [id, { id, size }]));
    return { count: keys.length, files: await orphans([...files.values()]) };
  }

  /** The first runs from `from` on: at most `limit`, and no more than hold `bytes`, unless it is only one. */
  async function sliceOf(from: number, before: number, limit: number, bytes: number): Promise<Slice | undefined> {
    const [found] = await dialect.values<[number, number, number, number]>(sql`select seen, low, high, size
        + (select coalesce(sum(octet_length(steps) + coalesce(octet_length(sealed), 0) + coalesce(octet_length(texts), 0)), 0)
          from commits where run_key between low and high)
        + (select coalesce(sum(f.size), 0) from run_files as f where run_key between low and high)
      from (select count(*) as seen, min(key) as low, max(key) as high, coalesce(sum(size), 0) as size
        from (select key, octet_length(steps) as size from runs
          where key >= ${from} and key < ${before} order by key limit ${limit}) as page) as slice`);
    if (!found?.[0]) return undefined;
    const [count, first, last, data] = found;
    const size = data + count * ROW_BYTES;
    if (size <= bytes || count === 1) return { count, first, last };
    return sliceOf(first, before, Math.max(1, Math.floor((count * bytes) / size)), bytes);
  }

  async function nextSlice({
    from,
    before,
    limit,
    downTo,
    bytes = Number.POSITIVE_INFINITY,
  }: Pruning): Promise<Slice | undefined> {
    if (downTo !== undefined) {
      const { database, files } = await sizeOf(session);
      bytes = Math.min(bytes, database + files - downTo);
    }
    return bytes > 0 ? sliceOf(from, before, limit, bytes) : undefined;
  }

  function expired({ ended, failedEnded }: Pruning): SQL {
    const endedBefore = (time: number): SQL => sql`${runs.startedAt} + ${runs.ms} < ${Math.ceil(time)}`;
    // Kept whatever its age: one that is unfinished, or yet to be reported, or whose caller may still ask for its answer.
    return sql`${runs.ms} is not null and ${runs.wakeAt} is null
      and case when ${runs.status} = 'failed' and ${runs.mode} = 'live' then ${endedBefore(failedEnded)} else ${endedBefore(ended)} end
      and (runs.parent_key is null or (select 1 from runs as parent where parent.key = runs.parent_key and parent.ms is null) is null)`;
  }

  /** Most runs are no retry, and have no file and no signal. They go as a range, and no row of theirs is handed over. */
  async function removePlain({ first, last }: Slice, goes: SQL): Promise<number> {
    // Ids sort as their keys do.
    const [low, high] = [formatRunId({ key: first, token: "" }), formatRunId({ key: last + 1, token: "" })];
    const lines = await dialect.values<[string]>(
      sql`select distinct origin from signals where origin >= ${low} and origin < ${high}`,
    );
    const signalled = lines.flatMap(([id]) => parseRunId(id)?.key ?? []);
    const count = await dialect.changes(sql`delete from runs where key between ${first} and ${last} and ${goes}
      and retry_of is null and origin is null and ${not(dialect.among(runs.key, signalled))}
      and key not in (select run_key from run_files where run_key between ${first} and ${last})`);
    if (count === 0) return 0;
    await dialect.changes(sql`delete from commits where run_key between ${first} and ${last}
      and run_key not in (select key from runs where key between ${first} and ${last})`);
    await dialect.space.freedBetween(first, last);
    return count;
  }

  async function removeOthers({ first, last }: Slice, goes: SQL): Promise<Deleted> {
    const { key, token, origin, retryOf } = runs;
    const left = await db
      .select({ key, token, origin, retryOf })
      .from(runs)
      .where(and(between(key, first, last), goes))
      .orderBy(key);
    // A retry is what keeps the run before it from being retried again, so it never goes first.
    const doomed = new Map<number, (typeof left)[number]>();
    const stays = async (other = NO_RUN): Promise<boolean> =>
      !doomed.has(other) && (await db.select({ key }).from(runs).where(eq(key, other))).length > 0;
    for (const run of left) if (!run.retryOf || !(await stays(parseRunId(run.retryOf)?.key))) doomed.set(run.key, run);
    return remove([...doomed.values()]);
  }

  return {
    slice: nextSlice,

    async prune(pruning, slice) {
      await takeTurn();
      slice ??= await nextSlice(pruning);
      if (!slice) return { count: 0, files: [], seen: 0, database: await dialect.space.used() };
      const goes = expired(pruning);
      const plain = await removePlain(slice, goes);
      const { count, files } = await removeOthers(slice, goes);
      return {
        count: plain + count,
        files,
        seen: slice.count,
        next: slice.last + 1,
        database: await dialect.space.used(),
      };
    },

    async pruneRest(deliveriesKey, time, limit) {
      await takeTurn();
      const until = Math.ceil(time);
      const untested = sql`not exists (select 1 from ${runs} where ${runs.flowId} = ${versions.flowId} and ${runs.mode} = 'test' and ${runs.versionId} = ${versions.id})`;
      const oldDraft = and(isNull(versions.number), lt(versions.createdAt, until), untested);
      return [
        await deleteSome(
          deliveries,
          [deliveries.flowId, deliveries.dedupe],
          lt(deliveries.runKey, deliveriesKey),
          limit,
        ),
        await deleteSome(chats, [chats.flowId, chats.chat], lt(chats.updatedAt, until), limit),
        await deleteSome(versions, [versions.id], oldDraft, limit),
      ].flat().length;
    },

    async releaseFiles(limit) {
      await takeTurn();
      const outlived = eq(runFiles.runKey, NO_RUN);
      const loose = db
        .select({ id: runFiles.fileId })
        .from(runFiles)
        .where(and(outlived, sql`${runFiles.fileId} not in (${keptFiles})`))
        .limit(limit);
      const released = await db
        .delete(runFiles)
        .where(and(outlived, inArray(runFiles.fileId, loose)))
        .returning({ id: runFiles.fileId });
      return (await orphans(released)).map(({ id }) => id);
    },

    async tidy() {
      await takeTurn();
      return dialect.space.tidy();
    },

    checkpoint: dialect.space.checkpoint,

    async deleteOfNoFlow(limit) {
      await takeTurn();
      // It leaps from flow to flow in the index, and so reads one run of each.
      const [gone] = await dialect.values<[string]>(sql`with recursive ran (id) as (
          select min(flow_id) from runs
          union all select (select min(flow_id) from runs where flow_id > ran.id) from ran where ran.id is not null
        ) select id from ran where id is not null and not exists (select 1 from flows where flows.id = ran.id) limit 1`);
      const { key, token, origin, flowId } = runs;
      return remove(
        gone ? await db.select({ key, token, origin }).from(runs).where(eq(flowId, gone[0])).limit(limit) : [],
      );
    },

    async deleteOfFlow(teamId, flowId, limit) {
      await takeTurn();
      return remove(await selectRuns(and(eq(flows.teamId, teamId), eq(runs.flowId, flowId)), undefined, limit));
    },
  };
}
