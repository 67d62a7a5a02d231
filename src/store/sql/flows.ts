import { and, desc, eq, inArray, isNull, max, ne, or, type SQL } from "drizzle-orm";
import { chunk } from "lodash-es";
import type { FlowFile } from "../../flow/file";
import type { StoredCredential } from "../credentials";
import type { FlowStore, FlowText, NewFlow, Refusal, Remark, StoredRoute, StoredVersion } from "../flows";
import { flowListQueries, theFlow } from "./flow-lists";
import { first, only } from "./rows";
import type { Session, Tables } from "./session";
import { versionQueries } from "./versions";

type FlowRow = Tables["flows"]["$inferSelect"];

interface Holder {
  flow: FlowRow;
  published: Pick<FlowText, "text" | "behaviour"> | null;
}

const NAMES_AT_ONCE = 500;

/** All in a flow's text that says when it is due. */
function timingOf(text: string | undefined): string {
  const { timezone, nodes }: Partial<FlowFile> = JSON.parse(text ?? "{}");
  const config = nodes?.find(({ type }) => type === "schedule")?.config;
  return JSON.stringify([config?.cron, config?.timezone ?? timezone]);
}

export function flowQueries(session: Session): FlowStore {
  const { db } = session;
  const { credentials, deliveries, flows, teams, versions } = session.tables;
  const version = { id: versions.id, flowId: versions.flowId, number: versions.number, text: versions.text };

  /** A name is held by the draft that has it, and by the published version that answers at it. */
  function holding(teamId: string, ...names: string[]): SQL | undefined {
    const ofTeam = eq(flows.teamId, teamId);
    return or(and(ofTeam, inArray(flows.name, names)), and(ofTeam, inArray(flows.publishedName, names)));
  }

  const find = (where: SQL | undefined): Promise<FlowRow | undefined> =>
    db.select().from(flows).where(where).then(first);

  /** Who holds each of these names, in few queries however many they are. */
  const holders = async (teamId: string, all: FlowText[]): Promise<Map<string | null, Holder>> => {
    const found = new Map<string | null, Holder>();
    for (const names of chunk(
      all.map(({ name }) => name),
      NAMES_AT_ONCE,
    )) {
      const rows = await db
        .select({ flow: flows, published: { text: versions.text, behaviour: versions.behaviour } })
        .from(flows)
        .leftJoin(versions, eq(versions.id, flows.publishedId))
        .where(holding(teamId, ...names));
      for (const row of rows) found.set(row.flow.name, row).set(row.flow.publishedName, row);
    }
    return found;
  };

  const atRevision = async (teamId: string, id: string, revision: number): Promise<FlowRow | Refusal> => {
    const flow = await find(theFlow(session, teamId, id));
    return !flow ? "not_found" : flow.revision === revision ? flow : "stale";
  };

  const routes = (where?: SQL): Promise<StoredRoute[]> =>
    db
      .select({
        ...version,
        teamId: teams.id,
        team: teams.slug,
        kind: flows.kind,
        name: flows.publishedName,
        disabled: flows.disabled,
        token: flows.token,
        firedUntil: flows.firedUntil,
      })
      .from(flows)
      .innerJoin(versions, eq(versions.id, flows.publishedId))
      .innerJoin(teams, eq(teams.id, flows.teamId))
      .where(where) as Promise<StoredRoute[]>;

  const insert = (teamId: string, { id, kind, name, text, behaviour, token }: NewFlow): Promise<FlowRow> =>
    db
      .insert(flows)
      .values({ id, teamId, kind, name, draft: text, behaviour, token, revision: 1, updatedAt: Date.now() })
      .returning()
      .then(only);

  const writeDraft = async ({ id, revision }: FlowRow, { name, text, behaviour }: FlowText): Promise<void> => {
    const draft = { name, draft: text, behaviour, revision: revision + 1, updatedAt: Date.now() };
    await db.update(flows).set(draft).where(eq(flows.id, id));
  };

  const publishedOf = async ({ publishedId }: FlowRow): Promise<typeof versions.$inferSelect | undefined> =>
    publishedId === null ? undefined : db.select().from(versions).where(eq(versions.id, publishedId)).then(first);

  const addVersion = async (
    flow: FlowRow,
    { name, text, behaviour }: FlowText,
    remark?: Remark & { rollbackOf?: number },
  ): Promise<void> => {
    const flowId = flow.id;
    // An unchanged schedule still owes the time that it missed. A new one owes nothing from before now.
    const owed = timingOf((await publishedOf(flow))?.text) === timingOf(text) ? flow.firedUntil : null;
    const [highest] = await db
      .select({ number: max(versions.number) })
      .from(versions)
      .where(eq(versions.flowId, flowId));
    const row = { ...remark, flowId, number: (highest?.number ?? 0) + 1, text, behaviour, createdAt: Date.now() };
    const { id } = await db.insert(versions).values(row).returning({ id: versions.id }).then(only);
    await db
      .update(flows)
      .set({ publishedId: id, publishedName: name, firedUntil: owed ?? Date.now() })
      .where(eq(flows.id, flowId));
  };

  return {
    ...flowListQueries(session),

    routes: () => routes(),

    routesOf: (teamId, names) => routes(and(eq(flows.teamId, teamId), inArray(flows.publishedName, names))),

    idOf: async (teamId, name) => (await find(holding(teamId, name)))?.id,

    async create(teamId, flow) {
      if (await find(holding(teamId, flow.name))) return "name_taken";
      await insert(teamId, flow);
    },

    async createAll(teamId, all, secrets, remark) {
      const held = await db.select().from(credentials).where(eq(credentials.teamId, teamId));
      const isHeld = ({ kind, name }: StoredCredential): boolean =>
        held.some((each) => each.kind === kind && each.name === name);
      if (secrets.some(isHeld) || (await holders(teamId, all)).size > 0) return "name_taken";
      for (const secret of secrets) await db.insert(credentials).values(secret);
      const made: StoredRoute[] = [];
      for (const each of all) {
        const flow = await insert(teamId, each);
        if (!each.publish) continue;
        await addVersion(flow, each, remark);
        made.push(...(await routes(eq(flows.id, flow.id))));
      }
      return made;
    },

    async save(teamId, id, revision, draft) {
      const flow = await atRevision(teamId, id, revision);
      if (typeof flow === "string") return flow;
      if (draft.kind !== flow.kind) return "other_kind";
      if (draft.name !== flow.name && (await find(and(holding(teamId, draft.name), ne(flows.id, id)))))
        return "name_taken";
      await writeDraft(flow, draft);
    },

    async publish(teamId, id, revision, remark) {
      const flow = await atRevision(teamId, id, revision);
      if (typeof flow === "string") return flow;
      if ((await publishedOf(flow))?.text !== flow.draft) await addVersion(flow, { ...flow, text: flow.draft }, remark);
      return routes(eq(flows.id, id)).then(only);
    },

    async rollBack(teamId, id, rollbackOf, old, remark) {
      const flow = await find(theFlow(session, teamId, id));
      if (!flow) return "not_found";
      if (await find(and(holding(teamId, old.name), ne(flows.id, id)))) return "name_taken";
      if ((await publishedOf(flow))?.text !== old.text) await addVersion(flow, old, { ...remark, rollbackOf });
      return routes(eq(flows.id, id)).then(only);
    },

    async publishAll(teamId, all, remark) {
      const found = await holders(teamId, all);
      // A renamed draft holds a name at which its flow does not answer.
      const clash = all.find(({ name, kind }) => {
        const flow = found.get(name)?.flow;
        return flow && ((flow.publishedName ?? name) !== name || flow.kind !== kind);
      });
      if (clash) return clash.name;
      const ids: string[] = [];
      for (const each of all) {
        const { flow, published } = found.get(each.name) ?? { flow: await insert(teamId, each), published: null };
        if (published?.text === each.text) continue;
        await addVersion(flow, each, remark);
        ids.push(flow.id);
        if (published?.behaviour !== flow.behaviour) continue;
        if (flow.draft !== published.text && flow.draft !== each.text)
          await versionQueries(session).keep(teamId, flow.id, flow.draft, {
            ...remark,
            note: "The draft before its file changed",
          });
        await writeDraft(flow, each);
      }
      return ids;
    },

    async unpublish(teamId, id) {
      await db
        .update(flows)
        .set({ publishedId: null, publishedName: null, firedUntil: null, disabled: false })
        .where(theFlow(session, teamId, id));
    },

    async setToken(teamId, id, token) {
      await db
        .update(flows)
        .set({ token })
        .where(theFlow(session, teamId, id));
    },

    async delete(teamId, id) {
      const [gone] = await db
        .delete(flows)
        .where(theFlow(session, teamId, id))
        .returning({ id: flows.id });
      if (gone) await db.delete(deliveries).where(eq(deliveries.flowId, id));
    },

    async snapshot(teamId, id, text): Promise<Refusal | StoredVersion> {
      const flow = await find(theFlow(session, teamId, id));
      if (!flow) return "not_found";
      const last = await db
        .select(version)
        .from(versions)
        .where(and(eq(versions.flowId, id), isNull(versions.number)))
        .orderBy(desc(versions.id))
        .limit(1)
        .then(first);
      const row = { flowId: id, text, behaviour: flow.behaviour, createdAt: Date.now() };
      return last?.text === text ? last : db.insert(versions).values(row).returning(version).then(only);
    },

    version: (teamId, versionId) =>
      db
        .select(version)
        .from(versions)
        .innerJoin(flows, eq(flows.id, versions.flowId))
        .where(and(eq(flows.teamId, teamId), eq(versions.id, versionId)))
        .then(first),
  };
}
