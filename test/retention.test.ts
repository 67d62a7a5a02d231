import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { get, makeFlow, reply, values } from "./support/flows";
import { storedFiles } from "./support/kept";
import { API_KEY, ON_POSTGRES } from "./support/product";
import { finished, paused, statusesOf } from "./support/runs";
import { productForFile, publish, runsOf } from "./support/suite";

const { product, upstream } = productForFile();
const broken = await upstream(() => ({ status: 500 }));

// A server prunes as it starts.
const AT_ONCE = { env: { HOOKLINE_KEEP_DAYS: "1e-9" } };
const PNG = { headers: { "content-type": "image/png" } };
const plain = makeFlow("plain", { reply: reply("1") });
const fails = makeFlow("fails", { api: get(broken.url), reply: reply("1") });
const waits = makeFlow("waits", { hold: { type: "wait", config: { callback: true } } });

test("old runs go with their files, failed ones later, and unfinished ones never", async () => {
  let server = await product.serve([plain, fails, waits]);
  const send = (name) => server.call(name, Buffer.from(name), PNG);
  for (const name of ["plain", "fails"]) await send(name);
  await paused(server, (await send("waits")).id);
  expect(await storedFiles(server)).toHaveLength(3);
  server = await server.restart([], AT_ONCE);
  await expect.poll(() => storedFiles(server)).toHaveLength(2);
  expect(await statusesOf(server)).toEqual(["failed", "waiting"]);
  server = await server.restart([], { env: { ...AT_ONCE.env, HOOKLINE_KEEP_FAILED_DAYS: "1e-9" } });
  await expect.poll(() => storedFiles(server)).toHaveLength(1);
  expect(await statusesOf(server)).toEqual(["waiting"]);
});

test.skipIf(ON_POSTGRES)(
  "over the cap the oldest runs go, but no failed one, and the disk gets its space back",
  async () => {
    let server = await product.serve([plain, fails]);
    await server.call("fails");
    const ids = [];
    for (let i = 0; i < 150; i++) ids.push((await server.call("plain", { a: randomBytes(50_000).toString("hex") })).id);
    await server.stop("SIGTERM");
    const megabytes = () => statSync(`${server.data}/hookline.db`).size / 2 ** 20;
    expect(megabytes()).toBeGreaterThan(14);
    server = await server.restart([], { env: { HOOKLINE_KEEP_MB: "5" } });
    await expect.poll(megabytes).toBeLessThan(6.5);
    const left = (await runsOf(server, "plain")).map(({ id }) => id).reverse();
    expect(left.length).toBeGreaterThan(35);
    expect(left).toEqual(ids.slice(-left.length));
    expect(await statusesOf(server, "fails")).toEqual(["failed"]);
    const counted = async () => {
      const metrics = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${API_KEY}` } });
      const [, pruned] = /^hookline_runs_pruned_total (\d+)/m.exec(await metrics.text());
      return Number(pruned) + (await runsOf(server, "plain")).length;
    };
    await expect.poll(counted).toBe(ids.length);
  },
);

test("a file in a flow's state outlives its run, and goes once the state lets it go", async () => {
  let server = await product.serve();
  const steps = {
    give: { type: "respond", config: { body: { type: "file", content: "<<was.file>>" } } },
  };
  const was = values({ file: "<<state.file?>>" }, { state: { file: "<<start.body>>" } });
  const id = await publish(server, makeFlow("swap", { was, ...steps }));
  await finished(server, (await server.call("swap", Buffer.from("first"), PNG)).id);
  const prune = async () => {
    // A server that is killed as it prunes may leave the file of a run that it has deleted.
    await server.stop("SIGTERM");
    server = await server.restart([], { env: { ...AT_ONCE.env, HOOKLINE_KEEP_FAILED_DAYS: "1e-9" } });
    await expect.poll(() => statusesOf(server)).toEqual([]);
  };
  await prune();
  expect((await server.call("swap", Buffer.from("second"), PNG)).text).toBe("first");
  await prune();
  await expect.poll(() => storedFiles(server)).toHaveLength(1);
  await server.api.insights.setState.mutate({ id, mode: "live", key: "file" });
  await prune();
  await expect.poll(() => storedFiles(server)).toEqual([]);
});

test("a cached download is fetched again once its file has gone", async () => {
  const api = await upstream(() => ({ ...PNG, body: Buffer.from("picture") }));
  const out = { type: "respond", config: { body: { type: "file", content: "<<api.body>>" } } };
  const server = await product.serve([makeFlow("cached", { api: get(api.url, { cache: 600 }), out })], AT_ONCE);
  await server.call("cached");
  // A cluster prunes every ten seconds, and misses a turn if it is busy just then.
  await expect.poll(() => storedFiles(server), { timeout: 45_000 }).toHaveLength(0);
  expect([(await server.call("cached")).text, api.seen.length]).toEqual(["picture", 2]);
});
