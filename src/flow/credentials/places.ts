import { isEqual } from "lodash-es";
import { secretSettingOf } from "../../nodes/http/auth";
import { isCredentialHeader } from "../../nodes/message/credentials";
import { toText } from "../../value/json";
import { isNumber } from "../../value/number";
import { getPath, type Path } from "../../value/path";
import { isObject, type Value } from "../../value/value";
import type { FlowNode } from "../file";

// The places in a flow where a credential can be typed.

export interface Text {
  path: Path;
  /** Its row's key, or its member's name. */
  name: string;
  text: string;
  /** It is a number, or it names its row. */
  aside?: boolean;
}

/** Each text and each number in `value`. */
export function leavesIn(value: Value | undefined, path: Path, name = ""): Text[] {
  if (typeof value === "string") return [{ path, name, text: value }];
  if (isNumber(value)) return [{ path, name, text: toText(value), aside: true }];
  if (Array.isArray(value)) return value.flatMap((item, i) => leavesIn(item, [...path, i], name));
  if (!isObject(value)) return [];
  const key = [value.key, value.name].find((each) => typeof each === "string") as string | undefined;
  return Object.entries(value).flatMap(([member, inner]) => {
    const at = [...path, member];
    if (key === undefined) return leavesIn(inner, at, member === "value" ? name : member);
    if (member === "key" || member === "name")
      return leavesIn(inner, at, "value" in value ? "" : member).map((each) => ({ ...each, aside: true }));
    // Postman keeps an API key in a row whose key is "value".
    return leavesIn(inner, at, member !== "value" ? member : key === "value" ? name : key);
  });
}

export function textsIn(value: Value | undefined, path: Path, name = ""): Text[] {
  return leavesIn(value, path, name).filter(({ aside }) => !aside);
}

export function isAuthSecret({ config: { auth } }: FlowNode, path: Path): boolean {
  if (isEqual(path, ["tls", "key"]) || isEqual(path, ["connection", "password"])) return true;
  return isObject(auth) && isEqual(path, ["auth", secretSettingOf(auth as never)]);
}

export function isCredentialField(node: FlowNode, field: Path): boolean {
  return (
    isAuthSecret(node, field) ||
    (field[0] === "headers" && isCredentialHeader(toText(getPath(node.config, [...field.slice(0, 2), "key"]))))
  );
}
