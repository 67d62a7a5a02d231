import { doublePrecision, index, primaryKey } from "drizzle-orm/pg-core";
import type { ACCESSES, Counts } from "../tools";
import { jsonText, table, text, whole } from "./columns";
import { flows, teams } from "./schema";

const toolAndTeam = () => ({
  toolId: text("tool_id")
    .notNull()
    .references(() => flows.id, { onDelete: "cascade" }),
  teamId: text("team_id")
    .notNull()
    .references(() => teams.id, { onDelete: "cascade" }),
});

export const toolShares = table(
  "tool_shares",
  { ...toolAndTeam(), access: text().$type<(typeof ACCESSES)[number]>().notNull(), since: whole().notNull() },
  (own) => [primaryKey({ columns: [own.toolId, own.teamId] }), index("tool_shares_team").on(own.teamId)],
);

export const toolTallies = table(
  "tool_tallies",
  {
    ...toolAndTeam(),
    day: whole().notNull(),
    calls: whole().notNull(),
    failures: whole().notNull(),
    ms: doublePrecision().notNull(),
    maxMs: doublePrecision("max_ms").notNull(),
    lastAt: whole("last_at").notNull(),
    spread: jsonText().$type<Counts["spread"]>().notNull(),
  },
  (own) => [primaryKey({ columns: [own.toolId, own.day, own.teamId] })],
);
