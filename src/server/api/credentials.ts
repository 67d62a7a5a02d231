import { omit } from "lodash-es";
import { z } from "zod";
import { parseProxy } from "../../net/route";
import { secretSettingOf } from "../../nodes/http/auth";
import type { CredentialKind } from "../../store/credentials";
import { HooklineError } from "../../value/error";
import type { LiveConnection } from "../credentials/connection";
import type { StoredDatabase } from "../credentials/database";
import { type ConnectionForm, connectionForm, type SecretForm, secretForm } from "../credentials/forms";
import { describeMcpServer, type StoredMcpServer } from "../credentials/mcp-server";
import { findUses } from "../credentials/usage";
import { type Acting, record } from "./record";
import { procedure, router } from "./trpc";

const byName = z.object({ name: z.string() });
const replace = z.boolean().default(false);

/** All of a connection but what is secret in it. */
async function describeConnection({ form, updatedAt, status }: LiveConnection) {
  const { name, hosts, auth, proxy, tls } = form;
  return {
    name,
    hosts,
    updatedAt,
    status: await status?.(),
    auth: omit(auth, secretSettingOf(auth)) as { type: typeof auth.type; in?: "header" | "query" } & Record<
      string,
      string
    >,
    proxy: proxy && parseProxy(proxy, false).origin,
    tls: tls && omit(tls, "key"),
  };
}

function describeDatabase({ name, target, password, shown, updatedAt }: StoredDatabase & { updatedAt: number }) {
  return { name, type: target.type, byUrl: !!target.url?.trim(), hasPassword: !!password, shown, updatedAt };
}

export async function putCredential(
  ctx: Acting,
  kind: CredentialKind,
  form: SecretForm | ConnectionForm | StoredDatabase | StoredMcpServer,
  replace: boolean,
): Promise<void> {
  const { keyring } = ctx.app;
  const existed = keyring.has(ctx.caller.team.id, kind, form.name);
  await keyring.put(ctx.caller.team.id, kind, form, replace);
  await record(ctx, existed ? "changed" : "created", { kind, name: form.name });
}

/** Values go in and are used. No procedure gives one back. */
export const credentials = router({
  list: procedure.query(async ({ ctx: { app, teamId } }) => {
    const { stored, fixed, connections, databases, mcpServers } = app.keyring.ringOf(teamId);
    return {
      secrets: app.keyring.secretsOf(teamId).list.map(({ name, hosts }) => {
        const fromEnvironment = fixed.some((each) => each.name === name);
        return { name, hosts, fromEnvironment, updatedAt: fromEnvironment ? undefined : stored.get(name)?.updatedAt };
      }),
      connections: (await Promise.all([...connections.values()].map(describeConnection))).sort((a, b) =>
        a.name < b.name ? -1 : 1,
      ),
      mcpServers: [...mcpServers.values()].map(describeMcpServer).sort((a, b) => (a.name < b.name ? -1 : 1)),
      databases: [...databases.values()].map(describeDatabase).sort((a, b) => (a.name < b.name ? -1 : 1)),
    };
  }),

  uses: procedure.query(({ ctx }) => findUses(ctx.app, ctx.teamId)),

  putSecret: procedure
    .input(secretForm.extend({ replace }))
    .mutation(({ ctx, input: { replace, ...form } }) => putCredential(ctx, "secret", form, replace)),

  putConnection: procedure
    .input(connectionForm.extend({ replace }))
    .mutation(({ ctx, input: { replace, ...form } }) => {
      if (form.proxy) parseProxy(form.proxy, false);
      return putCredential(ctx, "connection", form, replace);
    }),

  delete: procedure
    .input(byName.extend({ kind: z.enum(["secret", "connection", "database", "mcp"]) }))
    .mutation(async ({ ctx, input }) => {
      await ctx.app.keyring.delete(ctx.teamId, input.kind, input.name);
      await record(ctx, "deleted", input);
    }),

  /** Gives the provider's page on which to sign in. */
  connect: procedure.input(byName.extend({ origin: z.url() })).mutation(async ({ ctx: { caller, signIns }, input }) => {
    if (!caller.user) throw new HooklineError("forbidden", "A person has to sign in to a connection, in the editor.");
    return { url: await signIns.begin(caller, input.name, new URL(input.origin).origin) };
  }),
});
