import { eq, sql } from "drizzle-orm";
import { detailsOf, hasOccasion, occasionTaker } from "../sql/begin";
import { effectWriter } from "../sql/effects";
import { placeholders } from "../sql/queries";
import type { Session } from "../sql/session";
import type { Database } from "./database";
import { journalWriter } from "./journal";
import { COMMIT_WIDTH, type PackedCommits, unpackCommit } from "./messages";
import { runs } from "./schema-runs";

/**
 * Prepares the statements that write commits. What it gives is called inside the transaction of a whole group, and adds
 * the keys of the new runs that it refuses to `refused`. No epoch is checked, since only one process can have the
 * database.
 */
export function commitWriter(
  db: Database,
  session: Session,
): (packed: PackedCommits, refused: number[]) => Promise<void> {
  const write = journalWriter(db.$client);
  const describe = db
    .update(runs)
    .set(placeholders("status", "retryOf", "origin", "limited", "chat", "parentKey", "meta"))
    .where(eq(runs.key, sql.placeholder("key")))
    .prepare();
  const takeOccasion = occasionTaker(session);
  const writeEffects = effectWriter(session);

  return async (packed, refused) => {
    for (let at = 0; at < packed.length; at += COMMIT_WIDTH) {
      const commit = unpackCommit(packed, at);
      const { key, status, row, effects } = commit;
      if (row && hasOccasion(row) && !(await takeOccasion(key, row))) {
        refused.push(key);
        continue;
      }
      write(commit);
      if (row) describe.run({ key, status: row.queue && status === "running" ? "queued" : status, ...detailsOf(row) });
      if (effects) await writeEffects(key, status !== "running", effects);
    }
  };
}
