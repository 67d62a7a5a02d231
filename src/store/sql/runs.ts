import { and, eq, gt, gte, inArray, max, type SQL, sql } from "drizzle-orm";
import { keyAt, parseRunId } from "../../engine/run-id";
import type { RunStore } from "../runs";
import { inLine, signalWriter } from "./effects";
import { type RunRow, runSelectors } from "./queries";
import type { Session } from "./session";

export function runQueries(session: Session): Omit<RunStore, "commit"> {
  const { db, tables, dialect } = session;
  const { commits, deliveries, flows, runs, signals, states } = tables;
  const { selectRuns, unfinished, withJournal } = runSelectors(session);
  const one = async (where: SQL | undefined): Promise<RunRow | undefined> => (await selectRuns(where, undefined, 1))[0];
  const owns = async (teamId: string, flowId: string): Promise<boolean> =>
    (await db.$count(flows, and(eq(flows.teamId, teamId), eq(flows.id, flowId)))) > 0;
  const stateOf = (flowId: string, mode: RunRow["mode"]): SQL | undefined =>
    and(eq(states.flowId, flowId), eq(states.mode, mode));
  const writeSignal = signalWriter(session);

  return {
    lastKey: async () => (await db.select({ key: max(runs.key) }).from(runs))[0]?.key ?? 0,

    async get(teamId, { key, token }, fromSeq) {
      const row = await one(and(eq(flows.teamId, teamId), eq(runs.key, key), eq(runs.token, token)));
      return row && withJournal(row, fromSeq);
    },

    async lastCommits(keys) {
      const seq = sql<number>`coalesce((select max(c.seq) from ${commits} as c where c.run_key = ${runs.key}), 0)`;
      return await db
        .select({ key: runs.key, teamId: flows.teamId, seq })
        .from(runs)
        .innerJoin(flows, eq(flows.id, runs.flowId))
        .where(dialect.among(runs.key, keys));
    },

    async findDelivery(teamId, flowId, dedupe, since) {
      const [found] = await db
        .select({ key: deliveries.runKey, token: deliveries.token })
        .from(deliveries)
        .innerJoin(flows, and(eq(flows.id, deliveries.flowId), eq(flows.teamId, teamId)))
        .where(and(eq(deliveries.flowId, flowId), eq(deliveries.dedupe, dedupe), gte(deliveries.runKey, keyAt(since))));
      const row = found && (await one(eq(runs.key, found.key)));
      return found && { ref: found, ...(row && (await withJournal(row))) };
    },

    async retryOf(teamId, id) {
      const ofTeam = eq(flows.teamId, teamId);
      const origin = (await one(and(ofTeam, eq(runs.key, parseRunId(id)?.key ?? 0))))?.origin ?? id;
      const found = await one(and(ofTeam, eq(runs.origin, origin), eq(runs.retryOf, id)));
      return found && { key: found.key, token: found.token };
    },

    async unfinished(teamId, flowId, mode, limit) {
      const inMode = mode && sql`${dialect.unindexed(runs.mode)} = ${mode}`;
      const where = and(eq(flows.teamId, teamId), unfinished, eq(runs.flowId, flowId), inMode);
      return (await selectRuns(where, sql`${runs.status}`, limit)).map(({ key }) => key);
    },

    async firedUntil(flowIds) {
      const rows = await db
        .select({ id: flows.id, at: flows.firedUntil })
        .from(flows)
        .where(inArray(flows.id, flowIds));
      return Object.fromEntries(rows.map(({ id, at }) => [id, at]));
    },

    async signal({ id, key, token }, address, payload) {
      const [[open] = []] = await dialect.values<[number]>(
        sql`select ${runs.key} from ${runs} where ${inLine(session, id, key)} and ${runs.ms} is null
          and (${runs.key} != ${key} or ${runs.token} = ${token}) ${dialect.forUpdate}`,
      );
      const [first] = await db
        .select({ payload: signals.payload })
        .from(signals)
        .where(and(eq(signals.origin, id), eq(signals.address, address)));
      if (first || open === undefined) return { taken: first?.payload };
      if (payload !== undefined) await writeSignal(id, address, payload);
      return { key: open };
    },

    signals: (origin, afterId) =>
      db
        .select({ id: signals.id, address: signals.address, payload: signals.payload })
        .from(signals)
        .where(and(eq(signals.origin, origin), gt(signals.id, afterId))),

    state: async (teamId, flowId, mode) =>
      (await owns(teamId, flowId)) ? db.select().from(states).where(stateOf(flowId, mode)).orderBy(states.key) : [],

    async setState(teamId, flowId, mode, key, value) {
      if (!(await owns(teamId, flowId))) return;
      const set = value && { ...value, updatedAt: Date.now(), files: null };
      if (!set) await db.delete(states).where(and(stateOf(flowId, mode), eq(states.key, key)));
      else
        await db
          .insert(states)
          .values({ flowId, mode, key, ...set })
          .onConflictDoUpdate({ target: [states.flowId, states.mode, states.key], set });
    },
  };
}
