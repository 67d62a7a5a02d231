import { and, desc, eq, inArray, notLike, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { FlowStore, FlowSummary, StoredFlow } from "../flows";
import { first, textsAt, withTexts } from "./rows";
import type { Session } from "./session";

export function theFlow({ tables: { flows } }: Session, teamId: string, id: string): SQL | undefined {
  return and(eq(flows.teamId, teamId), eq(flows.id, id));
}

/** Finds flows and describes them, for people to see. */
export function flowListQueries(session: Session): Pick<FlowStore, "list" | "get" | "getAll" | "head" | "mentioning"> {
  const { db, dialect } = session;
  const { flows, runs, versions } = session.tables;

  const summary = {
    id: flows.id,
    kind: flows.kind,
    name: flows.name,
    texts: textsAt(dialect, flows.draft, { displayName: "displayName", description: "description" }),
    revision: flows.revision,
    updatedAt: flows.updatedAt,
    published: sql`case when ${versions.id} is not null then cast(${dialect.jsonObject}(
      'version', ${versions.number}, 'name', ${flows.publishedName}, 'at', ${versions.createdAt},
      'changed', ${versions.behaviour} != ${flows.behaviour}
    ) as text) end`.mapWith((text): FlowSummary["published"] => {
      const published = JSON.parse(text);
      // SQLite gives 0 or 1.
      return { ...published, changed: Boolean(published.changed) };
    }),
    // With `=`, PostgreSQL may go back through every flow's runs to find the last of a quiet one.
    lastRun: sql`(
      select cast(${dialect.jsonObject}(
        'status', replace(${runs.status}, 'queued', 'waiting'), 'startedAt', ${runs.startedAt}
      ) as text)
      from ${runs} where ${runs.flowId} between ${flows.id} and ${flows.id} and ${runs.mode} = 'live'
      order by ${runs.flowId} desc, ${runs.key} desc limit 1
    )`.mapWith((text): FlowSummary["lastRun"] => JSON.parse(text)),
  };

  const holds = (text: SQLWrapper, word: string): SQL => sql`${dialect.position}(${text}, ${word}) > 0`;

  const stored = (where: SQL | undefined): Promise<StoredFlow[]> =>
    db
      .select({ ...summary, draft: flows.draft, token: flows.token, publishedText: versions.text })
      .from(flows)
      .leftJoin(versions, eq(versions.id, flows.publishedId))
      .where(where)
      .then((rows) => rows.map(withTexts));

  return {
    list: (teamId, kind) =>
      db
        .select(summary)
        .from(flows)
        .leftJoin(versions, eq(versions.id, flows.publishedId))
        .where(and(eq(flows.teamId, teamId), kind && eq(flows.kind, kind), notLike(flows.name, "builtin-%")))
        .orderBy(desc(flows.updatedAt), flows.name)
        .then((rows) => rows.map(withTexts)),

    get: (teamId, id) => stored(theFlow(session, teamId, id)).then(first),

    // The team is tested apart, or SQLite would rather go through all its flows than look each id up.
    getAll: (teamId, ids) => stored(and(eq(sql`${flows.teamId} || ''`, teamId), inArray(flows.id, ids))),

    head: (teamId, id) =>
      db
        .select({ revision: flows.revision, version: versions.number })
        .from(flows)
        .leftJoin(versions, eq(versions.id, flows.publishedId))
        .where(theFlow(session, teamId, id))
        .then(first),

    mentioning: (teamId, words) =>
      db
        .select({ id: flows.id, name: flows.name, draft: flows.draft, published: versions.text })
        .from(flows)
        .leftJoin(versions, eq(versions.id, flows.publishedId))
        .where(
          and(
            eq(flows.teamId, teamId),
            or(...words.flatMap((word) => [holds(flows.draft, word), holds(versions.text, word)])),
          ),
        )
        .orderBy(flows.name),
  };
}
