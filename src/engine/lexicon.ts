import { sortedLastIndex } from "lodash-es";
import { PROBE_LENGTH } from "./finder";
import { endOfShared, type Span, tornAt } from "./spans";

/** Nothing shorter can be found. */
export const SHORTEST_ENTRY = 3;
/** A longer text is kept as pieces that overlap, which bounds the work at each place. */
const LONGEST_ENTRY = 128;
const SHELVES = 2 ** 14;

function shelfAt(text: string, at: number): number {
  const gram = text.charCodeAt(at) ^ (text.charCodeAt(at + 1) << 7) ^ (text.charCodeAt(at + 2) << 14);
  return (Math.imul(gram, 0x9e3779b1) >>> 16) % SHELVES;
}

/**
 * Finds where any of very many texts stand in another, however short or alike they are. It looks at each place, so
 * for the few secrets of a team a `Finder` is quicker.
 */
export class Lexicon {
  private readonly shelves = new Map<number, { entries: string[]; isSorted: boolean }>();
  private readonly filter = new Uint8Array(SHELVES);

  add(text: string): void {
    if (text.length < SHORTEST_ENTRY) return;
    if (text.length <= LONGEST_ENTRY) {
      this.shelve(text);
      return;
    }
    const last = text.length - LONGEST_ENTRY;
    for (let at = 0; at < last; at += LONGEST_ENTRY - PROBE_LENGTH) this.shelve(text.slice(at, at + LONGEST_ENTRY));
    this.shelve(text.slice(last));
  }

  /** The longest entry at each place, and those that were cut short. */
  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.shelves.size === 0) return spans;
    const isCut = text.includes("…");
    for (let at = 0; at <= text.length - SHORTEST_ENTRY; at++) {
      const number = shelfAt(text, at);
      const shelf = this.filter[number] && this.shelves.get(number);
      if (!shelf) continue;
      if (!shelf.isSorted) shelf.entries.sort();
      shelf.isSorted = true;
      const { entries } = shelf;
      let sought = text.slice(at, at + LONGEST_ENTRY);
      let next = sortedLastIndex(entries, sought);
      // The two entries around it share the most with it.
      for (const near of isCut ? entries.slice(Math.max(0, next - 1), next + 1) : []) {
        const torn = tornAt(text, at, endOfShared(text, at, near));
        if (torn) spans.push(torn);
      }
      // An entry that it starts with also starts each entry that sorts between the two.
      for (; next > 0 && sought.length >= SHORTEST_ENTRY; next = sortedLastIndex(entries, sought)) {
        const before = entries[next - 1] as string;
        sought = text.slice(at, endOfShared(text, at, before));
        if (sought.length < before.length) continue;
        spans.push([at, at + before.length]);
        break;
      }
    }
    return spans;
  }

  private shelve(entry: string): void {
    const number = shelfAt(entry, 0);
    const shelf = this.shelves.get(number) ?? { entries: [], isSorted: false };
    shelf.entries.push(entry);
    shelf.isSorted = false;
    this.shelves.set(number, shelf);
    this.filter[number] = 1;
  }
}
