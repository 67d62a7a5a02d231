import { and, asc, desc, eq, gt, inArray, or, type SQL, sql } from "drizzle-orm";
import { keyAt } from "../../engine/run-id";
import type { HistoryStore, RunFilter, Statistics, Tally } from "../history";
import { spellingsOf } from "../search";
import { runSelectors } from "./queries";
import { runQueries } from "./runs";
import type { Session } from "./session";

/** How many runs one page of a text search reads at most. */
const SEARCH_STRIDE = 10_000;
const SAMPLE = 200;
const BUSIEST = 50;
const LONGEST_SAMPLED_COMMIT = 100_000;
/** Runs can start on a version for this long after the next was published. */
const SWITCH_MS = 60_000;

/** The bytes that the database uses, and those of the files that runs name. */
export async function sizeOf({ dialect, tables: { runFiles } }: Session): ReturnType<HistoryStore["size"]> {
  const each = sql`select max(${runFiles.size}) as size from ${runFiles} group by ${runFiles.fileId}`;
  const [total] = await dialect.values<[number | null]>(sql`select sum(size) from (${each}) as named`);
  return { database: await dialect.space.used(), files: total?.[0] ?? 0 };
}

export function historyQueries(session: Session): HistoryStore {
  const { db, dialect } = session;
  const { commits, flows, runs, versions } = session.tables;
  const { hasStatus, selectRuns, unfinished } = runSelectors(session);
  const numbers = async (query: SQL): Promise<number[]> => (await dialect.values<[number]>(query)).flat();
  const scalar = async (query: SQL): Promise<number> => (await numbers(query))[0] ?? 0;
  const teamFlows = (teamId: string): SQL => sql`(select ${flows.id} from ${flows} where ${flows.teamId} = ${teamId})`;
  const between = (from: number, before: number): SQL => sql`${runs.key} >= ${from} and ${runs.key} < ${before}`;

  function holdsText(text: string): SQL {
    const { inText, inBytes } = dialect.search;
    const texts = spellingsOf(text);
    const later = or(inText(commits.steps, texts), inBytes(commits.texts, texts));
    // Not `exists`, which PostgreSQL may answer by searching the commits of all runs.
    const found = sql`(select 1 from ${commits} where ${commits.runKey} = ${runs.key} and ${later} limit 1)`;
    return sql`(${inText(runs.steps, texts)} or ${found} is not null)`;
  }

  /** No index holds the version, but its runs lie between its publication and the next, apart from retries. */
  async function spanOfVersion(
    flowId: string,
    number: number,
  ): Promise<{ id: number; from: number; before: number } | undefined> {
    const ofFlow = eq(versions.flowId, flowId);
    const [version] = await db
      .select({ id: versions.id, at: versions.createdAt })
      .from(versions)
      .where(and(ofFlow, eq(versions.number, number)));
    const [next] = await db
      .select({ at: versions.createdAt })
      .from(versions)
      .where(and(ofFlow, gt(versions.number, number)))
      .orderBy(versions.number)
      .limit(1);
    return (
      version && {
        id: version.id,
        from: keyAt(version.at - SWITCH_MS),
        before: next ? keyAt(next.at + SWITCH_MS) : Number.MAX_SAFE_INTEGER,
      }
    );
  }

  /** The keys of the runs that pass all of the filter but its text, in order, from the narrowest index. */
  async function candidates(teamId: string, filter: RunFilter, limit: number): Promise<SQL> {
    const { flowId, mode, status, version, from = 0, before = Number.MAX_SAFE_INTEGER } = filter;
    const rare = status !== undefined && status !== "succeeded";
    const span = flowId !== undefined && version !== undefined ? await spanOfVersion(flowId, version) : undefined;
    const where = and(
      between(from, before),
      flowId === undefined
        ? sql`${dialect.unindexed(runs.flowId)} in ${teamFlows(teamId)}`
        : and(eq(runs.flowId, flowId), sql`${flowId} in ${teamFlows(teamId)}`),
      mode && (mode === "test" ? sql`${runs.mode} = 'test'` : sql`${runs.mode} = 'live'`),
      status && (status === "waiting" ? hasStatus("waiting", "queued") : hasStatus(status)),
      version === undefined ? undefined : eq(runs.versionId, span?.id ?? 0),
    );
    const index = rare ? "runs_status" : mode === "test" ? "runs_tests" : flowId === undefined ? null : "runs_flow";
    const page = sql`order by 1 ${sql.raw(filter.oldestFirst ? "asc" : "desc")} limit ${limit}`;
    const keys = (how: string | null, more: SQL): SQL =>
      sql`select * from (select ${runs.key} as key from ${runs} ${dialect.indexed(how)} where ${where} and ${more} ${page}) as page`;
    if (!span) return keys(index, version === undefined ? sql`true` : sql`false`);
    const own = keys(index, between(Math.max(from, span.from), Math.min(before, span.before)));
    return sql`${own} union ${keys("runs_origin", sql`${runs.origin} is not null`)} ${page}`;
  }

  async function tally(scope: SQL, ofOneFlow: boolean, from: number, before: number): Promise<Tally> {
    const where = sql`${runs.flowId} in ${scope} and ${between(from, before)}`;
    const countIn = (index: string, more: SQL): Promise<number> =>
      scalar(sql`select count(*) from ${runs} ${dialect.indexed(index)} where ${where} and ${more}`);
    const isTest = sql`${runs.mode} = 'test'`;
    const total = (await countIn("runs_flow", sql`true`)) - (await countIn("runs_tests", isTest));
    if (total === 0) return { runs: 0, failed: 0, sample: [] };
    const failed =
      (await countIn("runs_status", hasStatus("failed"))) -
      (await countIn("runs_tests", sql`${isTest} and ${dialect.unindexed(runs.status)} = 'failed'`));
    const latest = sql`select ${runs.ms} from ${runs} ${dialect.indexed(ofOneFlow ? "runs_flow" : null)}
      where ${where} and ${runs.mode} = 'live' and ${runs.ms} is not null order by ${runs.key} desc limit ${SAMPLE}`;
    return { runs: total, failed, sample: await numbers(latest) };
  }

  async function busiest(teamId: string, from: number, before: number): Promise<Statistics["flows"]> {
    const volume = sql<number>`(select count(*) from runs ${dialect.indexed("runs_flow")}
      where runs.flow_id = flows.id and runs.key >= ${from} and runs.key < ${before})`;
    const listed = await db
      .select({ id: flows.id, name: flows.name })
      .from(flows)
      .where(eq(flows.teamId, teamId))
      .orderBy(desc(volume), flows.name)
      .limit(BUSIEST);
    const counted = [];
    for (const flow of listed) counted.push({ ...flow, ...(await tally(sql`(${flow.id})`, true, from, before)) });
    return counted.filter((flow) => flow.runs > 0);
  }

  async function latestSteps(teamId: string, flowId: string, from: number, before: number): Promise<string[]> {
    const keys = await numbers(await candidates(teamId, { flowId, mode: "live", from, before, limit: SAMPLE }, SAMPLE));
    const first = await db.select({ steps: runs.steps }).from(runs).where(inArray(runs.key, keys)).orderBy(runs.key);
    const short = sql`octet_length(${commits.steps}) < ${LONGEST_SAMPLED_COMMIT}`;
    const later = await db
      .select({ steps: commits.steps })
      .from(commits)
      .where(and(inArray(commits.runKey, keys), short))
      .orderBy(commits.runKey, commits.seq)
      .limit(SAMPLE * 10);
    return [...first, ...later].flatMap(({ steps }) => steps ?? []);
  }

  return {
    async list(teamId, filter) {
      const { text, limit, oldestFirst } = filter;
      const keys = await numbers(await candidates(teamId, filter, text ? SEARCH_STRIDE : limit + 1));
      const found = await selectRuns(
        and(dialect.among(runs.key, keys), text ? holdsText(text) : undefined),
        (oldestFirst ? asc : desc)(runs.key),
        limit + 1,
      );
      const last =
        found.length > limit ? found[limit - 1]?.key : keys.length === SEARCH_STRIDE ? keys.at(-1) : undefined;
      return { runs: found.slice(0, limit), next: last && oldestFirst ? last + 1 : last };
    },

    async statistics(teamId, flowId, bounds) {
      const [from = 0, before = 0] = [bounds[0], bounds.at(-1)];
      if (flowId !== undefined && !(await scalar(sql`select 1 where ${flowId} in ${teamFlows(teamId)}`)))
        return { buckets: [], flows: [], steps: [] };
      const scope = flowId === undefined ? teamFlows(teamId) : sql`(${flowId})`;
      const buckets = [];
      for (const [i, end] of bounds.slice(1).entries())
        buckets.push(await tally(scope, flowId !== undefined, bounds[i] as number, end));
      return flowId === undefined
        ? { buckets, flows: await busiest(teamId, from, before), steps: [] }
        : { buckets, flows: [], steps: await latestSteps(teamId, flowId, from, before) };
    },

    unfinishedCounts: async () =>
      Object.fromEntries(
        await dialect.values<[string, number]>(
          sql`select ${runs.status}, count(*) from ${runs} where ${unfinished} group by 1`,
        ),
      ),

    get: runQueries(session).get,

    size: () => sizeOf(session),
  };
}
