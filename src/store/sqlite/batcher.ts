import { sizeOf } from "../../engine/batches";
import { breathe } from "../../engine/pace";
import type { NewEntry } from "../audit";
import type { Commit } from "../runs";
import { hasOccasion } from "../sql/begin";
import { refused } from "../sql/errors";
import { type Batch, COMMIT_WIDTH, packCommit } from "./messages";

/**
 * Commits travel at the end of each turn of the event loop, or as soon as there are this many. Without the second rule
 * one turn takes in every waiting request, and the two threads then take turns at being idle.
 */
const BATCH = 12;
const LONG_COMMIT = 2 ** 19;

interface Open extends Batch {
  /** With the keys of the refused runs. */
  synced: Promise<number[]>;
  settle(refused: number[] | Promise<number[]>): void;
}

/** Gathers the commits and audit entries that are ready together. */
export class Batcher {
  private open?: Open;
  private last: Promise<unknown> = Promise.resolve();
  private lastLong: Promise<unknown> = Promise.resolve();

  constructor(private readonly write: (batch: Batch) => number[] | Promise<number[]>) {}

  readonly commit = (commit: Commit): Promise<void> => {
    if (sizeOf(commit) < LONG_COMMIT) return this.join(commit);
    // The requests that came while it was being made get their sync first, so that none waits for both.
    const synced = breathe()
      .then(() => this.last.catch(() => undefined))
      .then(() => this.join(commit));
    this.lastLong = Promise.allSettled([this.lastLong, synced]).then(() => undefined);
    return synced;
  };

  readonly append = async (entry: NewEntry): Promise<void> => {
    const { entries, synced } = this.batch();
    entries.push(entry);
    await synced;
  };

  /** Resolves once all that it was given has been tried. */
  async idle(): Promise<void> {
    await this.lastLong;
    await this.last.catch(() => undefined);
  }

  private join(commit: Commit): Promise<void> {
    const { commits, synced } = this.batch();
    packCommit(commits, commit);
    if (commits.length >= BATCH * COMMIT_WIDTH) this.flush();
    if (!commit.row || !hasOccasion(commit.row)) return synced as Promise<unknown> as Promise<void>;
    return synced.then((keys) => (keys.includes(commit.key) ? Promise.reject(refused()) : undefined));
  }

  private batch(): Open {
    if (!this.open) {
      let settle!: Open["settle"];
      const synced = new Promise<number[]>((resolve) => (settle = resolve));
      this.open = { commits: [], entries: [], synced, settle };
      this.last = synced;
      setImmediate(this.flush);
    }
    return this.open;
  }

  private readonly flush = (): void => {
    this.open?.settle(this.write(this.open));
    this.open = undefined;
  };
}
