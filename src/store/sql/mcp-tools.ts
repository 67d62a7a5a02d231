import { and, eq, isNull, type SQL } from "drizzle-orm";
import type { McpToolStore } from "../mcp-tools";
import type { Session } from "./session";

export function mcpToolQueries(session: Session): McpToolStore {
  const { db } = session;
  const { mcpTools } = session.tables;
  const { tool, flowId, offered } = mcpTools;
  const of = (teamId: string, server: string): SQL | undefined =>
    and(eq(mcpTools.teamId, teamId), eq(mcpTools.server, server));

  return {
    list: (teamId, server) =>
      db.select({ tool, flowId, offered }).from(mcpTools).where(of(teamId, server)).orderBy(tool),

    async see(teamId, server, tools) {
      await db.delete(mcpTools).where(and(of(teamId, server), isNull(flowId)));
      const rows = tools.map((name) => ({ teamId, server, tool: name }));
      if (rows.length > 0) await db.insert(mcpTools).values(rows).onConflictDoNothing();
    },

    async put(teamId, server, known) {
      await db
        .insert(mcpTools)
        .values({ teamId, server, ...known })
        .onConflictDoUpdate({ target: [mcpTools.teamId, mcpTools.server, tool], set: known });
    },
  };
}
