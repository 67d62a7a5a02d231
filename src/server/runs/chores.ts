import { setTimeout as sleep } from "node:timers/promises";
import { HooklineError, messageOf } from "../../value/error";
import type { App } from "../app";

export function logFailure(app: App, error: unknown): void {
  // The store has logged its own.
  if (!(error instanceof HooklineError && error.code === "unavailable")) app.log(messageOf(error));
}

/** Work that a server does again and again, until it stops. */
export class Chores {
  private readonly stopper = new AbortController();
  private readonly loops: Promise<void>[] = [];

  constructor(private readonly app: App) {}

  /** `work` gives true to be called again at once. */
  every(ms: number, work: (signal: AbortSignal) => Promise<unknown>): this {
    const { signal } = this.stopper;
    const loop = async (): Promise<void> => {
      while (!signal.aborted) {
        const again = await work(signal).catch((error) => logFailure(this.app, error));
        // On the clock's own beat, so that a schedule fires at the start of its second.
        if (again !== true) await sleep(ms - (Date.now() % ms) + 1, undefined, { signal }).catch(() => undefined);
      }
    };
    this.loops.push(loop());
    return this;
  }

  async stop(): Promise<void> {
    this.stopper.abort();
    await Promise.all(this.loops);
  }
}
