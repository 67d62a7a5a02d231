import { createHmac } from "node:crypto";
import type { QueryResult } from "pg";
import { parseJson, stringifyJson } from "../../value/json";
import type { Memos, Shared, Turn } from "../shared";
import type { Vault } from "../vault";
import type { Postgres } from "./database";

const NOW = "(extract(epoch from statement_timestamp()) * 1000)::float8";
const LIVE = `topic = $1 and key = $2 and expires_at > ${NOW}`;
const PUT = `insert into memos (topic, key, sealed, expires_at) values ($1, $2, $3, ${NOW} + $4)
  on conflict (topic, key) do update set sealed = excluded.sealed, expires_at = excluded.expires_at`;

/**
 * The next turn is free once the one `most` before it has left the window. Of two servers that ask at once, the primary
 * key lets one have it, and the other is told to wait for no time. A turn is not worth waiting for the disk.
 */
const TURN = `with next as (select coalesce(max(number) + 1, 0) as number from turns where key = $1),
  blocker as (select at + $3 - ${NOW} as wait from turns where key = $1 and number = (select number from next) - $2),
  taken as (
    insert into turns (key, number, at, ms) select $1, number, ${NOW}, $3 from next
    where not exists (select from blocker where wait > 0) on conflict do nothing returning number)
  select (select number from taken), greatest((select wait from blocker), 0) as wait,
    set_config('synchronous_commit', 'off', true)`;
/** A turn that is used later than this is counted from then, which costs another round trip. */
const PROMPT_MS = 10;

/** Each operation is made of single statements, so a server that freezes holds no lock. */
export class SharedInPostgres implements Shared {
  constructor(
    private readonly postgres: Postgres,
    private readonly vault: Vault,
  ) {}

  memos<T>(topic: string): Memos<T> {
    const { vault } = this;
    const ask = (text: string, key: string, ...more: unknown[]): Promise<QueryResult> =>
      this.ask(text, topic, createHmac("sha256", vault.derive("memos")).update(key).digest("hex"), ...more);
    const read = async (key: string): Promise<string | undefined> =>
      (await ask(`select sealed from memos where ${LIVE}`, key)).rows[0]?.sealed;
    const open = (sealed?: string): T | undefined => (sealed ? (parseJson(vault.open(sealed)) as T) : undefined);
    const seal = (value: T): string => vault.seal(stringifyJson(value));

    /** It changes no row if the value is no longer `old`. No two sealed texts are alike. */
    function swap(key: string, old: string | undefined, value: T | null, ms: number): Promise<QueryResult> {
      if (value === null) return ask(`delete from memos where ${LIVE} and sealed = $3`, key, old);
      if (!old) return ask(`${PUT} where memos.expires_at <= ${NOW}`, key, seal(value), ms);
      const text = `update memos set sealed = $3, expires_at = ${NOW} + $4 where ${LIVE} and sealed = $5`;
      return ask(text, key, seal(value), ms, old);
    }

    return {
      get: async (key) => open(await read(key)),
      set: async (key, value, ms) => void (await ask(PUT, key, seal(value), ms)),
      async update(key, ms, change) {
        for (;;) {
          const old = await read(key);
          const value = change(open(old));
          if (value === undefined) return false;
          if ((value === null && !old) || (await swap(key, old, value, ms)).rowCount) return true;
        }
      },
      delete: async (key) => !!(await ask(`delete from memos where ${LIVE}`, key)).rowCount,
    };
  }

  async turn(key: string, most: number, ms: number): Promise<Turn> {
    const asked = performance.now();
    const [{ number, wait }] = (await this.ask(TURN, key, most, ms)).rows;
    if (number === null) return wait;
    return () => {
      if (performance.now() - asked < PROMPT_MS) return;
      const text = `update turns set at = ${NOW} where key = $1 and number = $2
        returning set_config('synchronous_commit', 'off', true)`;
      this.ask(text, key, number).catch(() => undefined);
    };
  }

  async sweep(): Promise<void> {
    await this.ask(`delete from memos where expires_at <= ${NOW}`);
    // A minute late, since a turn that is slow to be used still moves.
    await this.ask(`delete from turns where at + ms + 60000 <= ${NOW}`);
  }

  private ask(text: string, ...values: unknown[]): Promise<QueryResult> {
    return this.postgres.transaction("none", ({ client }) => client.query({ text }, values));
  }
}
