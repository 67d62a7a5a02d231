import type { RunMode, RunStatus } from "../engine/step";
import type { RunStore, StoredRun } from "./runs";

export interface RunFilter {
  flowId?: string;
  mode?: RunMode;
  status?: RunStatus;
  /** The number of a published version of `flowId`. */
  version?: number;
  /** Found anywhere in a run's data, in any case of ASCII letters. */
  text?: string;
  /** Only runs whose key is at least `from`, and lower than `before`. */
  from?: number;
  before?: number;
  oldestFirst?: boolean;
  limit: number;
}

export interface RunPage {
  /** Newest first, unless asked otherwise. `opening` is the first commit's steps, if they are short. */
  runs: (StoredRun & { opening: string | null })[];
  /** The `before` of the next page, or oldest first its `from`, if there may be one. A search gives short pages rather than take long. */
  next?: number;
}

export interface Tally {
  runs: number;
  failed: number;
  /** The durations of the latest runs. */
  sample: number[];
}

export interface Statistics {
  /** One for each pair of neighbouring `bounds`. */
  buckets: Tally[];
  /** Only for the whole team: its busiest flows. */
  flows: (Tally & { id: string; name: string })[];
  /** Only for one flow: the short commits of its latest runs. */
  steps: string[];
}

/** The reads that can take long. They never hold up a commit. */
export interface HistoryStore {
  list(teamId: string, filter: RunFilter): Promise<RunPage>;
  /** For whoever only looks at a run, whose journal may be long. */
  get: RunStore["get"];
  /** Of live runs. `bounds` are keys. */
  statistics(teamId: string, flowId: string | undefined, bounds: number[]): Promise<Statistics>;
  /** How many runs of every team are unfinished, by status. */
  unfinishedCounts(): Promise<Record<string, number>>;
  /** The bytes that the database uses, and those of the files beside it. */
  size(): Promise<{ database: number; files: number }>;
}

export interface Pruning {
  /** Runs with keys from here on are looked at. */
  from: number;
  /** No run with a key from here on is. */
  before: number;
  /** A run is deleted if it ended before this time, and a failed live run if it ended before `failedEnded`. */
  ended: number;
  failedEnded: number;
  /** It looks at no more runs than hold about this much, but at one at least. */
  bytes?: number;
  /** For when others may prune too: it frees no more than brings the database and the files down to this size. */
  downTo?: number;
  limit: number;
}

export interface Deleted {
  count: number;
  /** The files that no run names any more. */
  files: { id: string; size: number }[];
}

export interface RetentionStore {
  /** Looks at up to `limit` runs, oldest first, and gives their space back. `next` is absent once it finds none. */
  prune(pruning: Pruning): Promise<Deleted & { seen: number; next?: number; database: number }>;
  /** Deletes up to `limit` each of the dedupe keys, idle chats and tested drafts from before these times, and tells how many. */
  pruneRest(deliveriesKey: number, time: number, limit: number): Promise<number>;
  /** Forgets, and gives the ids of, up to `limit` files that outlived their runs in a state or a chat, and are now let go. */
  releaseFiles(limit: number): Promise<string[]>;
  /** Does a little of the upkeep that `size` and the disk need, and gives 0 once none is left. */
  tidy(): Promise<number>;
  /** Lets the database's file shrink now, rather than after enough further writes. */
  checkpoint(): Promise<void>;
  /** Deletes up to `limit` runs of the flow. */
  deleteOfFlow(teamId: string, flowId: string, limit: number): Promise<Deleted>;
  /** Deletes up to `limit` runs whose flow is gone. A server may start one before it hears that another deleted the flow. */
  deleteOfNoFlow(limit: number): Promise<Deleted>;
}
