import { type Chat, recall } from "../../engine/chat";
import type { Runnable } from "../../engine/engine";
import { openKept } from "../../engine/kept";
import { recollect } from "../../engine/past";
import type { Run } from "../../engine/run";
import { formatRunId } from "../../engine/run-id";
import type { RunError } from "../../engine/step";
import type { Memory } from "../../flow/scope";
import type { Loaded } from "../../store/claims";
import type { Signal } from "../../store/runs";
import { codeOf, messageOf } from "../../value/error";
import type { Value } from "../../value/value";
import type { App } from "../app";

/** A run that is itself what brings the server down must not do so for ever. */
const MAX_RECOVERIES = 10;

export function openSignals({ vault }: App, signals: Signal[]): Signal[] {
  return signals.map((signal) => ({ ...signal, payload: signal.payload && vault.open(signal.payload) }));
}

function memoryOf({ vault }: App, { run, kept }: Loaded, { plan }: Runnable, secrets: string[]): Memory | undefined {
  const read = (sealed: string): Value => openKept(vault, sealed, secrets);
  const turn = run.meta?.chat;
  const chat =
    turn && recall(kept?.chat ? (read(kept.chat) as Chat) : { messages: [], variables: {} }, turn, run.mode === "live");
  if (!plan.usesState) return chat;
  return {
    ...chat,
    state: Object.fromEntries(Object.entries(kept?.state ?? {}).map(([key, sealed]) => [key, read(sealed)])),
  };
}

async function abandon(app: App, { run, commits, epoch }: Loaded, cause: string): Promise<undefined> {
  const error: RunError = { code: "interrupted", message: `The run could not go on: ${cause}.` };
  const end = { status: "failed" as const, ms: Date.now() - run.startedAt, error: JSON.stringify(error) };
  const parent = run.meta?.parent;
  const effects = {
    reportsFailure: run.mode === "live" && !run.meta?.failureOf,
    signal: parent && { origin: parent.origin, address: parent.address },
  };
  await app.store.runs.commit({ key: run.key, seq: (commits.at(-1)?.seq ?? 0) + 1, epoch, steps: "[]", end, effects });
  app.log("Run failed", { run: formatRunId(run), flow: run.flow, mode: run.mode, code: error.code }, "warn");
  return undefined;
}

/** Brings a run that was taken up into memory. One that can never go on is failed instead. */
export async function restore(app: App, loaded: Loaded): Promise<Run | undefined> {
  const { run, recoveries, signals } = loaded;
  if (recoveries > MAX_RECOVERIES)
    return abandon(app, loaded, `the server stopped ${recoveries} times while it was under way`);
  try {
    const flow = await app.catalog.version(run.teamId, run.versionId);
    const secrets: string[] = [];
    const memory = memoryOf(app, loaded, flow, secrets);
    const recalled = await recollect(loaded.commits, app.vault);
    return app.engine.restore(flow, { ...loaded, signals: openSignals(app, signals) }, recalled, memory, secrets);
  } catch (error) {
    // That is no fault of the run's, which is taken up again later.
    if (codeOf(error) === "unavailable") throw error;
    return abandon(app, loaded, messageOf(error));
  }
}
