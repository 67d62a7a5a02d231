import { and, desc, eq, gt, gte } from "drizzle-orm";
import { chunk, groupBy, uniq } from "lodash-es";
import type { Team } from "../accounts";
import type { StoredCredential } from "../credentials";
import type { StoredRoute } from "../flows";
import { flowQueries } from "../sql/flows";
import type { Access } from "../tools";
import { Postgres } from "./database";
import type { PostgresSession } from "./session";
import { changes, credentials, teams, toolShares } from "./tables";
import type { Source } from "./triggers";

export type Change = typeof changes.$inferSelect;

/** The things that have changed, as they all stood at one moment. What is null, or not among `routes`, is gone. */
export interface Changed {
  /** The last of these changes. */
  until: Change | undefined;
  /** The database has gone back in time, as when a replica that was behind takes over. These are then all that it has. */
  anew: boolean;
  sources: Set<Source>;
  /** Names at which something is published, or was. */
  names: { teamId: string; name: string }[];
  routes: StoredRoute[];
  credentials: (Pick<StoredCredential, "teamId" | "kind" | "name"> & { stored: StoredCredential | null })[];
  grants: { teamId: string; toolId: string; access: Access | null }[];
  teams: Team[];
}

/** A connection that is silent for this long is given up, and the next look makes a new one. */
const SILENT_MS = 3000;
/** Each is a parameter, of which a statement can have 65,535. */
const NAMES_AT_ONCE = 5000;

export async function lastChange(postgres: Postgres): Promise<Change | undefined> {
  const [last] = await postgres.transaction("none", ({ db }) =>
    db.select().from(changes).orderBy(desc(changes.number)).limit(1),
  );
  return last;
}

/** A thing's row is never deleted, and its number only grows. */
async function isLost({ db }: PostgresSession, { source, teamId, kind, name, number }: Change): Promise<boolean> {
  const same = [eq(changes.source, source), eq(changes.teamId, teamId), eq(changes.kind, kind), eq(changes.name, name)];
  return (await db.$count(changes, and(...same, gte(changes.number, number)))) === 0;
}

async function readChanged(session: PostgresSession, seen: Change | undefined): Promise<Changed> {
  const { db } = session;
  const anew = !!seen && (await isLost(session, seen));
  const from = anew ? undefined : seen;
  const after = from?.number ?? 0;
  const all = await db.select().from(changes).where(gt(changes.number, after)).orderBy(changes.number);
  const sources = new Set(all.map(({ source }) => source as Source));
  const within = (source: Source) => and(gt(changes.number, after), eq(changes.source, source));
  const { teamId, kind, name } = changes;

  const names = all.filter(({ source }) => source === "flows");
  const routes: StoredRoute[] = [];
  for (const [id, ofTeam] of Object.entries(groupBy(names, "teamId")))
    for (const some of chunk(uniq(ofTeam.map((each) => each.name)), NAMES_AT_ONCE))
      routes.push(...(await flowQueries(session).routesOf(id, some)));

  const changedCredentials = db
    .select({ teamId, kind, name, stored: credentials })
    .from(changes)
    .leftJoin(credentials, and(eq(credentials.teamId, teamId), eq(credentials.kind, kind), eq(credentials.name, name)))
    .where(within("credentials"));
  const changedGrants = db
    .select({ teamId, toolId: name, access: toolShares.access })
    .from(changes)
    .leftJoin(toolShares, and(eq(toolShares.teamId, teamId), eq(toolShares.toolId, name)))
    .where(within("tool_shares"));
  const changedTeams = db
    .select({ id: teams.id, slug: teams.slug, name: teams.name })
    .from(changes)
    .innerJoin(teams, eq(teams.id, name))
    .where(within("teams"));
  return {
    until: all.at(-1) ?? from,
    anew,
    sources,
    names,
    routes,
    credentials: sources.has("credentials") ? ((await changedCredentials) as Changed["credentials"]) : [],
    grants: sources.has("tool_shares") ? await changedGrants : [],
    teams: sources.has("teams") ? await changedTeams : [],
  };
}

/** Reads what has changed, on a connection of its own, so that it never waits behind the store's queries. */
export class ChangeReader {
  private readonly postgres: Postgres;

  constructor({ url, onError }: Postgres) {
    this.postgres = new Postgres(url, onError);
  }

  /** Gives nothing, after one round trip, if `seen` is still the last change. */
  async since(seen: Change | undefined): Promise<Changed | undefined> {
    const probe = { text: "select max(number) as last from changes", query_timeout: SILENT_MS };
    const { rows } = await this.postgres.transaction("none", ({ client }) => client.query(probe));
    if (rows[0].last === (seen?.number ?? null)) return undefined;
    return this.postgres.transaction("repeatable read", (session) => readChanged(session, seen));
  }

  close(): Promise<void> {
    return this.postgres.close();
  }
}
