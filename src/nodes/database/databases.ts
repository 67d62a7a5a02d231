import { join } from "node:path";
import { showAddress } from "../../net/dial";
import type { Net } from "../../net/net";
import { codeOf, HooklineError, messageOf } from "../../value/error";
import { MASK } from "../../value/mask";
import type { Driver, Session, TableInfo } from "./driver";
import { type Endpoint, endpointOf } from "./endpoint";
import { Pool, type Use } from "./pool";
import { type DatabaseType, NOT_IN_CLUSTER, type Target } from "./target";

export type { TableInfo };

const DRIVERS: Record<DatabaseType, () => Promise<{ open: Driver }>> = {
  postgres: () => import("./postgres/driver"),
  mysql: () => import("./mysql/driver"),
  sqlite: () => import("./sqlite/driver"),
  redis: () => import("./redis/driver"),
  mongodb: () => import("./mongodb/driver"),
};

const POOL_SIZE = 10;
/** Each connection to the built-in database is a process, and only one can write at a time. */
const BUILT_IN_POOL_SIZE = { read: 8, write: 3 };
const IDLE_MS = 30_000;
/** For what the editor asks. */
const LOOK = { rows: 1000, strict: false, bytes: 64 * 2 ** 20, seconds: 15 };

/** One team's connections to one database. Reads and writes never share one. */
export class Source {
  /** Names the database, with no login. */
  readonly label: string;

  constructor(
    readonly endpoint: Endpoint,
    private readonly poolOf: (write: boolean) => Pool,
  ) {
    const { type, addresses, database = "" } = endpoint;
    this.label = type === "sqlite" ? type : `${type}://${addresses.map(showAddress)}/${database}`;
  }

  use<T>(use: Use & { write: boolean }, work: (session: Session) => Promise<T>): Promise<T> {
    return this.poolOf(use.write)
      .use(use, use.write ? (session) => work(session).catch(inDoubt) : work)
      .catch(this.fail);
  }

  private readonly fail = (error: unknown): never => {
    const { password } = this.endpoint;
    const known = error instanceof HooklineError ? error : undefined;
    // A short password is masked only where it stands alone, or the message could not be read.
    const message = password ? maskWord(messageOf(error), password) : messageOf(error);
    throw new HooklineError(!known || known.code === "network" ? "database" : known.code, message, known?.host);
  };
}

function inDoubt(error: unknown): never {
  if (codeOf(error) !== "network") throw error;
  throw new HooklineError("network", `${messageOf(error)} The write may or may not have been made.`);
}

function maskWord(text: string, word: string): string {
  return text.replaceAll(word, (_found, at: number) =>
    word.length < 6 && /\w/.test(text.charAt(at - 1) + text.charAt(at + word.length)) ? word : MASK,
  );
}

/** Every open pool of connections. */
export class Databases {
  private readonly sources = new Map<string, Source>();
  private readonly pools = new Map<string, Pool>();

  /** `folder` holds each team's built-in database. A cluster has none. */
  constructor(
    readonly folder: string | undefined,
    readonly net: Net,
    private readonly idleMs = IDLE_MS,
  ) {}

  /** Throws `bad_value` if the target cannot be used. */
  sourceOf(teamId: string, target: Target): Source {
    if (target.type === "sqlite" && this.folder === undefined) throw new HooklineError("bad_value", NOT_IN_CLUSTER);
    const key = teamId + JSON.stringify(target);
    let source = this.sources.get(key);
    if (!source) {
      this.forgetUnused();
      const endpoint = endpointOf(target);
      // Two ways to write one target share their pools.
      const [reads, writes] = ["r", "w"].map((mode) => mode + teamId + JSON.stringify(endpoint)) as [string, string];
      source = new Source(endpoint, (write) => this.poolOf(write ? writes : reads, teamId, endpoint, write));
      this.sources.set(key, source);
    }
    return source;
  }

  /** Connects and signs in, and gives the server's name and version. */
  async test(teamId: string, target: Target): Promise<{ version: string }> {
    // A pool of its own, since an open connection says nothing of whether a new one would be let in.
    const endpoint = endpointOf(target);
    const pool = this.createPool(teamId, endpoint, false);
    try {
      return {
        version: await new Source(endpoint, () => pool).use({ ...LOOK, write: false }, (each) => each.version()),
      };
    } finally {
      await pool.close();
    }
  }

  /** What the action `schema` gives. Redis has none. */
  async schema(teamId: string, target: Target): Promise<TableInfo[]> {
    if (target.type === "redis") return [];
    const tables = await this.sourceOf(teamId, target).use({ ...LOOK, write: false }, (each) => each.schema(LOOK));
    return tables.slice(0, LOOK.rows);
  }

  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].map((pool) => pool.close()));
  }

  private poolOf(key: string, teamId: string, endpoint: Endpoint, write: boolean): Pool {
    let pool = this.pools.get(key);
    if (!pool) {
      pool = this.createPool(teamId, endpoint, write);
      this.pools.set(key, pool);
    }
    return pool;
  }

  private createPool(teamId: string, endpoint: Endpoint, write: boolean): Pool {
    const file = join(this.folder ?? "", `${encodeURIComponent(teamId)}.db`);
    return new Pool({
      net: this.net,
      size: endpoint.type === "sqlite" ? BUILT_IN_POOL_SIZE[write ? "write" : "read"] : POOL_SIZE,
      idleMs: this.idleMs,
      write,
      open: async (dialer, signal) => {
        // A host that would be refused is told now, and not on the day that the first one is down.
        if (endpoint.addresses.length > 1)
          await Promise.all(endpoint.addresses.map(({ host }) => dialer.permitName(host)));
        return (await DRIVERS[endpoint.type]()).open({ endpoint, write, dialer, signal, file });
      },
    });
  }

  /** Targets come and go as passwords change, and as people type. */
  private forgetUnused(): void {
    for (const [key, pool] of this.pools) if (pool.empty) this.pools.delete(key);
    if (this.sources.size > 1000) this.sources.clear();
  }
}
