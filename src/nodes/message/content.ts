import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import type { Derived } from "../../engine/step";
import { HooklineError } from "../../value/error";
import type { FileValue } from "../../value/file";
import { parseJson, tryParseJson } from "../../value/json";
import { charsetOf, isText, mediaKind } from "../../value/media-type";
import type { Value } from "../../value/value";
import { type Chunks, chunksOf, collect, peek } from "./chunks";

// The message of a `bad_value` or `too_large` error from here completes "The body is …".

export interface Content {
  value: Value;
  /** The text that `value` was read from, and how. */
  source?: Pick<Derived, "format" | "text">;
}

export function decodeText(bytes: Buffer, charset = "utf8"): string {
  // By RFC 2781, the label UTF-16 leaves the byte order to the BOM.
  if (/^utf-?16$/i.test(charset) && bytes[0] === 0xfe) return iconv.decode(bytes, "utf-16be");
  if (iconv.encodingExists(charset)) return iconv.decode(bytes, charset);
  throw new HooklineError("bad_value", `in the unknown charset "${charset}"`);
}

/** Instead of its Content-Type, a BOM may declare a text's charset, or the first line of an XML document. */
export function declaredCharset(bytes: Buffer, contentType: string | undefined): string | undefined {
  const inProlog =
    bytes[1] === 0x3f ? /^<\?xml[^>]* encoding=["'](?!utf-?16)([\w-]+)/i.exec(bytes.toString("latin1", 0, 200)) : null;
  const hasWideBom = bytes.length > 1 && [0xfffe, 0xfeff].includes(bytes.readUInt16BE());
  return charsetOf(contentType) ?? (hasWideBom ? "utf-16" : inProlog?.[1]);
}

/** Text that is a JSON object or array is JSON whatever its label. */
export function parseText(text: string, labelledJson: boolean, maxDepth: number): Content {
  if (labelledJson)
    return /\S/.test(text) ? { value: parseJson(text, maxDepth), source: { format: "json", text } } : { value: null };
  const value = /^\s*[[{]/.test(text) ? tryParseJson(text, maxDepth) : undefined;
  return { value: value ?? text, source: { format: value === undefined ? "text" : "json", text } };
}

export function readText(bytes: Buffer, contentType: string | undefined, maxDepth: number): Content {
  if (bytes.length === 0) return { value: null };
  return parseText(decodeText(bytes, declaredCharset(bytes, contentType)), mediaKind(contentType) === "json", maxDepth);
}

export interface ContentReader {
  contentType: string | undefined;
  text(bytes: Buffer): Content | Promise<Content>;
  save(chunks: Chunks): Promise<FileValue>;
}

/** Reads a body as its type says: as text, or as a file, which goes to disk as it comes. */
export async function readContent(source: Chunks, { contentType, text, save }: ContentReader): Promise<Content> {
  if (isText(contentType)) return text(await collect(source));
  const [first, chunks] = await peek(source);
  if (!first) return { value: null };
  const mayBeText = contentType ? /^\uFEFF?\s*([[{]|$)/.test(first.toString("utf8", 0, 256)) : !first.includes(0);
  if (!mayBeText) return { value: await save(chunks) };

  const bytes = await collect(chunks);
  const content = isUtf8(bytes) ? await text(bytes) : undefined;
  return content && (!contentType || content.source?.format === "json")
    ? content
    : { value: await save(chunksOf(bytes)) };
}
