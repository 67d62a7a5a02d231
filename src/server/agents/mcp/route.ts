import {
  createMcpHandler,
  isJsonContentType,
  isLegacyRequest,
  ProtocolErrorCode,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { version } from "../../../../package.json";
import { HooklineError } from "../../../value/error";
import { getPath } from "../../../value/path";
import type { Value, ValueObject } from "../../../value/value";
import { requireRole } from "../../accounts/caller";
import { type Answer, jsonAnswer } from "../../respond";
import { type AgentRequest, originOf } from "../request";
import { call } from "./call";
import { reveal } from "./exact";
import { listTools } from "./listing";

/** A server for one request, so that nothing is kept between two. Each call that it begins is added to `calls`. */
function createServer(request: AgentRequest, calls: Promise<unknown>[]): Server {
  const { team } = request.caller;
  const server = new Server({ name: `hookline-${team.slug}`, version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(request) }));
  server.setRequestHandler("tools/call", ({ params }) => {
    const result = call(request, params.name, (params.arguments ?? {}) as ValueObject);
    calls.push(result);
    return result;
  });
  return server;
}

async function exchange(web: Request, parsedBody: Value, create: () => Server): Promise<Response> {
  if (!(await isLegacyRequest(web, parsedBody)))
    return createMcpHandler(create, { legacy: "reject" }).fetch(web, { parsedBody });
  // The revisions of 2025. The SDK's own way for them always answers with a stream, which nothing here needs.
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await create().connect(transport);
  return transport.handleRequest(web, { parsedBody });
}

function rpcRefusal(status: number, code: number, message: string): Answer {
  return jsonAnswer(status, { jsonrpc: "2.0", id: null, error: { code, message } });
}

/** `POST /mcp/<team>`. */
export async function answerMcp(request: AgentRequest): Promise<Answer> {
  const { app, intake, visit, caller } = request;
  const { headers, url } = visit.incoming;
  // Not compared with the Host header, which a page that has rebound its own name to this server chooses too.
  if (headers.origin !== undefined && headers.origin !== new URL(app.baseUrl).origin)
    return rpcRefusal(403, ProtocolErrorCode.InvalidRequest, "Another site's pages cannot call this server.");
  if (!isJsonContentType(headers["content-type"]))
    return rpcRefusal(415, ProtocolErrorCode.InvalidRequest, "The Content-Type must be application/json.");

  // The body is read here, within the server's limits, since the SDK would round its numbers.
  let body: Value;
  try {
    body = (await intake.content(visit)).value;
  } catch (error) {
    if (!(error instanceof HooklineError) || error.code !== "bad_request") throw error;
    return rpcRefusal(400, ProtocolErrorCode.ParseError, error.message);
  }
  const methods = [body].flat().map((message) => getPath(message, ["method"]));
  if (methods.includes("tools/call")) requireRole(caller, "editor");
  // The SDK would wait for ever for the answer to a request that its own batch cancels.
  if (methods.length > 1 && methods.includes("notifications/cancelled"))
    return rpcRefusal(400, ProtocolErrorCode.InvalidRequest, "Send a cancellation by itself.");

  const calls: Promise<unknown>[] = [];
  // It has no signal: a client that hangs up stops nothing.
  const web = new Request(originOf(request) + url, { method: "POST", headers: headers as Record<string, string> });
  const response = await exchange(web, body, () => createServer(request, calls));
  // A batch that repeats an id is answered early, and the files of its other calls must outlast that.
  await Promise.allSettled(calls);
  return { status: response.status, headers: [...response.headers].flat(), body: reveal(await response.text()) };
}
