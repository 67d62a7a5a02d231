import { and, eq, type SQL } from "drizzle-orm";
import type { CredentialKind, CredentialStore } from "../credentials";
import type { Session } from "./session";

export function credentialQueries({ db, tables: { credentials } }: Session): CredentialStore {
  const named = (teamId: string, kind: CredentialKind, name: string): SQL | undefined =>
    and(eq(credentials.teamId, teamId), eq(credentials.kind, kind), eq(credentials.name, name));

  return {
    all: () => db.select().from(credentials),

    async put(credential, replace) {
      const insert = db.insert(credentials).values(credential);
      const target = [credentials.teamId, credentials.kind, credentials.name];
      const write = replace ? insert.onConflictDoUpdate({ target, set: credential }) : insert.onConflictDoNothing();
      return (await write.returning({ name: credentials.name })).length > 0;
    },

    async grant(teamId, name, version) {
      const [row] = await db
        .select({ grant: credentials.grant })
        .from(credentials)
        .where(and(named(teamId, "connection", name), eq(credentials.version, version)));
      return row?.grant ?? undefined;
    },

    async replaceGrant(teamId, name, old, grant) {
      await db
        .update(credentials)
        .set({ grant })
        .where(and(named(teamId, "connection", name), eq(credentials.grant, old)));
    },

    async delete(teamId, kind, name) {
      await db.delete(credentials).where(named(teamId, kind, name));
    },
  };
}
