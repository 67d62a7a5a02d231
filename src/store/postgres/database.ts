import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import pg, { type PoolClient, type PoolConfig } from "pg";
import { TOO_LONG_FOR_CLUSTER } from "../../flow/rules";
import { codeOf, HooklineError, messageOf } from "../../value/error";
import { causeOf, unavailable } from "../sql/errors";
import { clientOf } from "./client";
import { SCHEMA } from "./columns";
import { type PostgresSession, postgresSession } from "./session";

/** With `none`, each statement is a transaction of its own. */
export type Isolation = "none" | "read committed" | "repeatable read" | "serializable";

/** The most processes in one cluster. Each can then make 32 keys in a millisecond. */
const LANES = 32;
const CONNECTIONS = 8;
const CONNECT_MS = 5000;
/** A server that freezes inside a transaction holds its locks for this long. */
const IDLE_IN_TRANSACTION_MS = 5000;
const STATEMENT_MS = 20_000;
/** A serialization failure and a deadlock, after which the manual says to run the whole transaction again. */
const CLASHES = ["40001", "40P01"];
/** A serializable transaction gets this for a key that it found free, if the one that took the key never looked. */
const DUPLICATE = "23505";
const TRIES = 20;
/** A statement keeps its plan until its table is next analysed, and one made for a small table reads all of it. */
const PLAN_MS = 2000;
/**
 * Serializable transactions share this lock, and one that has clashed takes it alone, so that it cannot lose again to
 * another. Unlike an advisory lock, it is granted before the snapshot is taken. Any table that nothing writes would do.
 */
const TURN = { shared: "lock table migrations in row share mode", alone: "lock table migrations in exclusive mode" };

function connectionString(url: string): string {
  // The rest of the password would be taken for the host or the database, and be quoted in errors.
  if (/^\w+:\/\/[^/?#]*[/?#].*@/s.test(url))
    throw new Error("in a user's name or a password, write / as %2F, ? as %3F, # as %23 and @ as %40");
  // What the driver takes these for too, but with a warning that its next version will verify less.
  return url.includes("uselibpqcompat=true")
    ? url
    : url.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)\b/, "verify-full");
}

/** Other limits have the same code, and the message is in the database's language. */
export function isTooLongForIndex(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === "54000" && /^(_bt_|index_form)/.test(error.routine ?? "");
}

/** Node gives no message when each of a host's addresses has failed. */
export function reasonOf(error: unknown): string {
  const cause = causeOf(error);
  return cause instanceof AggregateError ? cause.errors.map(messageOf).join(", ") : messageOf(cause);
}

/** How to connect, for the store and for the queue. */
export function connectionTo(url: string): PoolConfig {
  return {
    connectionString: connectionString(url),
    fallback_application_name: "hookline",
    connectionTimeoutMillis: CONNECT_MS,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
    statement_timeout: STATEMENT_MS,
    // For a database that has stopped answering at all.
    query_timeout: STATEMENT_MS + CONNECT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

/** A session's own settings. A commit is synced whatever the database's default is, and may be held to more. */
export const SET_UP = `set search_path = ${SCHEMA}; set jit = off;
  select set_config('synchronous_commit', 'local', false) where current_setting('synchronous_commit') = 'off'`;

/** A pool of connections to PostgreSQL. */
export class Postgres {
  readonly self = { id: randomBytes(6).toString("hex"), lane: { index: 0, count: LANES } };
  private readonly pool: pg.Pool;
  private readonly sessions = new WeakMap<PoolClient, PostgresSession>();
  /** When each connection last forgot its plans. */
  private readonly planned = new WeakMap<PoolClient, number>();

  /** `onError` hears of each operation that the database refuses. */
  constructor(
    readonly url: string,
    readonly onError: (message: string) => void,
  ) {
    this.pool = new pg.Pool({ ...connectionTo(url), max: CONNECTIONS });
    this.pool.on("error", (error) => onError(error.message));
    // A connection that breaks while it is in use fails its next query too.
    this.pool.on("connect", (connection) => connection.on("error", () => undefined));
  }

  /** `work` may be called several times. A `HooklineError` from it undoes it and is passed on; any other is `unavailable`. */
  async transaction<T>(isolation: Isolation, work: (session: PostgresSession) => Promise<T>): Promise<T> {
    let duplicates = 0;
    for (let tries = 1; ; tries++) {
      try {
        return await this.attempt(isolation, work, tries === 1 ? TURN.shared : TURN.alone);
      } catch (error) {
        const cause = causeOf(error);
        if (cause instanceof HooklineError) throw cause;
        const code = codeOf(cause) ?? "";
        const clashed =
          code === DUPLICATE ? isolation === "serializable" && ++duplicates === 1 : CLASHES.includes(code);
        if (tries === TRIES || !clashed) {
          this.onError(reasonOf(cause));
          throw isTooLongForIndex(cause) ? new HooklineError("bad_request", TOO_LONG_FOR_CLUSTER) : unavailable();
        }
        await sleep(Math.random() * 5 * tries);
      }
    }
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private async attempt<T>(
    isolation: Isolation,
    work: (session: PostgresSession) => Promise<T>,
    turn: string,
  ): Promise<T> {
    const connection = await this.pool.connect();
    let broken = false;
    try {
      const session = this.sessions.get(connection) ?? (await this.setUp(connection));
      if (performance.now() - (this.planned.get(connection) ?? 0) > PLAN_MS) {
        await connection.query("discard plans");
        this.planned.set(connection, performance.now());
      }
      if (isolation === "none") return await work(session);
      await connection.query(`begin isolation level ${isolation}; ${isolation === "serializable" ? turn : ""}`);
      const result = await work(session);
      await connection.query("commit");
      return result;
    } catch (error) {
      const cause = causeOf(error);
      broken = !(cause instanceof HooklineError || cause instanceof pg.DatabaseError);
      if (!broken) await connection.query("rollback").catch(() => (broken = true));
      throw error;
    } finally {
      connection.release(broken);
    }
  }

  private async setUp(connection: PoolClient): Promise<PostgresSession> {
    await connection.query(SET_UP);
    const session = postgresSession(clientOf(connection), this.self);
    this.sessions.set(connection, session);
    this.planned.set(connection, performance.now());
    return session;
  }
}
