import { escapeRegExp, partition } from "lodash-es";

/** How much of each text's start is looked for. */
export const PROBE_LENGTH = 12;
const GRAM = 4;
/** Wherever a start lies, one of the grams that are this far apart is wholly inside it. */
const STRIDE = PROBE_LENGTH - GRAM + 1;
/** The filter has this many places for each gram, so that few grams of other text pass it. */
const SPARSENESS = 32;
/** For so few, as a run's own token has, a regular expression is quicker to make and as quick to use. */
const FEW = 16;

function startOf(text: string): string {
  return text.slice(0, PROBE_LENGTH);
}

function hashAt(text: string, at: number): number {
  const gram =
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 7) ^
    (text.charCodeAt(at + 2) << 14) ^
    (text.charCodeAt(at + 3) << 21);
  return Math.imul(gram, 0x9e3779b1) >>> 2;
}

/**
 * Finds which of many texts may be in another, by their starts. It samples that text, so it takes as long for a thousand
 * as for one, where a regular expression would try each of them at each place.
 */
export class Finder {
  /** Those that are too short or too few to sample for. */
  private readonly listed: string[];
  private readonly anyListed?: RegExp;
  /** By the hash of each gram, the texts whose start holds it. */
  private readonly byGram = new Map<number, string[]>();
  private readonly filter: Uint8Array;
  private readonly shift: number;

  constructor(texts: string[]) {
    const [listed, sampled] = partition(texts, ({ length }) => length < PROBE_LENGTH || texts.length <= FEW);
    this.listed = listed;
    if (listed.length > 0) this.anyListed = new RegExp(listed.map((each) => escapeRegExp(startOf(each))).join("|"));
    for (const text of sampled) for (let at = 0; at < STRIDE; at++) this.add(hashAt(text, at), text);
    const bits = 32 - Math.clz32(this.byGram.size * SPARSENESS);
    this.shift = 30 - bits;
    this.filter = new Uint8Array(2 ** bits);
    for (const hash of this.byGram.keys()) this.filter[hash >>> this.shift] = 1;
  }

  /** `known`, and those whose start is in `text`. It makes a set only if there is one. */
  search(text: string, known?: Set<string>): Set<string> | undefined {
    const { filter, shift } = this;
    let found = known;
    const last = this.byGram.size > 0 ? text.length - GRAM : 0;
    for (let at = STRIDE - 1; at <= last; at += STRIDE) {
      const hash = hashAt(text, at);
      if (filter[hash >>> shift] === 0) continue;
      for (const each of this.byGram.get(hash) ?? []) {
        if (!found?.has(each) && text.slice(at - STRIDE + 1, at + PROBE_LENGTH).includes(startOf(each)))
          found = (found ?? new Set<string>()).add(each);
      }
    }
    if (!this.anyListed?.test(text)) return found;
    return new Set([...(found ?? []), ...this.listed.filter((each) => text.includes(startOf(each)))]);
  }

  private add(hash: number, text: string): void {
    const known = this.byGram.get(hash);
    if (!known) this.byGram.set(hash, [text]);
    else if (known.at(-1) !== text) known.push(text);
  }
}
