import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from "@trpc/server";
import { identity } from "lodash-es";
import { ZodError } from "zod";
import type { Role } from "../../store/accounts";
import { type ErrorCode, HooklineError } from "../../value/error";
import { formatPath } from "../../value/path";
import { transformer } from "../../value/transformer";
import { requireRole } from "../accounts/caller";
import type { Gate } from "../accounts/gate";
import type { Visitor } from "../accounts/visitor";
import type { App } from "../app";
import type { SignIns } from "../credentials/sign-ins";
import { withoutCallbacks } from "../viewers/callbacks";

export interface Context {
  app: App;
  signIns: SignIns;
  gate: Gate;
  visitor: Visitor;
  /** Takes the result, to write it in tRPC's place. */
  divert?(data: unknown): undefined;
}

const CODES: Partial<Record<ErrorCode, TRPC_ERROR_CODE_KEY>> = {
  unauthorized: "UNAUTHORIZED",
  forbidden: "FORBIDDEN",
  not_found: "NOT_FOUND",
  conflict: "CONFLICT",
  too_large: "PAYLOAD_TOO_LARGE",
  too_many: "TOO_MANY_REQUESTS",
  unavailable: "SERVICE_UNAVAILABLE",
};

function messageFor({ code, cause, message }: TRPCError): string {
  if (cause instanceof ZodError)
    return cause.issues.map((each) => `${formatPath(each.path)}: ${each.message}`).join("\n");
  return code === "INTERNAL_SERVER_ERROR" ? "Something went wrong on the server." : message;
}

const t = initTRPC
  .context<Context>()
  .meta<{ role?: Role }>()
  .create({
    transformer,
    // No stack traces in answers, whatever NODE_ENV says.
    isDev: false,
    errorFormatter: ({ shape, error }) => ({ ...shape, message: messageFor(error) }),
    sse: { ping: { enabled: true, intervalMs: 15_000 } },
  });

export const { router } = t;

/** Our own errors are refusals. tRPC takes any other for a fault of the server. */
function translated(error: unknown): unknown {
  if (!(error instanceof HooklineError)) return error;
  return new TRPCError({ code: CODES[error.code] ?? "BAD_REQUEST", message: error.message });
}

/** For the few procedures that a stranger needs in order to get in. */
export const openProcedure = t.procedure.use(async ({ ctx, next }) => {
  // Behind a load balancer, the call before this one may have gone to another server.
  await ctx.app.changes?.look().catch((error) => Promise.reject(translated(error)));
  const result = await next();
  if (!result.ok && result.error.cause instanceof HooklineError) throw translated(result.error.cause);
  return result.ok && ctx.divert ? { ...result, data: ctx.divert(result.data) } : result;
});

/** A subscription does its work only once the middleware has returned. */
async function* streamed(events: AsyncIterable<unknown>, show: (event: unknown) => unknown): AsyncIterable<unknown> {
  try {
    for await (const event of events) yield show(event);
  } catch (error) {
    throw translated(error);
  }
}

/** For what concerns a person rather than one of their teams. */
export const personProcedure = openProcedure.use(async ({ ctx, next }) =>
  next({ ctx: { person: await ctx.visitor.person() } }),
);

/** The default: closed to strangers, scoped to the caller's team, and a mutation only for editors and above. */
export const procedure = openProcedure.use(async ({ ctx, next, type, meta }) => {
  const caller = await ctx.visitor.caller();
  requireRole(caller, meta?.role ?? (type === "mutation" ? "editor" : "viewer"));
  if (type === "subscription") ctx.visitor.follow(caller);
  const result = await next({ ctx: { caller, teamId: caller.team.id } });
  if (!result.ok) return result;
  const show = caller.role === "viewer" ? withoutCallbacks : identity;
  const data =
    type === "subscription" ? streamed(result.data as AsyncIterable<unknown>, show) : await show(result.data);
  return { ...result, data };
});
