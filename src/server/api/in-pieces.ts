import type { IncomingMessage, ServerResponse } from "node:http";
import { incomingMessageToRequest } from "@trpc/server/adapters/node-http";
import { type HTTPBaseHandlerOptions, resolveResponse } from "@trpc/server/http";
import { Stretch } from "../../engine/pace";
import { jsonPieces } from "../../value/json-pieces";
import { send } from "../respond";
import type { ApiRouter } from "./router";
import type { Context } from "./trpc";

const CHUNK = 2 ** 16;

/** What tRPC and our transformer would make of `data`. */
async function* envelope(data: unknown): AsyncIterable<Buffer> {
  const stretch = new Stretch();
  let text = '{"result":{"data":"';
  for (const piece of jsonPieces(data)) {
    text += JSON.stringify(piece).slice(1, -1);
    if (text.length < CHUNK) continue;
    yield Buffer.from(text);
    text = "";
    await stretch.pause();
  }
  yield Buffer.from(`${text}"}}`);
}

/** Answers a query whose result may be very long. tRPC does all but write that, which it could only do in one piece. */
export async function answerInPieces(
  request: IncomingMessage,
  response: ServerResponse,
  path: string,
  context: Context,
  options: HTTPBaseHandlerOptions<ApiRouter, Request> & { maxBodySize: number },
): Promise<void> {
  let result: AsyncIterable<Buffer> | undefined;
  const divert = (data: unknown): undefined => {
    result = envelope(data);
  };
  const answer = await resolveResponse({
    ...options,
    path,
    error: null,
    req: incomingMessageToRequest(request, response, options),
    createContext: async () => ({ ...context, divert }),
  });
  const body = (answer.ok && result) || (await answer.text());
  send(response, { status: answer.status, headers: [...answer.headers].flat(), body });
}
