import { z } from "zod";
import { inBatches, MOST_AT_ONCE } from "../../flow/batches";
import type { FlowFile } from "../../flow/file";
import { flowOrTool } from "../../flow/read";
import { MAX_NOTE } from "../../flow/version";
import type { StoredFlow } from "../../store/flows";
import { MASK } from "../../value/mask";
import { authorOf } from "../accounts/caller";
import { subjectOf } from "../audit/audit";
import { fromFlowText, newToken } from "../catalog";
import { remember } from "../changes/remember";
import { createFlow, deleteFlow, getFlow, publishDraft, saveDraft, unlessRefused, unpublish } from "../drafts";
import { refuseMaskedCopy } from "../viewers/copies";
import { flowFor } from "../viewers/flows";
import { type Acting, record, recordOn } from "./record";
import { procedure, router } from "./trpc";

export const byId = z.object({ id: z.string() });
/** Names the draft that the caller has seen, so that a stale tab can never act on newer work. */
export const byRevision = byId.extend({ revision: z.int() });

export const note = z.string().trim().max(MAX_NOTE, `A note can have ${MAX_NOTE} characters at most.`);

type Shown = Omit<StoredFlow, "draft" | "publishedText"> & { draft: FlowFile; live: FlowFile | null };

async function shown(ctx: Acting, { draft: text, token, publishedText, ...summary }: StoredFlow): Promise<Shown> {
  const { app, caller } = ctx;
  const read = (each: string): Promise<FlowFile> => flowFor(ctx, summary.id, fromFlowText(each));
  const draft = await read(text);
  const live = publishedText === text ? draft : publishedText === null ? null : await read(publishedText);
  return { ...summary, draft, live, token: caller.role === "viewer" ? MASK : app.vault.open(token) };
}

export const flows = router({
  /** Flows, unless it is asked for the team's own tools or for both. */
  list: procedure
    .input(z.object({ kind: z.enum(["flow", "tool", "all"]).default("flow") }).prefault({}))
    .query(({ ctx, input: { kind } }) => ctx.app.store.flows.list(ctx.teamId, kind === "all" ? undefined : kind)),

  get: procedure.input(byId).query(async ({ ctx, input }) => shown(ctx, await getFlow(ctx.app, ctx.teamId, input.id))),

  /** As many of these flows as make a reply of a moderate size. The ids in `rest` are to be asked for again. */
  getAll: procedure.input(z.object({ ids: z.array(z.string()).max(MOST_AT_ONCE) })).query(async ({ ctx, input }) => {
    const found = await ctx.app.store.flows.getAll(ctx.teamId, input.ids);
    const [now = [], ...later] = inBatches(found, ({ draft }) => draft.length);
    return { flows: await Promise.all(now.map((flow) => shown(ctx, flow))), rest: later.flat().map(({ id }) => id) };
  }),

  /** Cheap enough for each open editor to ask every few seconds. */
  head: procedure
    .input(byId)
    .query(async ({ ctx, input }) =>
      unlessRefused((await ctx.app.store.flows.head(ctx.teamId, input.id)) ?? "not_found"),
    ),

  create: procedure.input(z.object({ flow: flowOrTool })).mutation(async ({ ctx, input }) => {
    const id = await createFlow(ctx.app, ctx.teamId, input.flow);
    await record(ctx, "created", subjectOf(input.flow, id));
    return { id, revision: 1 };
  }),

  save: procedure.input(byRevision.extend({ flow: flowOrTool })).mutation(async ({ ctx, input }) => {
    await refuseMaskedCopy(ctx.app, ctx.teamId, input.id, input.flow);
    await saveDraft(ctx.app, ctx.teamId, input.id, input.revision, input.flow);
    await record(ctx, "changed", subjectOf(input.flow, input.id));
    return { revision: input.revision + 1 };
  }),

  publish: procedure
    .input(byRevision.extend({ note: note.optional() }))
    .mutation(async ({ ctx, input: { id, revision, note } }) => {
      const outcome = await publishDraft(ctx.app, ctx.teamId, id, revision, { note, author: authorOf(ctx.caller) });
      if (outcome.version) await recordOn(ctx, "published", id, { detail: `Version ${outcome.version}` });
      return outcome;
    }),

  unpublish: procedure.input(byId).mutation(async ({ ctx, input: { id } }) => {
    const flow = await getFlow(ctx.app, ctx.teamId, id);
    await unpublish(ctx.app, ctx.teamId, id);
    if (flow.published) await record(ctx, "unpublished", subjectOf(flow, id));
  }),

  replaceToken: procedure.input(byId).mutation(async ({ ctx, input }) => {
    const { app, teamId } = ctx;
    const flow = await getFlow(app, teamId, input.id);
    const token = newToken();
    const sealed = app.vault.seal(token);
    await app.store.flows.setToken(teamId, input.id, sealed);
    await remember(app, () => app.catalog.setToken(input.id, sealed));
    await record(ctx, "changed", subjectOf(flow, input.id), { detail: "Replaced its token" });
    return { token };
  }),

  delete: procedure.input(byId).mutation(async ({ ctx, input: { id } }) => {
    const flow = await getFlow(ctx.app, ctx.teamId, id);
    await deleteFlow(ctx.app, ctx.teamId, id);
    await record(ctx, "deleted", subjectOf(flow, id));
  }),
});
