import { index, primaryKey } from "drizzle-orm/pg-core";
import { table, text, whole } from "./columns";

/** The last change to each thing that servers hold in memory. `triggers.ts` writes it. */
export const changes = table(
  "changes",
  {
    /** The table that the thing is in. */
    source: text().notNull(),
    teamId: text("team_id").notNull(),
    kind: text().notNull(),
    name: text().notNull(),
    /** It grows in the order of the commits. */
    number: whole().notNull().generatedByDefaultAsIdentity(),
  },
  (own) => [
    primaryKey({ columns: [own.source, own.teamId, own.kind, own.name] }),
    index("changes_number").on(own.number),
  ],
);
