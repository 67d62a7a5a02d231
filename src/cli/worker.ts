import { resolve } from "node:path";
import { startWorker } from "../server/cluster/worker";
import { createLog } from "../server/log";
import { readSettings } from "../server/settings";
import { type ExitCode, print, tell } from "./output";
import { runUntil, stopSignal } from "./stop";

export async function worker({ data }: { data: string }): Promise<ExitCode> {
  const settings = readSettings(process.env);
  const running = await startWorker(resolve(data), { settings, log: createLog(settings.logLevel) }, () =>
    tell("Waiting for the cluster's first server, to learn its address. With HOOKLINE_PUBLIC_URL there is no need."),
  );
  const stopped = stopSignal();
  print("The Hookline worker is running.");
  return runUntil(stopped, running);
}
