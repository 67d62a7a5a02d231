import { tracked } from "@trpc/server";
import { sumBy } from "lodash-es";
import { z } from "zod";
import { inBatches, sizeOf } from "../../engine/batches";
import type { RunHandle } from "../../engine/handle";
import { paced } from "../../engine/pace";
import { formatRunId, keyAt } from "../../engine/run-id";
import { RUN_STATUSES } from "../../engine/statuses";
import { type RunSummary, viewingSteps, viewSteps } from "../../engine/view";
import { sampleRequest } from "../../flow/file";
import { withoutPins } from "../../flow/pins";
import type { StoredVersion } from "../../store/flows";
import type { RunFilter } from "../../store/history";
import type { StoredCommit } from "../../store/runs";
import { HooklineError } from "../../value/error";
import { FileValue } from "../../value/file";
import { toText } from "../../value/json";
import { isObject } from "../../value/value";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import { lull } from "../lull";
import { cancelRun, getRow, getRun, retryRun } from "../runs/control";
import { startTrial } from "../trials";
import { flowFor } from "../viewers/flows";
import { type Lens, lensesFor, searchShown } from "../viewers/runs";
import { byRevision } from "./flows";
import { type Acting, recordOn } from "./record";
import { procedure, router } from "./trpc";

const byId = z.object({ id: z.string() });
const byCommits = byId.extend({ commits: z.tuple([z.int(), z.int()]).optional() });
/** Retry on the version that is live now, rather than on the run's own. */
const onCurrent = z.boolean().default(false);
const byNode = z.record(z.string(), z.string()).default({});
const PREVIEW_LENGTH = 160;
/** Node encodes an event stream one character at a time, so that 10 MB would hold the server up for seconds. */
const LONGEST_EVENT = 400_000;

const filter = z.object({
  /** A flow's id, or `flow`, its name. */
  flowId: z.string().optional(),
  flow: z.string().optional(),
  mode: z.enum(["test", "live"]).optional(),
  status: z.enum(RUN_STATUSES).optional(),
  version: z.int().optional(),
  text: z.string().max(500).optional(),
  /** In milliseconds since 1970. */
  since: z.number().optional(),
  until: z.number().optional(),
  limit: z.int().min(1).max(1000).default(50),
  /** The `nextCursor` of the page before. */
  cursor: z.number().nullish(),
});

async function toStoreFilter({ store }: App, teamId: string, input: z.output<typeof filter>): Promise<RunFilter> {
  const { flow, mode, status, version, text, since, until, limit, cursor } = input;
  const flowId = flow === undefined ? input.flowId : await store.flows.idOf(teamId, flow);
  if (flow !== undefined && !flowId) throw new HooklineError("not_found", `There is no flow "${flow}".`);
  if (version !== undefined && !flowId)
    throw new HooklineError("bad_request", "A version belongs to a flow. Name the flow too.");
  return {
    flowId,
    mode,
    status,
    version,
    text,
    limit,
    from: since && keyAt(since),
    before: cursor ?? (until && keyAt(until)),
  };
}

/** The start of what the caller sent, so that runs can be told apart in a list. */
async function preview(opening: string | null, lens: Lens): Promise<string | undefined> {
  if (opening === null) return undefined;
  const first = viewSteps([{ steps: opening }]).find((step) => step.output);
  const { body, query, time } = (first && (await lens.steps([first]))[0]?.output) ?? {};
  if (body instanceof FileValue) return body.name;
  return toText(body ?? time ?? (isObject(query) && Object.keys(query).length > 0 ? query : "")).slice(
    0,
    PREVIEW_LENGTH,
  );
}

/** Resolves at the run's next commit, or when `signal` is aborted. */
function nextCommit(run: RunHandle, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stop();
      signal.removeEventListener("abort", done);
      resolve();
    };
    const stop = run.watch(done);
    signal.addEventListener("abort", done);
  });
}

async function recordRun(ctx: Acting, action: string, run: string, detail: string): Promise<void> {
  const { flowId } = await getRow(ctx.app, ctx.caller.team.id, run);
  await recordOn(ctx, action, flowId, { run, detail });
}

async function retry(ctx: Acting, id: string, onCurrent: boolean): Promise<string> {
  const later = await retryRun(ctx.app, ctx.caller.team.id, id, onCurrent);
  await recordRun(ctx, "retried", later, `The run ${id}${onCurrent ? ", on the live version" : ""}`);
  return later;
}

