import type { IncomingMessage } from "node:http";
import { type Chunks, chunksOf, decompress, metered } from "../../nodes/message/chunks";
import { HooklineError } from "../../value/error";
import { isText } from "../../value/media-type";

/** Told of each chunk that a request brings. It may throw to refuse the request. */
export type Reserve = (bytes: number) => void;

function tooLarge(maxBytes: number): HooklineError {
  return new HooklineError("too_large", `The body is larger than ${maxBytes / 2 ** 20} MB.`);
}

function cutOff(): HooklineError {
  return new HooklineError("bad_request", "The request was cut off.");
}

/** A request's bytes as they came, all in memory. */
export function readBytes(request: IncomingMessage, maxBytes: number, reserve: Reserve): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // It has no more events to wait for.
    if (request.destroyed) throw cutOff();
    if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge(maxBytes);
    const chunks: Buffer[] = [];
    let size = 0;
    const take = (chunk: Buffer): void => {
      try {
        size += chunk.length;
        if (size > maxBytes) throw tooLarge(maxBytes);
        reserve(chunk.length);
        chunks.push(chunk);
      } catch (error) {
        request.off("data", take);
        chunks.length = 0;
        reject(error);
      }
    };
    const end = (): void => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));
    if (request.complete) {
      if (request.readableLength > 0) take(request.read(request.readableLength));
      return end();
    }
    request.on("data", take);
    request.on("end", end);
    request.on("error", () => reject(cutOff()));
  });
}

async function* chunksFrom(request: IncomingMessage): Chunks {
  try {
    // The connection outlives a refusal, so that the caller can read it.
    yield* request.iterator({ destroyOnReturn: false });
  } catch {
    throw cutOff();
  }
}

/** A request's body, decompressed: whole if it is plain text, and else as it comes. `read` is its bytes, if they were read. */
export function bodyOf(
  request: IncomingMessage,
  read: Buffer | undefined,
  maxBytes: number,
  reserve: Reserve,
): Buffer | Chunks | Promise<Buffer> {
  const { "content-encoding": encoding, "content-type": type, "content-length": length } = request.headers;
  if (!encoding && read) return read;
  if (!encoding && (isText(type) || (!length && !request.headers["transfer-encoding"])))
    return readBytes(request, maxBytes, reserve);
  if (Number(length) > maxBytes) throw tooLarge(maxBytes);
  return metered(decompress(read ? chunksOf(read) : chunksFrom(request), encoding, maxBytes, tooLarge), reserve);
}
