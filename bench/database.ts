import { fromRoot } from "../src/root";
import { applyLoad, median } from "./load";
import { ask, startPostgres } from "./postgres";
import { start, startHookline } from "./servers";
import { BODY } from "./throughput";

const ROUNDS = 5;
const EXPECTED = '{"name":"Customer 70412","tier":"gold"}';

/** A lookup by key in PostgreSQL: as a flow, and as a server written by hand, in interleaved rounds. */
export async function database(): Promise<void> {
  const postgres = await startPostgres();
  await ask(
    postgres.url,
    `create table customers (id int primary key, name text, tier text);
    insert into customers select n, 'Customer ' || n, 'gold' from generate_series(1, 100000) n`,
  );

  const hookline = await startHookline(undefined, { HOOKLINE_SECRET_POSTGRES: postgres.url });
  const byHand = await start(["--import", "tsx", fromRoot("bench/lookup-server.ts"), postgres.url]);
  const sides = [`${hookline.hooks}lookup`, byHand.printed.trim()].map((url) => ({ url, rates: [] as number[] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const { url, rates } of sides) {
      const { perSecond } = await applyLoad({ url, body: BODY, expected: EXPECTED, connections: 32, seconds: 4 });
      if (round > 0) rates.push(perSecond);
    }
  }
  const [ours = 0, theirs = 0] = sides.map(({ rates }) => Math.round(median(rates)));
  console.table({
    "requests/s at 32": { Hookline: ours, "by hand": theirs, ratio: Number((ours / theirs).toFixed(2)) },
  });
  byHand.child.kill();
  await hookline.stop();
  await postgres.close();
}
