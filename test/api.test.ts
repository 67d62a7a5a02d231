import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { sampleOf } from "../src/nodes/webhook/sample";
import { fromRoot } from "../src/root";
import { transformer } from "../src/value/transformer";
import { get, makeFlow, reply } from "./support/flows";
import { API_KEY, ON_POSTGRES } from "./support/product";
import { productForFile, publish } from "./support/suite";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();
const server = await product.serve();
const { api } = server;
const authorization = `Bearer ${API_KEY}`;
const refused = (code) => ({ data: { code } });

test("the set-up link works once, and nobody can sign up", async () => {
  await expect.poll(() => server.output.out).toContain("token=");
  const [, token] = /token=(\w+)/.exec(server.output.out);
  const account = (email) => ({ name: "Owner", email, password: "a long password" });
  const setUp = (email, given = token) => server.client().account.setUp.mutate({ token: given, ...account(email) });
  await expect(setUp("a@example.com", "wrong")).rejects.toMatchObject(refused("FORBIDDEN"));
  const raced = await Promise.allSettled([setUp("a@example.com"), setUp("b@example.com")]);
  expect(raced.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await expect(setUp("c@example.com")).rejects.toMatchObject(refused("FORBIDDEN"));
  const init = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(account("d@example.com")),
  };
  expect((await fetch(`${server.url}/api/auth/sign-up/email`, init)).status).toBe(404);
});

test("another site's page is refused", async () => {
  const from = async (origin) =>
    (await fetch(`${server.url}/api/trpc/flows.list`, { headers: { authorization, origin } })).status;
  expect([await from("https://example.com"), await from("null"), await from(server.url)]).toEqual([403, 403, 200]);
});

test("a stale revision cannot save, test or publish", async () => {
  const flow = makeFlow("raced", {});
  const { id, revision } = await api.flows.create.mutate({ flow });
  const save = (description) => api.flows.save.mutate({ id, revision, flow: { ...flow, description } });
  await save("newer");
  await expect(save("stale")).rejects.toMatchObject(refused("CONFLICT"));
  await expect(api.flows.publish.mutate({ id, revision })).rejects.toMatchObject(refused("CONFLICT"));
  await expect(api.runs.test.mutate({ id, revision, request: {} })).rejects.toMatchObject(refused("CONFLICT"));
  expect((await api.flows.get.query({ id })).draft.description).toBe("newer");
});

test("a draft with problems is saved but not published", async () => {
  const id = await publish(server, makeFlow("faulty", { reply: reply("1") }));
  const { revision } = await api.flows.save.mutate({
    id,
    revision: 1,
    flow: makeFlow("faulty", { reply: reply("<<strat.body>>") }),
  });
  const { problems } = await api.flows.publish.mutate({ id, revision });
  expect(problems).toMatchObject([{ node: "reply", message: expect.stringContaining("start") }]);
  expect((await server.call("faulty")).text).toBe("1");
});

test("watching a run resumes after the last event that was seen", async () => {
  const { opened, open } = gate();
  const slow = await upstream(() => opened.then(() => ({ body: {} })));
  await publish(server, makeFlow("watched", { slow: get(slow.url) }));
  const { id } = await server.call("watched");
  await expect.poll(slow.paths).toEqual(["/"]);
  const input = encodeURIComponent(JSON.stringify(transformer.serialize({ id })));
  const watch = (headers) =>
    fetch(`${server.url}/api/trpc/runs.watch?input=${input}`, { headers: { authorization, ...headers } });

  let first = "";
  for await (const text of (await watch()).body.pipeThrough(new TextDecoderStream())) {
    first += text;
    if (/^id: \d+\n/m.test(first)) break;
  }
  const resumed = await watch({ "last-event-id": /^id: (\d+)/m.exec(first)[1] });
  open();
  const nodesIn = (stream) =>
    [...stream.matchAll(/^data: (.*)\nid: /gm)].flatMap(([, json]) =>
      transformer.deserialize(JSON.parse(json)).steps.map(({ node, status }) => `${node} ${status}`),
    );
  expect(nodesIn(first)).toEqual(["start succeeded", "slow running"]);
  expect(nodesIn(await resumed.text())).toEqual(["slow succeeded"]);
});

// The appointment book needs the built-in database.
test.skipIf(ON_POSTGRES)("every example works with default settings", async () => {
  const plain = await product.serve([], { env: { HOOKLINE_ALLOW_HOSTS: "" } });
  for (const { name } of await plain.api.examples.list.query()) await plain.api.examples.add.mutate({ name });
  const flows = await plain.api.flows.list.query({ kind: "all" });
  expect(flows.map(({ name }) => `${name}.json`).sort()).toEqual(readdirSync(fromRoot("examples")).sort());
  for (const { id } of flows) {
    const { draft, revision } = await plain.api.flows.get.query({ id });
    const run = await plain.ended((await plain.api.runs.test.mutate({ id, revision, request: sampleOf(draft) })).runId);
    expect(run).toMatchObject({ mode: "test", status: "succeeded" });
    expect(run.steps.filter(({ error }) => error)).toEqual([]);
  }
});
