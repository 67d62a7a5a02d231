import { memoize } from "lodash-es";
import { codeOf } from "../../value/error";
import type { Commit } from "../runs";
import { hasOccasion, occasionTaker } from "../sql/begin";
import { effectWriter } from "../sql/effects";
import { lost, refused, unavailable } from "../sql/errors";
import type { Postgres } from "./database";
import { Groups } from "./groups";
import type { PostgresSession } from "./session";
import { type Outcome, writeCommits } from "./write";

/** While these are under way, the next batch gathers. */
const BATCHES_AT_ONCE = 2;
const BATCH_COMMITS = 500;
const BATCH_BYTES = 8 * 2 ** 20;

const writersOf = memoize((session: PostgresSession) => ({
  takeOccasion: occasionTaker(session),
  writeEffects: effectWriter(session),
}));
writersOf.cache = new WeakMap();

function batchSize(line: { item: Commit }[]): number {
  const keys = new Set<number>();
  let bytes = 0;
  for (const { item: commit } of line) {
    // A run that was lost and taken up again may have a commit of each epoch.
    if (keys.has(commit.key)) break;
    bytes += commit.steps.length + (commit.texts?.length ?? 0);
    if (keys.add(commit.key).size === BATCH_COMMITS || bytes > BATCH_BYTES) break;
  }
  return keys.size;
}

/** Commits to PostgreSQL. Those that touch only their own run share one statement, and the others get a transaction each. */
export class Committer {
  private readonly batches = new Groups<Commit, Outcome | undefined>({
    atOnce: BATCHES_AT_ONCE,
    patienceMs: 0,
    sizeOf: batchSize,
    write: (batch) => this.together(batch),
  });
  private readonly underWay = new Set<Promise<unknown>>();
  /** New runs whose callers were refused, though the database may have stored them before the connection broke. */
  private doubtful: Commit[] = [];

  constructor(private readonly postgres: Postgres) {}

  readonly commit = async (commit: Commit): Promise<void> => {
    const { row, effects } = commit;
    const outcome = await (effects || (row && hasOccasion(row)) ? this.alone(commit) : this.batches.add(commit));
    if (outcome === "lost") throw lost();
    if (outcome === "clash") throw unavailable();
  };

  /** Deletes the runs in doubt, so that none is taken up after its caller was told to send it again. */
  async settleDoubts(): Promise<void> {
    const doubtful = [...this.doubtful];
    if (doubtful.length === 0) return;
    const text = `with gone as (
      delete from runs where (key, token) in (select * from unnest($1::bigint[], $2::text[])) and epoch = 0 returning key
    ), unnamed as (delete from run_files where run_key in (table gone))
    delete from commits where run_key in (table gone)`;
    const values = [doubtful.map(({ key }) => key), doubtful.map(({ row }) => row?.token)];
    await this.postgres.transaction("none", ({ client }) => client.query({ text }, values));
    const settled = new Set(doubtful);
    this.doubtful = this.doubtful.filter((commit) => !settled.has(commit));
  }

  isInDoubt(key: number): boolean {
    return this.doubtful.some((commit) => commit.key === key);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.batches.idle(), ...this.underWay]);
  }

  private alone(commit: Commit): Promise<Outcome | undefined> {
    const { key, row, end, effects } = commit;
    let sent = false;
    const written = this.postgres.transaction("read committed", async (session) => {
      sent = true;
      const outcome = (await writeCommits(session, [commit])).get(key);
      if (outcome) return outcome;
      const { takeOccasion, writeEffects } = writersOf(session);
      if (row && !(await takeOccasion(key, row))) throw refused();
      if (effects) await writeEffects(key, !!end, effects);
      return undefined;
    });
    written.catch((error) => sent && codeOf(error) === "unavailable" && this.doubt(commit));
    return this.track(written);
  }

  /** A called run's first commit is tried again, and a run that has an occasion is found by that. */
  private doubt(commit: Commit): void {
    const { row } = commit;
    if (row && !row.meta?.parent && !hasOccasion(row)) this.doubtful.push(commit);
  }

  private async together(batch: Commit[]): Promise<(Outcome | undefined)[]> {
    let sent = false;
    try {
      const outcomes = await this.postgres.transaction("none", (session) => {
        sent = true;
        return writeCommits(session, batch);
      });
      return batch.map(({ key }) => outcomes.get(key));
    } catch (error) {
      if (sent) for (const commit of batch) this.doubt(commit);
      throw error;
    }
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const done = (): boolean => this.underWay.delete(work);
    this.underWay.add(work);
    work.then(done, done);
    return work;
  }
}
