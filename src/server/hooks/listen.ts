import { randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { METHODS } from "../../flow/settings";
import { readBody } from "../../nodes/webhook/receive";
import { MAX_SAMPLE_BYTES } from "../../nodes/webhook/sample";
import { type Taken, toSample } from "../../nodes/webhook/to-sample";
import type { Spool } from "../../store/files";
import type { Memos } from "../../store/shared";
import { HooklineError } from "../../value/error";
import { FileValue } from "../../value/file";
import { parseForm } from "../../value/form";
import { toText } from "../../value/json";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { getFlow } from "../drafts";
import { type Answer, answerFor, jsonAnswer } from "../respond";
import { guardsOf, webhookOf } from "../samples";
import { bodyOf } from "./body";
import { preflight } from "./cors";

/** No team can be called this, since a name starts with a letter. */
export const LISTEN_PATH = "/hooks/_listen/";
export const MAX_LISTEN_SECONDS = 600;
/** Room for a form with a few files. */
const MAX_CALL_BYTES = 4 * MAX_SAMPLE_BYTES;
/** A browser checks on a tab in the background only once a minute. */
const KEPT_MS = 120_000;

interface Listener {
  teamId: string;
  flowId: string;
  until: number;
  heard?: Taken;
  /** Why the last call was not taken. */
  refusal?: string;
}

export type Hearing = { status: "listening"; refusal?: string } | ({ status: "heard" } & Taken) | { status: "ended" };

function gone(): HooklineError {
  return new HooklineError("gone", "Nothing listens at this address. It takes one call, and only for a few minutes.");
}

function isWaiting(listener: Listener | undefined): listener is Listener {
  return !!listener && !listener.heard && Date.now() < listener.until;
}

/** The addresses at which drafts wait for one real call, to take it as their sample. */
export class Listeners {
  private readonly byToken: Memos<Listener>;

  constructor(private readonly app: App) {
    this.byToken = app.shared.memos("listeners");
  }

  async open(teamId: string, flowId: string, seconds: number): Promise<{ token: string; url: string }> {
    const flow = await getFlow(this.app, teamId, flowId);
    if (flow.kind === "tool") throw new HooklineError("conflict", "A tool has no webhook, so it cannot listen.");
    webhookOf(flow);
    const token = randomBytes(16).toString("hex");
    await this.byToken.set(token, { teamId, flowId, until: Date.now() + seconds * 1000 }, seconds * 1000 + KEPT_MS);
    return { token, url: this.app.baseUrl + LISTEN_PATH + token };
  }

  async close(teamId: string, token: string): Promise<void> {
    if ((await this.byToken.get(token))?.teamId === teamId) await this.byToken.delete(token);
  }

  async hearing(teamId: string, token: string): Promise<Hearing> {
    const listener = await this.byToken.get(token);
    if (listener?.teamId !== teamId) return { status: "ended" };
    if (listener.heard) return { status: "heard", ...listener.heard };
    return isWaiting(listener) ? { status: "listening", refusal: listener.refusal } : { status: "ended" };
  }

  async answer(incoming: IncomingMessage): Promise<Answer> {
    const [, token = "", query = ""] =
      /^(\w+)\/?(?:\?(.*))?$/s.exec(incoming.url?.slice(LISTEN_PATH.length) ?? "") ?? [];
    const listener = await this.byToken.get(token);
    if (!isWaiting(listener)) throw gone();
    const { method, headers } = incoming;
    // Any page may call, since the address itself is the proof.
    if (method === "OPTIONS" && headers["access-control-request-method"]) return preflight({ cors: ["*"] }, headers);
    let answer = jsonAnswer(200, { received: true });
    // Some senders first check with HEAD that the address is there.
    if (method === "HEAD") return answer;
    const note = (news: Partial<Listener>): Promise<boolean> =>
      this.byToken.update(token, listener.until - Date.now() + KEPT_MS, (now) =>
        isWaiting(now) ? { ...now, ...news } : undefined,
      );
    try {
      const heard = await this.read(incoming, listener, token, query);
      // Another call may have been quicker.
      if (!(await note({ heard }))) throw gone();
    } catch (error) {
      if (error instanceof HooklineError) await note({ refusal: error.message });
      answer = answerFor(error, this.app.log);
    }
    return { ...answer, headers: [...answer.headers, "Access-Control-Allow-Origin", "*"] };
  }

  private async read(
    incoming: IncomingMessage,
    { teamId, flowId }: Listener,
    token: string,
    query: string,
  ): Promise<Taken> {
    const { app } = this;
    const flow = await getFlow(app, teamId, flowId);
    const { methods } = webhookOf(flow);
    const allowed: string[] = METHODS.filter(
      (each) => !Array.isArray(methods) || methods.some((typed) => toText(typed).toUpperCase() === each),
    );
    const { method = "" } = incoming;
    if (!allowed.includes(method))
      throw new HooklineError("method_not_allowed", `The webhook takes ${allowed.join(", ")}, and not ${method}.`);

    const files = new Map<string, Buffer>();
    const spool: Spool = {
      async save(chunks, name, type) {
        const bytes = await buffer(chunks);
        const id = String(files.size);
        files.set(id, bytes);
        return new FileValue(id, name, type ?? "", bytes.length);
      },
      discard: () => undefined,
    };
    const request = { method, query: parseForm(query), headers: incoming.headers as ValueObject };
    const bytes = await bodyOf(incoming, undefined, MAX_CALL_BYTES, () => undefined);
    const { value, source } = await readBody(request, bytes, app.settings.limits.maxJsonDepth, () => spool);
    return toSample(
      { ...request, body: value, raw: source?.text ?? null },
      { ...guardsOf(app, teamId, flow, [token]), bytesOf: async ({ id }) => files.get(id) as Buffer },
    );
  }
}
