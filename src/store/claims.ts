import type { RunWithJournal, Signal, StoredRun } from "./runs";

/** A run that this process has taken up. */
export interface Loaded extends RunWithJournal {
  /** Its commits must carry this. */
  epoch: number;
  /** How often in a row a server stopped while it was running. */
  recoveries: number;
  signals: Signal[];
  /** For a run that has not started: its flow's state and its chat, sealed. */
  kept?: { state: Record<string, string>; chat?: string };
}

export interface Standing {
  key: number;
  status: StoredRun["status"];
  /** 0 if a signal has come. */
  wakeAt: number | null;
}

/**
 * Who advances which run. To take a run up marks it as running and raises its epoch, after which nobody who had it
 * before can commit to it. Only in a cluster does a run have an owner.
 */
export interface ClaimStore {
  /** Takes up those runs that have started, have not ended, and are no other server's. */
  claim(keys: number[]): Promise<Loaded[]>;
  /** Takes up those runs that have not ended, from whoever has them. */
  seize(keys: number[]): Promise<Loaded[]>;
  /**
   * Takes up to `room` queued runs in order, as far as the flow's `limit` and the order within each chat allow. Those
   * that this server brought and has to leave queued are from then on for any server.
   */
  admit(flowId: string, limit: number | undefined, room: number): Promise<Loaded[]>;
  /** The ids of the flows that have queued runs, `atLeast` of them or by default one. */
  queuedFlows(atLeast?: number): Promise<string[]>;
  /** The version of the flow's latest queued run that its limit holds. */
  queuedVersion(flowId: string): Promise<{ teamId: string; versionId: number } | undefined>;
  /** The runs with no owner that are due by `time`, and the failed ones that are yet to be reported, earliest first. */
  due(time: number, limit: number): Promise<Standing[]>;
  /** Those of these runs whose failure is yet to be reported. */
  unreported(keys: number[]): Promise<StoredRun[]>;
  /** Notes that nobody is to be told of this run's failure. */
  dropReport(key: number): Promise<void>;
  /** The unfinished runs that are this server's. */
  held(): Promise<(Standing & { flowId: string })[]>;
  /** The servers that have unfinished runs. */
  owners(): Promise<string[]>;
  /**
   * Takes a server's runs from it, and gives how many. Those that were running are due, with one more recovery
   * counted. Null is a server that was in no cluster. With `waiting`, it takes only those of these runs that wait.
   */
  release(owner: string | null, waiting?: number[]): Promise<number>;
}