export const runs = router({
  /** A page can be short, or empty, and still have a `nextCursor`: a search answers before it has read everything. */
  list: procedure.input(filter.prefault({})).query(async ({ ctx: { app, teamId, caller }, input }) => {
    const within = await toStoreFilter(app, teamId, input);
    const lensOf = lensesFor(app, caller);
    const { runs: rows, next } = await (within.text && caller.role === "viewer"
      ? searchShown(app, teamId, within, lensOf)
      : app.store.history.list(teamId, within));
    const runs: (RunSummary & { preview: string | undefined })[] = [];
    // One after another, so that what masks them is made once.
    for (const row of rows) {
      const lens = await lensOf(row);
      runs.push({ ...lens.summary, preview: await preview(row.opening, lens) });
    }
    return { runs, nextCursor: next };
  }),

  /** With `commits`, a first and a last, it has only their steps. */
  get: procedure.input(byCommits).query(async ({ ctx, input }) => {
    const [first, last = Number.POSITIVE_INFINITY] = input.commits ?? [];
    const { run, commits } = await getRun(ctx.app, ctx.teamId, input.id, first);
    const steps = await paced(viewingSteps(commits.filter(({ seq }) => seq <= last)));
    const lens = await lensesFor(ctx.app, ctx.caller)(run);
    return { ...lens.summary, steps: await lens.steps(steps) };
  }),

  /** The flow as it was when the run started. */
  flow: procedure.input(byId).query(async ({ ctx: { app, teamId, caller }, input }) => {
    const { flowId, versionId, meta } = await getRow(app, teamId, input.id);
    const flow = fromFlowText(((await app.store.flows.version(teamId, versionId)) as StoredVersion).text);
    return flowFor({ app, caller }, flowId, meta?.pins ? flow : withoutPins(flow));
  }),

  retriedBy: procedure.input(byId).query(async ({ ctx, input }) => {
    const later = await ctx.app.store.runs.retryOf(ctx.teamId, input.id);
    return later ? formatRunId(later) : null;
  }),

  cancel: procedure.input(byId).mutation(async ({ ctx, input }) => {
    await cancelRun(ctx.app, ctx.teamId, input.id);
    await recordRun(ctx, "cancelled", input.id, "A run");
  }),

  retry: procedure
    .input(byId.extend({ onCurrent }))
    .mutation(async ({ ctx, input }) => ({ id: await retry(ctx, input.id, input.onCurrent) })),

  /** Retries the failed runs of a list, oldest first, a page at a time. Those that were retried already, or that another run called, are passed over. */
  retryAll: procedure
    .input(filter.extend({ onCurrent, cursor: z.tuple([z.number(), z.number()]).nullish() }))
    .mutation(async ({ ctx, input }) => {
      const { app, teamId } = ctx;
      const status = input.status === "cancelled" ? input.status : "failed";
      const within = await toStoreFilter(app, teamId, { ...input, cursor: undefined });
      // The end is fixed at the first page, so that a retry that fails is not met on a later one.
      const [from, before] = input.cursor ?? [
        undefined,
        Math.min(within.before ?? Number.POSITIVE_INFINITY, app.engine.newRef(Date.now()).key),
      ];
      const { runs: rows, next } = await app.store.history.list(teamId, {
        ...within,
        status,
        oldestFirst: true,
        from: from ?? within.from,
        before,
      });
      const ids: string[] = [];
      for (const row of rows) {
        const later = row.meta?.parent
          ? undefined
          : await retry(ctx, formatRunId(row), input.onCurrent).catch((error) => {
              if (!(error instanceof HooklineError && error.code === "conflict")) throw error;
            });
        if (later) ids.push(later);
      }
      return {
        ids,
        passedOver: rows.length - ids.length,
        nextCursor: next === undefined ? undefined : ([next, before] as [number, number]),
      };
    }),

  test: procedure
    .input(
      byRevision.extend({
        request: sampleRequest,
        to: z.string().optional(),
        alone: z
          .object({
            node: z.string(),
            turn: z.array(z.int().min(0)).optional(),
            sources: byNode,
            formerly: byNode,
          })
          .optional(),
      }),
    )
    .mutation(async ({ ctx, input }) => {
      const trial = await startTrial(ctx.app, ctx.teamId, input);
      const { id, alone, to } = input;
      const detail = alone ? `The node ${alone.node} alone` : to && `Up to the node ${to}`;
      if (trial.runId) await recordOn(ctx, "tested", id, { run: trial.runId, detail });
      return trial;
    }),

  /** The run's steps as they are committed. An event's id is its commit, so a client that reconnects misses nothing. With `more`, it is not yet up to date. The commits in `leftOut` are long, and are for `get` to fetch. */
  watch: procedure
    .input(byId.extend({ lastEventId: z.coerce.number().int().nullish() }))
    .subscription(async function* ({ ctx: { app, teamId, caller }, input, signal }) {
      const ref = await getRow(app, teamId, input.id);
      const leaving = new AbortController();
      signal?.addEventListener("abort", () => leaving.abort());
      const handle = app.engine.handleOf(ref);
      const release = handle.hold();
      try {
        for (let seen = input.lastEventId ?? -1; !leaving.signal.aborted; ) {
          const changed = nextCommit(handle, leaving.signal);
          const { run, commits } = await getRun(app, teamId, input.id, seen + 1);
          const lens = await lensesFor(app, caller)(run);
          const batches = inBatches(commits);
          for (const [i, batch] of batches.entries()) {
            seen = (batch.at(-1) as StoredCommit).seq;
            const more = i < batches.length - 1;
            const isLong = sumBy(batch, sizeOf) > LONGEST_EVENT;
            const leftOut: [number, number] | undefined = isLong ? [(batch[0] as StoredCommit).seq, seen] : undefined;
            const steps = isLong ? [] : await lens.steps(viewSteps(batch));
            yield tracked(String(seen), { ...lens.summary, steps, more, leftOut });
            if (more) await lull();
          }
          if (run.ms !== null) return;
          await changed;
        }
      } finally {
        leaving.abort();
        release();
      }
    }),
});
