import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { NO_CALL } from "../sql/conditions";

// Each call of a tool adds an entry, so a call is in one index only, and there are no foreign keys.

export const auditEntries = sqliteTable(
  "audit_entries",
  {
    key: integer().primaryKey(),
    teamId: text("team_id").notNull(),
    at: integer().notNull(),
    lastAt: integer("last_at").notNull(),
    times: integer().notNull().default(1),
    actor: text().notNull(),
    email: text().notNull(),
    action: text().notNull(),
    kind: text().notNull(),
    name: text().notNull(),
    formerly: text(),
    subjectId: text("subject_id"),
    detail: text(),
    run: text(),
  },
  (table) => [
    index("audit_team").on(table.teamId),
    index("audit_subject").on(table.teamId, table.subjectId).where(NO_CALL),
  ],
);

/** How many entries there are of each sort, so that neither the filters' choices nor the cap has to read them all. */
export const auditTallies = sqliteTable(
  "audit_tallies",
  {
    teamId: text("team_id").notNull(),
    actor: text().notNull(),
    email: text().notNull(),
    action: text().notNull(),
    kind: text().notNull(),
    count: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.teamId, table.actor, table.email, table.action, table.kind] })],
);
