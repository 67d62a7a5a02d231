import { MASK } from "../../value/mask";
import { isObject } from "../../value/value";
import { RESUME_MARK } from "../hooks/resume";

const SLASH = String.raw`(?:\\*/|%(?:25)*2[fF])`;
/** The last segment of a callback's address, whole or cut short, however the slashes before it are escaped. */
const CALLBACK_PROOF = new RegExp(String.raw`(${RESUME_MARK}(?:${SLASH}[\w-]{1,300}){2}${SLASH})[0-9a-f]+`, "g");

/** Takes what resumes a run out of every text in an answer. It travels on in requests, replies, logs and state. */
export function withoutCallbacks<T>(value: T): T {
  if (typeof value === "string") return value.replace(CALLBACK_PROOF, `$1${MASK}`) as T;
  if (Array.isArray(value)) return value.map(withoutCallbacks) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map((entry) => withoutCallbacks(entry))) as T;
}
