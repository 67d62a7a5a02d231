import type Sqlite from "better-sqlite3";
import type { Batch } from "./messages";

const LONG_FIELD = 2 ** 14;
const MOST_BYTES = 3 * 2 ** 20;

/**
 * The writing thread commits no run during a checkpoint, which takes the longer the more it copies. So long commits
 * bring it forward. What this gives is told of each group that was written.
 */
export function earlyCheckpoints(
  client: Sqlite.Database,
  attempt: (work: () => void) => void,
): (group: Batch[]) => void {
  let bytes = 0;
  return (group) => {
    for (const { commits } of group)
      for (const field of commits)
        if ((typeof field === "string" || field instanceof Uint8Array) && field.length > LONG_FIELD)
          bytes += field.length;
    if (bytes < MOST_BYTES) return;
    bytes = 0;
    // The commits that have waited for this group go first.
    setImmediate(attempt, () => void (client.open && client.pragma("wal_checkpoint(passive)")));
  };
}
