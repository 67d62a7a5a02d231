import { hash } from "node:crypto";
import { mapValues, sumBy } from "lodash-es";
import { LRUCache } from "lru-cache";
import { Masker } from "../../engine/masker";
import { isObject, type Value } from "../../value/value";

/** A shorter value is looked for only in requests: it would match ordinary data. */
const SHORTEST_ECHO = 6;
const SHORTEST_IN_REQUEST = 3;
/** As a key or in a setting, such a value is more likely the name of something. */
const WORD = /^[a-z_]+$/i;

const made = new LRUCache<string, Censor, string[]>({
  max: 200,
  maxSize: 1_000_000,
  sizeCalculation: ({ size }) => size,
  memoMethod: (_hash, _stale, { context }) => new Censor(context),
});

/** Masks the values that were typed into flows, wherever they turn up again and in any of a secret's spellings. */
export class Censor {
  /** About how many characters it looks for. */
  readonly size: number;
  private readonly inRequests: Masker;
  private readonly inData: Masker;
  private readonly inNames: Masker;

  static of(values: string[]): Censor {
    return made.memo(hash("sha256", JSON.stringify(values), "base64"), { context: values });
  }

  constructor(values: string[]) {
    this.size = 1 + sumBy(values, "length");
    const long = values.filter(({ length }) => length >= SHORTEST_ECHO);
    const [names, words] = [long.filter((each) => !WORD.test(each)), long.filter((each) => WORD.test(each))];
    this.inNames = new Masker(names);
    this.inData = this.inNames.with(words);
    this.inRequests = this.inData.with(
      values.filter(({ length }) => length >= SHORTEST_IN_REQUEST && length < SHORTEST_ECHO),
    );
  }

  readonly setting = (text: string): string => this.inNames.text(text);

  data<T>(value: T): T {
    return this.walk(value as Value, this.inData) as T;
  }

  request<T>(value: T): T {
    return this.walk(value as Value, this.inRequests) as T;
  }

  /** Its code stays, since programs go by that. */
  error<T extends { message: string } | undefined>(error: T): T {
    return error && { ...this.data(error), ...("code" in error && { code: error.code }) };
  }

  /** `holder`, with these of its members as data. */
  within<T extends object>(holder: T, members: string[]): T {
    return mapValues(holder, (value, key) => (members.includes(key) ? this.data(value) : value)) as T;
  }

  private walk(value: Value | undefined, masker: Masker): Value | undefined {
    if (value === undefined) return value;
    if (Array.isArray(value)) return value.map((item) => this.walk(item, masker) as Value);
    if (!isObject(value)) return masker.value(value);
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [this.setting(key), this.walk(member, masker) as Value]),
    );
  }
}
