import type { ChatTurn } from "../engine/chat";
import type { RunRef } from "../engine/run-id";
import type { RunMode, RunStatus } from "../engine/step";

/** For how long a dedupe key leads to its run. */
export const DEDUPE_MS = 7 * 86_400_000;

export interface Part {
  node: string;
  /** Only this node may reach outside. It runs whatever became of the nodes before it. */
  alone?: boolean;
  /** With `alone`: the one turn to take of each loop around it. The first, by default. */
  turn?: number[];
}

/** How a run came about, where there is more to it than a webhook. */
export interface RunMeta {
  /** For a test of a part of the flow: the node that it ends at. */
  part?: Part;
  /** A test that takes pinned nodes from their pins. */
  pins?: boolean;
  /** The live run whose data a test stood on. */
  dataOf?: string;
  /** `flows` are the ids of all the flows that are calling, outermost first. `address` is what the parent waits for. It has a `teamId` if that is another team's. */
  parent?: { id: string; key: number; origin: string; address: string; flows: string[]; teamId?: string };
  /** The ids of the other teams that it works for, outermost first. */
  guests?: string[];
  chat?: ChatTurn;
  /** The id of the run whose failure this one was told of. */
  failureOf?: string;
  /** The time of its schedule that it is for. */
  due?: number;
}

export interface NewRun {
  token: string;
  flowId: string;
  versionId: number;
  mode: RunMode;
  startedAt: number;
  dedupe?: string;
  retryOf?: string;
  origin?: string;
  meta?: RunMeta;
  /** It is only stored, to be taken up when its turn comes. */
  queue?: {
    /** It counts towards its flow's limit. */
    limited: boolean;
    /** Nobody waits for it on this server, so any in the cluster may take it. */
    anywhere?: boolean;
  };
}

export interface StoredCommit {
  seq: number;
  /** A JSON array of steps, masked. */
  steps: string;
  sealed?: string | null;
  /** The long texts that its steps point into, in UTF-8. */
  texts?: Uint8Array | null;
}

/** A value of a flow's state, or a chat. */
export interface Kept {
  sealed: string;
  /** The ids of the files that it holds, as JSON. Retention leaves those alone. */
  files: string | null;
}

/** What else changes along with a commit. */
export interface Effects {
  /** The files that its steps name. */
  files?: { id: string; size: number }[];
  /** The run now waits, for a time or for a signal later than `seen`; or with null it no longer does. With `stays`, it waits in memory. */
  wait?: { wakeAt: number | null; seen: number; stays?: boolean } | null;
  /** Written to the flow's state, masked and sealed. */
  state?: Record<string, Kept & { shown: string }>;
  chat?: Kept;
  signal?: { origin: string; address: string };
  /** The run stays due until another flow has been told of its failure. */
  reportsFailure?: boolean;
}

/** What one run adds to its journal in one transaction. */
export interface Commit extends StoredCommit {
  key: number;
  /** As the run was taken up with. A new run has 0. */
  epoch?: number;
  /** With commit 0. */
  row?: NewRun;
  /** With the last commit. */
  end?: { status: RunStatus; ms: number; error?: string };
  effects?: Effects;
}

export interface StoredRun extends RunRef {
  teamId: string;
  flowId: string;
  /** The flow's name. */
  flow: string;
  versionId: number;
  version: number | null;
  mode: RunMode;
  status: RunStatus | "queued";
  startedAt: number;
  ms: number | null;
  /** JSON. */
  error: string | null;
  retryOf: string | null;
  /** For a retry, the id of the first run of its line. */
  origin: string | null;
  meta?: RunMeta;
}

export interface RunWithJournal {
  run: StoredRun;
  commits: StoredCommit[];
}

/** Something that a run was waiting for, or will. It is addressed to a line of retries, by the id of its first run. */
export interface Signal {
  id: number;
  address: string;
  /** Sealed, or empty. */
  payload: string;
}

export interface RunStore {
  /**
   * Resolves once the commit is synced. Commits that are ready together share one transaction. It rejects with
   * `conflict` for a new run whose delivery, retry, scheduled time or failure has a run already, and with `gone` for a
   * run that another server has taken over. After any other error it may be tried again.
   */
  commit(commit: Commit): Promise<void>;
  lastKey(): Promise<number>;
  /** The run with its commits from `fromSeq` on. */
  get(teamId: string, ref: RunRef, fromSeq: number): Promise<RunWithJournal | undefined>;
  /** The number of the last commit of each of these runs. */
  lastCommits(keys: number[]): Promise<{ key: number; teamId: string; seq: number }[]>;
  /** The latest run of the flow that had this dedupe key at `since` or later. Retention may have left only its `ref`. */
  findDelivery(
    teamId: string,
    flowId: string,
    dedupe: string,
    since: number,
  ): Promise<({ ref: RunRef } & Partial<RunWithJournal>) | undefined>;
  /** The run that retries this one, if there is one. */
  retryOf(teamId: string, id: string): Promise<RunRef | undefined>;
  /** By a flow's id, the time up to which its schedule has fired. Null if it is not published. */
  firedUntil(flowIds: string[]): Promise<Record<string, number | null>>;
  /** The keys of up to `limit` of the flow's unfinished runs. */
  unfinished(teamId: string, flowId: string, mode: RunMode | undefined, limit: number): Promise<number[]>;
  /**
   * Stores a signal unless the address has one. It gives the line's unfinished run, which is now due, or the payload that
   * was there first; or neither if no run of the line is unfinished. With no `payload`, it only looks.
   */
  signal(origin: RunRef & { id: string }, address: string, payload?: string): Promise<{ key?: number; taken?: string }>;
  signals(origin: string, afterId: number): Promise<Signal[]>;
  state(
    teamId: string,
    flowId: string,
    mode: RunMode,
  ): Promise<{ key: string; shown: string; sealed: string; updatedAt: number }[]>;
  /** With no `value`, the key is deleted. */
  setState(
    teamId: string,
    flowId: string,
    mode: RunMode,
    key: string,
    value?: { shown: string; sealed: string },
  ): Promise<void>;
}
