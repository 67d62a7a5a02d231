import { range } from "lodash-es";
import { expect, test } from "vitest";
import { get, makeFlow } from "./support/flows";
import { gates } from "./support/runs";
import { productForFile, publish, runsOf } from "./support/suite";

const { product, upstream } = productForFile();

const scheduled = (name, config, steps = {}) => makeFlow(name, { start: { type: "schedule", config }, ...steps });
const timesOf = async (server, name) =>
  (await runsOf(server, name)).map(({ preview }) => Date.parse(preview)).reverse();
const countOf = (server, name) => async () => (await timesOf(server, name)).length;
const clockPasses = (time) => expect.poll(Date.now).toBeGreaterThan(time);
/** A pattern that fits one second of the day. */
const only = (time) => `${new Date(time).toISOString().slice(11, 19).split(":").reverse().join(" ")} * * *`;
const EACH_SECOND = { cron: "* * * * * *" };

test("missed times fire once after downtime, and no time twice", async () => {
  let server = await product.serve([scheduled("tick", EACH_SECOND), scheduled("edited", { cron: "0 0 29 2 *" })]);
  await expect.poll(countOf(server, "tick")).toBeGreaterThan(0);
  await server.stop();
  const down = Date.now();
  await expect.poll(Date.now).toBeGreaterThan(down + 3000);
  server = await server.restart([scheduled("edited", { cron: only(down + 1000) })]);
  await expect.poll(async () => (await timesOf(server, "tick")).at(-1)).toBeGreaterThan(down);
  for (let i = 0; i < 2; i++) server = await server.restart();
  const times = await timesOf(server, "tick");
  expect(times.filter((time) => time > down && time <= down + 2000)).toEqual([]);
  expect(times).toEqual([...new Set(times)].sort());
  // That time had passed before its pattern was published.
  expect(await timesOf(server, "edited")).toEqual([]);
});

test("republishing neither repeats nor loses a time, and unpublishing forgets the missed ones", async () => {
  const server = await product.serve();
  const { flows } = server.api;
  const id = await publish(server, scheduled("tick", { ...EACH_SECOND, overlap: true }));
  while ((await countOf(server, "tick")()) < 3) await flows.publish.mutate({ id, revision: 1 });
  await flows.unpublish.mutate({ id });
  const off = Date.now();
  await clockPasses(off + 1200);
  const on = Date.now();
  await flows.publish.mutate({ id, revision: 1 });
  await expect.poll(async () => (await timesOf(server, "tick")).at(-1)).toBeGreaterThan(on);
  const times = await timesOf(server, "tick");
  expect(times.filter((time) => time > off && time <= on)).toEqual([]);
  expect(times).toEqual([...new Set(times)]);
  expect((await server.call("tick")).status).toBe(404);
});

test("a time that comes during a run waits for it, even through a republish", async () => {
  const { behave, open } = gates();
  const api = await upstream(behave);
  const server = await product.serve();
  await server.api.flows.list.query();
  // Any of these but the last may be the first to fire, so that a slow start does no harm.
  const next = Math.ceil(Date.now() / 1000);
  const times = range(next + 1, next + 6).map((second) => second * 1000);
  const last = times.at(-1);
  const cron = `${times.map((time) => new Date(time).getUTCSeconds())} * * * * *`;
  const version = (path) => scheduled("slow", { cron }, { api: get(api.url + path) });
  const id = await publish(server, version("/old"));
  await clockPasses(last + 400);
  await expect.poll(api.paths).toEqual(["/old"]);
  await server.api.flows.save.mutate({ id, revision: 1, flow: version("/new") });
  await server.api.flows.publish.mutate({ id, revision: 2 });
  open("/old", "/new");
  await expect.poll(api.paths).toEqual(["/old", "/new"]);
  expect(await timesOf(server, "slow")).toEqual([expect.toBeOneOf(times.slice(0, -1)), last]);
});
