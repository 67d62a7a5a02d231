import { memoize } from "lodash-es";
import { breathe } from "../../engine/pace";
import { parseRunId } from "../../engine/run-id";
import { isInner } from "../../engine/step";
import { type RunSummary, type StepView, summarise, viewSteps } from "../../engine/view";
import { hideSent } from "../../flow/credentials/hide";
import type { StoredVersion } from "../../store/flows";
import type { RunFilter, RunPage } from "../../store/history";
import type { StoredRun } from "../../store/runs";
import { spellingsOf } from "../../store/search";
import { stringifyJson } from "../../value/json";
import type { Value } from "../../value/value";
import type { Caller } from "../accounts/caller";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import { withoutCallbacks } from "./callbacks";
import { Censor } from "./censor";
import { type Typed, typedAround, typedIn } from "./typed";

/** How a caller is shown one run. */
export interface Lens {
  summary: RunSummary;
  step(step: StepView): StepView;
}

const DATA = ["output", "variables", "state", "memory", "memo", "logs", "task"];
/** How many runs one page of a viewer's search reads. */
const SEARCH_STRIDE = 500;

function shownStep(step: StepView, censor: Censor, callNodes: Set<string>): StepView {
  const { request, calls, error } = step;
  // The tool that sent it may have been deleted since, with what was typed there.
  const isOfTool = callNodes.has(step.node) || (isInner(step) && !!step.task?.tool);
  return {
    ...censor.within(step, DATA),
    ...(request && { request: censor.request(isOfTool && request.url ? hideSent(request) : request) }),
    ...(calls && {
      calls: calls.map((call) => ({
        ...censor.within(call, ["error"]),
        url: censor.request(isOfTool ? (hideSent({ url: call.url }).url as string) : call.url),
      })),
    }),
    ...(error && { error: censor.error(error) }),
  };
}

/** Gives the lens for each run. What it reads of flows it keeps, so it serves for one answer. */
export function lensesFor(app: App, { role, team }: Caller): (run: StoredRun) => Promise<Lens> {
  if (role !== "viewer") return async (run) => ({ summary: summarise(run), step: (step) => step });
  const versionOf = memoize(async (id: number): Promise<Typed & { callNodes: Set<string> }> => {
    const flow = fromFlowText(((await app.store.flows.version(team.id, id)) as StoredVersion).text);
    return { ...typedIn(flow), callNodes: new Set(flow.nodes.flatMap(({ id, type }) => (type === "call" ? id : []))) };
  });
  const censorOf = memoize(
    async (flowIds: string[], versionIds: number[]): Promise<Censor> =>
      Censor.of(await typedAround(app, team.id, flowIds, await Promise.all(versionIds.map(versionOf)))),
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
      line.flatMap(({ flowId, meta }) => [flowId, ...(meta?.parent?.flows ?? [])]),
      line.map(({ versionId }) => versionId),
    );
    const { callNodes } = await versionOf(run.versionId);
    const summary = summarise(run);
    const error = summary.error && { ...censor.error(summary.error), node: summary.error.node };
    return { summary: { ...summary, error }, step: (step) => shownStep(step, censor, callNodes) };
  };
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
  for (const row of rows) {
    const steps = viewSteps((await history.get(teamId, row, 0))?.commits ?? []).map((await lensOf(row)).step);
    const shown = withoutCallbacks(stringifyJson(steps as unknown as Value)).toLowerCase();
    if (sought.some((each) => shown.includes(each))) {
      if (runs.length === filter.limit) return { runs, next: runs.at(-1)?.key };
      runs.push(row);
    }
    await breathe();
  }
  return { runs, next };
}
