import { z } from "zod";
import { sameSecret } from "../../nodes/webhook/verify";
import { HooklineError } from "../../value/error";
import { hasServerRole } from "../accounts/caller";
import { hashPassword, isPassword, newPerson, password } from "../accounts/people";
import { getRow } from "../runs/control";
import { record } from "./record";
import { openProcedure, personProcedure, procedure, router } from "./trpc";

export const account = router({
  status: openProcedure.query(({ ctx }) => ({ needsOwner: ctx.app.setupToken !== undefined })),

  setUp: openProcedure.input(newPerson.extend({ token: z.string() })).mutation(async ({ ctx: { app }, input }) => {
    const { token, name, email, password } = input;
    const spent = new HooklineError("forbidden", "This server already has its owner. Sign in instead.");
    if (app.setupToken === undefined) throw spent;
    if (!sameSecret(token, app.setupToken)) {
      throw new HooklineError(
        "forbidden",
        "This set-up link is not valid. Use the newest one in the server's terminal.",
      );
    }
    const passwordHash = await hashPassword(password);
    const made = await app.store.accounts.createOwner(app.mainTeam.id, { name, email, passwordHash });
    app.setupToken = undefined;
    if (!made) throw spent;
  }),

  /** A person's teams. `has` marks the one with the flow or the run that a link leads to. */
  teams: personProcedure
    .input(z.object({ flow: z.string().optional(), run: z.string().optional() }).prefault({}))
    .query(async ({ ctx: { app, person }, input: { flow, run } }) => {
      const has = async (teamId: string): Promise<boolean> =>
        !!(flow
          ? await app.store.flows.head(teamId, flow)
          : run && (await getRow(app, teamId, run).catch(() => false)));
      const memberships = await app.store.accounts.memberships(person.id);
      return Promise.all(
        memberships.map(async ({ team: { id, slug, name }, role }) => ({ slug, name, role, has: await has(id) })),
      );
    }),

  /** Ends the person's other sessions. */
  changePassword: personProcedure
    .input(z.object({ current: z.string().max(128), password }))
    .mutation(async ({ ctx: { app, gate, visitor, person }, input }) => {
      const { email, sessionId } = person;
      const check = async (): Promise<boolean> =>
        isPassword(input.current, await app.store.accounts.passwordHash(email));
      if (!(await gate.try(visitor.request, email, check)))
        throw new HooklineError("forbidden", "The current password is wrong.");
      await app.store.accounts.setPassword(email, await hashPassword(input.password), sessionId);
      visitor.response.setHeader("Set-Cookie", await gate.mark(email));
      await app.streams.recheck();
      for (const membership of await app.store.accounts.memberships(person.id))
        await record({ app, caller: { ...membership, user: person } }, "changed", { kind: "password", name: email });
    }),

  me: procedure.query(async ({ ctx: { app, caller } }) => ({
    user: caller.user,
    team: caller.team.slug,
    teamName: caller.team.name,
    role: caller.role,
    createsTeams: await hasServerRole(app, caller, "admin"),
    ownsServer: await hasServerRole(app, caller, "owner"),
    baseUrl: app.baseUrl,
    /** Whether `baseUrl` was set, rather than taken from the address that the server listens on. */
    isPublic: app.settings.publicUrl !== undefined,
    maxNodes: app.settings.limits.maxNodes,
    inCluster: !!app.postgres,
  })),
});
