import { and, eq, getTableColumns, gte, type SQL, sql } from "drizzle-orm";
import type { RunWithJournal, StoredRun } from "../runs";
import type { Session } from "./session";

export function placeholders<Name extends string>(...names: Name[]): Record<Name, SQL<never>> {
  return Object.fromEntries(names.map((name) => [name, sql`${sql.placeholder(name)}`])) as never;
}

/** A pattern for `like … escape '\'` that finds `text` anywhere. */
export function containing(text: string): string {
  return `%${text.replace(/[\\%_]/g, "\\$&")}%`;
}

export type RunRow = StoredRun & {
  recoveries: number;
  wakeAt: number;
  chat: string | null;
  owner: string | null;
  epoch: number;
  opening: string | null;
  sealed: string | null;
};

export interface RunSelectors {
  hasStatus(...statuses: StoredRun["status"][]): SQL;
  unfinished: SQL;
  selectRuns(where: SQL | undefined, order?: SQL, limit?: number): Promise<RunRow[]>;
  withJournal(row: RunRow, fromSeq?: number): Promise<RunWithJournal>;
}

export function runSelectors({ db, tables: { commits, flows, runs, versions } }: Session): RunSelectors {
  /** The first test is spelt out because SQLite uses a partial index only for a condition that it can see. */
  function hasStatus(...statuses: StoredRun["status"][]): SQL {
    const listed = sql.raw(statuses.map((status) => `'${status.replace(/\W/g, "")}'`).join());
    return statuses.includes("succeeded")
      ? sql`${runs.status} in (${listed})`
      : sql`${runs.status} != 'succeeded' and ${runs.status} in (${listed})`;
  }

  return {
    hasStatus,
    unfinished: hasStatus("queued", "running", "waiting"),

    // In SQLite, cross joins fix the order of the loops: runs first.
    async selectRuns(where, order = sql`${runs.key}`, limit = -1) {
      const { steps: opening, ...own } = getTableColumns(runs);
      const rows = await db
        .select({ ...own, teamId: flows.teamId, flow: flows.name, version: versions.number, opening })
        .from(runs)
        .crossJoin(flows)
        .crossJoin(versions)
        .where(and(eq(flows.id, runs.flowId), eq(versions.id, runs.versionId), where))
        .orderBy(order)
        .limit(limit);
      return rows.map((row) => ({ ...row, meta: row.meta ? JSON.parse(row.meta) : undefined }) as RunRow);
    },

    async withJournal(row, fromSeq = 0) {
      const later = await db
        .select({ seq: commits.seq, steps: commits.steps, sealed: commits.sealed, texts: commits.texts })
        .from(commits)
        .where(and(eq(commits.runKey, row.key), gte(commits.seq, fromSeq)))
        .orderBy(commits.seq);
      return journalOf(row, later, fromSeq);
    },
  };
}

/** `later` are the run's commits that are not in its row. */
export function journalOf(
  { opening, sealed, ...run }: RunRow,
  later: RunWithJournal["commits"],
  fromSeq = 0,
): RunWithJournal {
  return { run, commits: opening !== null && fromSeq === 0 ? [{ seq: 0, steps: opening, sealed }, ...later] : later };
}
