import { invoke } from "../sql/parts";
import { remote } from "../sql/remote";
import type { Store } from "../store";
import { AuditWriter } from "./audit";
import { type Isolation, Postgres } from "./database";
import { migrate } from "./migrate";

export interface PostgresStore extends Store {
  postgres: Postgres;
}

/** Opens, and migrates, the database at `url`. `onError` hears of each operation that the database refuses. */
export async function openPostgresStore(url: string, onError: (message: string) => void): Promise<PostgresStore> {
  await migrate(url);
  const postgres = new Postgres(url, onError);
  const audit = new AuditWriter(postgres);
  const part = <Part extends object>(name: string, isolation: Isolation, local?: Partial<Part>): Part =>
    remote((method, args) => postgres.transaction(isolation, (session) => invoke(session, name, method, args)), local);
  /** Its writes end as if they had come one at a time, as in SQLite. Its `reads` need no transaction. */
  const serial = <Name extends keyof Store>(name: Name, ...reads: (keyof Store[Name])[]): Store[Name] =>
    remote((method, args) => {
      const isolation = reads.includes(method as keyof Store[Name]) ? "none" : "serializable";
      return postgres.transaction(isolation, (session) => invoke(session, name, method, args));
    });

  return {
    postgres,
    accounts: serial("accounts", "hasUsers", "memberships", "passwordHash", "listSetting"),
    teams: serial("teams", "all", "members", "invitations", "invitation", "keys", "allKeys"),
    credentials: serial("credentials", "all", "grant"),
    mcpTools: serial("mcpTools", "list"),
    flows: serial("flows", "list", "get", "head", "idOf", "mentioning", "version", "routes", "routesOf"),
    tools: serial("tools", "list", "grants", "shares", "tallies"),
    versions: serial("versions", "list", "get", "listKept", "getKept"),

    runs: part("runs", "read committed"),

    history: part("history", "repeatable read"),
    retention: part("retention", "read committed"),
    audit: part<Store["audit"]>("audit", "read committed", { append: audit.append }),

    async authDatabase() {
      const { authAdapter } = await import("./auth-adapter");
      return authAdapter(postgres);
    },
    close: () => audit.idle.then(() => postgres.close()),
  };
}
