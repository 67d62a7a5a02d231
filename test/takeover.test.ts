import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { beforeAll, describe, expect, test } from "vitest";
import { parseRunId } from "../src/engine/run-id";
import { missingDatabase } from "./support/databases";
import { get, makeFlow } from "./support/flows";
import { startMcpServer } from "./support/mcp-server";
import { ask, postgresForFile } from "./support/postgres";
import { ON_POSTGRES } from "./support/product";
import { startRelay } from "./support/relay";
import { finished, gates, paused } from "./support/runs";
import { productForFile } from "./support/suite";

const { newCluster, newDatabase } = postgresForFile();
const { product, upstream } = productForFile();

const { behave, open } = gates();
const api = await upstream((seen) =>
  seen.url === "/moved"
    ? behave(seen).then(() => ({ status: 302, headers: { location: "/after-move" } }))
    : behave(seen),
);
const sent = (path) => api.seen.filter(({ url }) => url === path);
const arrives = (path, count = 1) => expect.poll(() => sent(path).length).toBe(count);

test.skipIf(ON_POSTGRES)("after a crash, the runs that were under way come before those that are queued", async () => {
  const line = (concurrency) => makeFlow("line", { api: get(`${api.url}/line/<<start.body.n>>`) }, { concurrency });
  const before = await product.serve([line(1)]);
  const [, last] = [await before.call("line", { n: 1 }), await before.call("line", { n: 2 })];
  await arrives("/line/1");
  const after = await before.restart([line(2)], { env: { HOOKLINE_MAX_RUNS: "1" } });
  await expect.poll(() => sent("/line/1").length + sent("/line/2").length).toBe(2);
  expect(sent("/line/2")).toEqual([]);
  open("/line/1", "/line/2");
  expect((await finished(after, last.id)).status).toBe("succeeded");
});

describe.skipIf(missingDatabase("postgres"))("a server of a cluster", () => {
  let server: Awaited<ReturnType<typeof product.serve>>;
  beforeAll(async () => {
    const flows = ["slow", "moved", "full"].map((name) =>
      makeFlow(name, { api: get(`${api.url}/${name}`, { timeout: 120 }) }),
    );
    const env = { ...(await newCluster()), HOOKLINE_TAKEOVER_SECONDS: "600", HOOKLINE_MAX_RUNS: "1" };
    server = await product.serve([...flows, makeFlow("hold", { it: { type: "wait", config: { callback: true } } })], {
      env,
    });
  });
  /** The run before it may be yet to leave memory. */
  const start = async (flow) => (await server.call(flow)).id ?? start(flow);
  const takeOver = (id) =>
    ask(server.database, "update hookline.runs set owner = 'other', epoch = epoch + 1 where key = $1", [
      parseRunId(id).key,
    ]);

  test("leaves the queue alone while it is full, and comes back to it", async () => {
    const held = await server.call("hold");
    await paused(server, held.id);
    await start("full");
    await arrives("/full");
    const { key } = parseRunId(held.id);
    await ask(server.database, "update hookline.runs set wake_at = 0 where key = $1", [key]);
    const untaken = "select 1 from bullmq.job where state != 'active' and added_at_ms < $1";
    await expect.poll(() => ask(server.database, untaken, [Date.now() - 1500])).not.toEqual([]);
    const row = async () =>
      (await ask(server.database, "select wake_at, owner from hookline.runs where key = $1", [key]))[0];
    expect(await row()).toEqual({ wake_at: "0", owner: null });
    open("/full");
    await expect.poll(row).toEqual({ wake_at: null, owner: null });
  });

  test("breaks off a step of a run that it has lost, without being told", async ({ onTestFinished }) => {
    onTestFinished(() => open("/slow"));
    const id = await start("slow");
    await arrives("/slow");
    await takeOver(id);
    await expect.poll(() => sent("/slow")[0].socket.destroyed).toBe(true);
  });

  test("sends no further request for a run that it lost while it was frozen", async () => {
    const id = await start("moved");
    await arrives("/moved");
    process.kill(server.pid, "SIGSTOP");
    open("/moved", "/after-move");
    await takeOver(id);
    // No run is taken over within a second.
    await sleep(1100);
    process.kill(server.pid, "SIGCONT");
    // It stops only once it has no run left.
    expect((await server.stop("SIGTERM")).code).toBe(0);
    expect(sent("/after-move")).toEqual([]);
  });
});

