import { and, eq, gte, inArray, isNull, lt, type SQL, sql } from "drizzle-orm";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";
import { formatRunId, parseRunId } from "../../engine/run-id";
import type { Deleted, RetentionStore } from "../history";
import { sizeOf } from "./history";
import { runSelectors } from "./queries";
import type { Session } from "./session";

/** About what a run takes besides its data. */
const ROW_BYTES = 100;

/** Stands in `run_files` for the runs, now deleted, that put a file in a state or a chat. */
export const NO_RUN = 0;

export function retentionQueries(session: Session): RetentionStore {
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

  return {
    async prune({ from, before, ended, failedEnded, limit, downTo, bytes = Number.POSITIVE_INFINITY }) {
      await takeTurn();
      if (downTo !== undefined) {
        const { database, files } = await sizeOf(session);
        bytes = Math.min(bytes, database + files - downTo);
        if (bytes <= 0) return { count: 0, files: [], database };
      }
      const { key, token, origin, retryOf } = runs;
      const endedBefore = (time: number): SQL => sql`${runs.startedAt} + ${runs.ms} < ${Math.ceil(time)}`;
      // Kept whatever its age: one that is unfinished, or yet to be reported, or whose caller may still ask for its answer.
      const goes = sql<boolean>`${runs.ms} is not null and ${runs.wakeAt} is null
        and case when ${runs.status} = 'failed' and ${runs.mode} = 'live' then ${endedBefore(failedEnded)} else ${endedBefore(ended)} end
        and (select 1 from runs as parent where parent.key = runs.parent_key and parent.ms is null) is null`;
      const size = sql<number>`${ROW_BYTES} + coalesce(octet_length(runs.steps), 0)
        + (select coalesce(sum(octet_length(c.steps) + coalesce(octet_length(c.sealed), 0) + coalesce(octet_length(c.texts), 0)), 0)
          from commits as c where c.run_key = runs.key)
        + (select coalesce(sum(f.size), 0) from run_files as f where f.run_key = runs.key)`;
      // Drizzle would take longer to shape these rows than the database takes to delete them.
      const rows = await dialect.values<[number, string, string | null, string | null, boolean, number]>(
        sql`select ${key}, ${token}, ${origin}, ${retryOf}, ${goes}, ${size} from ${runs}
          where ${and(gte(key, from), lt(key, before))} order by 1 limit ${limit}`,
      );
      const seen = rows.map(([key, token, origin, retryOf, goes, size]) => ({
        key,
        token,
        origin,
        retryOf,
        goes,
        size,
      }));
      // A retry is what keeps the run before it from being retried again, so it never goes first.
      const doomed = new Map<number, (typeof seen)[number]>();
      const stays = async (other = NO_RUN): Promise<boolean> =>
        !doomed.has(other) && (await db.select({ key }).from(runs).where(eq(key, other))).length > 0;
      let [freed, last] = [0, from];
      for (const run of seen) {
        if (freed >= bytes) break;
        last = run.key;
        if (!run.goes || (run.retryOf && (await stays(parseRunId(run.retryOf)?.key)))) continue;
        doomed.set(run.key, run);
        freed += run.size;
      }
      return {
        ...(await remove([...doomed.values()])),
        database: await dialect.space.used(),
        next: seen.length < limit && freed < bytes ? undefined : last + 1,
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
