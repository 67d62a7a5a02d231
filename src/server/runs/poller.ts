import { map, partition } from "lodash-es";
import { NEAR_MS } from "../../engine/pauses";
import type { Standing } from "../../store/claims";
import type { App } from "../app";
import { reportFailures } from "./reports";

export const POLL_MS = 250;
export const BATCH = 200;

/** The keys of the runs to wake, and of those whose failure is to be reported. One in memory is woken only for a signal. */
export function splitDue({ engine }: App, due: Standing[]): { waking: number[]; failed: number[] } {
  const [failed, others] = partition(due, { status: "failed" });
  const waking = others.filter(({ key, wakeAt }) => wakeAt === 0 || !engine.find(key));
  return { waking: map(waking, "key"), failed: map(failed, "key") };
}

/** One look at what is due, for a server that is in no cluster. It gives whether there may be more at once. */
export async function poll(app: App): Promise<boolean> {
  const { store, dispatcher } = app;
  // A little early, so that the run's own timer is what ends its wait.
  const due = await store.claims.due(Date.now() + NEAR_MS / 2, BATCH);
  const { waking, failed } = splitDue(app, due);
  const { room } = dispatcher;
  if (waking.length > 0) await dispatcher.wake(waking, true);
  await reportFailures(app, failed);
  await dispatcher.review();
  // Only if this look got somewhere, which on a full disk it does not.
  return (
    due.length === BATCH && room > 0 && (await store.claims.due(Date.now() + NEAR_MS / 2, 1))[0]?.key !== due[0]?.key
  );
}
