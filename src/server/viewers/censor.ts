import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { Lexicon, SHORTEST_ENTRY } from "../../engine/lexicon";
import { covered, maskLayers } from "../../engine/spans";
import { escapesThatHide, marksIn, spellingsOf } from "../../engine/spellings";
import { FileValue } from "../../value/file";
import { isNumber } from "../../value/number";
import type { Work } from "../../value/work";
import { replacing } from "./walk";

/** A shorter value is looked for only in requests: it would match ordinary data. */
const SHORTEST_ECHO = 6;
/** As a key or in a setting, such a value is more likely the name of something. */
const WORD = /^[a-z_]+$/i;
/** Of values, in all the censors that are kept. One that has more is kept alone. */
const MOST_CHARACTERS = 1_000_000;

type Mask = (text: string) => string;

const made = new LRUCache<string, Censor>({ max: 200, maxSize: MOST_CHARACTERS });

/** Masks the values that were typed into flows, wherever they turn up again and in any of a secret's spellings. */
export class Censor {
  static *of(values: string[]): Work<Censor> {
    const all = JSON.stringify(values);
    const key = hash("sha256", all, "base64");
    const known = made.get(key);
    if (known) return known;
    const [names, words, short] = [new Lexicon(), new Lexicon(), new Lexicon()];
    const marks = new Set<string>();
    for (const value of values.filter(({ length }) => length >= SHORTEST_ENTRY)) {
      const lexicon = value.length < SHORTEST_ECHO ? short : WORD.test(value) ? words : names;
      const spellings = spellingsOf(value);
      for (const each of spellings) lexicon.add(each);
      for (const mark of marksIn(spellings)) marks.add(mark);
      yield;
    }
    const hiding = escapesThatHide([...marks].join(""));
    const maskOf = (...lexicons: Lexicon[]): Mask => {
      const cover: Mask = (text) =>
        covered(
          text,
          lexicons.flatMap((each) => each.spansIn(text)),
        );
      return (text) => (values.length > 0 ? maskLayers(text, cover, hiding) : text);
    };
    const censor = new Censor(maskOf(names), maskOf(names, words), maskOf(names, words, short));
    made.set(key, censor, { size: Math.min(all.length, MOST_CHARACTERS) });
    return censor;
  }

  private constructor(
    readonly setting: Mask,
    private readonly inData: Mask,
    private readonly inRequests: Mask,
  ) {}

  data<T>(value: T): Work<T> {
    return this.walk(value, this.inData);
  }

  request<T>(value: T): Work<T> {
    return this.walk(value, this.inRequests);
  }

  /** Its code stays, since programs go by that. */
  *error<T extends { message: string } | undefined>(error: T): Work<T> {
    return error && { ...(yield* this.data(error)), ...("code" in error && { code: error.code }) };
  }

  /** `holder`, with these of its members as data. */
  *within<T extends object>(holder: T, members: string[]): Work<T> {
    const shown = { ...holder };
    for (const name of members as (keyof T)[]) if (shown[name]) shown[name] = yield* this.data(shown[name]);
    return shown;
  }

  private walk<T>(value: T, mask: Mask): Work<T> {
    const leaf = (each: unknown): unknown => {
      if (each instanceof FileValue) return new FileValue(each.id, mask(each.name), mask(each.type), each.size);
      if (typeof each !== "string" && !isNumber(each)) return each;
      const text = String(each);
      const masked = mask(text);
      return masked === text ? each : masked;
    };
    return replacing(value, leaf, this.setting);
  }
}
