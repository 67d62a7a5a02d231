import { boolean, index, primaryKey, uniqueIndex } from "drizzle-orm/pg-core";
import type { ROLES } from "../accounts";
import { serial, table, text, time, whole } from "./columns";

const stamps = {
  createdAt: time("created_at").notNull(),
  updatedAt: time("updated_at").notNull(),
};

export const settings = table("settings", {
  key: text().primaryKey(),
  value: text().notNull(),
});

export const users = table("users", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull().unique(),
  emailVerified: boolean("email_verified").notNull(),
  image: text(),
  ...stamps,
});

export const sessions = table(
  "sessions",
  {
    id: text().primaryKey(),
    userId: text("user_id")
      .notNull()
      .references(() => users.id, { onDelete: "cascade" }),
    token: text().notNull().unique(),
    expiresAt: time("expires_at").notNull(),
    ipAddress: text("ip_address"),
    userAgent: text("user_agent"),
    ...stamps,
  },
  (own) => [index("sessions_user").on(own.userId)],
);

export const accounts = table(
  "accounts",
  {
    id: text().primaryKey(),
    userId: text("user_id")
      .notNull()
      .references(() => users.id, { onDelete: "cascade" }),
    accountId: text("account_id").notNull(),
    providerId: text("provider_id").notNull(),
    password: text(),
    accessToken: text("access_token"),
    refreshToken: text("refresh_token"),
    idToken: text("id_token"),
    accessTokenExpiresAt: time("access_token_expires_at"),
    refreshTokenExpiresAt: time("refresh_token_expires_at"),
    scope: text(),
    ...stamps,
  },
  (own) => [index("accounts_user").on(own.userId)],
);

export const verifications = table("verifications", {
  id: text().primaryKey(),
  identifier: text().notNull(),
  value: text().notNull(),
  expiresAt: time("expires_at").notNull(),
  ...stamps,
});

export const teams = table("teams", {
  id: text().primaryKey(),
  slug: text().notNull().unique(),
  name: text().notNull(),
  createdAt: stamps.createdAt,
});

export const members = table(
  "members",
  {
    id: text().primaryKey(),
    teamId: text("team_id")
      .notNull()
      .references(() => teams.id),
    userId: text("user_id")
      .notNull()
      .references(() => users.id, { onDelete: "cascade" }),
    role: text().$type<(typeof ROLES)[number]>().notNull(),
    createdAt: stamps.createdAt,
  },
  (own) => [uniqueIndex("members_user_team").on(own.userId, own.teamId)],
);

export const flows = table(
  "flows",
  {
    id: text().primaryKey(),
    teamId: text("team_id")
      .notNull()
      .references(() => teams.id),
    name: text().notNull(),
    revision: whole().notNull(),
    behaviour: text().notNull(),
    publishedId: whole("published_id"),
    publishedName: text("published_name"),
    token: text().notNull(),
    firedUntil: whole("fired_until"),
    updatedAt: whole("updated_at").notNull(),
    draft: text().notNull(),
    kind: text().$type<"flow" | "tool">().notNull().default("flow"),
    disabled: boolean().notNull().default(false),
  },
  (own) => [
    uniqueIndex("flows_name").on(own.teamId, own.name),
    uniqueIndex("flows_published_name").on(own.teamId, own.publishedName),
  ],
);

export const versions = table(
  "versions",
  {
    id: serial(),
    flowId: text("flow_id")
      .notNull()
      .references(() => flows.id, { onDelete: "cascade" }),
    number: whole(),
    behaviour: text().notNull(),
    createdAt: whole("created_at").notNull(),
    text: text().notNull(),
    note: text().notNull().default(""),
    author: text(),
    rollbackOf: whole("rollback_of"),
  },
  (own) => [uniqueIndex("versions_number").on(own.flowId, own.number)],
);

export const keptDrafts = table(
  "kept_drafts",
  {
    id: serial(),
    flowId: text("flow_id")
      .notNull()
      .references(() => flows.id, { onDelete: "cascade" }),
    note: text().notNull(),
    author: text(),
    createdAt: whole("created_at").notNull(),
    text: text().notNull(),
  },
  (own) => [index("kept_drafts_flow").on(own.flowId)],
);

export const credentials = table(
  "credentials",
  {
    teamId: text("team_id")
      .notNull()
      .references(() => teams.id),
    kind: text().$type<"secret" | "connection" | "database" | "engine" | "mcp">().notNull(),
    name: text().notNull(),
    version: text().notNull(),
    updatedAt: whole("updated_at").notNull(),
    sealed: text().notNull(),
    grant: text(),
  },
  (own) => [primaryKey({ columns: [own.teamId, own.kind, own.name] })],
);
