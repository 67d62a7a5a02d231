import { toStepError } from "../../engine/result";
import type { StepResult } from "../../engine/step";
import { HooklineError } from "../../value/error";
import { credentialsIn } from "../message/credentials";
import { nodeKey, type Runner, type RunnerArguments } from "../runner";
import { digest, filesIn } from "./cache";
import { Caller, credentialTexts } from "./caller";
import type { Authority, Connection } from "./connection";
import type { HttpRequest, http } from "./definition";
import { firstPage, type Hop, showHop, withBuiltIns } from "./hop";
import { fetchPages } from "./pages";
import { permitNamed } from "./permit";
import { keptHome } from "./redirect";

/** The methods that may do something else when sent twice. */
const UNSAFE_TO_REPEAT = ["POST", "PATCH", "MOVE"];

function authorityOf({
  config,
  context,
  services,
}: RunnerArguments<HttpRequest>): (Authority & Partial<Connection>) | undefined {
  const { auth, route } = config;
  if (typeof auth === "string") {
    const connection = services.connection(context.teamId, auth);
    if (connection) return connection;
    throw new HooklineError(
      "missing_value",
      `There is no connection "${auth}". Connections are kept on a server, under Settings.`,
    );
  }
  if (auth?.type === "oauth2") return services.tokens.sourceFor(context.teamId, auth, route);
  return auth && { shape: auth, fetches: false, proof: () => auth };
}

/** The same for every try of a page, also after a crash and in a retry of the run. It has the form of a UUID. */
function idempotencyKey(origin: string, node: string, page: number): string {
  return digest(origin, node, page).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

function proxyPassword(proxy = ""): string[] {
  return /^(?:\w+:\/\/)?[^:@/]*:([^@]{6,})@/.exec(proxy)?.slice(1) ?? [];
}

export const run: Runner<typeof http> = async (args): Promise<StepResult> => {
  const { config, step, context, services } = args;
  const { auth, route, options } = config;
  const { pagination, idempotent, cache } = options;
  const complete = (hop: Hop, page: number): Hop =>
    withBuiltIns(hop, idempotent ? idempotencyKey(context.origin, step.key, page) : undefined);

  const authority = authorityOf(args);
  const first = firstPage(config.hop, pagination);
  const request = showHop(complete(first, 1), authority?.shape);
  const once = !idempotent && UNSAFE_TO_REPEAT.includes(first.method);
  // A step that first waits for a token or for its turn can still be repeated until its own request goes.
  const waitsFirst = !!authority?.fetches || !!options.rateLimit;
  const caller = new Caller(args, authority, once && waitsFirst ? () => step.sending({ once }) : undefined);
  caller.conceal([
    ...credentialsIn(first.headers).secrets,
    ...(typeof auth === "object" ? credentialTexts(auth) : []),
    ...proxyPassword(route?.proxy),
  ]);
  permitNamed(config, context.secrets, authority?.hosts);

  const key = cache && digest(nodeKey(args), first, auth, authority?.version, route, options);
  const cached = key ? services.cache.get(key) : undefined;
  if (cached && (!services.files.hold || (await services.files.hold(filesIn(cached), context.key))))
    return { ...cached, output: { ...cached.output, ms: 0 }, request, calls: [] };

  await step.sending({ request, once: once && !waitsFirst });
  const began = performance.now();
  const fetch = async (hop: Hop, page: number): ReturnType<Caller["fetch"]> => {
    const outcome = await caller.fetch(complete(hop, page), page);
    if (outcome.reply?.result.secrets) caller.conceal(outcome.reply.result.secrets);
    // The next page gets a key of its own.
    const headers = outcome.hop.headers.filter(
      (header) => header.key !== "Idempotency-Key" || hop.headers.includes(header),
    );
    return pagination ? { ...outcome, hop: { ...outcome.hop, headers } } : outcome;
  };
  const maxBytes = services.limits.maxReplyBytes;
  const { reply, error } = await (pagination
    ? fetchPages(first, { pagination, maxBytes, fetch, holdsSecret: keptHome(args) })
    : fetch(first, 1));

  const result = reply?.result ?? { output: {} };
  if (reply) result.output.ms = Math.round(performance.now() - began);
  if (error) result.error = toStepError(error);
  if (key) {
    const kept = { ...result, output: { ...result.output }, secrets: caller.secrets };
    result.accepted = () => services.cache.set(key, kept, { ttl: Math.ceil(cache * 1000) });
  }
  result.calls = caller.calls;
  return result;
};
