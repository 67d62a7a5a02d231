import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { paced } from "../../engine/pace";
import type { StepResult } from "../../engine/step";
import type { SampleRequest } from "../../flow/file";
import { readParams } from "../../flow/params";
import type { Plan } from "../../flow/plan";
import type { Spool } from "../../store/files";
import { HooklineError } from "../../value/error";
import { groupFields, parseForm } from "../../value/form";
import { TooDeepError } from "../../value/json";
import { parsingJson } from "../../value/json-pieces";
import { charsetOf, isText, mediaKind } from "../../value/media-type";
import type { ValueObject } from "../../value/value";
import type { Chunks } from "../message/chunks";
import { chunksOf } from "../message/chunks";
import { type Content, declaredCharset, decodeText, readContent, readText } from "../message/content";
import { receivedCredentials } from "../message/credentials";
import { filenameOf } from "../message/filename";
import { sampleBody, sampleHeaders, sampleQuery } from "./sample";

export interface WebhookRequest {
  method: string;
  query: ValueObject;
  /** With names in lower case. */
  headers: ValueObject;
  body: Buffer;
}

/** JSON that is longer would hold the server up if it were parsed at once. */
const LONG_JSON = 2 ** 20;

/** A form's escapes stand for bytes in its own charset. */
function parseFormIn(text: string, charset: string): ValueObject {
  const decode = (part = ""): string => {
    const escaped = Buffer.from(iconv.encode(part.replaceAll("+", " "), charset)).toString("latin1");
    const bytes = escaped.replace(/%([0-9a-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    return iconv.decode(Buffer.from(bytes, "latin1"), charset);
  };
  const fields = text.split("&").filter(Boolean);
  return groupFields(fields.map((field) => field.split(/=(.*)/s)).map(([key, value]) => [decode(key), decode(value)]));
}

async function readLongJson(bytes: Buffer, charset: string | undefined, maxDepth: number): Promise<Content> {
  const text = decodeText(bytes, charset);
  if (!/\S/.test(text)) return { value: null };
  return { value: await paced(parsingJson(text, maxDepth)), source: { format: "json", text } };
}

function readTextBody(bytes: Buffer, contentType: string | undefined, maxDepth: number): Content | Promise<Content> {
  const charset = declaredCharset(bytes, contentType);
  const inUtf8 = charset === undefined || /^utf-?8$/i.test(charset);
  if (inUtf8 && !isUtf8(bytes)) {
    throw new HooklineError("bad_value", "not valid UTF-8. Send UTF-8, or name the charset in the Content-Type");
  }
  if (bytes.length > LONG_JSON && mediaKind(contentType) === "json")
    return readLongJson(bytes, charset, maxDepth).catch(refuseBody);
  const content = readText(bytes, contentType, maxDepth);
  if (content.source?.format !== "text" || mediaKind(contentType) !== "form") return content;
  const { text } = content.source;
  return {
    value: inUtf8 ? parseForm(text) : parseFormIn(text, charset),
    source: { format: inUtf8 ? "form" : "other", text },
  };
}

function refuseBody(error: unknown): never {
  const isAboutBody = error instanceof HooklineError && (error.code === "bad_value" || error instanceof TooDeepError);
  throw isAboutBody ? new HooklineError("bad_request", `The body is ${error.message}.`) : error;
}

/** Reads a request's body, once decompressed, by its Content-Type. Short text that is all there takes no turn of the event loop. */
export function readBody(
  { headers }: Pick<WebhookRequest, "headers">,
  source: Buffer | Chunks,
  maxDepth: number,
  spool: () => Spool,
): Content | Promise<Content> {
  const contentType = headers["content-type"] as string | undefined;
  const text = (bytes: Buffer): Content | Promise<Content> => readTextBody(bytes, contentType, maxDepth);
  if (Buffer.isBuffer(source) && (source.length === 0 || isText(contentType))) {
    try {
      return text(source);
    } catch (error) {
      refuseBody(error);
    }
  }
  const chunks = Buffer.isBuffer(source) ? chunksOf(source) : source;
  if (mediaKind(contentType) === "multipart") {
    const form = import("./multipart").then(({ readMultipart }) =>
      readMultipart(chunks, contentType as string, spool()),
    );
    return form.then((value) => ({ value }), refuseBody);
  }
  const name = filenameOf(headers["content-disposition"] as string | undefined);
  return readContent(chunks, { contentType, text, save: (bytes) => spool().save(bytes, name, contentType) }).catch(
    refuseBody,
  );
}

/** The trigger's step for a request, live or sampled. Throws `bad_request` if a param is wrong. */
export function receive(
  plan: Plan,
  { method, query, headers }: WebhookRequest,
  { value, source }: Content,
): StepResult {
  const output: ValueObject = { method, query, headers, body: value };
  if (source) output.raw = source.text;
  if (plan.params.length > 0) readParams(plan.params, plan.trigger.definition.trigger?.given(output) ?? []);
  const { hidden, secrets } = receivedCredentials(headers);
  return {
    output,
    hidden,
    secrets,
    derived: source && { key: "body", as: "raw", format: source.format, text: source.text },
  };
}

export function fromSample(sample: SampleRequest): WebhookRequest {
  const named = groupFields(sampleHeaders(sample).map(({ key, value }) => [key.toLowerCase(), value]));
  const headers = Object.fromEntries(Object.entries(named).map(([name, value]) => [name, [value].flat().join(", ")]));
  const charset = charsetOf(headers["content-type"]) ?? "utf8";
  const body = Buffer.from(iconv.encode(sampleBody(sample), iconv.encodingExists(charset) ? charset : "utf8"));
  return { method: sample.method, query: parseForm(sampleQuery(sample)), headers, body };
}
