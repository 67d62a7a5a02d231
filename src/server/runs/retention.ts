import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "lodash-es";
import { keyAt } from "../../engine/run-id";
import type { Deleted } from "../../store/history";
import { DEDUPE_MS } from "../../store/runs";
import type { App } from "../app";

export const DAY_MS = 86_400_000;
/** Few enough that a webhook's commit never waits long behind them. */
const BATCH = 40;
const LARGEST_BATCH = 1000;
const REST_MS = 10;
/** It goes a little below the cap, so that it need not begin again at once. */
const ENOUGH_SHARE = 0.95;
/** And it aims lower still. Else new runs would keep it just short, and it would read whole batches to delete a few. */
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

/** Deletes what is too old, and then the oldest runs for as long as the data is over its cap. It tells whether the cap took any. */
export async function prune(app: App, signal: AbortSignal): Promise<boolean> {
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

  async function sweep(endedBefore: number, until: number, target?: number): Promise<number> {
    const surplus = (): number => (target === undefined ? Number.POSITIVE_INFINITY : database + files - target);
    const isEnough = (): boolean => target !== undefined && database + files <= maxBytes * ENOUGH_SHARE;
    let [limit, deleted] = [BATCH, 0];
    for (let from: number | undefined = 0; from !== undefined && !isEnough() && !signal.aborted; ) {
      // Far over the cap, keeping up matters more than staying out of the way.
      const urgent = database + files > maxBytes * 1.25;
      const done = await store.retention.prune({
        from,
        before: keyAt(until),
        ended: endedBefore,
        failedEnded,
        bytes: surplus(),
        downTo: app.postgres && target,
        limit: urgent ? LARGEST_BATCH : limit,
      });
      app.metrics.pruned += done.count;
      deleted += await followUp(app, done);
      // Batches grow for as long as new runs fill the space faster than they free it.
      limit = clamp(done.database > database ? limit * 2 : Math.floor(limit * 0.98), BATCH, LARGEST_BATCH);
      files -= done.files.reduce((sum, { size }) => sum + size, 0);
      ({ database, next: from } = done);
      if (done.count > 0 && !urgent) await sleep(REST_MS);
    }
    return deleted;
  }

  await sweep(ended, Math.max(ended, failedEnded));
  const isFull = database + files > maxBytes && (await sweep(now, now, maxBytes * TARGET_SHARE)) > 0;
  await repeat(() => store.retention.pruneRest(keyAt(now - DEDUPE_MS), ended, BATCH));
  await repeat(() => store.retention.tidy());
  await removeFiles(app, await store.retention.releaseFiles(BATCH * 25));
  await app.shared.sweep();
  await app.services.files.sweep?.(now);
  await store.retention.checkpoint();
  return isFull;
}
