import Sqlite from "better-sqlite3";
import { journalWriter } from "./journal";
import { type Batch, COMMIT_WIDTH, type FlatCommit, SYNCED, unpackCommit } from "./messages";
import type { Thread } from "./thread";

/** This many commits in a row must have come alone and been quick. */
const CALM_COMMITS = 8;
const QUICK_MS = 2;
const LONGEST = 16_384;
/** One in this many goes to the store's thread all the same, since that makes the checkpoints. */
const ROUND = 100;

/**
 * On a quiet server with a quick disk, waking the store's thread and being woken by it takes as long as the sync. So a
 * small commit that comes alone is then written on this thread, synced in the same way.
 */
export class Shortcut {
  private calm = 0;
  private client?: Sqlite.Database;
  private writeHere?: (commit: FlatCommit) => void;

  constructor(
    private readonly path: string,
    private readonly thread: Thread,
  ) {}

  /** Resolves once the batch is synced, here or by the thread, with the keys of the refused runs. */
  write(batch: Batch): Promise<number[]> | number[] {
    const { commits, entries } = batch;
    if (!this.thread.isIdle || commits.length !== COMMIT_WIDTH || entries.length > 0) {
      this.calm = 0;
      return this.thread.write(batch);
    }
    const began = performance.now();
    const note = (refused: number[]): number[] => {
      this.calm = performance.now() - began < QUICK_MS ? this.calm + 1 : 0;
      return refused;
    };
    const commit = unpackCommit(commits, 0);
    const isSmall = !commit.row && !commit.effects && !commit.texts && commit.steps.length <= LONGEST;
    const written = isSmall && this.calm >= CALM_COMMITS && this.calm % ROUND !== 0 && this.tryWriting(commit);
    return written ? note([]) : this.thread.write(batch).then(note);
  }

  close(): void {
    this.client?.close();
  }

  /** What fails here is left to the thread, which can wait for a lock, and tells why. */
  private tryWriting(commit: FlatCommit): boolean {
    try {
      if (!this.writeHere) {
        this.client ??= new Sqlite(this.path, { timeout: 0 });
        this.client.exec(`${SYNCED}; pragma wal_autocheckpoint = 0; pragma cache_size = -1000`);
        this.writeHere = this.client.transaction(journalWriter(this.client));
      }
      this.writeHere(commit);
      return true;
    } catch {
      return false;
    }
  }
}
