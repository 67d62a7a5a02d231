import type { IncomingMessage, ServerResponse } from "node:http";
import type { StartOptions } from "../../engine/engine";
import type { RunHandle } from "../../engine/handle";
import { parseRunId } from "../../engine/run-id";
import type { StepResult } from "../../engine/step";
import { summarise } from "../../engine/view";
import { withValues } from "../../flow/expressions";
import { RunData } from "../../flow/scope";
import type { Auth } from "../../nodes/webhook/auth";
import type { WebhookSettings } from "../../nodes/webhook/definition";
import { receive, type WebhookRequest } from "../../nodes/webhook/receive";
import { isSignature, verify } from "../../nodes/webhook/verify";
import type { Render, Scope } from "../../template/slot";
import { HooklineError, messageOf } from "../../value/error";
import { parseForm } from "../../value/form";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import type { Route } from "../catalog";
import { type Answer, answerFor, errorAnswer, jsonAnswer, send } from "../respond";
import { accepted, answerOf, awaitAnswer, CHAT_HEADER, RUN_HEADER } from "./answer";
import { corsHeaders, preflight } from "./cors";
import { Deliveries } from "./dedupe";
import type { Intake, Visit } from "./intake";
import { LISTEN_PATH } from "./listen";
import { answerCallback, RESUME_PATH } from "./resume";

const ADDRESS = /^(\/hooks\/[^/?]+\/[^/?]+)(?:\/runs\/([^/?]+))?\/?(?:\?(.*))?$/s;
const NO_BODY = Buffer.alloc(0);
const NO_SCOPE: Scope = { read: () => undefined };

/** One request to a published flow. */
interface Call extends Visit {
  route: Route;
  settings: WebhookSettings;
  query: string;
  chatId?: string;
}

export function settingsOf({ runnable }: Route): WebhookSettings {
  return runnable.plan.trigger.render(NO_SCOPE) as WebhookSettings;
}

/** Answers everything under `/hooks/`. */
export class Hooks {
  private readonly deliveries: Deliveries;

  constructor(
    private readonly app: App,
    private readonly intake: Intake,
  ) {
    this.deliveries = new Deliveries(app, (route, options) => this.start(route, options));
  }

  isPublished({ url = "" }: IncomingMessage): boolean {
    return this.app.catalog.has(ADDRESS.exec(url)?.[1] ?? "");
  }

