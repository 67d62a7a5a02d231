import { Readable } from "node:stream";
import {
  type FetchLike,
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client";
import { deadlineIn } from "../../net/exchange";
import { guardedFetch } from "../../net/fetch";
import type { Net } from "../../net/net";
import { HooklineError } from "../../value/error";
import { withProof } from "../http/auth";
import { credentialTexts } from "../http/caller";
import type { Connection } from "../http/connection";
import { withBuiltIns } from "../http/hop";
import { REDIRECTS } from "../http/redirect";
import { refusalOf } from "./errors";
import { inboundEvents } from "./events";
import { CALL_HEADER, type LinkHost, type Way } from "./link";
import type { HttpTarget, HttpTransport } from "./target";
import { inbound, outbound, unmarked } from "./wire";

export interface HttpAccess {
  net: Net;
  target: HttpTarget;
  connection?: Connection;
  /** Hears of each credential that the connection puts on a request. */
  onProof(secrets: string[]): void;
}

const TOKEN_SECONDS = 30;
/** By the protocol, a server that answers the handshake with one of these may speak the older transport. */
const MAY_BE_SSE = [400, 404, 405];

async function send(access: HttpAccess, url: URL, init: RequestInit, maxBytes: number): Promise<Response> {
  const { net, target, connection } = access;
  const { method = "GET", signal } = init;
  // The SDK checks this too, for a redirect and for an SSE server's `endpoint`.
  if (url.origin !== new URL(target.url).origin) throw elsewhere(target, url.href);
  const proof = await connection?.proof({ net, deadline: deadlineIn(TOKEN_SECONDS), note: () => undefined });
  if (proof) access.onProof(credentialTexts(proof));
  // The SDK may repeat an argument in a header.
  const own = [...new Headers(init.headers)].flatMap(([key, value]) =>
    key === CALL_HEADER ? [] : { key, value: String(unmarked(value)) },
  );
  const headers = [...target.headers, ...own, { key: "Accept-Encoding", value: "identity" }];
  const hop = withProof(withBuiltIns({ method, origin: url.origin, path: url.pathname + url.search, headers }), proof);
  const response = await guardedFetch(net, new URL(hop.origin + hop.path), {
    method,
    signal,
    maxBytes,
    // A value beyond Latin-1 goes as its UTF-8 bytes.
    headers: hop.headers.map(({ key, value }): [string, string] => [key, Buffer.from(value).toString("latin1")]),
    body: typeof init.body === "string" ? outbound(init.body) : undefined,
  });
  if (response.status === 401 && proof) await connection?.rejected?.(proof);
  return response;
}

function elsewhere({ url }: HttpTarget, location: string): HooklineError {
  const other = URL.canParse(location, url) ? new URL(location, url).origin : "no URL";
  const fix = "Nothing is sent to another origin. If you trust that one, connect to it directly.";
  return new HooklineError("blocked", `${new URL(url).host} points to ${other}. ${fix}`);
}

/** The `fetch` that the SDK gets. It is the SDK that follows a redirect within the origin. */
function createFetch(access: HttpAccess, host: LinkHost, transport: HttpTransport): FetchLike {
  const { target } = access;
  const { limits } = host;

  async function* watched(events: AsyncIterable<Uint8Array>, call: string | null): AsyncGenerator<Uint8Array> {
    try {
      yield* events;
    } catch (error) {
      // A streamable server's broken stream is for the SDK to resume.
      if (!(error instanceof HooklineError) || (transport === "http" && error.code !== "too_large")) throw error;
      if (call) host.controlOf(call)?.abort(error);
      else host.lose(error);
    }
    if (transport === "sse") host.lose(new HooklineError("network", `${new URL(target.url).host} ended the session.`));
  }

  async function exchange(url: URL, init: RequestInit, isSession: boolean): Promise<Response> {
    const response = await send(access, url, init, isSession ? Number.POSITIVE_INFINITY : limits.maxReplyBytes);
    const { status, headers, body } = response;
    const location = REDIRECTS.includes(status) ? headers.get("location") : null;
    const isAbroad = location && !(URL.canParse(location, url) && new URL(location, url).origin === url.origin);
    if (isAbroad || status === 401 || status === 403 || (transport === "sse" && status >= 400)) {
      await body?.cancel();
      throw isAbroad ? elsewhere(target, location) : refusalOf(target, status);
    }
    // Some servers accept a question that they do not know, and never answer it. As a refusal, it leads to the handshake.
    if (status === 202 && new Headers(init.headers).get("mcp-method") === "server/discover") {
      await body?.cancel();
      return new Response("", { status: 400 });
    }
    if (!body) return response;
    if (response.ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "")) {
      const events = inboundEvents(body as unknown as AsyncIterable<Uint8Array>, limits);
      const call = new Headers(init.headers).get(CALL_HEADER);
      return new Response(Readable.toWeb(Readable.from(watched(events, call))) as ReadableStream, response);
    }
    // A stream that is no event stream has no bound, so it is not read.
    if (isSession) return body.cancel().then(() => new Response("", response));
    return new Response(inbound(await response.text(), limits.maxJsonDepth), response);
  }

  return async (url, init = {}) => {
    const listens = (init.method ?? "GET") === "GET" && !new Headers(init.headers).has("last-event-id");
    // A streamable server's own stream carries nothing that a caller of tools needs, and it may refuse to have one.
    if (listens && transport === "http") return new Response(null, { status: 405 });
    try {
      return await exchange(new URL(url), init, listens);
    } catch (error) {
      // Of a failure here, the SDK passes on only the text.
      if (listens && error instanceof HooklineError) host.lose(error);
      throw error;
    }
  };
}

/** The SDK's own leaves a request waiting when its stream ends with no answer, and a stream open when its call is over. */
class StreamableTransport extends StreamableHTTPClientTransport {
  constructor(
    private readonly address: URL,
    fetch: FetchLike,
    private readonly host: LinkHost,
  ) {
    super(address, { fetch });
  }

  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const control = this.host.controlOf(options?.headers?.[CALL_HEADER]);
    if (!control || !isJSONRPCRequest(message)) return super.send(message, options);
    // It is ignored if the request was answered.
    const onRequestStreamEnd = (): void => {
      const data = new HooklineError("network", `${this.address.host} closed the connection before it answered.`);
      const error = { code: ProtocolErrorCode.InternalError, message: data.message, data };
      this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    };
    return super.send(message, { ...options, requestSignal: control.signal, onRequestStreamEnd });
  }
}

export function httpWays(access: HttpAccess): Way[] {
  const url = new URL(access.target.url);
  const open: Way["open"] = (host) => new StreamableTransport(url, createFetch(access, host, "http"), host);
  const statusOf = (error: unknown): number => (error instanceof SdkHttpError ? error.status : 0);
  const ways: Way[] = [
    { transport: "http", negotiation: "auto", open },
    // Some servers crash on a question that they do not know.
    { transport: "http", negotiation: "legacy", open, after: (error) => statusOf(error) >= 500 },
    {
      transport: "sse",
      negotiation: "legacy",
      open: (host) => new SSEClientTransport(url, { fetch: createFetch(access, host, "sse") }),
      after: (error) => MAY_BE_SSE.includes(statusOf(error)),
    },
  ];
  return ways.filter(({ transport }) => transport === (access.target.transport ?? transport));
}
