import { compilePicker, surePrefix } from "../../flow/outputs";
import { type Path, parsePath } from "../../value/path";
import { isObject, type Value } from "../../value/value";

/**
 * The short parts of a secret that is an object or an array cannot be searched for, so they are masked by their place.
 * This gives those places within a tool's result, from the node's main value. In doubt, it is the whole result.
 */
export function compileHidden(secretPaths: string[], responsePath: string): (main: Value) => Path[] {
  const start = surePrefix(compilePicker(responsePath)).map(String);
  const isExact = responsePath.trim() === "$" || parsePath(responsePath.trim())?.length === start.length;
  const reached = secretPaths.flatMap((path) => {
    const picker = compilePicker(path);
    const keys = surePrefix(picker).map(String);
    if (keys.some((key, i) => i < start.length && key !== start[i])) return [];
    return { picker, place: isExact ? keys.slice(start.length) : [] };
  });
  return (main) =>
    reached.flatMap(({ picker, place }) => {
      const found = picker.pick(main);
      return isObject(found) || Array.isArray(found) ? [["result", ...place]] : [];
    });
}
