import { randomUUID } from "node:crypto";

/** A run's id is its key, which orders runs by time and keeps inserts at the end of the table, and a random token. */
export interface RunRef {
  key: number;
  token: string;
}

const KEYS_PER_MS = 1024;
const ID = /^([0-9a-z]{10,11})-([0-9a-f]{12})$/;

/** The servers of a cluster never make the same key, since each makes only those that leave its `index` over. */
export interface Lane {
  index: number;
  readonly count: number;
}

export const ONLY_LANE: Lane = { index: 0, count: 1 };

export function nextKey(last: number, now: number, { index, count }: Lane): number {
  const least = Math.max(last + 1, now * KEYS_PER_MS);
  return count === 1 ? least : least + ((index - (least % count) + count) % count);
}

export function createRunRefs(lastKey: number, lane = ONLY_LANE): (now: number) => RunRef {
  let key = lastKey;
  return (now) => {
    key = nextKey(key, now, lane);
    // The last group of a UUID is wholly random, and Node draws UUIDs from a pool, which is far cheaper than a call.
    return { key, token: randomUUID().slice(24) };
  };
}

/** The lowest key of a run that starts at `time`. */
export function keyAt(time: number): number {
  return Math.max(0, Math.floor(time)) * KEYS_PER_MS;
}

const HALF = 36 ** 5;

export function formatRunId({ key, token }: RunRef): string {
  // In two halves, because V8 turns small integers into text much faster than doubles.
  return `${Math.floor(key / HALF).toString(36)}${(key % HALF).toString(36).padStart(5, "0")}-${token}`;
}

export function parseRunId(id: string): RunRef | undefined {
  const [, key, token] = ID.exec(id) ?? [];
  return key && token ? { key: Number.parseInt(key, 36), token } : undefined;
}
