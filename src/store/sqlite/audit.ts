import { and, desc, eq, gt, gte, inArray, lt, max, type SQL, sql } from "drizzle-orm";
import { keyAt } from "../../engine/run-id";
import { type AuditStore, CALLS, FOLD_MS, type NewEntry } from "../audit";
import { NO_CALL } from "../sql/conditions";
import type { Database, Sync } from "./database";
import { placeholders } from "./queries";
import { auditEntries as entries, auditTallies as tallies } from "./schema-audit";

const FOLDED = ["changed", "tested"];
const SORT = ["teamId", "actor", "email", "action", "kind"] as const;
const REPEATED = ["actor", "email", "action", "detail", "run"] as const;

export function auditQueries(db: Database): Sync<AuditStore> {
  const ofSort = placeholders(...SORT);
  const ofEntry = placeholders("key", "at", "name", "formerly", "subjectId", "detail", "run");
  const insert = db
    .insert(entries)
    .values({ ...ofSort, ...ofEntry, lastAt: ofEntry.at })
    .prepare();
  const addToTally = db
    .insert(tallies)
    .values({ ...ofSort, ...placeholders("count") })
    .onConflictDoUpdate({
      target: SORT.map((name) => tallies[name]),
      set: { count: sql`${tallies.count} + excluded.count` },
    })
    .prepare();
  let lastKey =
    db
      .select({ key: max(entries.key) })
      .from(entries)
      .get()?.key ?? 0;

  const latestOn = ({ teamId, subjectId }: NewEntry): typeof entries.$inferSelect | undefined =>
    db
      .select()
      .from(entries)
      .where(and(eq(entries.teamId, teamId), eq(entries.subjectId, subjectId as string), NO_CALL))
      .orderBy(desc(entries.key))
      .limit(1)
      .get();

  function remove(where: SQL | undefined, limit: number): number {
    const gone = db.delete(entries).where(where).returning().orderBy(entries.key).limit(limit).all();
    for (const entry of gone) addToTally.run({ ...entry, count: -1 });
    if (gone.length > 0) db.delete(tallies).where(eq(tallies.count, 0)).run();
    return gone.length;
  }

  return {
    append(entry) {
      const { at, name } = entry;
      const last = entry.subjectId !== null && FOLDED.includes(entry.action) ? latestOn(entry) : undefined;
      const repeats = last && at - last.at < FOLD_MS && REPEATED.every((field) => last[field] === entry[field]);
      const before = (repeats ? last.formerly : null) ?? last?.name ?? name;
      const formerly = before === name ? null : before;
      if (repeats) {
        const again = { name, formerly, lastAt: at, times: last.times + 1 };
        db.update(entries).set(again).where(eq(entries.key, last.key)).run();
        return;
      }
      lastKey = Math.max(lastKey + 1, keyAt(at));
      const row = { ...entry, key: lastKey, formerly, count: 1 };
      insert.run(row);
      addToTally.run(row);
    },

    tallies: (teamId) =>
      db
        .select()
        .from(tallies)
        .where(eq(tallies.teamId, teamId))
        .all()
        .map(({ teamId: _, ...tally }) => tally),

    prune: (time, limit) => remove(lt(entries.key, keyAt(time)), limit),

    surplus(most) {
      const count = sql<number>`sum(${tallies.count}) - ${most}`;
      return db
        .select({ teamId: tallies.teamId, count })
        .from(tallies)
        .where(inArray(tallies.action, CALLS))
        .groupBy(tallies.teamId)
        .having(gt(count, 0))
        .all();
    },

    pruneCalls(teamId, from, limit) {
      const onwards = and(eq(entries.teamId, teamId), gte(entries.key, from));
      const seen = db.select({ key: entries.key }).from(entries).where(onwards).orderBy(entries.key).limit(limit).all();
      const last = seen.at(-1);
      if (!last) return { count: 0 };
      const next = last.key + 1;
      return { count: remove(and(onwards, lt(entries.key, next), inArray(entries.action, CALLS)), limit), next };
    },
  };
}
