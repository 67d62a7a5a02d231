import { FILE_KEY, FileValue } from "./file";
import { getPath, type Path } from "./path";
import { isObject, setOwn, type Value, type ValueObject } from "./value";

/** Every file in `value`, with its place. */
export function findFiles(
  value: Value | undefined,
  path: Path = [],
  found: [Path, FileValue][] = [],
): [Path, FileValue][] {
  if (value instanceof FileValue) found.push([[...path], value]);
  const segments = Array.isArray(value) ? value.keys() : isObject(value) ? Object.keys(value) : [];
  for (const segment of segments) {
    const member = (value as ValueObject)[segment];
    if (typeof member !== "object") continue;
    path.push(segment);
    findFiles(member, path, found);
    path.pop();
  }
  return found;
}

/** Turns the JSON at `paths` back into files, in place. The paths must come from `findFiles`, never from the data. */
export function reviveFiles(root: object, paths: Path[] = []): void {
  for (const path of paths) {
    const written = getPath(root as Value, path);
    if (!isObject(written)) continue;
    const file = new FileValue(
      String(written[FILE_KEY]),
      String(written.name),
      String(written.type),
      Number(written.size),
    );
    setOwn(getPath(root as Value, path.slice(0, -1)) as ValueObject, String(path.at(-1)), file);
  }
}

/** Turns back into files the objects in `value` that are the JSON of a file in `known`. */
export function restoreFiles(value: Value, known: Value): Value {
  const files = new Map<unknown, FileValue>(findFiles(known).map(([, file]) => [file.id, file]));
  const restore = (each: Value): Value => {
    if (Array.isArray(each)) return each.map(restore);
    if (!isObject(each)) return each;
    return (
      files.get(each[FILE_KEY]) ??
      Object.fromEntries(Object.entries(each).map(([key, member]) => [key, restore(member)]))
    );
  };
  return files.size > 0 ? restore(value) : value;
}
