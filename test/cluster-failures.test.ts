import { setTimeout as sleep } from "node:timers/promises";
import { describe, test } from "vitest";
import { missingDatabase, startDatabase } from "./support/databases";
import { startOrders } from "./support/orders";
import { ask, clusterOn, postgresForFile } from "./support/postgres";
import { Product } from "./support/product";
import { startRelay } from "./support/relay";
import { runsOf } from "./support/suite";

const { newDatabase } = postgresForFile();

/** Two servers on `database`. The first reaches it through a relay, which `watch` is for. */
async function startCluster({ expect, onTestFinished }, database, { takeover = 6, watch } = {}) {
  const product = new Product();
  const orders = await startOrders(database, expect);
  const { port } = new URL(database);
  const relay = await startRelay(Number(port), watch);
  onTestFinished(async () => {
    await product.clean();
    orders.close();
    relay.close();
  });
  const serve = (url) =>
    product.serve(orders.flows, { env: { ...clusterOn(url), HOOKLINE_TAKEOVER_SECONDS: `${takeover}` } });
  const a = await serve(database.replace(`:${port}/`, `:${relay.port}/`));
  const b = await serve(database);
  await orders.openBooks();
  const ended = ({ order }) =>
    expect
      .poll(async () => (await runsOf(b, "answered")).find(({ preview }) => preview.includes(`"${order}"`))?.ms)
      .toEqual(expect.any(Number));
  const recovers = (server) => expect.poll(async () => (await orders.place(server)).status).toBe(200);
  return { a, b, orders, relay, ended, recovers };
}

/** Has an order stopped at each of its steps on `server`. */
const pinEach = (orders, server) => Promise.all(["charge", "look", "ship"].map((step) => orders.pin(server, step)));

/** What becomes of those once they are taken over: only the look-up is sent again. */
const TAKEN_OVER = [
  ["interrupted", [1, 0, 0]],
  ["succeeded", [1, 2, 1]],
  ["interrupted", [1, 1, 1]],
];
const fatesOf = (pinned, runs) =>
  pinned.map(({ order, counts }) => [runs.get(order).error?.code ?? runs.get(order).status, counts()]);

describe
  .skipIf(missingDatabase("postgres"))
  .concurrent("under load, every run is accounted for", { timeout: 120_000 }, () => {
    test("when a server is killed", async (context) => {
      const { a, b, orders, ended } = await startCluster(context, await newDatabase());
      const load = orders.load(a, b);
      const pinned = await pinEach(orders, a);
      await load.takes(20);
      await a.stop();
      for (const each of pinned) each.release();
      for (const each of pinned) await ended(each);
      await load.stop();
      context.expect(fatesOf(pinned, await orders.audit(b))).toEqual(TAKEN_OVER);
    });

    test("when a server freezes, and it wakes to write and send nothing for the runs that it has lost", async (context) => {
      const { expect } = context;
      const database = await newDatabase();
      const { a, b, orders, recovers } = await startCluster(context, database);
      const [onA, onB] = [orders.load(a), orders.load(b)];
      const pinned = await pinEach(orders, a);
      await onA.takes(20);
      process.kill(a.pid, "SIGSTOP");
      // Their answers lie ready for it, so that it would go on to the next step at once.
      for (const each of pinned) each.release();
      await onB.takes(20);
      await onB.stop();
      await expect.poll(orders.unfinished).toEqual([]);
      // `xmin` changes with any write to a row, even one that changes no value.
      const journals = `select key, runs.xmin::text, array(select seq from hookline.commits where run_key = key order by seq)
      from hookline.runs where ms is not null`;
      const before = await ask(database, journals);

      process.kill(a.pid, "SIGCONT");
      expect(await Promise.all(pinned.map(async ({ answer }) => (await answer).status))).toEqual([500, 200, 500]);
      await recovers(a);
      await onA.stop();
      expect(fatesOf(pinned, await orders.audit(a))).toEqual(TAKEN_OVER);
      expect(await ask(database, journals)).toEqual(expect.arrayContaining(before));
    });

    test("when PostgreSQL restarts, and no server loses a run for that", async (context) => {
      const { expect, onTestFinished } = context;
      const postgres = await startDatabase("postgres");
      onTestFinished(postgres.close);
      const takeover = 9;
      const { a, b, orders, recovers } = await startCluster(context, postgres.url, { takeover });
      const load = orders.load(a, b);
      const [during, after] = [
        await pinEach(orders, a),
        [await orders.pin(a, "charge"), await orders.pin(b, "charge")],
      ];
      await load.takes(20);

      await postgres.stop();
      for (const each of during) each.release();
      for (const server of [a, b]) {
        for (const flow of ["answered", "queued"]) {
          const { status, id, headers } = await orders.place(server, flow);
          expect([status, id, headers.has("retry-after")]).toEqual([503, null, true]);
        }
      }
      // For so long that every lease runs out.
      await sleep(takeover * 1000 + 500);
      await postgres.start();
      for (const server of [a, b]) await recovers(server);
      await load.takes(20);
      await load.stop();
      // Time enough for a server to take the other for dead.
      await sleep(takeover * 1000 + 500);
      for (const each of after) each.release();

      const pinned = [...during, ...after];
      expect(fatesOf(pinned, await orders.audit(b))).toEqual(pinned.map(() => ["succeeded", [1, 1, 1]]));
    });

    test("when the database stops answering one server", async (context) => {
      const { expect } = context;
      const { a, b, orders, relay, ended, recovers } = await startCluster(context, await newDatabase());
      const load = orders.load(a, b);
      const pinned = await pinEach(orders, a);
      await load.takes(20);
      relay.hang();
      const refused = Promise.all(["answered", "queued"].map((flow) => orders.place(a, flow)));
      for (const each of pinned) each.release();
      for (const each of pinned) await ended(each);
      const stopped = load.stop();
      expect((await refused).map(({ status }) => status)).toEqual([503, 503]);

      relay.thaw();
      await recovers(a);
      await stopped;
      expect(fatesOf(pinned, await orders.audit(a))).toEqual(TAKEN_OVER);
    });

    test("when a commit is made, and the answer to it is lost", async (context) => {
      // Texts that are first written by a run's first commit, by one in its middle, and by its last.
      const texts = ["unlucky0-", "did-look-unlucky1-", "did-ship-unlucky2-", "unlucky3-"];
      const marks = new Set(texts);
      /** PostgreSQL's ReadyForQuery, outside any transaction. */
      const IDLE = "Z\0\0\0\x05I";
      const watch = ({ client, server }) =>
        client.on("data", (bytes) => {
          const found = [...marks].filter((mark) => bytes.includes(mark) && marks.delete(mark));
          if (found.length > 0) server.prependListener("data", (answer) => answer.includes(IDLE) && client.destroy());
        });
      const { a, b, orders, recovers } = await startCluster(context, await newDatabase(), { takeover: 60, watch });
      const load = orders.load(a, b);
      const unlucky = [];
      for (const [i, flow] of ["answered", "answered", "answered", "queued"].entries()) {
        // A busy server may refuse an order before it has sent that commit.
        for (let tries = 0; tries < 3 && marks.has(texts[i]); tries++) {
          await load.takes(8);
          unlucky[i] = `unlucky${i}-${tries}`;
          if ((await orders.place(a, flow, unlucky[i])).id) break;
        }
      }
      await recovers(a);
      await load.stop();
      const runs = await orders.audit(b);
      context.expect([...marks]).toEqual([]);
      context.expect([1, 2].map((i) => runs.get(unlucky[i]).status)).toEqual(["succeeded", "succeeded"]);
    });
  });
