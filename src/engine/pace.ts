import { setImmediate } from "node:timers/promises";
import type { Work } from "../value/work";

const STRETCH_MS = 3;

/** An immediate that is set while the event loop polls comes before the next poll. The second comes after it. */
export async function breathe(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

let lastPause = Promise.resolve();

/** Times long work. Those who pause go on one at a time, so that many together hold the server no longer than one. */
export class Stretch {
  private began = performance.now();

  /** Lets the server see to others, if it is time to. */
  pause(): Promise<void> | undefined {
    if (performance.now() - this.began < STRETCH_MS) return undefined;
    lastPause = lastPause.then(breathe);
    return lastPause.then(() => {
      this.began = performance.now();
    });
  }
}

/** Does `work`, and lets the server see to others meanwhile. */
export async function paced<T>(work: Work<T>): Promise<T> {
  for (const stretch = new Stretch(); ; await stretch.pause()) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** Lets the server see to others between one batch and the next. */
export async function bitByBit<T, R>(batches: T[], work: (batch: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const batch of batches) {
    if (results.length > 0) await breathe();
    results.push(work(batch));
  }
  return results;
}
