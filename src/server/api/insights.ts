import { z } from "zod";
import { readSteps } from "../../engine/codec";
import { keyAt } from "../../engine/run-id";
import { isInner } from "../../engine/step";
import { LONGEST_IN_CLUSTER, TOO_LONG_FOR_CLUSTER } from "../../flow/rules";
import { anyValue } from "../../flow/settings";
import type { ScheduleSettings } from "../../nodes/schedule/definition";
import type { Tally } from "../../store/history";
import { HooklineError } from "../../value/error";
import { DEFAULT_MAX_DEPTH, parseJson, stringifyJson } from "../../value/json";
import { hasServerRole } from "../accounts/caller";
import { subjectOf } from "../audit/audit";
import { getFlow } from "../drafts";
import { stateFor } from "../viewers/flows";
import { record } from "./record";
import { procedure, router } from "./trpc";

const BUCKETS = 24;
const ofFlow = z.object({ id: z.string(), mode: z.enum(["live", "test"]) });

/** By the nearest rank. */
function withPercentiles<T extends Tally>({ sample, ...rest }: T): Omit<T, "sample"> & { p50?: number; p95?: number } {
  const sorted = sample.toSorted((a, b) => a - b);
  const at = (share: number): number | undefined => sorted[Math.ceil(share * sorted.length) - 1];
  return { ...rest, p50: at(0.5), p95: at(0.95) };
}

function byNode(commits: string[]): (Tally & { name: string })[] {
  const nodes = new Map<string, Tally & { name: string }>();
  for (const { node: name, status, ms, inherited } of readSteps(
    commits.map((steps) => ({ steps })),
    false,
  )) {
    if (ms === undefined || inherited || isInner({ node: name })) continue;
    const tally = nodes.get(name) ?? { name, runs: 0, failed: 0, sample: [] };
    nodes.set(name, tally);
    tally.runs++;
    if (status === "failed") tally.failed++;
    tally.sample.push(ms);
  }
  return [...nodes.values()];
}

export const insights = router({
  /** Of the live runs since `hours` ago. Counts of runs are exact; percentiles, and all about nodes, are from the latest runs. */
  statistics: procedure
    .input(
      z.object({
        flowId: z.string().optional(),
        hours: z
          .number()
          .positive()
          .max(24 * 366),
      }),
    )
    .query(async ({ ctx, input }) => {
      const width = Math.ceil((input.hours * 3_600_000) / BUCKETS);
      const end = (Math.floor(Date.now() / width) + 1) * width;
      const times = Array.from({ length: BUCKETS + 1 }, (_, i) => end - (BUCKETS - i) * width);
      const { buckets, flows, steps } = await ctx.app.store.history.statistics(
        ctx.teamId,
        input.flowId,
        times.map(keyAt),
      );
      return {
        width,
        buckets: buckets.map((bucket, i) => ({ at: times[i] as number, ...withPercentiles(bucket) })),
        flows: flows.map(withPercentiles),
        nodes: byNode(steps).map(withPercentiles),
      };
    }),

  /** When each published flow that has a schedule is next due. `next` is absent if it never is again. */
  schedules: procedure.query(({ ctx: { app, teamId } }) =>
    app.catalog
      .scheduled()
      .filter(({ stored }) => stored.teamId === teamId)
      .map((entry) => {
        const { flowId, plan } = app.catalog.routeOf(entry).runnable;
        const { timetable } = plan.trigger.render({ read: () => undefined }) as ScheduleSettings;
        return { flowId, next: timetable?.after(Date.now()) };
      }),
  ),

  retention: procedure.query(async ({ ctx: { app, caller } }) => ({
    ...app.settings.retention,
    /** By all teams together. */
    used: (await hasServerRole(app, caller, "viewer")) ? await app.store.history.size() : undefined,
  })),

  /** What a flow keeps between runs, masked. */
  state: procedure.input(ofFlow).query(async ({ ctx, input }) => {
    const rows = await ctx.app.store.runs.state(ctx.teamId, input.id, input.mode);
    const state = rows.map(({ key, shown, updatedAt }) => ({ key, updatedAt, value: parseJson(shown) }));
    return stateFor(ctx, input.id, state);
  }),

  /** With no value, the key is deleted. */
  setState: procedure
    .input(ofFlow.extend({ key: z.string().min(1), value: anyValue.optional() }))
    .mutation(async ({ ctx: { app, teamId, caller }, input }) => {
      const flow = await getFlow(app, teamId, input.id);
      const text = input.value === undefined ? undefined : stringifyJson(input.value);
      if (app.postgres && text !== undefined && input.key.length > LONGEST_IN_CLUSTER)
        throw new HooklineError("bad_request", TOO_LONG_FOR_CLUSTER);
      const shown =
        text && stringifyJson(app.keyring.secretsOf(teamId).masker.value(parseJson(text, DEFAULT_MAX_DEPTH)));
      await app.store.runs.setState(
        teamId,
        input.id,
        input.mode,
        input.key,
        text && shown ? { shown, sealed: app.vault.seal(text) } : undefined,
      );
      // The key is left out, since runs make keys of their data.
      const detail = `${text === undefined ? "Deleted" : "Set"} a key of its ${input.mode} state`;
      await record({ app, caller }, "changed", subjectOf(flow, input.id), { detail });
    }),
});
