import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream";
import type { Files } from "../store/files";
import { percentEncode } from "../template/encode";
import { type ErrorCode, HooklineError } from "../value/error";
import type { FileValue } from "../value/file";
import { stringifyJson } from "../value/json";

/** An answer before it is written. `headers` are names and values in turn. */
export interface Answer {
  status: number;
  headers: string[];
  /** One that is read from a file has its Content-Length among the headers. */
  body: string | AsyncIterable<Buffer>;
}

export function jsonAnswer(status: number, value: unknown, ...headers: string[]): Answer {
  return { status, headers: ["Content-Type", "application/json", ...headers], body: stringifyJson(value) };
}

/** Always an attachment, so that no upload is ever shown as a page of the editor. */
export function fileAnswer(file: FileValue, files: Files, ...more: string[]): Answer {
  const disposition = `attachment; filename*=UTF-8''${percentEncode(file.name, "The file's name")}`;
  const headers = ["Content-Type", file.type, "Content-Length", String(file.size), "Content-Disposition", disposition];
  return { status: 200, headers: headers.concat(more), body: files.read(file.id) };
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  bad_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  gone: 410,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
};

export function errorAnswer(code: ErrorCode, message: string, ...headers: string[]): Answer {
  if (code === "unavailable") headers.push("Retry-After", "1");
  return jsonAnswer(STATUSES[code] ?? 500, { error: { code, message } }, ...headers);
}

/** Only our own errors are shown to callers. Any other is logged. */
export function answerFor(error: unknown, log: (message: string) => void): Answer {
  if (error instanceof HooklineError) return errorAnswer(error.code, error.message);
  log(error instanceof Error ? (error.stack ?? error.message) : String(error));
  return errorAnswer("internal", "Something went wrong on the server.");
}

/** Whatever a flow answers, the browser treats it as coming from nowhere, so it has none of the editor's rights. */
const SANDBOX = ["Content-Security-Policy", "sandbox allow-forms allow-popups", "X-Content-Type-Options", "nosniff"];
/** How long a caller that was refused may go on uploading. Hanging up at once would often lose the answer. */
const LINGER_MS = 5000;
const BEYOND_ASCII = /[\x80-\xff]/;

export function send(response: ServerResponse, { status, headers, body }: Answer, more: string[] = []): void {
  const { req: request } = response;
  const all = headers.concat(more, SANDBOX);
  const isEmpty = status === 204 || status === 304;
  if (typeof body === "string" && !isEmpty) all.push("Content-Length", String(Buffer.byteLength(body)));
  response.writeHead(status, all);
  if (typeof body !== "string") pipeline(body, response, () => undefined);
  // Node writes the headers in the encoding of a string that comes with them, which would garble any beyond ASCII.
  else response.end(headers.some((text) => BEYOND_ASCII.test(text)) ? Buffer.from(body) : body);
  if (request.complete) return;
  const timer = setTimeout(() => request.complete || request.socket.destroy(), LINGER_MS).unref();
  request.once("close", () => clearTimeout(timer));
  // `resume` alone is forgotten if the body's reader has yet to let go. With a listener, the rest flows once it has.
  request.on("data", () => undefined).resume();
}
