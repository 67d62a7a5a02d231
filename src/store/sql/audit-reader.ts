import { and, desc, eq, getTableColumns, gte, lt, or, type SQL, sql } from "drizzle-orm";
import { keyAt } from "../../engine/run-id";
import { type AuditFilter, type AuditReader, FOLD_MS } from "../audit";
import type { Session } from "./session";

/** How many entries one page reads at most, so that a search that finds little still answers soon. */
const STRIDE = 100_000;

export function auditReader({ db, dialect, tables: { auditEntries: entries } }: Session): AuditReader {
  const { teamId: _, ...shown } = getTableColumns(entries);

  function passing({ actor, action, kind, subject, text, since }: AuditFilter): SQL | undefined {
    const { name, formerly, email, detail, run } = entries;
    const searched = [entries.actor, email, entries.action, entries.kind, name, formerly, detail, run];
    return and(
      actor ? or(eq(entries.actor, actor), eq(email, actor)) : undefined,
      action ? eq(entries.action, action) : undefined,
      kind ? eq(entries.kind, kind) : undefined,
      subject ? or(eq(name, subject), eq(formerly, subject), eq(entries.subjectId, subject)) : undefined,
      text ? dialect.search.inText(sql`concat_ws(' ', ${sql.join(searched, sql`, `)})`, [text]) : undefined,
      since === undefined ? undefined : gte(entries.lastAt, Math.ceil(since)),
    );
  }

  return {
    async list(teamId, filter, limit, before = Number.MAX_SAFE_INTEGER) {
      const { since = 0, until } = filter;
      const end = until === undefined ? before : Math.min(before, keyAt(until));
      const back = (from: number): SQL | undefined =>
        and(eq(entries.teamId, teamId), lt(entries.key, end), gte(entries.key, from));
      // An entry that began before `since` may have been repeated after it.
      const start = keyAt(since - FOLD_MS);
      const [far] = await db
        .select({ key: entries.key })
        .from(entries)
        .where(back(start))
        .orderBy(desc(entries.key))
        .limit(1)
        .offset(STRIDE);
      const stop = far?.key;
      const found = await db
        .select(shown)
        .from(entries)
        .where(and(back(stop ?? start), passing(filter)))
        .orderBy(desc(entries.key))
        .limit(limit + 1);
      return { entries: found.slice(0, limit), next: found.length > limit ? found[limit - 1]?.key : stop };
    },
  };
}
