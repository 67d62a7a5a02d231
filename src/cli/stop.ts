import type { Running } from "../server/work";
import { EXIT, tell } from "./output";

/** A second signal does not wait. Nothing is lost by that: unfinished runs go on at the next start. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    let first: number | undefined;
    const onSignal = (): void => {
      // One Ctrl-C arrives twice, from the terminal and from npm.
      if (first !== undefined && Date.now() - first > 500) process.exit(EXIT.done);
      first ??= Date.now();
      resolve();
    };
    process.on("SIGTERM", onSignal).on("SIGINT", onSignal);
  });
}

export async function runUntil(stopped: Promise<void>, { app, close }: Running): Promise<never> {
  await stopped;
  if (app.engine.load > 0) tell("Stopping once the runs under way have finished. Press Ctrl-C again to stop now.");
  await close();
  // No timer or socket that a library has left may keep the process alive.
  process.exit(EXIT.done);
}
