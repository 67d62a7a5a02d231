import type { StoredCommit } from "../store/runs";
import { bySize } from "../value/batches";
import { sparedIn } from "./appends";

const BATCH_LENGTH = 100_000;

/** As it is read, which may be far more than is stored. */
export function sizeOf({ steps, texts }: StoredCommit): number {
  return steps.length + sparedIn(steps) + (texts?.length ?? 0);
}

/** Small enough that webhooks are answered between them, however long the run is. */
export function inBatches(commits: StoredCommit[]): StoredCommit[][] {
  return bySize(commits, sizeOf, BATCH_LENGTH);
}
