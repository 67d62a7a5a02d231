import { setImmediate } from "node:timers/promises";

/** An immediate that is set while the event loop polls comes before the next poll. The second comes after it. */
export async function breathe(): Promise<void> {
  await setImmediate();
  await setImmediate();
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
