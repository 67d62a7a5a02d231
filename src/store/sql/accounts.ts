import { randomUUID } from "node:crypto";
import { and, eq, inArray, ne } from "drizzle-orm";
import type { AccountStore, NewPerson, Role, Team } from "../accounts";
import { first, some } from "./rows";
import type { Session, Tables } from "./session";

export function teamColumns({ teams }: Tables): Pick<Tables["teams"], keyof Team> {
  return { id: teams.id, slug: teams.slug, name: teams.name };
}

/** Gives the new person's id, or nothing if the email is taken. */
export async function addPerson(
  { db, tables: { accounts, users } }: Session,
  { name, email, passwordHash }: NewPerson,
): Promise<string | undefined> {
  const userId = randomUUID();
  const stamps = { createdAt: new Date(), updatedAt: new Date() };
  const user = { id: userId, name, email, emailVerified: false, ...stamps };
  if (!(await db.insert(users).values(user).onConflictDoNothing().returning({ id: users.id }).then(first)))
    return undefined;
  const login = { id: randomUUID(), userId, accountId: userId, providerId: "credential", password: passwordHash };
  await db.insert(accounts).values({ ...login, ...stamps });
  return userId;
}

/** Gives false if they are a member already. */
export async function addMember(
  { db, tables: { members } }: Session,
  teamId: string,
  userId: string,
  role: Role,
): Promise<boolean> {
  const member = { id: randomUUID(), teamId, userId, role, createdAt: new Date() };
  return db.insert(members).values(member).onConflictDoNothing().returning({ id: members.id }).then(some);
}

export function accountQueries(session: Session): AccountStore {
  const { db } = session;
  const { accounts, members, sessions, settings, teams, users } = session.tables;
  const team = teamColumns(session.tables);
  const hasUsers = (): Promise<boolean> => db.select({ id: users.id }).from(users).limit(1).then(some);
  const setting = async (key: string): Promise<string | undefined> =>
    (await db.select().from(settings).where(eq(settings.key, key)))[0]?.value;
  const listSetting = async (key: string): Promise<string[]> => JSON.parse((await setting(key)) ?? "[]");
  const isLoginOf = (email: string) =>
    inArray(accounts.userId, db.select({ id: users.id }).from(users).where(eq(users.email, email)));
  return {
    hasUsers,
    listSetting,

    async toggleInSetting(key, item, present) {
      const value = JSON.stringify([
        ...(await listSetting(key)).filter((each) => each !== item),
        ...(present ? [item] : []),
      ]);
      await db.insert(settings).values({ key, value }).onConflictDoUpdate({ target: settings.key, set: { value } });
    },

    async ensureTeam(slug) {
      await db
        .insert(teams)
        .values({ id: randomUUID(), slug, name: slug, createdAt: new Date() })
        .onConflictDoNothing();
      return db.select(team).from(teams).where(eq(teams.slug, slug)).then(first) as Promise<Team>;
    },

    createOwner: async (teamId, owner) => {
      const userId = !(await hasUsers()) && (await addPerson(session, owner));
      return !!userId && addMember(session, teamId, userId, "owner");
    },

    async memberships(userId) {
      return db
        .select({ team, role: members.role })
        .from(members)
        .innerJoin(teams, eq(teams.id, members.teamId))
        .where(eq(members.userId, userId))
        .orderBy(members.createdAt);
    },

    passwordHash: async (email) => (await db.select().from(accounts).where(isLoginOf(email)))[0]?.password ?? undefined,

    async setPassword(email, password, keep = "") {
      // It writes before it reads: only then does SQLite wait its turn when another process is writing.
      const [login] = await db
        .update(accounts)
        .set({ password, updatedAt: new Date() })
        .where(isLoginOf(email))
        .returning();
      if (login) await db.delete(sessions).where(and(eq(sessions.userId, login.userId), ne(sessions.id, keep)));
      return login?.userId;
    },

    async ensureSetting(key, value) {
      await db.insert(settings).values({ key, value }).onConflictDoNothing();
      return setting(key) as Promise<string>;
    },
  };
}
