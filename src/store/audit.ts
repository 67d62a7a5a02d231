/** The actions that come by the thousand. Only so many of them are kept. */
export const CALLS = ["ran", "used"];
/** One entry stands for repeats of a change or a test for this long. */
export const FOLD_MS = 15 * 60_000;

/** It holds names and no references, so that it outlives the account and the thing that it tells of. */
export interface NewEntry {
  teamId: string;
  at: number;
  actor: string;
  /** Empty unless the actor is a person. */
  email: string;
  action: string;
  kind: string;
  name: string;
  subjectId: string | null;
  detail: string | null;
  run: string | null;
}

export interface AuditEntry extends Omit<NewEntry, "teamId"> {
  /** It grows with time. */
  key: number;
  /** How often it happened, from `at` to `lastAt`. */
  times: number;
  lastAt: number;
  /** The subject's name before this change renamed it. */
  formerly: string | null;
}

export interface AuditFilter {
  /** A name or an email address. */
  actor?: string;
  action?: string;
  kind?: string;
  /** A name or an id. */
  subject?: string;
  text?: string;
  since?: number;
  until?: number;
}

export interface AuditPage {
  entries: AuditEntry[];
  /** Where the next page begins. A page can be short, or empty, and still have one. */
  next?: number;
}

export type AuditTally = Pick<NewEntry, "actor" | "email" | "action" | "kind"> & { count: number };

export interface AuditReader {
  /** The newest first, from below the key `before`. */
  list(teamId: string, filter: AuditFilter, limit: number, before?: number): Promise<AuditPage>;
}

export interface AuditStore {
  /** Entries that are ready together share one sync. */
  append(entry: NewEntry): Promise<void>;
  /** How many entries there are of each sort. */
  tallies(teamId: string): Promise<AuditTally[]>;
  /** Deletes up to `limit` entries of any team from before `time`, and says how many. */
  prune(time: number, limit: number): Promise<number>;
  /** The teams that have more than `most` calls, and how many more. */
  surplus(most: number): Promise<{ teamId: string; count: number }[]>;
  /** Looks at `limit` entries from the key `from` on, and deletes the calls among them, but leaves the team `most`. */
  pruneCalls(teamId: string, from: number, limit: number, most: number): Promise<{ count: number; next?: number }>;
}
