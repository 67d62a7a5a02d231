import { breathe } from "../../engine/pace";
import { formatRunId } from "../../engine/run-id";
import type { FlowFile } from "../../flow/file";
import type { RunWithJournal } from "../../store/runs";
import type { App } from "../app";
import { OUT_OF_TIME, play, type Stage } from "./play";
import { type Origin, record } from "./record";
import { lentBy, MAX_RUN_BYTES, originOf, sizeOf, versionOf } from "./stage";
import { Subject } from "./subject";
import { judge, unsteadyPaths, type Verdict } from "./verdict";

const RUNS = 20;
const SECONDS = 20;
/** Unfinished and cancelled runs are passed over, so more are looked at than are wanted. */
const LOOKED_AT = 200;

export type ReplayedRun = Verdict & { id: string; startedAt: number; version: number | null };

function notReplayed(reason: string): Verdict {
  return { status: "incomplete", differences: [], more: 0, gaps: [{ reason }], unchecked: [] };
}

async function replay(
  draft: Subject,
  own: Subject,
  run: RunWithJournal,
  origin: Origin,
  stage: Stage,
): Promise<Verdict> {
  const { recording: written, played: first } = await record(own, run, origin, stage);
  const [gap] = first.gaps;
  if (!first.ended && gap) {
    const reason = `The run cannot be played again, even on its own version: it stops at ${gap.step}.`;
    return notReplayed(stage.signal.aborted ? OUT_OF_TIME : reason);
  }
  const recording = { ...written, databases: origin.databases };
  const played = await play(draft, recording, stage);
  await breathe();
  const verdict = judge(draft, recording, played);
  if (!verdict.differences.some(({ kind }) => kind === "changed")) return verdict;
  return judge(draft, recording, played, await unsteadyPaths(own, recording, stage, played.standIns.ranAnew));
}

/** What `flow` would have done differently in the latest live runs, newest first. One run is in memory at a time. */
export async function replayLive(
  app: App,
  teamId: string,
  flowId: string,
  flow: FlowFile,
  abandoned?: AbortSignal,
): Promise<ReplayedRun[]> {
  const draft = new Subject(flow);
  const origin = originOf(app, teamId);
  const { runs } = await app.store.history.list(teamId, { flowId, mode: "live", limit: LOOKED_AT });
  const rows = runs.filter(({ status }) => status === "succeeded" || status === "failed").slice(0, RUNS);
  const signal = AbortSignal.timeout(SECONDS * 1000);
  const stage = { ...lentBy(app, teamId), files: app.services.files, signal };
  const versions = new Map<number, Subject>();
  const replayed: ReplayedRun[] = [];
  for (const row of rows) {
    if (abandoned?.aborted) break;
    const run = signal.aborted ? undefined : await app.store.history.get(teamId, row, 0);
    let verdict: Verdict;
    if (!run) verdict = notReplayed(signal.aborted ? OUT_OF_TIME : "The run was deleted.");
    else if (sizeOf(run) > MAX_RUN_BYTES)
      verdict = notReplayed(`A run of more than ${MAX_RUN_BYTES / 2 ** 20} MB is not replayed.`);
    else {
      const own = versions.get(row.versionId) ?? (await versionOf(app, teamId, row.versionId));
      versions.set(row.versionId, own);
      verdict = await replay(draft, own, run, origin, stage);
    }
    replayed.push({ id: formatRunId(row), startedAt: row.startedAt, version: row.version, ...verdict });
  }
  return replayed;
}
