import { uniqueIndex } from "drizzle-orm/pg-core";
import type { ROLES } from "../accounts";
import { table, text, whole } from "./columns";
import { teams } from "./schema";

const pass = () => ({
  id: text().primaryKey(),
  teamId: text("team_id")
    .notNull()
    .references(() => teams.id),
  hash: text().notNull().unique(),
  role: text().$type<(typeof ROLES)[number]>().notNull(),
  name: text().notNull(),
  author: text().notNull(),
  createdAt: whole("created_at").notNull(),
});

export const invitations = table("invitations", {
  ...pass(),
  makerId: text("maker_id"),
  expiresAt: whole("expires_at").notNull(),
});

export const apiKeys = table("api_keys", { ...pass(), ending: text().notNull(), usedAt: whole("used_at") }, (own) => [
  uniqueIndex("api_keys_name").on(own.teamId, own.name),
]);
