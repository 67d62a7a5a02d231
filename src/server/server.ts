import { createServer, type Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { throttle } from "lodash-es";
import { openDataFolder } from "../store/folder";
import type { Handler } from "./api/handler";
import type { App } from "./app";
import { auditPruner } from "./audit/retention";
import { type CoreOptions, createApp } from "./core";
import { listen } from "./listen";
import { Router } from "./router";
import { Chores } from "./runs/chores";
import { POLL_MS, poll } from "./runs/poller";
import { prune } from "./runs/retention";
import { Schedules } from "./runs/schedules";

export interface ServerOptions extends CoreOptions {
  port: number;
  host: string;
  data: string;
}

export interface RunningServer {
  app: App;
  /** Stops taking requests, and lets those under way and their runs finish. */
  close(): Promise<void>;
}

/** Runs that need longer than this go on at the next start. */
const DRAIN_MS = 60_000;
/** Above the 60 s after which common proxies drop an idle connection, so that they never reuse one that is closing. */
const KEEP_ALIVE_MS = 65_000;
const PRUNE_MS = 10_000;
const TALLY_MS = 2000;

export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { settings, log } = options;
  // A full disk fails every commit, and one line a second says as much as thousands.
  const onError = throttle((cause: string) => log(`Database error: ${cause}`), 1000, { trailing: false });
  const folder = settings.databaseUrl
    ? await (await import("../store/postgres/open")).openShared(
        options.data,
        settings.databaseUrl,
        settings.encryptionKey,
        onError,
      )
    : await openDataFolder(options.data, settings.encryptionKey, onError);

  // The port is taken before anything is published. Requests that come meanwhile wait, so none is told 404.
  const early: Parameters<Handler>[] = [];
  let handle: Handler = (...pair) => void early.push(pair);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => handle(request, response));
  try {
    const address = await listen(server, options.port, options.host);
    const app = await createApp(options, folder, settings.publicUrl ?? address, address);
    await app.dispatcher.recover();
    app.changes?.start();
    const router = new Router(app);
    handle = router.handle;
    for (const pair of early.splice(0)) handle(...pair);

    const schedules = new Schedules(app);
    const newWork = new Chores(app)
      .every(POLL_MS, () => schedules.fire())
      .every(PRUNE_MS, (signal) => prune(app, signal))
      .every(PRUNE_MS, auditPruner(app));
    const oldWork = new Chores(app).every(POLL_MS, () => poll(app)).every(TALLY_MS, () => app.library.tally.flush());
    return {
      app,
      async close() {
        router.stopping = true;
        await newWork.stop();
        await drain(server, router, app, oldWork);
        await app.library.tally.flush();
        await app.changes?.stop();
        await folder.close();
        await app.services.close();
      },
    };
  } catch (error) {
    server.close().closeAllConnections();
    await folder.close();
    throw error;
  }
}

async function drain(server: Server, router: Router, { engine, dispatcher }: App, oldWork: Chores): Promise<void> {
  const deadline = Date.now() + DRAIN_MS;
  const until = async (holds: () => boolean): Promise<void> => {
    while (!holds() && Date.now() < deadline) await sleep(20);
  };
  // A caller may be waiting for a run that is queued or asleep. Once none is, such runs are left for the next start.
  dispatcher.isStopped = () => !router.answering;
  // A run under way may still call this server's own webhooks, so the port stays open until all have ended.
  const isQuiet = (): boolean => {
    if (dispatcher.isStopped()) for (const run of engine.runs()) run.evict();
    return engine.load === 0 && !router.answering;
  };
  await until(isQuiet);
  await oldWork.stop();
  // Its last look may have started a run.
  await until(isQuiet);
  let closed = false;
  server.close(() => (closed = true));
  // An editor that follows a waiting run never hangs up by itself.
  const patience = Date.now() + 1000;
  await until(() => {
    server.closeIdleConnections();
    return closed || Date.now() > patience;
  });
  server.closeAllConnections();
}
