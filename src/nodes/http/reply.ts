import type { StepResult } from "../../engine/step";
import { type Headers, type Incoming, tooLarge } from "../../net/exchange";
import type { Spool } from "../../store/files";
import { HooklineError } from "../../value/error";
import { TooDeepError } from "../../value/json";
import { isText } from "../../value/media-type";
import { setOwn, type ValueObject } from "../../value/value";
import { type Chunks, chunksOf, collect, decompress, metered, peek } from "../message/chunks";
import { type Content, declaredCharset, decodeText, parseText, readContent, readText } from "../message/content";
import { receivedCredentials } from "../message/credentials";
import { filenameOf } from "../message/filename";
import type { Limits } from "../services";
import type { HttpOptions } from "./definition";
import { fromHeader } from "./redirect";

/** Repeated headers are joined, as HTTP allows for all but Set-Cookie. */
function readHeaders(received: Headers): ValueObject {
  const headers: ValueObject = {};
  for (const name in received) {
    const value = received[name] ?? "";
    if (name === "set-cookie") headers[name] = [value].flat();
    else setOwn(headers, name, Array.isArray(value) ? value.join(", ") : value);
  }
  return headers;
}

function readCookies(lines: string[] = []): ValueObject {
  const pairs = lines.map((line) => /^([^=;]+)=([^;]*)/.exec(line)).filter((match) => match !== null);
  return Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.trim(), value.trim()]));
}

export interface ReplyReader extends Pick<HttpOptions, "responseType"> {
  limits: Limits;
  spool(): Spool;
  /** The path that was asked for, which names a file that has no other name. */
  path: string;
}

/** Uncompressed text, which most replies are, is gathered in memory. That is faster than a stream. */
export function needsStream(headers: Headers, responseType: ReplyReader["responseType"]): boolean {
  if (headers["content-encoding"] || responseType === "file") return true;
  return !responseType && !isText(String(headers["content-type"]));
}

async function readAs(
  type: "json" | "text" | "xml",
  bytes: Buffer,
  contentType: string | undefined,
  maxDepth: number,
): Promise<Content> {
  if (bytes.length === 0) return { value: null };
  const text = decodeText(bytes, declaredCharset(bytes, contentType));
  if (type === "json") return parseText(text, true, maxDepth);
  return { value: type === "text" ? text : (await import("./xml")).parseXml(text, maxDepth) };
}

async function readBody(
  { status, body }: Incoming,
  headers: ValueObject,
  reader: ReplyReader,
): Promise<Content & { bytes: number }> {
  const { maxJsonDepth, maxReplyBytes } = reader.limits;
  const contentType = headers["content-type"] as string | undefined;
  // An error page is read as what it is, so that its words can be seen.
  const type = status < 400 ? reader.responseType : undefined;
  const text = (whole: Buffer): Content => readText(whole, contentType, maxJsonDepth);
  if (Buffer.isBuffer(body) && !reader.responseType) return Object.assign(text(body), { bytes: body.length });

  let bytes = 0;
  const chunks = metered(
    decompress(
      Buffer.isBuffer(body) ? chunksOf(body) : body,
      headers["content-encoding"] as string | undefined,
      maxReplyBytes,
      tooLarge,
    ),
    (more) => {
      bytes += more;
    },
  );
  const name = filenameOf(fromHeader(String(headers["content-disposition"] ?? "")), reader.path);
  const save = (all: Chunks): ReturnType<Spool["save"]> => reader.spool().save(all, name, contentType);
  try {
    if (type === undefined) return { ...(await readContent(chunks, { contentType, text, save })), bytes };
    if (type !== "file") return { ...(await readAs(type, await collect(chunks), contentType, maxJsonDepth)), bytes };
    const [first, all] = await peek(chunks);
    return { value: first ? await save(all) : null, bytes };
  } finally {
    if (!Buffer.isBuffer(body)) body.destroy();
  }
}

export interface Reply {
  result: StepResult;
  /** The size of its body, decompressed. */
  bytes: number;
  /** Why its body could not be read. */
  fault?: HooklineError;
}

export async function readReply(incoming: Incoming, reader: ReplyReader): Promise<Reply> {
  const headers = readHeaders(incoming.headers);
  const cookies = readCookies(headers["set-cookie"] as string[] | undefined);
  const { hidden, secrets } = receivedCredentials(headers);
  for (const name in cookies) hidden?.push(["cookies", name]);
  const output: ValueObject = { status: incoming.status, headers, cookies };
  const result: StepResult = { output, hidden, secrets };
  try {
    const { value, source, bytes } = await readBody(incoming, headers, reader);
    output.body = value;
    if (source?.format === "json") result.derived = { key: "body", format: source.format, text: source.text };
    return { result, bytes };
  } catch (error) {
    if (!(error instanceof HooklineError)) throw error;
    const isAboutBody = error.code === "bad_value" || error instanceof TooDeepError;
    const code = error.code === "bad_value" ? "bad_response" : error.code;
    return { result, bytes: 0, fault: isAboutBody ? new HooklineError(code, `The reply is ${error.message}.`) : error };
  }
}
