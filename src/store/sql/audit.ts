import { and, desc, eq, gt, gte, inArray, lt, type SQL, sql } from "drizzle-orm";
import { keyAt } from "../../engine/run-id";
import { type AuditReader, type AuditStore, CALLS, FOLD_MS, type NewEntry } from "../audit";
import { auditReader } from "./audit-reader";
import { NO_CALL } from "./conditions";
import type { Session } from "./session";

const FOLDED = ["changed", "tested"];
const REPEATED = ["actor", "email", "action", "detail", "run"] as const;

/** What the entries of one tally have in common. */
export const SORT = ["teamId", "actor", "email", "action", "kind"] as const;

/** Whether the entry is one of a subject's own story, and so must go through `fold`. */
export function inStory({ subjectId, action }: NewEntry): boolean {
  return subjectId !== null && !CALLS.includes(action);
}

/** What a new entry takes from the one before it on its subject. Its key must be above `after`. */
export interface Sequel {
  formerly: string | null;
  after: number;
}

export const NO_SEQUEL: Sequel = { formerly: null, after: 0 };

/** Counts the entry into the latest on its subject, if it repeats that one. If not, the caller is to add it. */
export async function fold({ db, tables, dialect }: Session, entry: NewEntry): Promise<Sequel | "folded"> {
  const entries = tables.auditEntries;
  const { teamId, subjectId, at, name } = entry;
  await dialect.lock(`audit ${teamId} ${subjectId}`);
  const [last] = await db
    .select()
    .from(entries)
    .where(and(eq(entries.teamId, teamId), eq(entries.subjectId, subjectId as string), NO_CALL))
    .orderBy(desc(entries.key))
    .limit(1);
  if (!last) return NO_SEQUEL;
  if (!FOLDED.includes(entry.action)) return { formerly: null, after: last.key };
  const repeats = at - last.at < FOLD_MS && REPEATED.every((field) => last[field] === entry[field]);
  const before = (repeats ? last.formerly : null) ?? last.name;
  const formerly = before === name ? null : before;
  if (!repeats) return { formerly, after: last.key };
  const again = { name, formerly, lastAt: Math.max(at, last.lastAt), times: last.times + 1 };
  await db.update(entries).set(again).where(eq(entries.key, last.key));
  return "folded";
}

/** Appending is a hot path, which each database has its own of. */
export function auditQueries(session: Session): Omit<AuditStore, "append"> & AuditReader {
  const { db, dialect } = session;
  const { auditEntries: entries, auditTallies: tallies } = session.tables;
  /** With one pruner at a time, no entry is taken off its tally twice. */
  const takeTurn = (): Promise<void> => dialect.lock("audit pruning");

  async function firstKeys(where: SQL | undefined, limit: number): Promise<number[]> {
    const found = await db.select({ key: entries.key }).from(entries).where(where).orderBy(entries.key).limit(limit);
    return found.map(({ key }) => key);
  }

  async function remove(where: SQL | undefined, limit: number): Promise<number> {
    const keys = await firstKeys(where, limit);
    if (keys.length === 0) return 0;
    const doomed = dialect.among(entries.key, keys);
    const sort = sql.join(
      SORT.map((name) => entries[name]),
      sql`, `,
    );
    // Whoever changes tallies does so in this order, and so never waits in a circle.
    await db
      .insert(tallies)
      .select(sql`select ${sort}, -count(*) from ${entries} where ${doomed} group by ${sort} order by ${sort}`)
      .onConflictDoUpdate({
        target: SORT.map((name) => tallies[name]),
        set: { count: sql`${tallies.count} + excluded.count` },
      });
    await db.delete(entries).where(doomed);
    await db.delete(tallies).where(eq(tallies.count, 0));
    return keys.length;
  }

  function surplus(most: number, teamId?: string): Promise<{ teamId: string; count: number }[]> {
    const count = sql<number>`sum(${tallies.count}) - ${most}`;
    return db
      .select({ teamId: tallies.teamId, count })
      .from(tallies)
      .where(and(inArray(tallies.action, CALLS), teamId === undefined ? undefined : eq(tallies.teamId, teamId)))
      .groupBy(tallies.teamId)
      .having(gt(count, 0));
  }

  return {
    ...auditReader(session),
    surplus,

    async tallies(teamId) {
      const found = await db
        .select()
        .from(tallies)
        .where(eq(tallies.teamId, teamId))
        .orderBy(...SORT.map((name) => tallies[name]));
      return found.map(({ teamId: _, ...tally }) => tally);
    },

    async prune(time, limit) {
      await takeTurn();
      return remove(lt(entries.key, keyAt(time)), limit);
    },

    async pruneCalls(teamId, from, limit, most) {
      await takeTurn();
      const [over] = await surplus(most, teamId);
      const onwards = and(eq(entries.teamId, teamId), gte(entries.key, from));
      const last = over && (await firstKeys(onwards, Math.min(limit, over.count))).at(-1);
      if (last === undefined) return { count: 0 };
      const next = last + 1;
      return { count: await remove(and(onwards, lt(entries.key, next), inArray(entries.action, CALLS)), limit), next };
    },
  };
}
