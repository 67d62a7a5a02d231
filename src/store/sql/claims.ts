import { and, desc, eq, inArray, isNotNull, isNull, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { difference, groupBy, uniq } from "lodash-es";
import { formatRunId } from "../../engine/run-id";
import type { ClaimStore, Loaded } from "../claims";
import { journalOf, type RunRow, runSelectors } from "./queries";
import type { Session } from "./session";

export function claimQueries(session: Session): ClaimStore {
  const { db, tables, dialect, self } = session;
  const { chats, commits, flows, runs, signals, states } = tables;
  const { hasStatus, selectRuns } = runSelectors(session);
  const isOpen = sql`${dialect.unindexed(runs.ms)} is null`;
  const ownedBy = (owner: string): SQL => sql`${runs.owner} = ${owner} and ${runs.ms} is null`;
  const isFree = self.id === null ? undefined : or(isNull(runs.owner), eq(runs.owner, self.id));
  /** What a server that was alone left running. */
  const isLeft = and(hasStatus("running"), isNull(runs.owner), sql`${dialect.unindexed(runs.wakeAt)} is null`);
  const keysOf = (rows: { key: number }[]): number[] => rows.map(({ key }) => key);

  /** Of runs that `wereQueued`, none has more than one commit, and only a retry can have been sent a signal. */
  async function load(rows: RunRow[], wereQueued: boolean): Promise<Loaded[]> {
    if (rows.length === 0) return [];
    const originOf = (row: RunRow): string => row.origin ?? formatRunId(row);
    const flowIds = uniq(rows.map(({ flowId }) => flowId));
    const chatIds = rows.flatMap(({ chat }) => chat ?? []);
    const areWhole = wereQueued && rows.every(({ opening, origin }) => opening !== null && origin === null);
    const later = areWhole
      ? []
      : await db
          .select()
          .from(commits)
          .where(dialect.among(commits.runKey, keysOf(rows)))
          .orderBy(commits.runKey, commits.seq);
    const sent = areWhole
      ? []
      : await db
          .select()
          .from(signals)
          .where(inArray(signals.origin, rows.map(originOf)));
    const state = await db.select().from(states).where(inArray(states.flowId, flowIds));
    const ofChats = and(inArray(chats.flowId, flowIds), inArray(chats.chat, chatIds));
    const talks = chatIds.length > 0 ? await db.select().from(chats).where(ofChats) : [];
    const [byRun, byOrigin, byFlow] = [groupBy(later, "runKey"), groupBy(sent, "origin"), groupBy(state, "flowId")];
    return rows.map((row) => {
      const own = (byFlow[row.flowId] ?? []).filter(({ mode }) => mode === row.mode);
      const chat = talks.find(({ flowId, chat }) => flowId === row.flowId && chat === row.chat)?.sealed;
      return {
        ...journalOf(row, byRun[row.key] ?? []),
        epoch: row.epoch,
        recoveries: row.recoveries,
        signals: byOrigin[originOf(row)] ?? [],
        kept: { state: Object.fromEntries(own.map(({ key, sealed }) => [key, sealed])), chat },
      };
    });
  }

  /** The row is changed first, so that no commit of its last owner can come after what is then read. */
  async function take(wanted: number[], where: SQL | undefined, wereQueued = false): Promise<Loaded[]> {
    if (wanted.length === 0) return [];
    const taken = await db
      .update(runs)
      .set({ status: "running", wakeAt: null, owner: self.id, epoch: sql`${runs.epoch} + 1` })
      .where(and(dialect.among(runs.key, wanted), isOpen, where))
      .returning({ key: runs.key });
    const rows = taken.length > 0 ? await selectRuns(dialect.among(runs.key, keysOf(taken))) : [];
    if (rows.length < taken.length) {
      // One server started them while another was deleting their flow.
      const strays = and(dialect.among(runs.key, keysOf(taken)), sql`not (${dialect.among(runs.key, keysOf(rows))})`);
      await db.update(runs).set({ status: "cancelled", ms: 0 }).where(strays);
    }
    return load(rows, wereQueued);
  }

  return {
    claim: (keys) => take(keys, and(ne(runs.status, "queued"), isFree)),

    seize: (keys) => take(keys, undefined),

    async admit(flowId, limit, room) {
      await dialect.lock(`admit ${flowId}`);
      const ofFlow = eq(runs.flowId, flowId);
      const queued = and(hasStatus("queued"), ofFlow) as SQL;
      const brought =
        self.id === null
          ? []
          : await db
              .select({ key: runs.key })
              .from(runs)
              .where(and(ownedBy(self.id), queued));
      const firstOfChat = sql`(${runs.chat} is null or not exists (
        select 1 from runs as other ${dialect.indexed("runs_chat")}
        where other.flow_id = ${flowId} and other.chat = ${runs.chat} and other.chat is not null and other.ms is null
          and (other.key < ${runs.key} or other.status != 'queued')
      ))`;
      const next = async (which: SQL, most: number): Promise<number[]> => {
        const query = sql`select ${runs.key} from ${runs} where ${queued} and ${which} and ${firstOfChat} order by 1 limit ${most}`;
        return most > 0 ? (await dialect.values<[number]>(query)).flat() : [];
      };
      const busy = and(hasStatus("running", "waiting"), ofFlow, eq(runs.limited, 1));
      const free = limit === undefined ? room : Math.min(room, limit - (await db.$count(runs, busy)));
      // Those that no limit holds are few and young, so the search for them stops at the last hundred.
      const young = sql`${runs.key} in (select ${runs.key} from ${runs} where ${queued} order by 1 desc limit 100)`;
      const unlimited = limit === undefined ? [] : await next(sql`${runs.limited} is null and ${young}`, room);
      // One that another server has just brought keeps its place, and is left for that server.
      const admitted = await take(
        [...(await next(sql`true`, free)), ...unlimited],
        and(eq(runs.status, "queued"), isFree),
        true,
      );
      const left = difference(
        keysOf(brought),
        admitted.map(({ run }) => run.key),
      );
      if (left.length > 0)
        await db
          .update(runs)
          .set({ owner: null })
          .where(and(dialect.among(runs.key, left), queued));
      return admitted;
    },

    // From flow to flow along the index, however long each queue is.
    queuedFlows: async (atLeast = 1) => {
      const nth = (which: SQL, n: number): SQL =>
        sql`(select ${runs.flowId} from ${runs} where ${hasStatus("queued")} and ${which} order by 1 limit 1 offset ${n - 1})`;
      const telling = atLeast > 1 ? nth(sql`${runs.flowId} = found.id`, atLeast) : sql`id`;
      const rows = await dialect.values<[string]>(sql`with recursive found (id) as (
        select ${nth(sql`true`, 1)} union all select ${nth(sql`${runs.flowId} > found.id`, 1)} from found where id is not null
      ) select id from found where ${telling} is not null`);
      return rows.flat();
    },

    async queuedVersion(flowId) {
      const held = and(hasStatus("queued"), eq(runs.flowId, flowId), eq(runs.limited, 1));
      const [row] = await selectRuns(held, desc(runs.key), 1);
      return row && { teamId: row.teamId, versionId: row.versionId };
    },

    due: (time, limit) =>
      db
        .select({ key: runs.key, status: runs.status, wakeAt: runs.wakeAt })
        .from(runs)
        .where(and(isNotNull(runs.wakeAt), lte(runs.wakeAt, time), or(isNull(runs.owner), isNotNull(runs.ms))))
        .orderBy(runs.wakeAt)
        .limit(limit),

    async unreported(keys) {
      const owed = and(dialect.among(runs.key, keys), sql`${runs.ms} is not null`);
      const flowless = sql`not exists (select 1 from ${flows} where ${flows.id} = runs.flow_id)`;
      await db.update(runs).set({ wakeAt: null }).where(and(owed, flowless));
      return selectRuns(and(owed, sql`${dialect.unindexed(runs.wakeAt)} is not null`));
    },

    async dropReport(key) {
      await db.update(runs).set({ wakeAt: null }).where(eq(runs.key, key));
    },

    held: async () =>
      self.id === null
        ? []
        : db
            .select({ key: runs.key, flowId: runs.flowId, status: runs.status, wakeAt: runs.wakeAt })
            .from(runs)
            .where(ownedBy(self.id)),

    async owners() {
      const named = await db
        .selectDistinct({ owner: runs.owner })
        .from(runs)
        .where(and(isNotNull(runs.owner), isNull(runs.ms)));
      return named.map(({ owner }) => owner as string);
    },

    async release(owner, waiting) {
      const chosen = waiting && and(dialect.among(runs.key, waiting), eq(runs.status, "waiting"));
      const ifRunning = (then: SQL, otherwise: SQL): SQL =>
        sql`case when ${runs.status} = 'running' then ${then} else ${otherwise} end`;
      const released = await db
        .update(runs)
        .set({
          owner: null,
          epoch: sql`${runs.epoch} + 1`,
          recoveries: sql`${runs.recoveries} + ${ifRunning(sql`1`, sql`0`)}`,
          wakeAt: ifRunning(sql`0`, sql`${runs.wakeAt}`),
        })
        .where(and(owner === null ? isLeft : ownedBy(owner), chosen))
        .returning({ key: runs.key });
      return released.length;
    },
  };
}
