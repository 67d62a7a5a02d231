import { chunk } from "lodash-es";
import type { App } from "../app";
import { auditPruner } from "../audit/retention";
import { Chores } from "./chores";
import { BATCH, POLL_MS, poll } from "./poller";
import { outgrowsCap, PRUNE_MS, prune } from "./retention";
import { Schedules } from "./schedules";

/** The work that no request starts. A process that stops calls these in order. */
export interface Duties {
  /** No schedule fires after this. */
  stopNew(): Promise<void>;
  /** No stored run is taken up after this. */
  stopOld(): Promise<void>;
  /** Gives the others, if there are any, these waiting runs, which have left memory. */
  handOver?(keys: number[]): Promise<void>;
  /** Leaves the runs that are still unfinished to the others, if there are any. */
  leave?(): Promise<void>;
}

/** Gives the chore that is begun every `PRUNE_MS`, by a server alone or by one of a cluster. */
export function pruner(app: App): (signal: AbortSignal) => Promise<void> {
  const pruneAudit = auditPruner(app);
  return async (signal) => {
    for (let isDue = true; isDue; ) {
      await pruneAudit(signal);
      const size = await prune(app, signal);
      isDue = await outgrowsCap(app, size, signal);
    }
  };
}

/** For a server that is in no cluster, and so does it all. It begins with the runs that the last process left. */
export async function workAlone(app: App): Promise<Duties> {
  const { store, dispatcher } = app;
  await store.claims.release(null);
  // All of them, and before any queued run can take their room.
  const left = (await store.claims.due(0, Number.MAX_SAFE_INTEGER)).filter(({ status }) => status === "running");
  for (const some of chunk(left, BATCH)) await dispatcher.wake(some.map(({ key }) => key));
  await dispatcher.review(true);
  const schedules = new Schedules(app);
  const newWork = new Chores(app).every(POLL_MS, () => schedules.fire()).every(PRUNE_MS, pruner(app));
  const oldWork = new Chores(app).every(POLL_MS, () => poll(app));
  return { stopNew: () => newWork.stop(), stopOld: () => oldWork.stop() };
}