  async handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, path = "", runId, query = ""] = ADDRESS.exec(incoming.url ?? "") ?? [];
    const route = this.app.catalog.find(path);
    if (!route && incoming.url?.startsWith(RESUME_PATH))
      return send(response, await answerCallback(this.app, incoming));
    if (!route && incoming.url?.startsWith(LISTEN_PATH))
      return send(response, await this.app.listeners.answer(incoming));
    if (!route) return send(response, errorAnswer("not_found", "No flow is published at this address."));

    const settings = settingsOf(route);
    const call: Call = { incoming, route, settings, query, held: 0 };
    let answer: Answer;
    this.intake.enter();
    try {
      const isPreflight = incoming.method === "OPTIONS" && incoming.headers["access-control-request-method"];
      if (isPreflight) answer = preflight(settings, incoming.headers);
      else answer = await (runId === undefined ? this.trigger(call) : this.status(call, runId));
    } catch (error) {
      answer = answerFor(error, this.app.log);
    }
    this.intake.leave(call);
    const more = corsHeaders(settings, incoming.headers, answer);
    if (call.chatId) more.push(CHAT_HEADER, call.chatId);
    this.app.metrics.noteAnswer(answer.status);
    send(response, answer, more);
  }

  private async trigger(call: Call): Promise<Answer> {
    const { incoming, route, settings } = call;
    const { files } = this.app.services;
    if (settings.methods && !(settings.methods as string[]).includes(incoming.method as string))
      return wrongMethod(settings.methods);

    const auth = this.authOf(call);
    const request = requestOf(call);
    // What can be refused on its headers is refused before its body is taken in.
    // But a repeated delivery needs no room, and only its body can show that it is one.
    if (!settings.dedupe) this.intake.requireRoom(route.runnable);
    const signed = isSignature(auth) ? await this.intake.bytes(call) : undefined;
    if (signed) request.body = signed;
    const refusal = verify(auth, request, route.token, Date.now());
    if (refusal) return unauthorized(auth, refusal);

    const trigger = receive(route.runnable.plan, request, await this.intake.content(call, signed));
    const credential = credentialOf(auth, route);
    if (credential) trigger.secrets = [credential, ...(trigger.secrets ?? [])];

    const delivery = settings.dedupe
      ? await this.deliveries.deliver(route, await this.dedupeKey(route, settings.dedupe, trigger), trigger)
      : { run: this.start(route, { trigger }) };
    call.chatId = "id" in delivery ? delivery.chatId : delivery.run.chatId;
    if ("id" in delivery)
      return (
        (delivery.progress && answerOf(route, delivery.id, delivery.progress, files)) ?? accepted(route, delivery.id)
      );
    call.run = delivery.run;
    return await awaitAnswer(route, delivery.run, settings.timeout, files);
  }

  private async status(call: Call, id: string): Promise<Answer> {
    const { incoming, route } = call;
    if (incoming.method !== "GET" && incoming.method !== "HEAD") return wrongMethod(["GET", "HEAD"]);
    const auth = this.authOf(call);
    const refusal = verify(auth, requestOf(call), route.token, Date.now());
    if (refusal) return unauthorized(auth, refusal);
    const ref = parseRunId(id);
    const found = ref && (await this.app.store.runs.get(route.runnable.teamId, ref, Number.MAX_SAFE_INTEGER));
    if (found?.run.flowId !== route.runnable.flowId) return errorAnswer("not_found", "This flow has no such run.");
    return jsonAnswer(200, { status: summarise(found.run).status }, RUN_HEADER, id, "Cache-Control", "no-store");
  }

  private start({ runnable }: Route, { trigger, dedupe, meta, retries }: Omit<StartOptions, "mode">): RunHandle {
    this.intake.requireRoom(runnable);
    return this.app.dispatcher.start(
      runnable,
      { mode: "live", trigger, dedupe, meta, retries },
      !runnable.plan.answers,
    );
  }

  /** What the trigger's templates see before there is a run. */
  private scope({ runnable }: Route, trigger?: StepResult): Scope {
    const data = new RunData(runnable.plan, this.app.engine.facts(runnable, ""));
    if (trigger) data.add({ node: runnable.plan.trigger.id, output: trigger.output });
    return data.scopeOf(runnable.plan.trigger, Date.now());
  }

  private authOf({ route, settings }: Call): Auth {
    try {
      // Most read nothing.
      return settings.auth({ read: (source, name) => this.scope(route).read(source, name) });
    } catch (error) {
      this.app.log(`${route.path} refuses every request: ${messageOf(error)}`);
      throw new HooklineError("unavailable", "This webhook's auth is not set up on the server.");
    }
  }

  private async dedupeKey(route: Route, render: Render<string>, trigger: StepResult): Promise<string> {
    const { teamId, flowId, plan } = route.runnable;
    const evaluate = this.app.services.evaluatorFor({ flowId, plan, secrets: this.app.keyring.secretsOf(teamId) });
    let key = "";
    try {
      key = render(await withValues(plan.trigger.expressions?.after ?? [], this.scope(route, trigger), evaluate));
    } catch (error) {
      if (!(error instanceof HooklineError)) throw error;
    }
    if (key.trim() !== "") return key;
    const typed = route.runnable.plan.trigger.slots
      .filter(({ field }) => field[0] === "dedupe")
      .map(({ slot }) => slot.typed);
    throw new HooklineError("bad_request", `The request has no dedupe key: ${typed.join(" or ")} is absent or empty.`);
  }
}

function requestOf({ incoming, query }: Call): WebhookRequest {
  const headers = incoming.headers as ValueObject;
  return { method: incoming.method as string, query: parseForm(query), headers, body: NO_BODY };
}

function credentialOf(auth: Auth, { token }: Route): string | undefined {
  if (auth.type === "token") return auth.token ?? token;
  return "secret" in auth ? auth.secret : undefined;
}

export function wrongMethod(methods: string[]): Answer {
  const allowed = methods.join(", ");
  return errorAnswer("method_not_allowed", `This address takes ${allowed}.`, "Allow", allowed);
}

function unauthorized({ type }: Auth, message: string): Answer {
  const challenge = { token: "Bearer", basic: 'Basic realm="Hookline", charset="UTF-8"' }[type as string];
  return errorAnswer("unauthorized", message, ...(challenge ? ["WWW-Authenticate", challenge] : []));
}
