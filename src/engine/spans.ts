import { MASK } from "../value/mask";
import { PROBE_LENGTH } from "./finder";
import { UNESCAPES } from "./spellings";

// Puts masks in a text, whoever has found where.

export type Span = [from: number, to: number];

export const ESCAPE_LAYERS = 3;

/** Where `text`, from `at` on, stops being like `spelling`. */
export function endOfShared(text: string, at: number, spelling: string): number {
  let end = at;
  while (end < text.length && text[end] === spelling[end - at]) end++;
  return end;
}

/** The start of a spelling, if the text was cut short after it, as an ellipsis there or on the next line shows. */
export function tornAt(text: string, at: number, end: number): Span | undefined {
  if (end - at < PROBE_LENGTH || !/^\n?…/.test(text.slice(end, end + 2))) return undefined;
  return [at, text[end - 1] === "\n" ? end - 1 : end];
}

/** Spans that overlap get one mask. */
export function covered(text: string, spans: Span[]): string {
  let result = "";
  let done = 0;
  for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
    if (from >= done) result += text.slice(done, from) + MASK;
    done = Math.max(done, to);
  }
  return result + text.slice(done);
}

/** Masks with `cover`, also under the escapes that `hiding` finds. */
export function maskLayers(
  text: string,
  cover: (text: string) => string,
  hiding: RegExp,
  layers = ESCAPE_LAYERS,
): string {
  const masked = cover(text);
  if (layers === 0 || !hiding.test(masked)) return masked;
  // A secret in some other mix of escapes cannot be cut out exactly, so the text is then kept in its decoded form.
  let result = masked;
  for (const undo of UNESCAPES) {
    const plain = undo(result);
    const deeper = plain === result ? plain : maskLayers(plain, cover, hiding, layers - 1);
    if (deeper !== plain) result = deeper;
  }
  return result;
}
