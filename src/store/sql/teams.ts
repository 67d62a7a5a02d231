import { randomUUID } from "node:crypto";
import { and, count, eq, getTableColumns, gt, lte, notInArray, type SQL } from "drizzle-orm";
import { omit } from "lodash-es";
import type { Member, TeamStore } from "../teams";
import { addMember, addPerson, teamColumns } from "./accounts";
import { first, some } from "./rows";
import type { Session } from "./session";

export function teamQueries(session: Session): TeamStore {
  const { db } = session;
  const { apiKeys, invitations, members, teams, users } = session.tables;
  const team = teamColumns(session.tables);
  const invitation = omit(getTableColumns(invitations), "teamId", "hash", "makerId");
  const apiKey = omit(getTableColumns(apiKeys), "teamId", "hash");

  const membersOf = (teamId: string): Promise<Member[]> =>
    db
      .select({ id: users.id, name: users.name, email: users.email, role: members.role, since: members.createdAt })
      .from(members)
      .innerJoin(users, eq(users.id, members.userId))
      .where(eq(members.teamId, teamId))
      .orderBy(members.createdAt);
  const openInvitation: TeamStore["invitation"] = (hash) =>
    db
      .select({ team, role: invitations.role, author: invitations.author })
      .from(invitations)
      .innerJoin(teams, eq(teams.id, invitations.teamId))
      .where(and(eq(invitations.hash, hash), gt(invitations.expiresAt, Date.now())))
      .then(first);
  const dropInvitationsOf = async (teamId: string, makerId: string, onlyForOwners = false): Promise<void> => {
    const role = onlyForOwners ? eq(invitations.role, "owner") : undefined;
    await db.delete(invitations).where(and(eq(invitations.teamId, teamId), eq(invitations.makerId, makerId), role));
  };
  /** These links were made from `main`, by those who run the server. */
  const forFirstOwner = and(
    eq(invitations.role, "owner"),
    notInArray(invitations.teamId, db.select({ id: members.teamId }).from(members).where(eq(members.role, "owner"))),
  );
  const dropFirstOwnerLinks = async (which: SQL): Promise<void> =>
    void (await db.delete(invitations).where(and(forFirstOwner, which)));
  const isMain = async (teamId: string): Promise<boolean> =>
    (await db.select(team).from(teams).where(eq(teams.id, teamId)))[0]?.slug === "main";
  const isKey = (teamId: string, id: string) => and(eq(apiKeys.teamId, teamId), eq(apiKeys.id, id));

  return {
    members: membersOf,
    invitation: openInvitation,

    async create({ slug, name }, ownerId) {
      const row = { id: randomUUID(), slug, name, createdAt: new Date() };
      const [made] = await db.insert(teams).values(row).onConflictDoNothing().returning(team);
      if (made && ownerId) await addMember(session, made.id, ownerId, "owner");
      return made;
    },

    rename: async (teamId, name) => void (await db.update(teams).set({ name }).where(eq(teams.id, teamId))),

    all: () =>
      db
        .select({ ...team, members: count(members.id) })
        .from(teams)
        .leftJoin(members, eq(members.teamId, teams.id))
        .groupBy(teams.id)
        .orderBy(teams.createdAt),

    async setRole(teamId, userId, role, byOwner) {
      const all = await membersOf(teamId);
      const member = all.find(({ id }) => id === userId);
      if (!member) return "not_found";
      if (!byOwner && (member.role === "owner" || role === "owner")) return "owners_only";
      const leavesAnOwner = role === "owner" || all.some((each) => each !== member && each.role === "owner");
      if (member.role === "owner" && !leavesAnOwner) return "last_owner";
      const where = and(eq(members.teamId, teamId), eq(members.userId, userId));
      if (role) await db.update(members).set({ role }).where(where);
      else await db.delete(members).where(where);
      if (role !== "owner") await dropInvitationsOf(teamId, userId, role === "admin");
      if (role !== "owner" && role !== "admin" && (await isMain(teamId)))
        await dropFirstOwnerLinks(eq(invitations.makerId, userId));
      return member;
    },

    async invite(teamId, row) {
      await db.delete(invitations).where(lte(invitations.expiresAt, Date.now()));
      if (row.role === "owner") await dropFirstOwnerLinks(eq(invitations.teamId, teamId));
      await db.insert(invitations).values({ ...row, teamId });
    },

    invitations: (teamId) =>
      db
        .select(invitation)
        .from(invitations)
        .where(and(eq(invitations.teamId, teamId), gt(invitations.expiresAt, Date.now())))
        .orderBy(invitations.createdAt),

    revokeInvitation: (teamId, id) =>
      db
        .delete(invitations)
        .where(and(eq(invitations.teamId, teamId), eq(invitations.id, id)))
        .returning(invitation)
        .then(first),

    async join(hash, person) {
      const found = await openInvitation(hash);
      if (!found) return "not_found";
      const userId = typeof person === "string" ? person : await addPerson(session, person);
      if (!userId) return "email_taken";
      if (!(await addMember(session, found.team.id, userId, found.role))) return "member";
      await db.delete(invitations).where(eq(invitations.hash, hash));
      return { team: found.team, role: found.role, userId };
    },

    addKey: (teamId, key) =>
      db
        .insert(apiKeys)
        .values({ ...key, teamId })
        .onConflictDoNothing()
        .returning({ id: apiKeys.id })
        .then(some),

    keys: (teamId) => db.select(apiKey).from(apiKeys).where(eq(apiKeys.teamId, teamId)).orderBy(apiKeys.createdAt),

    allKeys: () =>
      db
        .select({ team, id: apiKeys.id, name: apiKeys.name, role: apiKeys.role, hash: apiKeys.hash })
        .from(apiKeys)
        .innerJoin(teams, eq(teams.id, apiKeys.teamId)),

    noteKeyUse: async (teamId, id, usedAt) => void (await db.update(apiKeys).set({ usedAt }).where(isKey(teamId, id))),

    async revokeKey(teamId, id) {
      const key = await db.delete(apiKeys).where(isKey(teamId, id)).returning(apiKey).then(first);
      if (key) await db.delete(invitations).where(eq(invitations.makerId, id));
      return key;
    },
  };
}
