import { memoize, sumBy, uniq } from "lodash-es";
import { sizeOf } from "../../engine/batches";
import { paced } from "../../engine/pace";
import { parseRunId } from "../../engine/run-id";
import { isInner } from "../../engine/step";
import { type RunSummary, type StepView, summarise, viewingSteps } from "../../engine/view";
import { hidingSent } from "../../flow/credentials/hide";
import type { FlowFile } from "../../flow/file";
import type { StoredVersion } from "../../store/flows";
import type { RunFilter, RunPage } from "../../store/history";
import type { StoredRun } from "../../store/runs";
import { spellingsOf } from "../../store/search";
import { stringifyJson } from "../../value/json";
import type { Value } from "../../value/value";
import { mapping, type Work } from "../../value/work";
import type { Caller } from "../accounts/caller";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import { withoutProofs } from "./callbacks";
import { Censor } from "./censor";
import { typedAround, typedIn } from "./typed";

/** How a caller is shown one run. */
export interface Lens {
  summary: RunSummary;
  steps(steps: StepView[]): Promise<StepView[]>;
}

const DATA = ["output", "variables", "state", "memory", "memo", "logs", "task"];
/** One page of a viewer's search reads this many runs, but starts on no other once it has read this much of them. */
const SEARCH_STRIDE = 500;
const SEARCH_BYTES = 4_000_000;

function* shownStep(step: StepView, censor: Censor, callNodes: Set<string>): Work<StepView> {
  const { request, calls, error } = step;
  // The tool that sent it may have been deleted since, with what was typed there.
  const isOfTool = callNodes.has(step.node) || (isInner(step) && !!step.task?.tool);
  const shown = yield* censor.within(step, DATA);
  if (request) shown.request = yield* censor.request(isOfTool && request.url ? yield* hidingSent(request) : request);
  if (error) shown.error = yield* censor.error(error);
  if (calls)
    shown.calls = yield* mapping(calls, function* (call) {
      const url = isOfTool ? ((yield* hidingSent({ url: call.url })).url as string) : call.url;
      return { ...(yield* censor.within(call, ["error"])), url: yield* censor.request(url) };
    });
  return shown;
}

/** Gives the lens for each run. What it reads of flows it keeps, so it serves for one answer. */
export function lensesFor(app: App, { role, team }: Caller): (run: StoredRun) => Promise<Lens> {
  if (role !== "viewer") return async (run) => ({ summary: summarise(run), steps: async (steps) => steps });
  const flowOf = async (versionId: number): Promise<FlowFile> =>
    fromFlowText(((await app.store.flows.version(team.id, versionId)) as StoredVersion).text);
  const draftOf = memoize(async (versionId: number) => typedIn(await flowOf(versionId)));
  const callNodesOf = memoize(
    async (versionId: number) =>
      new Set((await flowOf(versionId)).nodes.flatMap(({ id, type }) => (type === "call" ? id : []))),
  );
  const censorOf = memoize(
    async (flowIds: string[], draftIds: number[]): Promise<Censor> =>
      paced(Censor.of(await typedAround(app, team.id, flowIds, await Promise.all(draftIds.map(draftOf))))),
    (...ids) => ids.join(),
  );
  return async (run) => {
    // A run is given data by the one that called it, whose failure it is told of, or that it retries.
    const line = [run];
    for (const { meta, origin } of line) {
      const ref = parseRunId(meta?.parent?.id ?? meta?.failureOf ?? origin ?? "");
      const found = ref && (await app.store.runs.get(team.id, ref, Number.MAX_SAFE_INTEGER));
      if (found && line.every(({ key }) => key !== found.run.key)) line.push(found.run);
    }
    const censor = await censorOf(
      uniq(line.flatMap(({ flowId, meta }) => [flowId, ...(meta?.parent?.flows ?? [])])),
      // The published versions are in their flows' histories.
      line.flatMap(({ version, versionId }) => (version === null ? versionId : [])),
    );
    const callNodes = await callNodesOf(run.versionId);
    const summary = summarise(run);
    const error = summary.error && { ...(await paced(censor.error(summary.error))), node: summary.error.node };
    return {
      summary: { ...summary, error },
      steps: (steps) => paced(mapping(steps, (step) => shownStep(step, censor, callNodes))),
    };
  };
}

function* holds(steps: StepView[], sought: string[]): Work<boolean> {
  for (const step of steps) {
    const shown = withoutProofs(stringifyJson(step as unknown as Value)).toLowerCase();
    if (sought.some((each) => shown.includes(each))) return true;
    yield;
  }
  return false;
}

/**
 * Searches runs as a viewer is shown them. With the store's own search they could spell out what is masked, letter by
 * letter, even if only by where a page ends or how long it takes.
 */
export async function searchShown(
  { store: { history } }: App,
  teamId: string,
  { text = "", ...filter }: RunFilter,
  lensOf: (run: StoredRun) => Promise<Lens>,
): Promise<RunPage> {
  const sought = spellingsOf(text).map((each) => each.toLowerCase());
  const { runs: rows, next } = await history.list(teamId, { ...filter, limit: SEARCH_STRIDE });
  const runs: RunPage["runs"] = [];
  let bytes = 0;
  for (const row of rows) {
    if (bytes >= SEARCH_BYTES) return { runs, next: row.key + 1 };
    const commits = (await history.get(teamId, row, 0))?.commits ?? [];
    bytes += sumBy(commits, sizeOf);
    const steps = await (await lensOf(row)).steps(await paced(viewingSteps(commits)));
    if (!(await paced(holds(steps, sought)))) continue;
    if (runs.length === filter.limit) return { runs, next: runs.at(-1)?.key };
    runs.push(row);
  }
  return { runs, next };
}
