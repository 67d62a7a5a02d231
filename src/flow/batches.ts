import { bySize } from "../value/batches";

/** How many flows one call of the API carries at most. */
export const MOST_AT_ONCE = 200;
const BATCH_LENGTH = 500_000;

/** Groups flows, by the length of their text, so that no call is large or holds the server up for long. */
export function inBatches<T>(all: T[], lengthOf: (flow: T) => number): T[][] {
  return bySize(all, lengthOf, BATCH_LENGTH, MOST_AT_ONCE);
}