test.skipIf(missingDatabase("postgres"))(
  "a server that is stopping hands over a short wait while it still drains",
  async () => {
    const flows = [
      makeFlow("long", { api: get(`${api.url}/long`, { timeout: 120 }) }),
      makeFlow("nap", {
        api: get(`${api.url}/before-nap`, { timeout: 120 }),
        nap: { type: "wait", config: { seconds: 1 } },
      }),
    ];
    const env = { ...(await newCluster()), HOOKLINE_TAKEOVER_SECONDS: "600" };
    const leaving = await product.serve(flows, { env });
    const [long, nap] = [await leaving.call("long"), await leaving.call("nap")];
    await Promise.all([arrives("/long"), arrives("/before-nap")]);
    const staying = await product.serve(flows, { env });
    const stopped = leaving.stop("SIGTERM");
    await expect.poll(async () => (await fetch(`${leaving.url}/healthz`)).status).toBe(503);
    open("/before-nap");
    expect((await finished(staying, nap.id)).status).toBe("succeeded");
    open("/long");
    expect([(await stopped).code, (await finished(staying, long.id)).status]).toEqual([0, "succeeded"]);
    expect([sent("/long").length, sent("/before-nap").length]).toEqual([1, 1]);
  },
);

test.skipIf(missingDatabase("postgres"))(
  "a server that froze while it connected sends no query and calls no tool",
  async ({ onTestFinished }) => {
    const [env, shop, tools] = [await newCluster(), await newDatabase(), await startMcpServer(upstream)];
    await ask(shop, "create table orders (n int)");
    const urls = [new URL(shop), new URL(`${tools.url}/mcp`)];
    const relays = await Promise.all(urls.map(({ port }) => startRelay(Number(port))));
    onTestFinished(() => relays.forEach(({ close }) => void close()));
    for (const [i, url] of urls.entries()) url.port = relays[i].port;
    const nodes = {
      insert: {
        type: "database",
        config: {
          connection: { type: "postgres", url: urls[0].href },
          query: "insert into orders values (1)",
          write: true,
          timeout: 120,
        },
      },
      tool: { type: "mcp", config: { server: { url: urls[1].href }, tool: "echo", timeout: 120 } },
    };
    const flows = Object.entries(nodes).map(([name, it]) => makeFlow(name, { it }));
    const server = await product.serve(flows, { env: { ...env, HOOKLINE_TAKEOVER_SECONDS: "600" } });
    for (const relay of relays) relay.hang();
    for (const { name } of flows) await server.call(name);
    await expect.poll(() => relays.map(({ open }) => open.size > 0)).toEqual([true, true]);

    process.kill(server.pid, "SIGSTOP");
    await ask(server.database, "update hookline.runs set owner = 'other', epoch = epoch + 1");
    // It cannot learn of its loss while the table is locked, so the steps have their connections first.
    const locker = new pg.Client(server.database);
    await locker.connect();
    await locker.query("begin; lock table hookline.runs");
    for (const relay of relays) relay.thaw();
    // No run is taken over within a second.
    await sleep(1100);
    process.kill(server.pid, "SIGCONT");
    await expect.poll(() => tools.asked("notifications/initialized")).not.toEqual([]);
    const asking =
      "select from pg_stat_activity where datname = current_database() and wait_event = 'relation' and query like '%with batch%'";
    await expect.poll(() => ask(server.database, asking)).not.toEqual([]);
    await locker.end();
    expect((await server.stop("SIGTERM")).code).toBe(0);
    expect([await ask(shop, "table orders"), tools.asked("tools/call")]).toEqual([[], []]);
  },
);
