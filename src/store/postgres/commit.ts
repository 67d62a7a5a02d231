import { isEmpty, memoize } from "lodash-es";
import { LONGEST_IN_CLUSTER } from "../../flow/rules";
import { codeOf } from "../../value/error";
import type { Commit, Effects } from "../runs";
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

/** A name that may be too long for the index would fail its whole batch. */
function isOnlyState({ state = {}, ...others }: Effects): boolean {
  const names = Object.keys(state);
  return isEmpty(others) && names.length > 0 && names.every(({ length }) => length <= LONGEST_IN_CLUSTER);
}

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

/** Commits to PostgreSQL. Those that touch only their own run, or its state too, share a statement, and the others get a transaction each. */
export class Committer {
  private readonly batches = this.inBatches(BATCHES_AT_ONCE, false);
  /** Apart, so that no other commit waits for a name that another server holds. Two at once would wait for each other. */
  private readonly stateBatches = this.inBatches(1, true);
  private readonly underWay = new Set<Promise<unknown>>();
  /** New runs whose callers were refused, though the database may have stored them before the connection broke. */
  private doubtful: Commit[] = [];

  constructor(private readonly postgres: Postgres) {}

  readonly commit = async (commit: Commit): Promise<void> => {
    const outcome = await this.write(commit);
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
    await Promise.allSettled([this.batches.idle(), this.stateBatches.idle(), ...this.underWay]);
  }

  private write(commit: Commit): Promise<Outcome | undefined> {
    const { row, effects } = commit;
    if (!effects && !(row && hasOccasion(row))) return this.batches.add(commit);
    return !row && effects && isOnlyState(effects) ? this.stateBatches.add(commit) : this.alone(commit);
  }

  private inBatches(atOnce: number, withState: boolean): Groups<Commit, Outcome | undefined> {
    return new Groups({ atOnce, patienceMs: 0, sizeOf: batchSize, write: (batch) => this.together(batch, withState) });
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

  private async together(batch: Commit[], withState: boolean): Promise<(Outcome | undefined)[]> {
    let sent = false;
    try {
      const outcomes = await this.postgres.transaction("none", (session) => {
        sent = true;
        return writeCommits(session, batch, withState);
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
