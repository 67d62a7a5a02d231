import { index, primaryKey } from "drizzle-orm/pg-core";
import { NO_CALL } from "../sql/conditions";
import { table, text, whole } from "./columns";

export const auditEntries = table(
  "audit_entries",
  {
    key: whole().primaryKey(),
    teamId: text("team_id").notNull(),
    at: whole().notNull(),
    lastAt: whole("last_at").notNull(),
    times: whole().notNull().default(1),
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
  (own) => [
    index("audit_team").on(own.teamId, own.key),
    index("audit_subject").on(own.teamId, own.subjectId, own.key).where(NO_CALL),
  ],
);

export const auditTallies = table(
  "audit_tallies",
  {
    teamId: text("team_id").notNull(),
    actor: text().notNull(),
    email: text().notNull(),
    action: text().notNull(),
    kind: text().notNull(),
    count: whole().notNull(),
  },
  (own) => [primaryKey({ columns: [own.teamId, own.actor, own.email, own.action, own.kind] })],
);
