import { takeWhile } from "lodash-es";
import { z } from "zod";
import type { Field } from "../template/field";
import { convert, describe, TARGET_TYPES, withArticle } from "../value/convert";
import { HooklineError, messageOf } from "../value/error";
import { compileJsonPath } from "../value/jsonpath";
import { explainMiss, getPath, type Path, parsePath, readPath } from "../value/path";
import { setOwn, type Value, type ValueObject } from "../value/value";
import { anyValue, settings } from "./settings";

const output = settings({
  name: z.string(),
  path: z.string(),
  type: z.enum(TARGET_TYPES).default("any"),
  optional: z.boolean().default(false),
  default: anyValue.optional(),
  secret: z.boolean().default(false),
});
export const outputs = z.array(output).default([]);
export type Output = z.output<typeof output>;

export interface Picker {
  pick(root: Value): Value | undefined;
  /** The plain keys and indexes that the path starts with, for explaining a miss. */
  prefix: Path;
}

/** Compiles a dot path or a JSONPath, or throws. */
export function compilePicker(typed: string): Picker {
  const source = typed.trim();
  if (source === "") throw new Error("Enter a path, such as data.items[0].id, or $ for the whole value.");
  const path = source.startsWith("$") ? undefined : parsePath(source);
  if (path) return { pick: (root) => getPath(root, path), prefix: path };
  if (!/^\$|[*?:,]|\.\./.test(source)) {
    throw new Error(`This is no path. Write keys with dots, and a key that holds other characters as ["my key"].`);
  }
  const query = source.startsWith("$") ? source : `${/^[[.]/.test(source) ? "$" : "$."}${source}`;
  try {
    return { pick: compileJsonPath(query), prefix: readPath(query, 0).path.slice(1) };
  } catch (error) {
    throw new Error(`This is not valid JSONPath: ${messageOf(error)}`);
  }
}

/** The keys that a path surely goes through. An index from the end could be any. */
export function surePrefix({ prefix }: Picker): Path {
  return takeWhile(prefix, (segment) => !(Number(segment) < 0));
}

/** The value of one output, or `undefined` if it is optional and absent. */
export function readOutput(output: Output, picker: Picker, main: Value): Value | undefined {
  const { name, path, type } = output;
  const found = picker.pick(main);
  const mayLack = output.optional || output.default !== undefined;
  if (mayLack && (found === undefined || (found === null && type !== "any"))) {
    return output.default === undefined || output.default === null ? output.default : convert(output.default, type);
  }
  if (found === undefined) {
    const there = explainMiss(main, picker.prefix);
    throw new HooklineError("no_match", `The path ${path} of the output "${name}" matches nothing: ${there}.`);
  }
  const converted = convert(found, type);
  if (converted !== undefined) return converted;
  const shown = output.secret ? "something else" : describe(found);
  throw new HooklineError("bad_value", `The output "${name}" must be ${withArticle(type)}, but ${path} is ${shown}.`);
}

/** Adds a node's outputs to `into`. Reads all that it can, so that every secret is known, and gives the first error. */
export type Extract = (
  main: Value,
  into: ValueObject,
  conceal: (name: string, value: Value, within: Path) => void,
) => unknown;

export function compileOutputs(field: Field, declared: Output[]): Extract {
  const compiled = declared.flatMap((each, i) => {
    if (each.default !== undefined && each.default !== null && convert(each.default, each.type) === undefined) {
      field.at(i, "default").report(`The default must be ${withArticle(each.type)}, not ${describe(each.default)}.`);
    }
    try {
      return [{ output: each, picker: compilePicker(each.path) }];
    } catch (error) {
      field.at(i, "path").report(messageOf(error));
      return [];
    }
  });
  return (main, into, conceal) => {
    let failure: unknown;
    for (const { output, picker } of compiled) {
      try {
        const found = output.secret ? picker.pick(main) : undefined;
        if (found !== undefined) conceal(output.name, found, surePrefix(picker));
        const value = readOutput(output, picker, main);
        if (value !== undefined) setOwn(into, output.name, value);
      } catch (error) {
        failure ??= error;
      }
    }
    return failure;
  };
}
