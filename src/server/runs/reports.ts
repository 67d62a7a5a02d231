import { parseRunId } from "../../engine/run-id";
import { summarise } from "../../engine/view";
import type { StoredRun } from "../../store/runs";
import { messageOf } from "../../value/error";
import type { App } from "../app";
import { calledWith } from "./triggers";

/** Whether a run that was told of a failure called this one, however indirectly. Reporting it could go on for ever. */
async function servesReport(app: App, { teamId, meta }: StoredRun): Promise<boolean> {
  if (meta?.failureOf) return true;
  const ref = meta?.parent && parseRunId(meta.parent.id);
  const caller = ref && (await app.store.runs.get(meta?.parent?.teamId ?? teamId, ref, Number.MAX_SAFE_INTEGER));
  return caller ? servesReport(app, caller.run) : false;
}

/** Tells the flow that a failed run's flow names. The new run's first commit is what marks the failure as reported. */
async function report(app: App, failed: StoredRun): Promise<void> {
  const { catalog, dispatcher, store, baseUrl } = app;
  if (await servesReport(app, failed)) return store.claims.dropReport(failed.key);
  const { id, flow, flowId, version, error } = summarise(failed);
  const { onFailure } = (await catalog.version(failed.teamId, failed.versionId)).plan;
  if (onFailure === undefined) return store.claims.dropReport(failed.key);
  try {
    const target = app.library.target(failed.teamId, onFailure).runnable;
    const { node = null, code, message } = error ?? { code: "internal", message: "" };
    const args = {
      flow,
      version,
      runId: id,
      url: `${baseUrl}/flows/${flowId}/runs?run=${id}`,
      error: { node, code, message },
    };
    await dispatcher
      .start(target, { mode: "live", trigger: calledWith(target.plan, args), meta: { failureOf: id } })
      .stored();
  } catch (cause) {
    app.log(`The flow ${onFailure} could not be told of a failure. ${messageOf(cause)}`, { run: id, flow });
    await store.claims.dropReport(failed.key);
  }
}

/** Reports the failures of those of these runs that are yet to be reported. */
export async function reportFailures(app: App, keys: number[]): Promise<void> {
  if (keys.length > 0) await Promise.all((await app.store.claims.unreported(keys)).map((run) => report(app, run)));
}
