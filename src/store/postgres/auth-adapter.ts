import type { BetterAuthOptions } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { drizzle, type NodePgClient } from "drizzle-orm/node-postgres";
import type { Client } from "./client";
import type { Postgres } from "./database";
import { accounts, sessions, users, verifications } from "./schema";

/** better-auth writes its own queries, each of which is a transaction by itself. */
export function authAdapter(postgres: Postgres): BetterAuthOptions["database"] {
  const client: Client = { query: (...args) => postgres.transaction("none", ({ client }) => client.query(...args)) };
  const schema = { user: users, session: sessions, account: accounts, verification: verifications };
  return drizzleAdapter(drizzle(client as unknown as NodePgClient), { provider: "pg", schema });
}
