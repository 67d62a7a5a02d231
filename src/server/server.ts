import { createServer, type Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { throttle } from "lodash-es";
import type { Handler } from "./api/handler";
import { noteAddress } from "./cluster/address";
import { type CoreOptions, createApp } from "./core";
import { KeptRequest } from "./hooks/incoming";
import { listen } from "./listen";
import { mostConnections } from "./open-files";
import { Router } from "./router";
import { openData, type Running, startWork } from "./work";

export interface ServerOptions extends CoreOptions {
  port: number;
  host: string;
  data: string;
}

/** Above the 60 s after which common proxies drop an idle connection, so that they never reuse one that is closing. */
const KEEP_ALIVE_MS = 65_000;

export async function startServer(options: ServerOptions): Promise<Running> {
  const folder = await openData(options.data, options);

  // The port is taken before anything is published. Requests that come meanwhile wait, so none is told 404.
  const early: Parameters<Handler>[] = [];
  let handle: Handler = (...pair) => void early.push(pair);
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, IncomingMessage: KeptRequest }, (request, response) =>
    handle(request, response),
  );
  limitConnections(server, options);
  try {
    const address = await listen(server, options.port, options.host);
    const app = await createApp(options, folder, options.settings.publicUrl ?? address, address);
    if (app.postgres) await noteAddress(app.store, app.baseUrl);
    const stop = await startWork(app, folder);
    const router = new Router(app);
    handle = router.handle;
    server.on("connection", router.onConnection);
    for (const pair of early.splice(0)) handle(...pair);
    return {
      app,
      close() {
        router.stopping = true;
        return stop({ isAnswering: () => router.answering, close: () => closePort(server) });
      },
    };
  } catch (error) {
    server.close().closeAllConnections();
    await folder.close();
    throw error;
  }
}

/** Node hangs up on a connection past the limit. Those that only linger then make room for the next. */
function limitConnections(server: Server, { settings, log }: ServerOptions): void {
  server.maxConnections = mostConnections(settings.limits.maxRuns);
  const makeRoom = (): void => {
    log(`Connections are being refused, since ${server.maxConnections} are open. Raise the limit of open files.`);
    server.closeIdleConnections();
  };
  server.on("drop", throttle(makeRoom, 1000, { trailing: false }));
}

async function closePort(server: Server): Promise<void> {
  let closed = false;
  server.close(() => (closed = true));
  // An editor that follows a waiting run never hangs up by itself.
  for (const patience = Date.now() + 1000; !closed && Date.now() < patience; await sleep(20))
    server.closeIdleConnections();
  server.closeAllConnections();
}
