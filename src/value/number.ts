const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** Finds the digits that a double might change: 16 or more in a row, a huge exponent, or a tiny fraction. */
const MAY_LOSE_DIGITS = /\d[\d.]{15}|\d[eE][+-]?\d{3}|0\.0{6}/;

/** `stringifyJson` sets `mark` while it runs. Any other serialiser gets an exact number's digits as plain text. */
export const serialising = { mark: "", found: false };

/** A JSON number that would not print the same after a trip through a double. */
export class ExactNumber {
  // Private, so that no path or JSONPath can see inside a number.
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }

  toJSON(): string {
    serialising.found = true;
    return serialising.mark + this.#text;
  }
}

export type AnyNumber = number | ExactNumber;

export function isNumber(value: unknown): value is AnyNumber {
  return typeof value === "number" || value instanceof ExactNumber;
}

/** A double prints 17 digits at most, and then only zeros. */
const TOO_MANY_DIGITS = /^-?[1-9]\d{16,}[1-9]$/;

export function needsExact(text: string): boolean {
  if (TOO_MANY_DIGITS.test(text)) return true;
  return MAY_LOSE_DIGITS.test(text) && NUMBER.test(text) && String(Number(text)) !== text;
}

/** The number that `text` spells in JSON, if it spells one. */
export function parseNumber(text: string): AnyNumber | undefined {
  return needsExact(text) ? new ExactNumber(text) : NUMBER.test(text) ? Number(text) : undefined;
}

/** A number as sign × 0.`digits` × 10^`exponent`, with no zero at either end of `digits`. */
function decompose(value: AnyNumber): { sign: number; digits: string; exponent: number } {
  const [, minus, whole = "", fraction = "", power = "0"] = NUMBER.exec(String(value)) ?? [];
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return { sign: 0, digits: "", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return { sign: minus ? -1 : 1, digits: all.slice(first, end), exponent: whole.length - first + Number(power) };
}

export function isInteger(value: AnyNumber): boolean {
  const { digits, exponent } = decompose(value);
  return digits.length <= exponent;
}

/** Negative, zero or positive, by exact value. */
export function compareNumbers(left: AnyNumber, right: AnyNumber): number {
  if (typeof left === "number" && typeof right === "number") return left - right;
  const a = decompose(left);
  const b = decompose(right);
  if (a.sign !== b.sign) return a.sign - b.sign;
  if (a.exponent !== b.exponent) return a.sign * (a.exponent - b.exponent);
  return a.digits === b.digits ? 0 : a.sign * (a.digits < b.digits ? -1 : 1);
}
