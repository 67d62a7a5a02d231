import { escapeRegExp } from "lodash-es";

/** How much of each text's start is looked for. */
export const PROBE_LENGTH = 12;
const GRAM = 4;
/** Wherever a start lies, one of the grams that are this far apart is wholly inside it. */
const STRIDE = PROBE_LENGTH - GRAM + 1;
/** The filter has this many places for each gram, so that few grams of other text pass it. */
const SPARSENESS = 32;

function hashAt(text: string, at: number): number {
  const gram =
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 7) ^
    (text.charCodeAt(at + 2) << 14) ^
    (text.charCodeAt(at + 3) << 21);
  return Math.imul(gram, 0x9e3779b1) >>> 2;
}

/**
 * Tells whether a text holds the start of any of many others. It samples the text, so it takes as long for a thousand
 * as for one, where a regular expression would try each of them at each place.
 */
export class Finder {
  private readonly short?: RegExp;
  /** By the hash of each gram, the starts that hold it. */
  private readonly starts = new Map<number, string[]>();
  private readonly filter: Uint8Array;
  private readonly shift: number;

  constructor(texts: string[]) {
    const short: string[] = [];
    for (const start of new Set(texts.map((text) => text.slice(0, PROBE_LENGTH)))) {
      if (start.length < PROBE_LENGTH) short.push(escapeRegExp(start));
      else for (let at = 0; at < STRIDE; at++) this.add(hashAt(start, at), start);
    }
    if (short.length > 0) this.short = new RegExp(short.join("|"));
    const bits = 32 - Math.clz32(this.starts.size * SPARSENESS);
    this.shift = 30 - bits;
    this.filter = new Uint8Array(2 ** bits);
    for (const hash of this.starts.keys()) this.filter[hash >>> this.shift] = 1;
  }

  test(text: string): boolean {
    const { filter, shift } = this;
    for (let at = STRIDE - 1; at + GRAM <= text.length; at += STRIDE) {
      const hash = hashAt(text, at);
      if (filter[hash >>> shift] === 1 && this.isAround(text, at, hash)) return true;
    }
    return this.short?.test(text) ?? false;
  }

  private add(hash: number, start: string): void {
    const known = this.starts.get(hash);
    if (known) known.push(start);
    else this.starts.set(hash, [start]);
  }

  private isAround(text: string, at: number, hash: number): boolean {
    const starts = this.starts.get(hash);
    if (!starts) return false;
    const around = text.slice(at - STRIDE + 1, at + PROBE_LENGTH);
    return starts.some((start) => around.includes(start));
  }
}
