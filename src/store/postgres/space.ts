import { keyAt } from "../../engine/run-id";
import type { Space } from "../sql/session";
import type { Client } from "./client";

// Deleting rows does not shrink PostgreSQL's files: new rows fill the room. So what counts is the bytes that the runs
// hold. Retention weighs them in spans and notes the results, and commits have no part in it.

const SPAN_RUNS = 1000;
const SPANS_AT_A_TIME = 20;
/** About what a row and its index entries take besides its data. */
const [RUN_BYTES, COMMIT_BYTES] = [200, 80];
/** A run's first commit can come some time after it got its key. */
const SETTLE_MS = 60_000;
/** How soon a span with unfinished runs is weighed again. */
const AGAIN_MS = 10 * 60_000;

/** `octet_length` reads only the header of a long value. */
function bytesOf(table: string, key: string, overhead: number, columns: string[]): string {
  const lengths = columns.map((column) => `coalesce(octet_length(${column}), 0)`).join(" + ");
  return `(select coalesce(sum(${overhead} + ${lengths}), 0) from ${table} where ${key} >= start and ${key} < stop)`;
}

const BYTES = `${bytesOf("runs", "key", RUN_BYTES, ["steps", "sealed", "meta", "error"])}
  + ${bytesOf("commits", "run_key", COMMIT_BYTES, ["steps", "sealed", "texts"])}`;
const UNSETTLED_AT = `case when stop > $2::bigint or exists
  (select 1 from runs where key >= start and key < stop and ms is null) then $1::bigint end`;
const END = "(select coalesce(max(stop), 0) from run_spans)";

const USED = `select (select coalesce(sum(bytes), 0) from run_spans) + ${BYTES} as bytes
  from (select ${END} as start, ${Number.MAX_SAFE_INTEGER} as stop) as rest`;
const ADD_SPAN = `insert into run_spans (start, stop, bytes, unsettled_at) select start, stop, ${BYTES}, ${UNSETTLED_AT}
  from (select ${END} as start, key as stop from runs where key >= ${END} order by key offset ${SPAN_RUNS} limit 1) as next`;
const WEIGH = `update run_spans set bytes = ${BYTES}, unsettled_at = ${UNSETTLED_AT} where stop in`;
const OF_KEYS = "(select (select min(stop) from run_spans where stop > key) from unnest($3::bigint[]) as key)";
const OF_RANGE = "(select stop from run_spans where stop > $3::bigint and start <= $4::bigint)";
const STALEST = `(select stop from run_spans where unsettled_at < $1::bigint - ${AGAIN_MS}
  order by unsettled_at limit ${SPANS_AT_A_TIME})`;

export function postgresSpace(client: Client): Space {
  async function write(text: string, ...more: unknown[]): Promise<number> {
    const now = Date.now();
    return (await client.query({ text }, [now, keyAt(now - SETTLE_MS), ...more])).rowCount ?? 0;
  }

  return {
    used: async () => (await client.query({ text: USED })).rows[0].bytes,

    async freed(keys) {
      if (keys.length > 0) await write(`${WEIGH} ${OF_KEYS}`, keys);
    },

    freedBetween: async (first, last) => void (await write(`${WEIGH} ${OF_RANGE}`, first, last)),

    async tidy() {
      await client.query({ text: `delete from run_spans where bytes = 0 and stop < ${END}` });
      let added = 0;
      while (added < SPANS_AT_A_TIME && (await write(ADD_SPAN)) > 0) added++;
      return added + (await write(`${WEIGH} ${STALEST}`));
    },

    checkpoint: async () => undefined,
  };
}
