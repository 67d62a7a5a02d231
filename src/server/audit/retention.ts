import { setTimeout as sleep } from "node:timers/promises";
import type { App } from "../app";
import { DAY_MS } from "../runs/retention";

/** Few enough that a webhook's commit never waits long behind them. */
const BATCH = 250;
const REST_MS = 5;

/** Gives a chore that deletes the entries that are too old, and then the oldest calls of each team that has too many. */
export function auditPruner({ store, settings }: App): (signal: AbortSignal) => Promise<void> {
  const { days, calls } = settings.audit;
  /** For a team, the key before which no call is left. */
  const cleared = new Map<string, number>();
  return async (signal) => {
    while (!signal.aborted && (await store.audit.prune(Date.now() - days * DAY_MS, BATCH)) === BATCH)
      await sleep(REST_MS);
    for (const { teamId, count } of await store.audit.surplus(calls)) {
      for (let left = count; left > 0 && !signal.aborted; await sleep(REST_MS)) {
        const done = await store.audit.pruneCalls(teamId, cleared.get(teamId) ?? 0, BATCH, calls);
        if (done.next === undefined) break;
        cleared.set(teamId, done.next);
        left -= done.count;
      }
    }
  };
}
