import { expect, test } from "vitest";
import { makeFlow, post, reply } from "./support/flows";
import { productForFile, publish, runsOf } from "./support/suite";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();
const server = await product.serve();
const hook = { dedupe: "<<start.headers.x-delivery-id>>" };
const answer = reply('{"n": <<start.body.n>>}', { status: 201 });
const deliver = (to, name, key, n = 1) => to.call(name, { n }, { headers: { "x-delivery-id": key } });

test("a key that was seen gets its run's answer, also after a restart", async () => {
  const own = await product.serve(["once", "other"].map((name) => makeFlow(name, { answer }, { hook })));
  const { id } = await deliver(own, "once", "a");
  const same = { status: 201, text: '{"n": 1}', id };
  expect(await deliver(own, "once", "a", 2)).toMatchObject(same);
  const back = await own.restart();
  expect(await deliver(back, "once", "a", 3)).toMatchObject(same);
  expect((await deliver(back, "once", "b", 4)).json()).toEqual({ n: 4 });
  expect((await deliver(back, "other", "a", 5)).json()).toEqual({ n: 5 });
});

test("an absent or empty key is 400, but only after auth", async () => {
  await publish(server, makeFlow("keyed", {}, { hook: { ...hook, auth: { type: "token", token: "the-token" } } }));
  expect((await server.call("keyed")).status).toBe(401);
  expect((await server.call("keyed?token=the-token")).status).toBe(400);
  expect((await deliver(server, "keyed?token=the-token", "")).status).toBe(400);
  expect(await runsOf(server, "keyed")).toEqual([]);
});

test("deliveries that come together share one run", async () => {
  const { opened, open } = gate();
  const api = await upstream(() => opened.then(() => ({ body: {} })));
  await publish(server, makeFlow("together", { api: post(api.url, "{}"), answer }, { hook }));
  const calls = Array.from({ length: 20 }, (_, n) => deliver(server, "together", "a", n));
  await expect.poll(() => api.seen.length).toBe(1);
  open();
  expect(new Set((await Promise.all(calls)).map(({ status, id, text }) => `${status} ${id} ${text}`)).size).toBe(1);
  expect(api.seen.length).toBe(1);
});

test("a delivery retries a failed run from the step that failed", async () => {
  const api = await upstream(() => ({ status: api.seen.length === 2 ? 503 : 200, body: {} }));
  const steps = { charge: post(`${api.url}/charge`, "{}"), ship: post(`${api.url}/ship`, "{}"), answer };
  await publish(server, makeFlow("retried", steps, { hook }));
  const failed = await deliver(server, "retried", "a");
  const retry = await deliver(server, "retried", "a");
  expect([failed.status, retry.status]).toEqual([500, 201]);
  expect((await retry.run()).retryOf).toBe(failed.id);
  expect((await deliver(server, "retried", "a")).id).toBe(retry.id);
  expect(api.paths()).toEqual(["/charge", "/ship", "/ship"]);
});

test("a delivery does not retry a run that was interrupted", async () => {
  const api = await upstream(() => undefined);
  const own = await product.serve([makeFlow("cut", { api: post(api.url, "{}"), answer }, { hook })]);
  deliver(own, "cut", "a").catch(() => undefined);
  await expect.poll(() => api.seen.length).toBe(1);
  const back = await own.restart();
  expect((await deliver(back, "cut", "a")).status).toBe(500);
  expect([api.seen.length, (await runsOf(back, "cut")).length]).toEqual([1, 1]);
});

test("a retry does not repeat a POST that was interrupted beside another failure", async () => {
  const api = await upstream(({ url }) => (url === "/fails" ? { status: 500 } : api.seen.length > 2 && { body: {} }));
  const steps = { charge: post(`${api.url}/charge`, "{}"), fails: post(`${api.url}/fails`, "{}") };
  const own = await product.serve([
    makeFlow("both", steps, {
      hook,
      wires: [
        ["start", "charge"],
        ["start", "fails"],
      ],
    }),
  ]);
  const { id } = await deliver(own, "both", "a");
  await expect
    .poll(async () => (await own.api.runs.get.query({ id })).steps.map(({ status }) => status))
    .toContain("failed");
  await expect.poll(api.paths).toContain("/charge");
  const back = await own.restart();
  await back.ended(id);
  await (await deliver(back, "both", "a")).run();
  expect(api.paths().filter((path) => path === "/charge")).toEqual(["/charge"]);
});
