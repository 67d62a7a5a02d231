import { z } from "zod";
import { HooklineError } from "../../value/error";
import { hasServerRole } from "../accounts/caller";
import { INVITATION_DAYS, invite } from "../accounts/invite";
import { displayName } from "../accounts/people";
import { remember } from "../changes/remember";
import { procedure, router } from "./trpc";

const slug = z
  .string()
  .max(30, "Use at most 30 characters.")
  .regex(
    /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/,
    "Use small letters and digits, starting with a letter, and single hyphens between them.",
  )
  .refine((text) => text !== "builtin", '"builtin" is kept for the built-in tools.');

const FIRST_OWNER = { role: "owner", name: "The first owner", days: INVITATION_DAYS } as const;

/** A new team can run code and reach the allowed hosts, so teams are for those to make who run the server. */
const operatorProcedure = procedure.meta({ role: "viewer" }).use(async ({ ctx, next }) => {
  if (await hasServerRole(ctx.app, ctx.caller, "admin")) return next();
  throw new HooklineError("forbidden", "Only an admin or an owner of the team main can create and list teams.");
});

export const teams = router({
  all: operatorProcedure.query(async ({ ctx }) => (await ctx.app.store.teams.all()).map(({ id: _, ...team }) => team)),

  /** A person becomes its owner. A key cannot, and gets an invitation for one. `key` names a first admin key. */
  create: operatorProcedure
    .input(z.object({ slug, name: displayName.optional(), key: displayName.optional() }))
    .mutation(async ({ ctx: { app, caller }, input: { slug, name = slug, key } }) => {
      const team = await app.store.teams.create({ slug, name }, caller.user?.id);
      if (!team) throw new HooklineError("conflict", `There is already a team "${slug}".`);
      await app.library.addTeam(team);
      const event = { action: "created", subject: { kind: "team", name: slug, id: team.id } };
      await Promise.all([app.mainTeam, team].map(({ id }) => app.audit.record(id, caller, event)));
      return {
        slug,
        invitation: caller.user ? undefined : await invite(app, caller, team, FIRST_OWNER),
        key: key === undefined ? undefined : (await app.keys.create(caller, team, key, "admin")).key,
      };
    }),

  /** For when the link that `create` gave was lost, or has expired. */
  inviteOwner: operatorProcedure.input(z.object({ slug })).mutation(async ({ ctx: { app, caller }, input }) => {
    const team = (await app.store.teams.all()).find((each) => each.slug === input.slug);
    if (!team) throw new HooklineError("not_found", `There is no team "${input.slug}".`);
    const isOwned = (await app.store.teams.members(team.id)).some(({ role }) => role === "owner");
    if (isOwned || team.id === app.mainTeam.id)
      throw new HooklineError("forbidden", `Only an owner of ${team.slug} can invite another.`);
    return invite(app, caller, team, FIRST_OWNER);
  }),

  rename: procedure
    .meta({ role: "admin" })
    .input(z.object({ name: displayName }))
    .mutation(async ({ ctx: { app, caller, teamId }, input: { name } }) => {
      const detail = `from "${caller.team.name}" to "${name}"`;
      await app.store.teams.rename(teamId, name);
      await remember(app, () => {
        if (teamId === app.mainTeam.id) app.mainTeam.name = name;
        app.keys.forget();
      });
      const subject = { kind: "team", name: caller.team.slug, id: teamId };
      await app.audit.record(teamId, caller, { action: "renamed", subject, detail });
    }),
});
