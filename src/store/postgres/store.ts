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

  return {
    postgres,
    accounts: part("accounts", "serializable"),
    teams: part("teams", "serializable"),
    credentials: part("credentials", "serializable"),
    mcpTools: part("mcpTools", "serializable"),
    flows: part("flows", "serializable"),
    tools: part("tools", "serializable"),
    versions: part("versions", "serializable"),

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
