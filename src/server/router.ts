import type { IncomingMessage, ServerResponse } from "node:http";
import { once } from "lodash-es";
import { flowJsonSchema } from "../flow/json-schema";
import { Gate } from "../net/gate";
import { OWN_HEADER } from "../net/net";
import { bearerOf, sameSecret } from "../nodes/webhook/verify";
import { Agents, isForAgents } from "./agents/handler";
import type { Handler } from "./api/handler";
import type { App } from "./app";
import type { Changes } from "./changes/changes";
import { Hooks } from "./hooks/handler";
import { Intake } from "./hooks/intake";
import { type Answer, answerFor, errorAnswer, jsonAnswer, send } from "./respond";
import { dispatcherOf, type Routes, type Visit } from "./routes";

type Parts = Record<"api" | "pages", () => Promise<Handler>>;

/** They count every team's runs, so they are for the server's own key alone. */
async function metrics({ app, request }: Visit): Promise<Answer> {
  if (!sameSecret(bearerOf(request.headers.authorization) ?? "", app.settings.apiKey ?? "")) {
    return errorAnswer(
      "unauthorized",
      "Send the server's HOOKLINE_API_KEY as a Bearer header.",
      "WWW-Authenticate",
      "Bearer",
    );
  }
  return {
    status: 200,
    headers: ["Content-Type", "text/plain; version=0.0.4; charset=utf-8"],
    body: await app.metrics.render(app),
  };
}

/** All but what is under `/hooks/`, which goes a shorter way, and `AGENT_ROUTES`. */
export const ROUTES: Routes<Visit & Parts> = {
  "/healthz": ({ response }) => send(response, jsonAnswer(200, { status: "ok" })),
  "/flow.schema.json": ({ response }) => send(response, jsonAnswer(200, flowJsonSchema())),
  "/metrics": async (visit) => send(visit.response, await metrics(visit)),
  "/api/*": async ({ api, request, response }) => (await api())(request, response),
  "*": async ({ pages, request, response }) => {
    if (request.method === "GET" || request.method === "HEAD") await (await pages())(request, response);
    else send(response, errorAnswer("not_found", "Webhooks are at /hooks/<team>/<name>."));
  },
};

/** Hands each request to the part of the server that answers it. */
export class Router {
  /** While this is set, only the runs that are under way may start others. */
  stopping = false;
  private readonly gate = new Gate();
  private readonly intake: Intake;
  private readonly hooks: Hooks;
  private readonly agents: Agents;
  private readonly dispatch = dispatcherOf(ROUTES);
  // The API and the editor are loaded when first asked for, so webhooks start sooner and in less memory.
  private readonly parts: Parts = {
    api: once(async () => (await import("./api/handler")).createApiHandler(this.app)),
    pages: once(async () => (await import("./pages")).createPageHandler()),
  };

  constructor(private readonly app: App) {
    this.intake = new Intake(app);
    this.hooks = new Hooks(app, this.intake);
    this.agents = new Agents(app, this.intake);
  }

  /** Whether any caller of a webhook or a tool is waiting for an answer. */
  get answering(): boolean {
    return this.intake.open > 0;
  }

  /** Node accepts one connection in a turn, so callers that each bring their own would never share a group or a sync. */
  readonly onConnection = (): void => this.gate.expect();

  readonly handle = (request: IncomingMessage, response: ServerResponse): void => {
    const { changes, log } = this.app;
    const isAlone = !this.answering && this.gate.isIdle;
    const turn = (changes && this.catchUp(changes, request)) ?? (isAlone ? undefined : this.gate.pass());
    if (!turn) this.serve(request, response);
    else
      turn.then(
        () => request.destroyed || this.serve(request, response),
        (error) => send(response, answerFor(error, log)),
      );
  };

  /**
   * A published flow answers from memory that is at most a second old. All else looks first, so that what was just made
   * on another server is found. tRPC does that itself, to refuse in its own form; the editor's pages and the metrics
   * need no database.
   */
  private catchUp(changes: Changes, request: IncomingMessage): Promise<void> | undefined {
    const { url = "" } = request;
    if (url.startsWith("/hooks/")) return this.hooks.isPublished(request) ? changes.fresh() : changes.look();
    return /^\/(healthz|api\/(?!trpc\/))/.test(url) || isForAgents(request) ? changes.look() : undefined;
  }

  private serve(request: IncomingMessage, response: ServerResponse): void {
    const own = request.headers[OWN_HEADER];
    if (own !== undefined) delete request.headers[OWN_HEADER];
    const isHook = request.url?.startsWith("/hooks/");
    if (
      this.stopping &&
      own !== this.app.services.net.ownToken &&
      (isHook || isForAgents(request) || request.url?.startsWith("/healthz"))
    ) {
      send(
        response,
        errorAnswer("unavailable", "The server is stopping. No run was started; try again.", "Connection", "close"),
      );
      return;
    }
    (isHook ? this.hooks.handle(request, response) : this.other(request, response)).catch((error) => {
      const answer = answerFor(error, this.app.log);
      if (response.headersSent) response.destroy();
      else send(response, answer);
    });
  }

  private async other(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (isForAgents(request)) send(response, await this.agents.answer(request), ["Cache-Control", "no-store"]);
    else await this.dispatch({ ...this.parts, app: this.app, request, response });
  }
}
