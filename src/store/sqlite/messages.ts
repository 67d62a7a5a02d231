import type { NewEntry } from "../audit";
import type { Commit, Effects, NewRun, StoredCommit } from "../runs";

/** The size that the WAL is cut back to when it starts over. */
export const WAL_BYTES = 64 * 2 ** 20;

/** For each connection that writes. */
export const SYNCED = `pragma synchronous = full; pragma journal_size_limit = ${WAL_BYTES}`;

type Cell = string | number | Uint8Array | NewRun | Effects | null;

/** Commits as one flat array, which crosses to the store's thread several times faster than objects. */
export type PackedCommits = Cell[];

export interface FlatCommit extends Required<StoredCommit> {
  key: number;
  status: string;
  ms: Cell;
  error: Cell;
  token: Cell;
  flowId: Cell;
  versionId: Cell;
  mode: Cell;
  startedAt: Cell;
  /** Only for a new run that has more to it than the cells before. */
  row: NewRun | null;
  effects: Effects | null;
}

export const COMMIT_WIDTH = 15;

export function packCommit(packed: PackedCommits, { key, seq, steps, sealed, texts, effects, row, end }: Commit): void {
  packed.push(
    key,
    seq,
    steps,
    sealed ?? null,
    texts ?? null,
    end?.status ?? "running",
    end?.ms ?? null,
    end?.error ?? null,
  );
  if (!row) packed.push(null, null, null, null, null, null, effects ?? null);
  else {
    const isRare = row.dedupe ?? row.retryOf ?? row.meta ?? row.queue;
    packed.push(row.token, row.flowId, row.versionId, row.mode, row.startedAt, isRare ? row : null, effects ?? null);
  }
}

export function unpackCommit(packed: PackedCommits, at: number): FlatCommit {
  const [key, seq, steps, sealed, texts, status, ms, error, token, flowId, versionId, mode, startedAt, row, effects] =
    packed.slice(at, at + COMMIT_WIDTH);
  return {
    key,
    seq,
    steps,
    sealed,
    texts,
    status,
    ms,
    error,
    token,
    flowId,
    versionId,
    mode,
    startedAt,
    row,
    effects,
  } as FlatCommit;
}

export type Call = { id: number; part: string; method: string; args: unknown[] };
/** What shares one transaction with all the other batches that are ready. Its result is the keys of the refused runs. */
export type Batch = { commits: PackedCommits; entries: NewEntry[] };
export type Request = Call | (Batch & { id: number });
export type Response = { ids: number[]; result?: unknown; error?: string };
