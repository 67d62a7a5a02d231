import { doublePrecision, primaryKey } from "drizzle-orm/pg-core";
import { table, text, whole } from "./columns";

// Only a cluster has these. Their times are milliseconds since 1970, by the database's clock.

export const memos = table(
  "memos",
  {
    topic: text().notNull(),
    /** Hashed, since a key may be a secret itself. */
    key: text().notNull(),
    sealed: text().notNull(),
    expiresAt: doublePrecision("expires_at").notNull(),
  },
  (own) => [primaryKey({ columns: [own.topic, own.key] })],
);

/** The latest turns of each rate limit, numbered in a row. */
export const turns = table(
  "turns",
  {
    key: text().notNull(),
    number: whole().notNull(),
    at: doublePrecision().notNull(),
    /** The length of its window. */
    ms: doublePrecision().notNull(),
  },
  (own) => [primaryKey({ columns: [own.key, own.number] })],
);
