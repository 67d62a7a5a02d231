import type { RunHandle } from "../../engine/handle";
import { formatRunId, parseRunId } from "../../engine/run-id";
import type { RunWithJournal } from "../../store/runs";
import { HooklineError } from "../../value/error";
import type { App } from "../app";

/** From `history` a long journal holds up no commit, but on SQLite it takes a thread of its own. */
export async function getRun(
  { store }: App,
  teamId: string,
  id: string,
  fromSeq = 0,
  from: "history" | "runs" = "history",
): Promise<RunWithJournal> {
  const ref = parseRunId(id);
  const found = ref && (await store[from].get(teamId, ref, fromSeq));
  if (!found) throw new HooklineError("not_found", `There is no run "${id}".`);
  return found;
}

/** The run without its steps. */
export async function getRow(app: App, teamId: string, id: string): Promise<RunWithJournal["run"]> {
  return (await getRun(app, teamId, id, Number.MAX_SAFE_INTEGER, "runs")).run;
}

export async function cancelRun(app: App, teamId: string, id: string): Promise<void> {
  const { key } = await getRow(app, teamId, id);
  if ((await app.dispatcher.cancel([key])) === 0)
    throw new HooklineError("conflict", `The run ${id} has ended already.`);
}

export async function idOnceStored(run: RunHandle): Promise<string> {
  if (await run.stored()) return run.id;
  throw new HooklineError("unavailable", "The run could not be stored, so it was not started.");
}

/** Starts a new run that takes over the finished steps, and gives its id. Each run can be retried once. */
export async function retryRun(app: App, teamId: string, id: string, onCurrent: boolean): Promise<string> {
  const { store, catalog, dispatcher } = app;
  const found = await getRun(app, teamId, id);
  const { run } = found;
  if (run.status !== "failed" && run.status !== "cancelled")
    throw new HooklineError("conflict", `Only a failed or cancelled run can be retried, and ${id} is neither.`);
  const later = await store.runs.retryOf(teamId, id);
  if (later) throw new HooklineError("conflict", `The run ${id} was retried already, as ${formatRunId(later)}.`);
  if (catalog.entryOfFlow(run.flowId)?.stored.disabled && run.version !== null)
    throw new HooklineError("conflict", `The tool ${run.flow} is disabled. Enable it to retry its runs.`);
  const same = await catalog.version(teamId, run.versionId);
  const flow = onCurrent ? catalog.ofFlow(run.flowId)?.runnable : same;
  if (!flow)
    throw new HooklineError("conflict", `The flow ${run.flow} is not published, so it has no current version.`);
  if (
    flow.plan.isChat !== same.plan.isChat ||
    flow.plan.trigger.id !== same.plan.trigger.id ||
    flow.plan.trigger.definition !== same.plan.trigger.definition
  ) {
    throw new HooklineError("conflict", "The current version has another trigger. Retry on the run's own version.");
  }
  if (onCurrent && (run.meta?.pins || run.meta?.part))
    throw new HooklineError("conflict", "This test used pins or ran a part of the draft. Retry it on that draft.");
  // Its caller has had its failure, and does not wait for this one.
  const meta = run.meta && { ...run.meta, parent: undefined };
  const handle = dispatcher.start(flow, { mode: run.mode, meta, retries: { ...found, plan: same.plan } });
  if ((await handle.stored()) || !handle.progress.refused) return idOnceStored(handle);
  throw new HooklineError("conflict", `The run ${id} is being retried already.`);
}
