import { index, primaryKey } from "drizzle-orm/pg-core";
import { table, text } from "./columns";
import { flows, teams } from "./schema";

export const mcpTools = table(
  "mcp_tools",
  {
    teamId: text("team_id")
      .notNull()
      .references(() => teams.id, { onDelete: "cascade" }),
    server: text().notNull(),
    tool: text().notNull(),
    flowId: text("flow_id").references(() => flows.id, { onDelete: "set null" }),
    offered: text(),
  },
  (own) => [primaryKey({ columns: [own.teamId, own.server, own.tool] }), index("mcp_tools_flow").on(own.flowId)],
);
