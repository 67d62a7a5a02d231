import { setTimeout as sleep } from "node:timers/promises";
import { throttle } from "lodash-es";
import { type DataFolder, openDataFolder } from "../store/folder";
import type { App } from "./app";
import type { CoreOptions } from "./core";
import { Chores } from "./runs/chores";
import { workAlone } from "./runs/duties";

// What a server and a worker have in common.

/** Runs that need longer than this go on at the next start, or on another server. */
const DRAIN_MS = 60_000;
const TALLY_MS = 2000;

/** The port of a server that is stopping. */
export interface Port {
  /** Whether any caller is waiting for an answer. */
  isAnswering(): boolean;
  close(): Promise<void>;
}

export interface Running {
  app: App;
  /** Takes no new work, and lets the requests and runs under way finish. */
  close(): Promise<void>;
}

export async function openData(data: string, { settings, log }: CoreOptions): Promise<DataFolder> {
  const { databaseUrl, encryptionKey } = settings;
  // A full disk fails every commit, and one line a second says as much as thousands.
  const onError = throttle((cause: string) => log(`Database error: ${cause}`), 1000, { trailing: false });
  if (!databaseUrl) return openDataFolder(data, encryptionKey, onError);
  return (await import("../store/postgres/open")).openShared(data, databaseUrl, encryptionKey, onError);
}

/** Starts the work that no request starts. It gives the function that stops it all, and closes `folder`. */
export async function startWork(app: App, folder: DataFolder): Promise<(port?: Port) => Promise<void>> {
  const { engine, dispatcher, library, postgres } = app;
  const duties = await (postgres ? (await import("./cluster/cluster")).joinCluster(app, postgres) : workAlone(app));
  app.changes?.start();
  const tallying = new Chores(app).every(TALLY_MS, () => library.tally.flush());

  return async (port) => {
    await duties.stopNew();
    // A caller may be waiting for a run that is queued or asleep. Once none is, such runs are left in the store.
    dispatcher.isStopped = () => !port?.isAnswering();
    const deadline = Date.now() + DRAIN_MS;
    const drain = async (): Promise<void> => {
      for (; Date.now() < deadline; await sleep(20)) {
        if (!dispatcher.isStopped()) continue;
        const evicted = engine.runs().flatMap((run) => (run.evict() ? run.key : []));
        if (evicted.length > 0) await duties.handOver?.(evicted);
        if (engine.load === 0) return;
      }
    };
    await drain();
    await duties.stopOld();
    // Its last look may have started a run.
    await drain();
    // A run under way may still call this server's own webhooks, so the port stays open until all have ended.
    await port?.close();
    await duties.leave?.();
    await tallying.stop();
    await library.tally.flush();
    await app.changes?.stop();
    await folder.close();
    await app.services.close();
  };
}
