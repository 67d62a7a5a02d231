import { NEAR_MS } from "../../engine/pauses";
import type { App } from "../app";
import { reportFailures } from "./reports";

export const POLL_MS = 250;
export const BATCH = 200;

/** One look at what is due, for a server that is in no cluster. It gives whether there may be more at once. */
export async function poll(app: App): Promise<boolean> {
  const { store, engine, dispatcher } = app;
  // A little early, so that the run's own timer is what ends its wait.
  const due = await store.claims.due(Date.now() + NEAR_MS / 2, BATCH);
  const failed = due.filter(({ status }) => status === "failed").map(({ key }) => key);
  const waiting = due.filter(({ status, key, wakeAt }) => status !== "failed" && (wakeAt === 0 || !engine.find(key)));
  const { room } = dispatcher;
  const woken = waiting.map(({ key }) => key);
  if (woken.length > 0) await dispatcher.wake(woken, true);
  await reportFailures(app, failed);
  await dispatcher.review();
  // Only if this look got somewhere, which on a full disk it does not.
  return (
    due.length === BATCH && room > 0 && (await store.claims.due(Date.now() + NEAR_MS / 2, 1))[0]?.key !== due[0]?.key
  );
}
