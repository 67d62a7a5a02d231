import type { NewEntry } from "../audit";
import type { Commit, Effects, NewRun } from "../runs";

/** The size that the WAL is cut back to when it starts over. */
export const WAL_BYTES = 64 * 2 ** 20;

type Cell = string | number | Uint8Array | NewRun | Effects | null;

/** Commits as one flat array, which crosses to the store's thread several times faster than objects. */
export type PackedCommits = Cell[];

const CELLS = [
  "key",
  "seq",
  "steps",
  "sealed",
  "texts",
  "status",
  "ms",
  "error",
  "token",
  "flowId",
  "versionId",
  "mode",
  "startedAt",
  "row",
  "effects",
] as const;
export const COMMIT_WIDTH = CELLS.length;

export type FlatCommit = Record<(typeof CELLS)[number], Cell> & {
  key: number;
  steps: string;
  sealed: string | null;
  seq: number;
  texts: Uint8Array | null;
  /** Only for a new run that has more to it than the cells before. */
  row: NewRun | null;
  effects: Effects | null;
};

/** In the order of `CELLS`. */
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
  const flat: Record<string, Cell | undefined> = {};
  for (let i = 0; i < COMMIT_WIDTH; i++) flat[CELLS[i] as string] = packed[at + i];
  return flat as FlatCommit;
}

export type Call = { id: number; part: string; method: string; args: unknown[] };
/** What shares one transaction with all the other batches that are ready. Its result is the keys of the refused runs. */
export type Batch = { id: number; commits: PackedCommits; entries: NewEntry[] };
export type Request = Call | Batch;
export type Response = { ids: number[]; result?: unknown; error?: string };
