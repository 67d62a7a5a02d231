import { z } from "zod";
import { diffFlows, otherChanges } from "../../flow/diff";
import { flowOrTool } from "../../flow/read";
import type { HistoryEntry, Page } from "../../store/versions";
import { authorOf } from "../accounts/caller";
import { getFlow } from "../drafts";
import { getVersion, keepDraft, noSuch, restore, rollBack, type Version } from "../versions";
import { flowFor } from "../viewers/flows";
import { byId, byRevision, note } from "./flows";
import type { Acting } from "./record";
import { recordOn } from "./record";
import { procedure, router } from "./trpc";

const ref = z.union([z.int(), z.string().max(100)]).transform(String);
const paged = byId.extend({ cursor: z.int().nullish(), limit: z.int().min(1).max(1000).default(50) });

async function pageOf<T extends HistoryEntry>(
  { cursor, limit }: z.output<typeof paged>,
  list: (page: Page) => Promise<T[]>,
): Promise<{ entries: T[]; nextCursor: number | undefined }> {
  const found = await list({ before: cursor ?? undefined, limit: limit + 1 });
  return { entries: found.slice(0, limit), nextCursor: found.length > limit ? found[limit - 1]?.number : undefined };
}

async function shownVersion({ app, caller }: Acting, id: string, name: string): Promise<Version> {
  const version = await getVersion(app, caller.team.id, id, name);
  return { ...version, flow: await flowFor({ app, caller }, id, version.flow) };
}

export const versions = router({
  list: procedure.input(paged).query(async ({ ctx: { app, teamId }, input }) => {
    await getFlow(app, teamId, input.id);
    return pageOf(input, (page) => app.store.versions.list(teamId, input.id, page));
  }),

  get: procedure
    .input(byId.extend({ version: ref }))
    .query(({ ctx, input }) => shownVersion(ctx, input.id, input.version)),

  diff: procedure.input(byId.extend({ from: ref, to: ref })).query(async ({ ctx, input }) => {
    const { flow: before } = await shownVersion(ctx, input.id, input.from);
    const { flow: after } = await shownVersion(ctx, input.id, input.to);
    return { ...diffFlows(before, after), other: otherChanges(before, after) };
  }),

  setNote: procedure.input(byId.extend({ version: z.int(), note })).mutation(async ({ ctx, input }) => {
    const found = await ctx.app.store.versions.setNote(ctx.teamId, input.id, input.version, input.note);
    if (!found) throw noSuch(`version ${input.version}`, (await getFlow(ctx.app, ctx.teamId, input.id)).kind);
    await recordOn(ctx, "changed", input.id, { detail: `The note of version ${input.version}` });
  }),

  rollback: procedure
    .input(byId.extend({ version: ref, note: note.optional() }))
    .mutation(async ({ ctx, input: { id, version, note } }) => {
      const outcome = await rollBack(ctx.app, ctx.teamId, id, version, { note, author: authorOf(ctx.caller) });
      if (outcome.version)
        await recordOn(ctx, "rolled back", id, { detail: `To ${version}, as version ${outcome.version}` });
      return outcome;
    }),

  restore: procedure.input(byRevision.extend({ version: ref })).mutation(async ({ ctx, input }) => {
    const kept = await restore(ctx.app, ctx.teamId, input.id, input.revision, input.version, authorOf(ctx.caller));
    await recordOn(ctx, "changed", input.id, { detail: `Restored ${input.version} into the draft` });
    return { kept, revision: input.revision + 1 };
  }),

  listKept: procedure.input(paged).query(async ({ ctx: { app, teamId }, input }) => {
    await getFlow(app, teamId, input.id);
    return pageOf(input, (page) => app.store.versions.listKept(teamId, input.id, page));
  }),

  keep: procedure
    .input(byId.extend({ flow: flowOrTool, note }))
    .mutation(async ({ ctx, input: { id, flow, note } }) => {
      const kept = await keepDraft(ctx.app, ctx.teamId, id, flow, { note, author: authorOf(ctx.caller) });
      await recordOn(ctx, "changed", id, { detail: `Kept a draft as ${kept}` });
      return { kept };
    }),

  discard: procedure.input(byId.extend({ kept: z.int() })).mutation(async ({ ctx, input: { id, kept } }) => {
    const { versions } = ctx.app.store;
    if (!(await versions.getKept(ctx.teamId, id, kept))) return;
    await versions.discard(ctx.teamId, id, kept);
    await recordOn(ctx, "changed", id, { detail: `Discarded the kept draft k${kept}` });
  }),
});
