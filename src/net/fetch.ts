import { setMaxListeners } from "node:events";
import { Readable } from "node:stream";
import { deadlineIn } from "./exchange";
import type { Net } from "./net";

/** A day. What ends a request sooner is its `signal`. */
const LONGEST_SECONDS = 86_400;
const BODILESS = [204, 205, 304];

interface FetchInit extends Pick<RequestInit, "method" | "headers" | "signal"> {
  body?: string;
  /** Past this many bytes, reading the reply fails with `too_large`. */
  maxBytes: number;
}

/**
 * `fetch` through the guard and the proxies, for a library that wants one. It follows no redirect, and asks for no
 * compression. It fails, and so does reading its body, with a `HooklineError`.
 */
export async function guardedFetch(net: Net, url: URL, { signal, ...init }: FetchInit): Promise<Response> {
  signal?.throwIfAborted();
  let abort = (): void => undefined;
  const onAbort = (): void => abort();
  const release = (): void => signal?.removeEventListener("abort", onAbort);
  // One signal may serve any number of requests at once, which is no leak.
  if (signal) setMaxListeners(0, signal);
  signal?.addEventListener("abort", onAbort);
  try {
    const { status, headers, body } = await net.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: init.method ?? "GET",
      headers: [...new Headers(init.headers)].flat(),
      body: init.body,
      deadline: deadlineIn(LONGEST_SECONDS),
      maxBytes: init.maxBytes,
      streams: () => true,
      onAbortable(stop) {
        abort = stop;
      },
    });
    const stream = (body as Readable).once("close", release);
    // `toWeb` would lose the cause of a failure that came before it.
    if (stream.errored) throw stream.errored;
    if (BODILESS.includes(status)) stream.resume();
    return new Response(BODILESS.includes(status) ? null : (Readable.toWeb(stream) as ReadableStream), {
      status,
      headers: Object.entries(headers).map(([name, value = ""]): [string, string] => [name, [value].flat().join(", ")]),
    });
  } catch (error) {
    abort();
    release();
    throw error;
  }
}
