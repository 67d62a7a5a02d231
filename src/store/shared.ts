import { LRUCache } from "lru-cache";

/** JSON values by key, each kept for so many milliseconds. Whoever gets a value must not change it. */
export interface Memos<T> {
  get(key: string): Promise<T | undefined>;
  set(key: string, value: T, ms: number): Promise<void>;
  /**
   * Replaces a value in one step, and says whether it did. `change` may be called several times. It gives `undefined` to
   * leave things as they are, and null to delete.
   */
  update(key: string, ms: number, change: (value: T | undefined) => T | null | undefined): Promise<boolean>;
  /** Says whether there was a value. */
  delete(key: string): Promise<boolean>;
}

/** Either the milliseconds after which to ask again, or a function to call when the turn is really used. */
export type Turn = number | (() => void);

/** What is short-lived, and yet has to be the same for all the processes of an installation. */
export interface Shared {
  memos<T>(topic: string): Memos<T>;
  /** Gives a turn, unless `most` were given for `key` in the last `ms`. */
  turn(key: string, most: number, ms: number): Promise<Turn>;
  /** Frees the room of what has expired. */
  sweep(): Promise<void>;
}

/** For each topic, so that a flood of one pushes out no other. */
const MOST_MEMOS = 100_000;

type Kept = LRUCache<string, { value: unknown }>;

function memosIn<T>(kept: Kept): Memos<T> {
  const get = (key: string): T | undefined => kept.get(key)?.value as T | undefined;
  const set = (key: string, value: T, ms: number): void => void kept.set(key, { value }, { ttl: Math.ceil(ms) });
  return {
    get: async (key) => get(key),
    set: async (key, value, ms) => set(key, value, ms),
    async update(key, ms, change) {
      const value = change(get(key));
      if (value === null) kept.delete(key);
      else if (value !== undefined) set(key, value, ms);
      return value !== undefined;
    },
    delete: async (key) => kept.has(key) && kept.delete(key),
  };
}

/** For a process that is alone. */
export class SharedInMemory implements Shared {
  private readonly topics = new Map<string, Kept>();
  /** When the latest turns were used, oldest first. */
  private readonly windows = new Map<string, { at: number }[]>();

  memos<T>(topic: string): Memos<T> {
    // With `max`, it would take all its room at once.
    const kept: Kept = this.topics.get(topic) ?? new LRUCache({ maxSize: MOST_MEMOS, sizeCalculation: () => 1 });
    this.topics.set(topic, kept);
    return memosIn(kept);
  }

  async turn(key: string, most: number, ms: number): Promise<Turn> {
    const used = this.windows.get(key) ?? [];
    this.windows.set(key, used);
    while (used.length >= most) {
      const wait = (used[0]?.at as number) + ms - performance.now();
      if (wait > 0) return wait;
      used.shift();
    }
    const entry = { at: performance.now() };
    used.push(entry);
    return () => {
      entry.at = performance.now();
    };
  }

  async sweep(): Promise<void> {
    for (const kept of this.topics.values()) kept.purgeStale();
  }
}
