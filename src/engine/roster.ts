export interface Listed {
  readonly key: number;
  /** Its place among the newcomers, or -1. Only the roster sets it. */
  place: number;
}

/**
 * Things that come and go quickly, and are seldom looked up. They get into the `Map` only once someone asks. V8 links
 * each outgrown table of a busy `Map` to the next, so that all that ever passed through it outlives the cheap collections.
 */
export class Roster<Item extends Listed> {
  private readonly newcomers: Item[] = [];
  private readonly byKey = new Map<number, Item>();

  get size(): number {
    return this.newcomers.length + this.byKey.size;
  }

  add(item: Item): void {
    item.place = this.newcomers.push(item) - 1;
  }

  delete(item: Item): void {
    const { newcomers } = this;
    if (item.place < 0) this.byKey.delete(item.key);
    else {
      const last = newcomers.pop() as Item;
      if (last !== item) newcomers[item.place] = last;
      last.place = item.place;
      item.place = -1;
    }
  }

  get(key: number): Item | undefined {
    return this.indexed().get(key);
  }

  all(): Item[] {
    return [...this.indexed().values()];
  }

  private indexed(): Map<number, Item> {
    for (const item of this.newcomers.splice(0)) {
      item.place = -1;
      this.byKey.set(item.key, item);
    }
    return this.byKey;
  }
}
