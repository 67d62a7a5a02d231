import { setTimeout as sleep } from "node:timers/promises";
import { uniq } from "lodash-es";
import { NEAR_MS } from "../../engine/pauses";
import type { Postgres } from "../../store/postgres/database";
import type { App } from "../app";
import { Chores, logFailure } from "../runs/chores";
import type { Duties } from "../runs/duties";
import { Follower } from "./follower";
import { TaskQueue } from "./queue";
import { isPruningTime, Tasks } from "./tasks";

/** Of the time until a takeover, the share for which a process must have been silent. The rest is its grace. */
const LEASE_SHARE = 2 / 3;
const FOLLOW_MS = 40;
const CHECK_MS = 1000;
/** For how long a process that is stopping waits for a database that does not answer. */
const PATIENCE_MS = 5000;

/**
 * Sees to the runs that the store says are this process's. One is not in memory if the answer was lost when it was
 * taken up, and one has not heard of its signal if the message was. One that is in memory and not among them is made
 * to commit, which stops it if it was taken over.
 */
async function checkHeld({ store, engine, dispatcher }: App): Promise<void> {
  const stored = engine.runs().filter(({ handle }) => handle.progress.status !== "new");
  const held = await store.claims.held();
  const keys = new Set(held.map(({ key }) => key));
  for (const run of stored) if (!keys.has(run.key)) run.publish();
  const soon = Date.now() + NEAR_MS;
  const needy = held.filter(({ key, status, wakeAt }) =>
    engine.find(key) ? wakeAt === 0 : status === "running" || (wakeAt !== null && wakeAt <= soon),
  );
  if (needy.length > 0) await dispatcher.wake(needy.map(({ key }) => key));
  for (const flowId of uniq(held.filter(({ status }) => status === "queued").map(({ flowId }) => flowId)))
    await dispatcher.admit(flowId);
}

/** Makes this process one of those that share the work in `postgres`. */
export async function joinCluster(app: App, postgres: Postgres): Promise<Duties> {
  const { dispatcher, engine, settings, store } = app;
  const { id } = postgres.self;
  const leaseMs = Math.ceil(settings.takeoverMs * LEASE_SHARE);
  const queue = await TaskQueue.open(postgres, leaseMs);
  const tasks = new Tasks(app, queue, settings.takeoverMs - leaseMs);
  const follower = new Follower(app);
  const onFailure = (error: unknown): void => logFailure(app, error);

  /** The flows whose offer is on its way, and whether more runs have been queued since. */
  const offers = new Map<string, boolean>();
  async function offer(flowId: string): Promise<void> {
    const isUnderWay = offers.has(flowId);
    offers.set(flowId, true);
    if (isUnderWay) return;
    while (offers.get(flowId)) {
      offers.set(flowId, false);
      // Each process has its own id for it, so a task that a dead one holds does not keep out the others'.
      await queue.addAgain(`admit-${flowId}-${id}`, { do: "admit", flowId }).catch(queue.onError);
    }
    offers.delete(flowId);
  }
  dispatcher.peers = {
    offer,
    signalled: (keys) => queue.tell({ signalled: keys }),
    cancelled: (keys) => queue.tell({ cancelled: keys }),
  };

  // What a copied installation had under way.
  await store.claims.release(null);
  await queue.start(
    (task) => tasks.perform(task).catch(onFailure),
    ({ signalled = [], cancelled = [] }) => {
      dispatcher.wake(signalled.filter((key) => engine.find(key)));
      dispatcher.forget(cancelled).catch(onFailure);
    },
  );
  await queue.add([{ id: "prune", task: { do: "prune" } }]);
  const chores = new Chores(app)
    .every(FOLLOW_MS, async () => {
      // It would only take tasks away from those that can do them.
      if (dispatcher.isStopped()) queue.stop().catch(onFailure);
      // So would one that is full. But it looks in now and then, since all may be.
      else queue.setResting(dispatcher.room === 0 && !isPruningTime(Date.now())).catch(onFailure);
      await follower.look();
    })
    .every(CHECK_MS, () => checkHeld(app))
    .every(CHECK_MS, async () => {
      dispatcher.backedUp = new Set(await store.claims.queuedFlows(settings.limits.maxQueuedRuns));
    })
    .every(CHECK_MS, () => queue.keepSweeping().catch(queue.onError));
  const patiently = async (work: Promise<unknown>): Promise<void> =>
    void (await Promise.race([work.catch(onFailure), sleep(PATIENCE_MS)]));

  return {
    stopNew: async () => tasks.stopper.abort(),
    stopOld: () => patiently(Promise.all([queue.stop(), chores.stop()])),
    handOver: (keys) => patiently(tasks.handOver(keys)),
    leave: () => patiently(store.claims.release(id).finally(() => queue.close())),
  };
}
