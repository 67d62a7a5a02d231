import { invoke } from "../sql/parts";
import { remote } from "../sql/remote";
import type { Store } from "../store";
import { AuditWriter } from "./audit";
import { Committer } from "./commit";
import { type Isolation, Postgres } from "./database";
import { holdLane } from "./lane";
import { migrate } from "./migrate";

export interface PostgresStore extends Store {
  postgres: Postgres;
}

/** Opens, and migrates, the database at `url`. `onError` hears of each operation that the database refuses. */
export async function openPostgresStore(url: string, onError: (message: string) => void): Promise<PostgresStore> {
  await migrate(url);
  const postgres = new Postgres(url, onError);
  const leaveLane = await holdLane(url, postgres.self.lane);
  const audit = new AuditWriter(postgres);
  /** Each method is a transaction of `isolation`, unless it is `local` or among the `reads` that need none. */
  const part = <Name extends keyof Store>(
    name: Name,
    isolation: Isolation,
    reads: (keyof Store[Name])[] = [],
    local?: Partial<Store[Name]>,
  ): Store[Name] =>
    remote((method, args) => {
      const needed = reads.includes(method as keyof Store[Name]) ? "none" : isolation;
      return postgres.transaction(needed, (session) => invoke(session, name, method, args));
    }, local);
  /** Its writes end as if they had come one at a time, as in SQLite. */
  const serial = <Name extends keyof Store>(name: Name, ...reads: (keyof Store[Name])[]): Store[Name] =>
    part(name, "serializable", reads);
  const committer = new Committer(postgres);
  // A run and its commits are read as of one moment.
  const { get, findDelivery } = part("runs", "repeatable read");
  const { held, release } = part("claims", "none");

  return {
    postgres,
    accounts: serial("accounts", "hasUsers", "memberships", "passwordHash", "listSetting"),
    teams: serial("teams", "all", "members", "invitations", "invitation", "keys", "allKeys"),
    credentials: serial("credentials", "all", "grant"),
    mcpTools: serial("mcpTools", "list"),
    flows: serial("flows", "list", "get", "getAll", "head", "idOf", "mentioning", "version", "routes", "routesOf"),
    tools: serial("tools", "list", "grants", "shares", "tallies"),
    versions: serial("versions", "list", "get", "listKept", "getKept"),

    runs: part("runs", "read committed", ["lastCommits", "signals", "firedUntil", "unfinished"], {
      commit: committer.commit,
      get,
      findDelivery,
    }),
    claims: part("claims", "read committed", ["due", "owners", "queuedFlows"], {
      held: async () => (await committer.settleDoubts().then(held)).filter(({ key }) => !committer.isInDoubt(key)),
      release: (...which) => committer.settleDoubts().then(() => release(...which)),
    }),
    history: part("history", "repeatable read"),
    retention: part("retention", "read committed"),
    audit: part("audit", "read committed", [], { append: audit.append }),

    async authDatabase() {
      const { authAdapter } = await import("./auth-adapter");
      return authAdapter(postgres);
    },
    async close() {
      await Promise.all([committer.close(), audit.idle()]);
      await Promise.all([postgres.close(), leaveLane()]);
    },
  };
}
