import { FileValue } from "../value/file";
import type { Path } from "../value/path";
import { isObject, setOwn, type Value, type ValueObject } from "../value/value";
import { Finder, PROBE_LENGTH } from "./finder";
import { covered, ESCAPE_LAYERS, endOfShared, maskLayers, type Span, tornAt } from "./spans";
import { escapesThatHide, marksIn, spellingsOf, UNESCAPES } from "./spellings";

/** A real value, and the place where a mask stands for it. */
export type Patch = [path: Path, real: Value];

const NUMERIC = /^[\d.e+-]+$/i;
const CACHED_CHILDREN = 256;

/** The places where `text` was cut short in the middle of `spelling`. */
function* tornIn(text: string, spelling: string): Generator<Span> {
  const start = spelling.slice(0, PROBE_LENGTH);
  for (let at = text.indexOf(start), end = 0; at >= 0; at = text.indexOf(start, end)) {
    end = endOfShared(text, at, spelling);
    const torn = tornAt(text, at, end);
    if (torn) yield torn;
  }
}

/** Replaces known secrets in data. It is immutable: `with` gives one that knows more. */
export class Masker {
  static readonly none = new Masker([]);

  /** Those of each secret. */
  private readonly spellings: string[][];
  private readonly probe?: Finder;
  private readonly children = new Map<string, Masker>();
  /** No shorter text holds a spelling, or the start that one is found by. */
  private readonly shortest: number;
  /** Some spelling could be that of a number. */
  private readonly hasNumber: boolean;
  /** The short escapes that stand for a character of some spelling, its parents' included. */
  private readonly marks: string;
  private readonly hiding: RegExp;

  constructor(
    private readonly secrets: string[],
    private readonly parent?: Masker,
  ) {
    this.spellings = secrets.map((secret) => (secret ? spellingsOf(secret) : []));
    const all = this.spellings.flat();
    if (all.length > 0) this.probe = new Finder(all);
    this.shortest = all.reduce(
      (least, { length }) => Math.min(least, length, PROBE_LENGTH),
      parent?.shortest ?? Number.POSITIVE_INFINITY,
    );
    this.hasNumber = !!parent?.hasNumber || all.some((each) => NUMERIC.test(each));
    this.marks = [...new Set((parent?.marks ?? "") + marksIn(all))].join("");
    this.hiding = escapesThatHide(this.marks);
  }

  /** The same token comes with run after run, so the result is cached. */
  with(secrets: string[]): Masker {
    const key = JSON.stringify(secrets);
    let child = this.children.get(key);
    if (!child) {
      if (this.children.size >= CACHED_CHILDREN) this.children.clear();
      child = new Masker(secrets, this.idle ? undefined : this);
      this.children.set(key, child);
    }
    return child;
  }

  private get idle(): boolean {
    return !this.probe && !this.parent;
  }

  /** The spellings that may be in `text`. */
  private suspects(text: string): Set<string> | undefined {
    const inherited = this.parent?.suspects(text);
    return this.probe ? this.probe.search(text, inherited) : inherited;
  }

  /** The same for its own spellings, in any layer of escapes. */
  private suspectsWithin(text: string, layers: number): string[] {
    const plain = layers > 0 && this.hiding.test(text) ? UNESCAPES.map((undo) => undo(text)) : [];
    const deeper = plain.flatMap((each) => (each === text ? [] : this.suspectsWithin(each, layers - 1)));
    return [...(this.probe?.search(text) ?? []), ...deeper];
  }

  /** Every match is found in the text as it was. Masking one first could cut the start off another, and leave its rest. */
  private readonly cover = (text: string): string => {
    const spellings = this.suspects(text);
    if (!spellings) return text;
    const spans: Span[] = [];
    const isCut = text.includes("…");
    for (const spelling of spellings) {
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + spelling.length))
        spans.push([at, at + spelling.length]);
      if (isCut) for (const span of tornIn(text, spelling)) spans.push(span);
    }
    return covered(text, spans);
  };

  /** Those of its own secrets that `text` holds. */
  foundIn(text: string): string[] {
    const suspects = new Set(this.suspectsWithin(text, ESCAPE_LAYERS));
    if (suspects.size === 0) return [];
    return this.secrets.filter(
      (secret, i) =>
        this.spellings[i]?.some((each) => suspects.has(each)) && Masker.none.with([secret]).text(text) !== text,
    );
  }

  text(text: string): string {
    return text.length < this.shortest ? text : maskLayers(text, this.cover, this.hiding);
  }

  /** Whether JSON text shows that nothing in it or in its value is to be masked. A no may be wrong. */
  clears(json: string): boolean {
    if (this.idle) return true;
    // A number may be spelt in another way once it is parsed.
    return !this.hasNumber && !this.suspects(json) && !this.hiding.test(json);
  }

  /** Gives `value` itself if it holds no secret, else a copy. What undoes the masks is added to `patches`. */
  value(value: Value, path: Path = [], patches?: Patch[]): Value {
    if (this.idle || value === null || typeof value === "boolean") return value;
    if (Array.isArray(value)) return this.array(value, path, patches);
    if (isObject(value)) return this.object(value, path, patches);
    if (value instanceof FileValue) {
      const name = this.value(value.name, [...path, "name"], patches) as string;
      const type = this.value(value.type, [...path, "type"], patches) as string;
      return name === value.name && type === value.type ? value : new FileValue(value.id, name, type, value.size);
    }
    const text = String(value);
    const masked = this.text(text);
    if (masked === text) return value;
    patches?.push([[...path], value]);
    return masked;
  }

  private array(array: Value[], path: Path, patches?: Patch[]): Value[] {
    let copy = array;
    for (let i = 0; i < array.length; i++) {
      path.push(i);
      const masked = this.value(array[i] as Value, path, patches);
      path.pop();
      if (masked === array[i]) continue;
      if (copy === array) copy = [...array];
      copy[i] = masked;
    }
    return copy;
  }

  private object(object: ValueObject, path: Path, patches?: Patch[]): ValueObject {
    const keys = Object.keys(object);
    if (keys.some((key) => this.text(key) !== key)) {
      patches?.push([[...path], object]);
      return Object.fromEntries(keys.map((key) => [this.text(key), this.value(object[key] as Value)]));
    }
    let copy = object;
    for (const key of keys) {
      const member = object[key];
      if (member === undefined) continue;
      path.push(key);
      const masked = this.value(member, path, patches);
      path.pop();
      if (masked === member) continue;
      if (copy === object) copy = { ...object };
      setOwn(copy, key, masked);
    }
    return copy;
  }
}
