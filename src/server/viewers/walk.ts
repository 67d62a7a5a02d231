import { isObject, setOwn, type ValueObject } from "../../value/value";
import type { Work } from "../../value/work";

/** About how many characters are looked at between two pauses. Each member counts for a few more. */
const AT_ONCE = 20_000;
const MEMBER = 20;

/** Gives `value` with each leaf and each key replaced. What does not change is not copied. */
export function* replacing<T>(value: T, leaf: (value: unknown) => unknown, key: (text: string) => string): Work<T> {
  let spent = 0;
  const isLeaf = (each: unknown): boolean => !Array.isArray(each) && !isObject(each);
  function* within(holder: ValueObject): Work<unknown> {
    const isList = Array.isArray(holder);
    const names = isList ? undefined : Object.keys(holder);
    const members = (isList ? holder : Object.values(holder)) as unknown[];
    let changed: unknown[] | undefined;
    for (let i = 0; i < members.length; i++) {
      const member = members[i];
      const shown = isLeaf(member) ? leaf(member) : yield* within(member as ValueObject);
      const name = names && key(names[i] as string);
      if (shown !== member || name !== names?.[i]) {
        changed ??= [...members];
        changed[i] = shown;
        if (names) names[i] = name as string;
      }
      spent += MEMBER + (typeof member === "string" ? member.length : 0);
      if (spent < AT_ONCE) continue;
      spent = 0;
      yield;
    }
    if (!changed || !names) return changed ?? holder;
    const copy: ValueObject = {};
    for (const [i, name] of names.entries()) setOwn(copy, name, changed[i] as never);
    return copy;
  }
  return (isLeaf(value) ? leaf(value) : yield* within(value as ValueObject)) as T;
}
