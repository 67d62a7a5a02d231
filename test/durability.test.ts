import { expect, test } from "vitest";
import { get, makeFlow, post, reply } from "./support/flows";
import { productForFile, publish, runsOf, statuses } from "./support/suite";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();

test("every run that was answered survives kill -9", async () => {
  const server = await product.serve([makeFlow("echo", { reply: reply("<<start.body>>") })]);
  const answered = [];
  const caller = async () => {
    for (;;) answered.push((await server.call("echo")).id);
  };
  const callers = Promise.allSettled(Array.from({ length: 8 }, caller));
  await expect.poll(() => answered.length).toBeGreaterThan(50);
  await server.stop();
  await callers;
  const back = await server.restart();
  for (const id of answered.slice(-50)) expect((await back.ended(id)).status).toBe("succeeded");
});

test("after a crash a GET is repeated, a finished POST is not, and the run keeps its version", async () => {
  const api = await upstream(() => api.seen.length !== 2 && { body: {} });
  const version = (last) =>
    makeFlow("order", {
      charge: post(`${api.url}/charge`, "{}"),
      look: get(`${api.url}/look`),
      last: get(api.url + last),
    });
  const server = await product.serve([version("/old")]);
  const { id } = await server.call("order");
  await expect.poll(api.paths).toContain("/look");
  const back = await server.restart([version("/new")]);
  expect(await back.ended(id)).toMatchObject({ status: "succeeded", version: 1 });
  expect(api.paths()).toEqual(["/charge", "/look", "/look", "/old"]);
});

test("a POST that was under way fails as interrupted", async () => {
  const api = await upstream(() => undefined);
  const server = await product.serve([makeFlow("order", { charge: post(api.url, "{}"), ship: get(api.url) })]);
  const { id } = await server.call("order");
  await expect.poll(() => api.seen.length).toBe(1);
  const run = await (await server.restart()).ended(id);
  expect(run.error).toMatchObject({ node: "charge", code: "interrupted" });
  expect([statuses(run).ship, api.seen.length]).toEqual(["skipped", 1]);
});

test("SIGTERM lets a request under way finish", async () => {
  const { opened, open } = gate();
  const api = await upstream(() => opened.then(() => ({ body: [1] })));
  const server = await product.serve([makeFlow("slow", { api: post(api.url, "{}"), reply: reply("<<api.body>>") })]);
  const answer = server.call("slow");
  await expect.poll(() => api.seen.length).toBe(1);
  const exited = server.stop("SIGTERM");
  await expect.poll(() => server.output.err).toContain("Stopping");
  open();
  expect(await answer).toMatchObject({ status: 200, text: "[1]" });
  expect((await exited).code).toBe(0);
  expect(await runsOf(await server.restart(), "slow")).toMatchObject([{ status: "succeeded" }]);
});

test("republishing under load never answers 404, and switches at once", async () => {
  const server = await product.serve();
  const version = (n) => makeFlow("busy", { reply: reply(`${n}`) });
  const id = await publish(server, version(1));
  const seen = new Set();
  let publishing = true;
  const callers = Array.from({ length: 4 }, async () => {
    while (publishing) seen.add((await server.call("busy")).status);
  });
  for (let revision = 2; revision <= 15; revision++) {
    await server.api.flows.save.mutate({ id, revision: revision - 1, flow: version(revision) });
    expect((await server.call("busy")).json()).toBe(revision - 1);
    await server.api.flows.publish.mutate({ id, revision });
    expect((await server.call("busy")).json()).toBe(revision);
  }
  publishing = false;
  await Promise.all(callers);
  expect([...seen]).toEqual([200]);
});

test("the first answer after a restart is the flow's own", async () => {
  const server = await product.serve([makeFlow("kept", { reply: reply("1") })]);
  await server.stop();
  const restarted = server.restart();
  const firstAnswer = () => server.call("kept").catch(firstAnswer);
  expect(await firstAnswer()).toMatchObject({ status: 200, text: "1" });
  await restarted;
});

test("a draft's new name leaves the live address with its flow", async () => {
  const server = await product.serve();
  const id = await publish(server, makeFlow("first", { reply: reply("1") }));
  await server.api.flows.save.mutate({ id, revision: 1, flow: makeFlow("second", { reply: reply("1") }) });
  await expect(publish(server, makeFlow("first", { reply: reply("2") }))).rejects.toThrow("name");
  expect((await server.call("first")).text).toBe("1");
  await server.api.flows.publish.mutate({ id, revision: 2 });
  expect([(await server.call("first")).status, (await server.call("second")).status]).toEqual([404, 200]);
});

test("a run that is accepted while the server stops can still call the server's own webhooks", async () => {
  const gates = { "/first": gate(), "/late": gate() };
  const api = await upstream(({ url }) => gates[url].opened.then(() => ({ body: {} })));
  const late = makeFlow("late", { api: get(`${api.url}/late`), own: get("<<baseUrl>>/hooks/main/inner") });
  const server = await product.serve([
    makeFlow("first", { api: get(`${api.url}/first`) }),
    late,
    makeFlow("inner", {}),
  ]);
  await server.call("first");
  await expect.poll(api.paths).toEqual(["/first"]);
  const exited = server.stop("SIGTERM");
  await expect.poll(() => server.output.err).toContain("Stopping");
  const { status } = await server.call("late");
  gates["/first"].open();
  // Nothing outside tells that the first run has ended, so the late one is held for a few round trips.
  for (let i = 0; i < 50; i++) await fetch(`${server.url}/healthz`).catch(() => undefined);
  gates["/late"].open();
  await exited;
  const ends = (await runsOf(await server.restart(), "late")).map((run) => run.error?.code ?? run.status);
  expect(ends).toEqual(status === 503 ? [] : ["succeeded"]);
});

test("a restart with the same --flows keeps the edits to a draft", async () => {
  const flow = makeFlow("filed", { reply: reply("1") });
  const server = await product.serve([flow]);
  const [{ id }] = await server.api.flows.list.query();
  const { revision } = await server.api.flows.get.query({ id });
  await server.api.flows.save.mutate({ id, revision, flow: makeFlow("filed", { reply: reply("2") }) });
  const back = await server.restart([flow]);
  expect((await back.api.flows.get.query({ id })).draft.nodes[1].config.body.content).toBe("2");
});
