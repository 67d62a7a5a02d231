import { toStepError } from "../../engine/result";
import type { StepResult } from "../../engine/step";
import { codeOf, HooklineError } from "../../value/error";
import type { Value } from "../../value/value";
import { SHORTEST_CREDENTIAL } from "../http/caller";
import type { Runner, RunnerArguments } from "../runner";
import type { DatabaseJob, database } from "./definition";
import { discreet, type Progress } from "./discreet";
import type { Answer, Bounds, Session } from "./driver";
import { asRows, tablesFor } from "./explore/rows";
import { permitSecrets } from "./permit";
import type { Target } from "./target";

function targetOf({ config: { connection }, context, services }: RunnerArguments<DatabaseJob>): Target {
  const target = typeof connection === "string" ? services.database(context.teamId, connection) : connection;
  if (target) return target;
  const fix = "Connections are kept on a server, under Settings.";
  throw new HooklineError("missing_value", `There is no database connection "${connection}". ${fix}`);
}

function withinBounds(
  answer: Answer,
  { rows: most, strict }: Bounds,
): Record<"rows" | "rowCount" | "truncated", Value> {
  if ("result" in answer) {
    const { result, truncated = false } = answer;
    return { rows: result, rowCount: Array.isArray(result) ? result.length : result === null ? 0 : 1, truncated };
  }
  const truncated = answer.rows.length > most;
  if (truncated && strict) {
    const fix = "Ask for fewer, raise maxRows, or set a limit to cut off the rest.";
    throw new HooklineError("too_large", `The result has more than ${most} rows (maxRows). ${fix}`);
  }
  const rows = truncated ? answer.rows.slice(0, most) : answer.rows;
  return { rows, rowCount: answer.changed ?? rows.length, truncated };
}

async function query(args: RunnerArguments<DatabaseJob>, progress: Progress): Promise<StepResult> {
  const { config, step, context, services } = args;
  const { exploring } = config;
  const { timeout, maxRows, limit, secrets } = config.options;
  const target = targetOf(args);
  // That a cluster has no built-in database is no secret.
  if (target.type === "sqlite") progress.stage = "asking";
  const source = services.databases.sourceOf(context.teamId, target);
  const { endpoint } = source;
  const { password = "" } = endpoint;
  if (password.length >= SHORTEST_CREDENTIAL) step.conceal([password]);

  progress.stage = "asking";
  const prepared = config.prepare(target.type);
  const write = config.options.write && !!prepared;
  Object.assign(progress, { stage: "reaching", endpoint, write } satisfies Progress);
  const request = { database: source.label, ...(prepared?.shown ?? { action: "schema" }) };
  permitSecrets(endpoint, secrets, request, context.secrets);
  const bounds = { rows: limit ?? maxRows, strict: !limit, bytes: services.limits.maxReplyBytes, seconds: timeout };

  async function ask(session: Session): Promise<Answer> {
    progress.stage = "asking";
    try {
      if (prepared) return await session.run(prepared.request as never, bounds);
      const tables = await session.schema(bounds);
      return { rows: exploring ? tablesFor(tables, exploring.table, endpoint) : tables };
    } catch (error) {
      if (["network", "blocked"].includes(codeOf(error) ?? "")) progress.stage = "cut off";
      throw error;
    }
  }

  await step.sending({ request, once: write });
  const answer = await source.use({ write, seconds: timeout, step }, ask);
  const { rows, ...rest } = withinBounds(exploring ? asRows(answer) : answer, bounds);
  return { output: { [target.type === "redis" && !exploring ? "result" : "rows"]: rows, ...rest } };
}

/** Whether an error reaches a tool's caller, or another team. A test of the tool itself shows its owner the cause. */
function mustHideConnection({
  config,
  context: { mode, meta, isWithinCaller },
}: RunnerArguments<DatabaseJob>): boolean {
  return !!meta?.guests?.length || (config.inTool && (mode === "live" || !!meta?.parent || !!isWithinCaller));
}

export const run: Runner<typeof database> = (args) => {
  const progress: Progress = { stage: "reaching" };
  const work = query(args, progress);
  if (!mustHideConnection(args)) return work;
  return work.catch((thrown): StepResult => {
    const cause = toStepError(thrown);
    const error = discreet(cause, progress);
    return { output: {}, error, logs: error.message === cause.message ? undefined : [cause.message] };
  });
};
