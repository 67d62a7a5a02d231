import { max, sql } from "drizzle-orm";
import { nextKey } from "../../engine/run-id";
import type { AuditStore } from "../audit";
import { fold, inStory, NO_SEQUEL, SORT } from "../sql/audit";
import { placeholders } from "../sql/queries";
import type { Session } from "../sql/session";
import type { Database } from "./database";
import { auditEntries as entries, auditTallies as tallies } from "./schema-audit";

/** Prepared once, and called inside the transaction of a whole group. */
export function auditWriter(db: Database, session: Session): AuditStore["append"] {
  const ofSort = placeholders(...SORT);
  const ofEntry = placeholders("key", "at", "name", "formerly", "subjectId", "detail", "run");
  const insert = db
    .insert(entries)
    .values({ ...ofSort, ...ofEntry, lastAt: ofEntry.at })
    .prepare();
  const addToTally = db
    .insert(tallies)
    .values({ ...ofSort, count: 1 })
    .onConflictDoUpdate({ target: SORT.map((name) => tallies[name]), set: { count: sql`${tallies.count} + 1` } })
    .prepare();
  let lastKey =
    db
      .select({ key: max(entries.key) })
      .from(entries)
      .get()?.key ?? 0;

  return async (entry) => {
    const sequel = inStory(entry) ? await fold(session, entry) : NO_SEQUEL;
    if (sequel === "folded") return;
    lastKey = nextKey(lastKey, entry.at, session.self.lane);
    const row = { ...entry, key: lastKey, formerly: sequel.formerly };
    insert.run(row);
    addToTally.run(row);
  };
}
