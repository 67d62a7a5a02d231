import { setImmediate } from "node:timers/promises";
import type { StoredCommit } from "../store/runs";
import { bySize } from "../value/batches";

const BATCH_LENGTH = 100_000;

export function sizeOf({ steps, texts }: StoredCommit): number {
  return steps.length + (texts?.length ?? 0);
}

/** Small enough that webhooks are answered between them, however long the run is. */
export function inBatches(commits: StoredCommit[]): StoredCommit[][] {
  return bySize(commits, sizeOf, BATCH_LENGTH);
}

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
