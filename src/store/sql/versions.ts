import { and, desc, eq, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { VersionStore } from "../versions";
import { first, only, some } from "./rows";
import type { Session } from "./session";

export function versionQueries(session: Session): VersionStore {
  const { db } = session;
  const { flows, keptDrafts, versions } = session.tables;
  const version = {
    number: sql<number>`${versions.number}`,
    note: versions.note,
    author: versions.author,
    at: versions.createdAt,
    rollbackOf: versions.rollbackOf,
    live: sql`coalesce(${versions.id} = ${flows.publishedId}, false)`.mapWith(Boolean),
  };

  const kept = { number: keptDrafts.id, note: keptDrafts.note, author: keptDrafts.author, at: keptDrafts.createdAt };

  const owned = (teamId: string, flowId: string) =>
    db
      .select({ id: flows.id })
      .from(flows)
      .where(and(eq(flows.teamId, teamId), eq(flows.id, flowId)));
  const versionsOf = (teamId: string, flowId: string, where: SQL): SQL | undefined =>
    and(inArray(versions.flowId, owned(teamId, flowId)), where);
  const keptOf = (teamId: string, flowId: string, where: SQL): SQL | undefined =>
    and(inArray(keptDrafts.flowId, owned(teamId, flowId)), where);

  return {
    list: (teamId, flowId, { before = Number.MAX_SAFE_INTEGER, limit }) =>
      db
        .select(version)
        .from(versions)
        .innerJoin(flows, eq(flows.id, versions.flowId))
        .where(and(eq(flows.teamId, teamId), eq(flows.id, flowId), lt(versions.number, before)))
        .orderBy(desc(versions.number))
        .limit(limit),

    get: (teamId, flowId, number) =>
      db
        .select({ ...version, text: versions.text })
        .from(versions)
        .innerJoin(flows, eq(flows.id, versions.flowId))
        .where(versionsOf(teamId, flowId, eq(versions.number, number)))
        .then(first),

    setNote: (teamId, flowId, number, note) =>
      db
        .update(versions)
        .set({ note })
        .where(versionsOf(teamId, flowId, eq(versions.number, number)))
        .returning({ id: versions.id })
        .then(some),

    listKept: (teamId, flowId, { before = Number.MAX_SAFE_INTEGER, limit }) =>
      db
        .select(kept)
        .from(keptDrafts)
        .where(keptOf(teamId, flowId, lt(keptDrafts.id, before)))
        .orderBy(desc(keptDrafts.id))
        .limit(limit),

    getKept: (teamId, flowId, number) =>
      db
        .select({ ...kept, text: keptDrafts.text })
        .from(keptDrafts)
        .where(keptOf(teamId, flowId, eq(keptDrafts.id, number)))
        .then(first),

    async keep(teamId, flowId, text, { note = "", author }) {
      if (!(await owned(teamId, flowId).then(some))) return "not_found";
      const number = { number: keptDrafts.id };
      const known = await db
        .select(number)
        .from(keptDrafts)
        .where(keptOf(teamId, flowId, eq(keptDrafts.text, text)))
        .then(first);
      const row = { flowId, text, note, author, createdAt: Date.now() };
      return known ?? db.insert(keptDrafts).values(row).returning(number).then(only);
    },

    async discard(teamId, flowId, number) {
      await db.delete(keptDrafts).where(keptOf(teamId, flowId, eq(keptDrafts.id, number)));
    },
  };
}
