import { z } from "zod";
import type { StepError } from "../../engine/step";
import { sampleRequest } from "../../flow/file";
import { anyObject } from "../../flow/settings";
import { ownerIn } from "../../flow/tool-name";
import { saveFiles } from "../../nodes/webhook/attach";
import { ACCESSES } from "../../store/tools";
import { HooklineError } from "../../value/error";
import { findFiles } from "../../value/files";
import { groupFields } from "../../value/form";
import type { Path } from "../../value/path";
import type { Value } from "../../value/value";
import { calledWith } from "../runs/triggers";
import { listTools } from "../tools/list";
import { namesOf, ownTool, setDisabled, share, sharedWith } from "../tools/manage";
import { type ToolUsers, usersOf, usesOf } from "../tools/users";
import { cardFor, cardsFor } from "../viewers/flows";
import { byId } from "./flows";
import { procedure, router } from "./trpc";

const byName = z.object({ name: z.string().max(300) });
const withTeam = byId.extend({ team: z.string().trim().max(100) });
const admin = procedure.meta({ role: "admin" });

export interface ToolOutcome {
  result?: Value;
  /** If the result holds files: their places in this outcome, and the run to download them from. */
  files?: { paths: Path[]; run: string };
  error?: StepError;
  ms: number;
  /** Absent for another team's tool, whose run is that team's. */
  run?: string;
}

export const tools = router({
  /** What pickers offer. */
  callable: procedure.query(({ ctx }) => cardsFor(ctx)),

  list: procedure.query(({ ctx }) => listTools(ctx.app, ctx.teamId)),

  /** The card of a published tool, even if it is disabled or shared as read-only. */
  get: procedure.input(z.union([byId, byName])).query(({ ctx: { app, teamId, caller }, input }) => {
    const { catalog, library } = app;
    const entry = "id" in input ? catalog.entryOfFlow(input.id) : library.find(teamId, input.name);
    const access = entry?.stored.kind === "tool" ? library.accessOf(teamId, entry) : undefined;
    if (!entry || !access) throw new HooklineError("not_found", "No such tool is published, or shared with this team.");
    const card = cardFor({ app, caller }, library.cardOf(teamId, entry));
    const status = entry.stored.disabled ? ("disabled" as const) : ("enabled" as const);
    return { ...card, id: entry.stored.flowId, status, access, owner: ownerIn(card.name) };
  }),

  setDisabled: procedure
    .input(byId.extend({ disabled: z.boolean() }))
    .mutation(({ ctx, input }) => setDisabled(ctx.app, ctx.caller, input.id, input.disabled)),

  users: procedure.input(byId).query(async ({ ctx: { app, teamId, caller }, input: { id } }): Promise<ToolUsers> => {
    const shared = sharedWith(app, teamId, id);
    if (shared) return { uses: await usesOf(app, teamId, [app.library.cardOf(teamId, shared).name]), teams: [] };
    return usersOf(app, caller.team, id, namesOf(await ownTool(app, teamId, id)));
  }),

  /** Of another team's tool, a team sees only its own calls. */
  statistics: procedure.input(byId).query(async ({ ctx: { app, teamId }, input: { id } }) => {
    if (!sharedWith(app, teamId, id)) await ownTool(app, teamId, id);
    return app.library.tally.statistics(teamId, id);
  }),

  shares: procedure.input(byId).query(async ({ ctx: { app, teamId }, input: { id } }) => {
    await ownTool(app, teamId, id);
    const shares = await app.store.tools.shares(teamId, id);
    return shares.map(({ team: { slug, name }, access, since }) => ({ slug, name, access, since }));
  }),

  share: admin
    .input(withTeam.extend({ access: z.enum(ACCESSES) }))
    .mutation(({ ctx, input }) => share(ctx.app, ctx.caller, input.id, input.team, input.access)),

  unshare: admin.input(withTeam).mutation(({ ctx, input }) => share(ctx.app, ctx.caller, input.id, input.team, null)),

  /** Runs what is published, once. A call that is refused throws, and one that fails gives its `error`. */
  run: procedure
    .input(byName.extend({ args: anyObject.default(() => ({})), files: sampleRequest.shape.files }))
    .mutation(async ({ ctx: { app, caller }, input: { name, args, files } }): Promise<ToolOutcome> => {
      const began = performance.now();
      const spool = app.services.files.spool();
      try {
        const given = { ...args, ...groupFields(await saveFiles(files, spool)) };
        const handle = app.library.start(caller, name, (plan) => calledWith(plan, given), "editor");
        const { status, answer, error } = await handle.until();
        if (status === "dropped") throw new HooklineError("unavailable", "The run could not be stored.");
        const paths = findFiles(answer?.result, ["result"]).map(([path]) => path);
        return {
          result: answer?.result,
          files: paths.length > 0 ? { paths, run: handle.id } : undefined,
          error: status === "cancelled" ? { code: "cancelled", message: "The run was cancelled." } : error,
          ms: Math.round(performance.now() - began),
          run: ownerIn(name) === undefined ? handle.id : undefined,
        };
      } finally {
        spool.discard();
      }
    }),
});
