/** Splits a list into runs of no more than `limit` in size, and `most` in number. An item that is larger stands alone. */
export function bySize<T>(all: T[], sizeOf: (item: T) => number, limit: number, most = all.length): T[][] {
  const batches: T[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const item of all) {
    const more = sizeOf(item);
    if (size + more > limit || batches.at(-1)?.length === most) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(item);
    size += more;
  }
  return batches;
}
