/** How many flows one call of the API carries at most. */
export const MOST_AT_ONCE = 200;
const BATCH_LENGTH = 500_000;

/** Groups flows, by the length of their text, so that no call is large or holds the server up for long. */
export function inBatches<T>(all: T[], lengthOf: (flow: T) => number): T[][] {
  const batches: T[][] = [];
  let room = 0;
  for (const flow of all) {
    room -= lengthOf(flow);
    if (room >= 0 && (batches.at(-1)?.length ?? MOST_AT_ONCE) < MOST_AT_ONCE) batches.at(-1)?.push(flow);
    else {
      batches.push([flow]);
      room = BATCH_LENGTH - lengthOf(flow);
    }
  }
  return batches;
}
