export interface Grouping<Item, Result> {
  /** While this many groups are being written, the next gathers. */
  atOnce: number;
  /** When a write fails, those in line that have waited this long fail with it, since they would only wait as long again. */
  patienceMs: number;
  /** How many of those in line, from the first, make the next group. It is at least one. */
  sizeOf(line: { item: Item }[]): number;
  /** Gives each item's result in its place, if they have any. */
  write(items: Item[]): Promise<Result[]>;
}

interface Waiter<Item, Result> {
  item: Item;
  since: number;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Writes items in groups, in the order given. Those that come together, or during a write, share the next. */
export class Groups<Item, Result = void> {
  private readonly line: Waiter<Item, Result>[] = [];
  private readonly underWay = new Set<Promise<void>>();

  constructor(private readonly grouping: Grouping<Item, Result>) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.line.push({ item, since: performance.now(), resolve, reject }) === 1) setImmediate(() => this.flush());
    });
  }

  /** Resolves once all that it was given has been written, or has failed. */
  async idle(): Promise<void> {
    for (this.flush(); this.underWay.size > 0; this.flush()) await Promise.all(this.underWay);
  }

  private flush(): void {
    const { line, underWay, grouping } = this;
    if (line.length === 0 || underWay.size >= grouping.atOnce) return;
    const written = this.write(line.splice(0, grouping.sizeOf(line))).then(() => {
      underWay.delete(written);
      this.flush();
    });
    underWay.add(written);
  }

  private async write(group: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await this.grouping.write(group.map(({ item }) => item));
      for (const [i, { resolve }] of group.entries()) resolve(results[i] as Result);
    } catch (error) {
      const limit = performance.now() - this.grouping.patienceMs;
      const tired = this.line.splice(0, this.line.findLastIndex(({ since }) => since <= limit) + 1);
      for (const { reject } of [...group, ...tired]) reject(error);
    }
  }
}
