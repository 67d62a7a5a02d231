import type { IncomingMessage, ServerResponse } from "node:http";
import type { TRPCError } from "@trpc/server";
import { createHTTPHandler } from "@trpc/server/adapters/standalone";
import type { Auth } from "better-auth";
import { once } from "lodash-es";
import { codeOf, HooklineError, messageOf } from "../../value/error";
import { Gate } from "../accounts/gate";
import { isOwnOrigin } from "../accounts/origin";
import { Visitor } from "../accounts/visitor";
import type { App } from "../app";
import { exportAudit } from "../audit/export";
import { CALLBACK_PATH, SignIns } from "../credentials/sign-ins";
import { type Answer, errorAnswer, send } from "../respond";
import { dispatcherOf, type Routes, type Visit } from "../routes";
import { download } from "./downloads";
import { answerInPieces } from "./in-pieces";
import { apiRouter } from "./router";
import { signIn, signOut } from "./sign-in";
import type { Context } from "./trpc";

export type Handler = (request: IncomingMessage, response: ServerResponse) => void | Promise<void>;

type ApiVisit = Visit & Context & { auth(): Promise<Auth>; trpc: Handler };

const TRPC = "/api/trpc/";
/** Its result may be as long as a run's data. */
const LONG_QUERY = "runs.get";
const MAX_INPUT_BYTES = 32 * 2 ** 20;

/** Where an OAuth2 provider sends the person back to. They go on to the settings, which say how it went. */
async function callback({ app, visitor, signIns, request }: ApiVisit): Promise<Answer> {
  const callers = await visitor
    .callers()
    .catch((error) => (codeOf(error) === "unauthorized" ? [] : Promise.reject(error)));
  const outcome: Record<string, string> = await signIns
    .finish(callers, new URL(request.url ?? "", app.baseUrl).searchParams)
    .then(
      (connected) => ({ connected }),
      (error) => ({ failed: app.keyring.mask(messageOf(error)) }),
    );
  return { status: 303, headers: ["Location", `/settings?${new URLSearchParams(outcome)}`], body: "" };
}

export const API_ROUTES: Routes<ApiVisit> = {
  "/api/trpc/*": ({ trpc, request, response }) => trpc(request, response),
  [CALLBACK_PATH]: async (visit) => send(visit.response, await callback(visit)),
  "/api/runs/:run/files/:file": async ({ app, visitor, response }, run, file) =>
    send(response, await download(app, (await visitor.caller()).team.id, run, file)),
  "/api/audit/export": async ({ app, visitor, request, response }) => {
    const caller = await visitor.caller();
    const answer = await exportAudit(app, caller, new URL(request.url ?? "", app.baseUrl).searchParams);
    visitor.follow(caller);
    send(response, answer);
  },
  "/api/auth/sign-in/email": async ({ auth, gate, response }) =>
    send(response, await signIn(await auth(), gate, response)),
  "/api/auth/sign-out": async ({ app, auth, visitor, response }) => {
    const answer = await signOut(await auth(), visitor);
    await app.streams.recheck();
    send(response, answer);
  },
  "/api/*": ({ response }) => send(response, errorAnswer("not_found", "There is nothing at this address.")),
};

/** Answers everything under `/api/`. */
export function createApiHandler(app: App): Handler {
  // Loaded on first use: a server that only gets webhooks and API keys never needs it.
  const auth = once(async () => (await import("../accounts/auth")).createAuth(app));
  const shared = { app, signIns: new SignIns(app), gate: new Gate(app) };
  const contextOf = (request: IncomingMessage, response: ServerResponse): Context => ({
    ...shared,
    visitor: new Visitor(app, auth, request, response),
  });
  const options = {
    router: apiRouter,
    maxBodySize: MAX_INPUT_BYTES,
    allowBatching: false,
    onError({ error }: { error: TRPCError }): void {
      const isOurs = error.code !== "INTERNAL_SERVER_ERROR" || error.cause instanceof HooklineError;
      if (!isOurs) app.log(error.stack ?? error.message);
    },
  };
  const whole = createHTTPHandler({ ...options, basePath: TRPC, createContext: ({ req, res }) => contextOf(req, res) });
  const trpc: Handler = (request, response) =>
    request.url?.startsWith(`${TRPC}${LONG_QUERY}?`)
      ? answerInPieces(request, response, LONG_QUERY, contextOf(request, response), options)
      : whole(request, response);
  const dispatch = dispatcherOf(API_ROUTES);

  return (request, response) => {
    const { origin, host } = request.headers;
    response.setHeader("Cache-Control", "no-store");
    if (isOwnOrigin(app, origin, host))
      return dispatch({ ...contextOf(request, response), auth, trpc, request, response });
    const fix = "If this is the editor behind a proxy, set HOOKLINE_PUBLIC_URL to its address.";
    return send(response, errorAnswer("forbidden", `Another site's pages cannot call the API. ${fix}`));
  };
}
