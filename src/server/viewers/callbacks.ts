import { paced } from "../../engine/pace";
import { MASK } from "../../value/mask";
import { RESUME_MARK } from "../hooks/resume";
import { replacing } from "./walk";

const SLASH = String.raw`(?:\\*/|%(?:25)*2[fF])`;
/** The last segment of a callback's address, whole or cut short, however the slashes before it are escaped. */
const CALLBACK_PROOF = new RegExp(String.raw`(${RESUME_MARK}(?:${SLASH}[\w-]{1,300}){2}${SLASH})[0-9a-f]+`, "g");

export function withoutProofs(text: string): string {
  return text.includes(RESUME_MARK) ? text.replace(CALLBACK_PROOF, `$1${MASK}`) : text;
}

/** Takes what resumes a run out of every text in an answer. It travels on in requests, replies, logs and state. */
export function withoutCallbacks<T>(value: T): Promise<T> {
  return paced(replacing(value, (leaf) => (typeof leaf === "string" ? withoutProofs(leaf) : leaf), withoutProofs));
}
