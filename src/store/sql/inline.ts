import type { StoredCommit } from "../runs";

/** A first commit up to this long goes into the run's row, which is rewritten when its status changes. */
const INLINE_LENGTH = 3000;

export function isInline({ seq, steps, sealed, texts }: StoredCommit): boolean {
  return seq === 0 && !texts && steps.length + (sealed?.length ?? 0) <= INLINE_LENGTH;
}
