import { and, eq, isNotNull, lt, ne, or, sql } from "drizzle-orm";
import { keyAt, parseRunId } from "../../engine/run-id";
import { DEDUPE_MS, type NewRun } from "../runs";
import { placeholders } from "./queries";
import type { Session, Tables } from "./session";

type Row = Tables["runs"]["$inferSelect"];

/** The columns of a new run that most leave empty. */
export function detailsOf({
  mode,
  retryOf,
  origin,
  meta,
  queue,
}: NewRun): Pick<Row, "retryOf" | "origin" | "limited" | "chat" | "parentKey" | "meta"> {
  return {
    retryOf: retryOf ?? null,
    origin: origin ?? null,
    limited: queue?.limited ? 1 : null,
    chat: meta?.chat ? `${mode} ${meta.chat.id}` : null,
    parentKey: meta?.parent?.key ?? null,
    meta: meta ? JSON.stringify(meta) : null,
  };
}

/** Whether it is started for something that gets one run only: a delivery, a retry, a schedule's time or a failure. */
export function hasOccasion({ dedupe, retryOf, meta }: NewRun): boolean {
  return (dedupe ?? retryOf ?? meta?.due ?? meta?.failureOf) !== undefined;
}

/** Takes a new run's occasion. It gives false, having changed nothing, if another run has that. */
export function occasionTaker({ db, tables, dialect }: Session): (key: number, row: NewRun) => Promise<boolean> {
  const { deliveries, flows, runs } = tables;
  const { expired, retried, ...delivery } = placeholders("runKey", "flowId", "dedupe", "token", "expired", "retried");
  const deliver = db
    .insert(deliveries)
    .values(delivery)
    .onConflictDoUpdate({
      target: [deliveries.flowId, deliveries.dedupe],
      set: { runKey: sql`excluded.run_key`, token: sql`excluded.token` },
      setWhere: or(lt(deliveries.runKey, expired), eq(deliveries.runKey, retried)),
    })
    .returning({ key: deliveries.runKey })
    .prepare("deliver");

  async function wasRetried(key: number, id: string, origin = id): Promise<boolean> {
    await dialect.lock(`retry ${id}`);
    const others = and(eq(runs.origin, origin), eq(runs.retryOf, id), ne(runs.key, key));
    return (await db.select({ key: runs.key }).from(runs).where(others).limit(1)).length > 0;
  }

  return async (key, { token, flowId, startedAt, dedupe, retryOf, origin, meta }) => {
    const retried = (retryOf && parseRunId(retryOf)?.key) || 0;
    // A called run is retried whenever its caller is.
    if (retryOf && !meta?.parent && (await wasRetried(key, retryOf, origin))) return false;
    if (dedupe !== undefined) {
      const expired = keyAt(startedAt - DEDUPE_MS);
      if ((await deliver.execute({ runKey: key, flowId, dedupe, token, expired, retried })).length === 0) return false;
    }
    if (retryOf) {
      // The next delivery of the key is to get the retry's answer.
      await db.update(deliveries).set({ runKey: key, token }).where(eq(deliveries.runKey, retried));
    } else if (meta?.due) {
      const unfired = and(eq(flows.id, flowId), lt(flows.firedUntil, meta.due));
      return (
        (await db.update(flows).set({ firedUntil: meta.due }).where(unfired).returning({ id: flows.id })).length > 0
      );
    } else if (meta?.failureOf) {
      const unreported = and(eq(runs.key, parseRunId(meta.failureOf)?.key ?? 0), isNotNull(runs.wakeAt));
      return (await db.update(runs).set({ wakeAt: null }).where(unreported).returning({ key: runs.key })).length > 0;
    }
    return true;
  };
}
