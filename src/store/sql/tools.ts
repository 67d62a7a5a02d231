import { and, eq, getTableColumns, gt, gte, lt, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { sortBy } from "lodash-es";
import { addCounts, type ToolRow, type ToolStore } from "../tools";
import { teamColumns } from "./accounts";
import { placeholders } from "./queries";
import { first, some, textsAt, withTexts } from "./rows";
import type { Session } from "./session";

const TEXTS = { displayName: "displayName", description: "description", category: "category", type: "node.type" };

export function toolQueries(session: Session): ToolStore {
  const { db, dialect } = session;
  const { flows, teams, toolShares, toolTallies, versions } = session.tables;
  const team = teamColumns(session.tables);

  function theTool(teamId: string, id: string): SQL | undefined {
    return and(eq(flows.teamId, teamId), eq(flows.id, id), eq(flows.kind, "tool"));
  }

  /** What a list shows of a tool whose file is `text`, with the calls that `counted` lets through. */
  function listed(text: SQLWrapper, counted: SQL) {
    return {
      id: flows.id,
      publishedName: flows.publishedName,
      texts: textsAt(dialect, text, TEXTS),
      disabled: flows.disabled,
      totals: sql`(
      select cast(${dialect.jsonObject}(
        'calls', sum(calls), 'failures', sum(failures), 'ms', sum(ms), 'lastAt', max(last_at)
      ) as text)
      from ${toolTallies} where ${toolTallies.toolId} = ${flows.id} and day = 0 and ${counted} having count(*) > 0
    )`.mapWith((json): ToolRow["totals"] => JSON.parse(json)),
    };
  }

  const key = placeholders("toolId", "teamId", "day");
  const ofTool = eq(toolTallies.toolId, key.toolId);
  const exists = db.select({ id: flows.id }).from(flows).where(eq(flows.id, key.toolId)).prepare("tool_exists");
  const readTally = db
    .select()
    .from(toolTallies)
    .where(and(ofTool, eq(toolTallies.day, key.day), eq(toolTallies.teamId, key.teamId)))
    .prepare("read_tool_tally");
  const counts = placeholders("calls", "failures", "ms", "maxMs", "lastAt", "spread");
  const writeTally = db
    .insert(toolTallies)
    .values({ ...key, ...counts })
    .onConflictDoUpdate({ target: [toolTallies.toolId, toolTallies.day, toolTallies.teamId], set: counts })
    .prepare("write_tool_tally");
  const forget = db
    .delete(toolTallies)
    .where(and(ofTool, gt(toolTallies.day, 0), lt(toolTallies.day, key.day)))
    .prepare("forget_tool_tallies");

  return {
    async list(teamId) {
      const own = await db
        .select({
          ...listed(flows.draft, sql`true`),
          name: flows.name,
          changed: sql`coalesce(${versions.behaviour} != ${flows.behaviour}, false)`.mapWith(Boolean),
          updatedAt: flows.updatedAt,
          teams: sql<number>`(select count(*) from ${toolShares} where ${toolShares.toolId} = ${flows.id})`,
          shared: sql<null>`null`,
        })
        .from(flows)
        .leftJoin(versions, eq(versions.id, flows.publishedId))
        .where(and(eq(flows.teamId, teamId), eq(flows.kind, "tool")))
        .orderBy(flows.name);
      const lent = await db
        .select({
          ...listed(versions.text, eq(toolTallies.teamId, teamId)),
          name: sql<string>`${flows.publishedName}`,
          updatedAt: versions.createdAt,
          shared: { slug: teams.slug, name: teams.name, access: toolShares.access },
        })
        .from(toolShares)
        .innerJoin(flows, eq(flows.id, toolShares.toolId))
        .innerJoin(versions, eq(versions.id, flows.publishedId))
        .innerJoin(teams, eq(teams.id, flows.teamId))
        .where(eq(toolShares.teamId, teamId))
        .orderBy(teams.slug, flows.publishedName);
      return [...own, ...lent.map((row) => ({ ...row, changed: false, teams: 0 }))].map(withTexts) as ToolRow[];
    },

    async setDisabled(teamId, id, disabled) {
      await db.update(flows).set({ disabled }).where(theTool(teamId, id));
    },

    grants: () => db.select().from(toolShares),

    shares: (teamId, id) =>
      db
        .select({ team, access: toolShares.access, since: toolShares.since })
        .from(toolShares)
        .innerJoin(flows, eq(flows.id, toolShares.toolId))
        .innerJoin(teams, eq(teams.id, toolShares.teamId))
        .where(theTool(teamId, id))
        .orderBy(teams.slug),

    async share(teamId, toolId, slug, access) {
      const other = await db.select(team).from(teams).where(eq(teams.slug, slug)).then(first);
      if (!other || !(await db.select({ id: flows.id }).from(flows).where(theTool(teamId, toolId)).then(first)))
        return undefined;
      if (access)
        await db
          .insert(toolShares)
          .values({ toolId, teamId: other.id, access, since: Date.now() })
          .onConflictDoUpdate({ target: [toolShares.toolId, toolShares.teamId], set: { access } });
      else await db.delete(toolShares).where(and(eq(toolShares.toolId, toolId), eq(toolShares.teamId, other.id)));
      return other;
    },

    async addTallies(tallies, keptFrom) {
      // Servers that write the same rows in the same order cannot deadlock.
      for (const tally of sortBy(tallies, "toolId", "teamId", "day")) {
        const { toolId, teamId } = tally;
        if (!(await exists.execute({ toolId }).then(some))) continue;
        for (const day of [0, tally.day]) {
          const [before] = await readTally.execute({ toolId, teamId, day });
          const sum = before ? addCounts(before, tally) : tally;
          await writeTally.execute({ ...sum, toolId, teamId, day, spread: JSON.stringify(sum.spread) });
        }
        await forget.execute({ toolId, day: keptFrom });
      }
    },

    tallies: (teamId, id, from) =>
      db
        .select({ ...getTableColumns(toolTallies), team })
        .from(toolTallies)
        .innerJoin(flows, eq(flows.id, toolTallies.toolId))
        .innerJoin(teams, eq(teams.id, toolTallies.teamId))
        .where(
          and(
            eq(toolTallies.toolId, id),
            or(eq(flows.teamId, teamId), eq(toolTallies.teamId, teamId)),
            or(eq(toolTallies.day, 0), gte(toolTallies.day, from)),
          ),
        ),
  };
}
