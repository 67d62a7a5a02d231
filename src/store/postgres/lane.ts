import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Lane } from "../../engine/run-id";
import { connectionTo } from "./database";

const RETRY_MS = 500;
/** The first half of each lane's lock. */
const LANES = "hashtext('hookline lane')";

/** A row for each process that is using the database. */
export const HELD_LANES = `select from pg_locks where locktype = 'advisory' and classid = ${LANES}::oid and objsubid = 2
  and database = (select oid from pg_database where datname = current_database())`;

/** The first lane that is free, counting from `$1`. `offset 0` keeps PostgreSQL from locking more than it returns. */
const TAKE = `select lane from (select ($1::int + i) % $2::int as lane from generate_series(0, $2::int - 1) as i offset 0) as lanes
  where pg_try_advisory_lock(${LANES}, lane) limit 1`;

async function take(url: string, lane: Lane): Promise<pg.Client> {
  const client = new pg.Client(connectionTo(url)).on("error", () => undefined);
  await client.connect();
  try {
    // So that a machine which vanishes gives its lane back within minutes, and not hours.
    await client.query("set tcp_keepalives_idle = 60; set tcp_keepalives_interval = 10");
    const [free] = (await client.query(TAKE, [lane.index, lane.count])).rows;
    if (!free) throw new Error(`${lane.count} servers and workers are using it, which is the most that can`);
    lane.index = free.lane;
    return client;
  } catch (error) {
    await client.end();
    throw error;
  }
}

/**
 * Gives `lane` an index that no other process has, until the function that it gives back is called. The index is a
 * lock that ends with its connection. Should two processes share one for a moment, the tables' keys refuse a clash.
 */
export async function holdLane(url: string, lane: Lane): Promise<() => Promise<void>> {
  let client: pg.Client;
  let closed = false;
  async function hold(): Promise<void> {
    client = await take(url, lane);
    if (closed) await client.end();
    else client.once("end", again);
  }
  async function again(): Promise<void> {
    await sleep(RETRY_MS, undefined, { ref: false });
    if (!closed) hold().catch(again);
  }
  await hold();
  return () => {
    closed = true;
    return client.end();
  };
}
