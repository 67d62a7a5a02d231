import { setTimeout as sleep } from "node:timers/promises";
import type { Call } from "../../engine/step";
import { type Deadline, deadlineIn, type Incoming } from "../../net/exchange";
import { HooklineError, messageOf } from "../../value/error";
import { credentialsIn } from "../message/credentials";
import { toWire } from "../message/wire";
import { nodeKey, type RunnerArguments } from "../runner";
import { basicCredentials, type Proof, secretOf, withProof } from "./auth";
import type { Authority } from "./connection";
import type { HttpRequest } from "./definition";
import type { Hop } from "./hop";
import { permitValues } from "./permit";
import { follow, keptHome, REDIRECTS } from "./redirect";
import { needsStream, type Reply, readReply } from "./reply";
import { waitAfter } from "./retry";
import { statusError } from "./status";

/** A shorter credential is masked in its own place, but not searched for elsewhere: it would match ordinary data. */
export const SHORTEST_CREDENTIAL = 6;

/** A turn is good for at least this long, so that under a short window an ordinary commit does not use it up. */
const LEAST_TURN_MS = 200;

export function credentialTexts(auth: Parameters<typeof secretOf>[0] | Proof): string[] {
  const encoded = "username" in auth ? [basicCredentials(`${auth.username}:${auth.password}`)] : [];
  return [
    secretOf(auth)
      .trim()
      .replace(/^bearer\s+/i, ""),
    ...encoded,
  ].filter(({ length }) => length >= SHORTEST_CREDENTIAL);
}

/** The end of a try: the hop that was answered, and its reply or its failure or both. */
export interface Outcome {
  hop: Hop;
  reply?: Reply;
  error?: unknown;
}

/** Sends one step's requests, each with its tries and their redirects, and lists every exchange. */
export class Caller {
  readonly calls: Call[] = [];
  /** The credentials that were used, which a cached copy of the reply must mask too. */
  readonly secrets: string[] = [];

  /** `beforeFirst` is awaited once, just before the first request to the API itself. */
  constructor(
    private readonly args: RunnerArguments<HttpRequest>,
    private readonly authority: Authority | undefined,
    private beforeFirst?: () => Promise<void>,
    private readonly read: typeof readReply = readReply,
  ) {}

  /** Tries multiply with nothing: each is the whole way, from the token through every redirect to the last byte. */
  async fetch(hop: Hop, page: number): Promise<Outcome> {
    for (let tried = 1; ; tried++) {
      const purpose = [page > 1 && `page ${page}`, tried > 1 && `try ${tried}`].filter(Boolean) as string[];
      const outcome = await this.attempt(hop, purpose).catch((error): Outcome => ({ hop, error }));
      const wait =
        outcome.error === undefined ? undefined : waitAfter(outcome.error, tried, this.args.config.options.retry);
      if (wait === undefined) return outcome;
      await sleep(Math.ceil(wait));
    }
  }

  private async attempt(first: Hop, purpose: string[]): Promise<Outcome> {
    const { config, step, services } = this.args;
    const { timeout, redirects, responseType } = config.options;
    const deadline = deadlineIn(timeout);
    let hop = first;
    for (let followed = 0; ; followed++) {
      const { incoming, call, proof } = await this.send(
        hop,
        deadline,
        followed ? [...purpose, `redirect ${followed}`] : purpose,
      );
      const { status, headers, body } = incoming;
      const location = [headers.location].flat()[0];
      if (location === undefined || redirects === 0 || !REDIRECTS.includes(status)) {
        const reply = await this.read(incoming, {
          responseType,
          limits: services.limits,
          spool: step.spool,
          path: hop.path,
        });
        call.ms = Date.now() - call.at;
        if (reply.fault && status < 400) call.error = reply.fault.message;
        if (status < 400) return { hop, reply, error: reply.fault };
        if (status === 401 && proof) await this.authority?.rejected?.(proof);
        const credential =
          !this.authority && this.secrets.length + config.options.secrets.request.length === 0
            ? "none"
            : hop.abroad
              ? "withheld"
              : "sent";
        return { hop, reply, error: statusError(hop.origin, status, headers, credential) };
      }
      if (!Buffer.isBuffer(body)) body.destroy();
      if (followed === redirects) {
        const fix = "If that is no loop, raise the node's redirects.";
        throw new HooklineError(
          "bad_response",
          `${new URL(first.origin).host} redirected more than ${redirects} times. ${fix}`,
        );
      }
      hop = follow(hop, status, location, keptHome(this.args));
    }
  }

  private async send(
    hop: Hop,
    deadline: Deadline,
    purpose: string[],
    isSecondTurn = false,
  ): Promise<{ incoming: Incoming; call: Call; proof?: Proof }> {
    const { config, step, context, services } = this.args;
    const { rateLimit, responseType } = config.options;
    const { net, files, limits } = services;
    const prove = (): Proof | Promise<Proof> | undefined =>
      hop.abroad ? undefined : this.authority?.proof({ net, deadline, note: (call) => this.calls.push(call) });
    let proof = await prove();
    let onSent: (() => void) | undefined;
    let turnEnds = Number.POSITIVE_INFINITY;
    if (rateLimit) {
      // Waiting for a turn, or for the disk, is not the API's time. A token may run out meanwhile.
      const paused = performance.now();
      onSent = await services.rateLimits.turn(nodeKey(this.args), rateLimit);
      deadline.at += performance.now() - paused;
      if (!isSecondTurn) turnEnds = performance.now() + Math.max(rateLimit.per * 1000, LEAST_TURN_MS);
      proof = await prove();
    }
    const proven = withProof(hop, proof);
    const { origin, path, method, headers, body } = proven;
    permitValues(proven, config.route, context.secrets);
    this.conceal([...credentialsIn(hop.headers).secrets, ...(proof ? credentialTexts(proof) : [])]);
    const isLate = rateLimit || this.authority?.fetches || this.calls.length > 0;
    const synced = this.beforeFirst?.() ?? (isLate ? step.confirm?.() : undefined);
    if (synced) {
      const began = performance.now();
      this.beforeFirst = undefined;
      await synced;
      deadline.at += performance.now() - began;
    }
    // Others have been given its place in the window. All that were held up with it would otherwise go at once.
    if (performance.now() > turnEnds) return this.send(hop, deadline, purpose, true);

    const call: Call = { purpose: purpose.join(", "), method, url: origin + hop.path, at: Date.now(), ms: 0 };
    this.calls.push(call);
    // A client certificate is a credential too.
    const route =
      hop.abroad && config.route?.tls
        ? { ...config.route, tls: { ca: config.route.tls.ca, verify: config.route.tls.verify } }
        : config.route;
    const wire = toWire(headers, body, files);
    try {
      const incoming = await net.request({
        origin,
        path,
        method,
        headers: wire.headers,
        body: wire.body,
        route,
        deadline,
        onSent,
        onAbortable: (abort) => step.onCancel(abort),
        maxBytes: limits.maxReplyBytes,
        streams: (received) => needsStream(received, responseType),
      });
      call.status = incoming.status;
      return { incoming, call, proof };
    } catch (error) {
      call.error = messageOf(error);
      throw error;
    } finally {
      call.ms = Date.now() - call.at;
    }
  }

  conceal(secrets: string[]): void {
    const fresh = secrets.filter((secret) => !this.secrets.includes(secret));
    this.secrets.push(...fresh);
    this.args.step.conceal(fresh);
  }
}
