import { eq, sql } from "drizzle-orm";
import { detailsOf, hasOccasion, isInline, occasionTaker } from "../sql/begin";
import { effectWriter } from "../sql/effects";
import { placeholders } from "../sql/queries";
import type { Session } from "../sql/session";
import type { Database } from "./database";
import { COMMIT_WIDTH, type FlatCommit, type PackedCommits, unpackCommit } from "./messages";
import { commits, runs } from "./schema-runs";

/**
 * The hot path: prepared once, and called inside the transaction of a whole group. It adds the keys of the new runs
 * that it refuses to `refused`. No epoch is checked, since only one process can have the database.
 */
export function commitWriter(
  db: Database,
  session: Session,
): (packed: PackedCommits, refused: number[]) => Promise<void> {
  const ofRun = placeholders("key", "token", "flowId", "versionId", "mode", "startedAt");
  const ofEnd = placeholders("status", "ms", "error");
  const ofSteps = placeholders("steps", "sealed");
  const theRun = eq(runs.key, ofRun.key);
  const insertRun = db
    .insert(runs)
    .values({ ...ofRun, ...ofEnd, ...ofSteps })
    .prepare();
  const describe = db
    .update(runs)
    .set(placeholders("status", "retryOf", "origin", "limited", "chat", "parentKey", "meta"))
    .where(theRun)
    .prepare();
  const append = db
    .insert(commits)
    .values({ runKey: ofRun.key, ...placeholders("seq", "texts"), ...ofSteps })
    .prepare();
  const endRun = db
    .update(runs)
    .set({ ...ofEnd, wakeAt: sql`null` })
    .where(theRun)
    .prepare();
  const takeOccasion = occasionTaker(session);
  const writeEffects = effectWriter(session);

  function write(commit: FlatCommit): void {
    const inline = isInline(commit);
    if (commit.seq === 0) insertRun.run(inline ? commit : { ...commit, steps: null, sealed: null });
    else if (commit.status !== "running") endRun.run(commit);
    if (!inline) append.run(commit);
  }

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
