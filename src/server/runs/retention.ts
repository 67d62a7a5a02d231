import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "lodash-es";
import { keyAt } from "../../engine/run-id";
import type { Deleted } from "../../store/history";
import { DEDUPE_MS } from "../../store/runs";
import type { App } from "../app";

export const DAY_MS = 86_400_000;
export const PRUNE_MS = 10_000;
const WATCH_MS = 1000;
/** Twice the time between rounds, since growth is uneven. */
const SOON_MS = 2 * PRUNE_MS;
/** Few enough that a webhook's commit never waits long behind them. */
const BATCH = 40;
/** Runs go in slices that take a few milliseconds. Smaller ones would cost more in statements and syncs than in rows. */
const [SLICE_RUNS, SLICE_BYTES] = [1000, 2 * 2 ** 20];
/** To keep up, a slice may be this many times as large. */
const FASTEST_PACE = 16;
const REST_MS = 10;
/** It goes a little below the cap, so that it need not begin again at once. */
const ENOUGH_SHARE = 0.95;
/** And it aims lower still. Else new runs would keep it just short, and it would never end. */
const TARGET_SHARE = 0.94;

function removeFiles({ services }: App, ids: string[]): Promise<void> {
  // A cached reply may name one of them.
  if (ids.length > 0) services.cache.clear();
  return services.files.remove(ids);
}

/** Removes the files that went with some runs, and tells how many runs they were. */
export async function followUp(app: App, { count, files }: Deleted): Promise<number> {
  await removeFiles(
    app,
    files.map(({ id }) => id),
  );
  return count;
}

/** Deletes what is too old, and then the oldest runs for as long as the data is over its cap. It gives the size that is left. */
export async function prune(app: App, signal: AbortSignal): Promise<number> {
  const { store, settings } = app;
  const { days, failedDays, maxBytes } = settings.retention;
  const now = Date.now();
  const [ended, failedEnded] = [now - days * DAY_MS, now - failedDays * DAY_MS];
  const repeat = async (step: () => Promise<number>): Promise<void> => {
    while (!signal.aborted && (await step()) > 0) await sleep(REST_MS);
  };
  if (app.postgres) await repeat(async () => followUp(app, await store.retention.deleteOfNoFlow(BATCH * 10)));
  await repeat(() => store.retention.tidy());
  let { database, files } = await store.history.size();

  async function sweep(endedBefore: number, until: number, target?: number): Promise<void> {
    const surplus = (): number => (target === undefined ? Number.POSITIVE_INFINITY : database + files - target);
    const isEnough = (): boolean => target !== undefined && database + files <= maxBytes * ENOUGH_SHARE;
    let [pace, seen] = [1, BATCH];
    for (let from: number | undefined = 0; from !== undefined && !isEnough() && !signal.aborted; ) {
      // Far over the cap, keeping up matters more than staying out of the way.
      const urgent = database + files > maxBytes * 1.25;
      if (urgent) pace = FASTEST_PACE;
      const done = await store.retention.prune({
        from,
        before: keyAt(until),
        ended: endedBefore,
        failedEnded,
        bytes: Math.min(surplus(), SLICE_BYTES * pace),
        downTo: app.postgres && target,
        // Where runs are large, it would weigh many to delete a few.
        limit: Math.min(seen * 2, Math.floor(SLICE_RUNS * pace)),
      });
      app.metrics.pruned += done.count;
      await followUp(app, done);
      // Slices grow for as long as new runs fill the space faster than they free it.
      pace = clamp(done.count > 0 && done.database > database ? pace * 2 : pace * 0.9, 1, FASTEST_PACE);
      files -= done.files.reduce((sum, { size }) => sum + size, 0);
      ({ database, seen, next: from } = done);
      if (done.count > 0 && !urgent) await sleep(REST_MS);
    }
  }

  await sweep(ended, Math.max(ended, failedEnded));
  if (database + files > maxBytes) await sweep(now, now, maxBytes * TARGET_SHARE);
  await repeat(() => store.retention.pruneRest(keyAt(now - DEDUPE_MS), ended, BATCH));
  await repeat(() => store.retention.tidy());
  await removeFiles(app, await store.retention.releaseFiles(BATCH * 25));
  await app.shared.sweep();
  await app.services.files.sweep?.(now);
  await store.retention.checkpoint();
  return database + files;
}

/**
 * A server at full load writes much in `PRUNE_MS`. So the size is watched for as long as it grows fast enough to pass
 * the cap soon. This tells whether it has passed it.
 */
export async function outgrowsCap({ store, settings }: App, size: number, signal: AbortSignal): Promise<boolean> {
  const { maxBytes } = settings.retention;
  // Adding up many files takes long, and most servers are far from their cap.
  if (size < maxBytes / 2) return false;
  for (let last = size; ; ) {
    await sleep(WATCH_MS, undefined, { signal }).catch(() => undefined);
    if (signal.aborted) return false;
    const { database, files } = await store.history.size();
    const growth = database + files - last;
    last += growth;
    if (growth <= 0 || last + growth * (SOON_MS / WATCH_MS) <= maxBytes) return false;
    if (last > maxBytes) return true;
  }
}
