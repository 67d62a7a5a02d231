import { randomBytes } from "node:crypto";
import { range, uniq } from "lodash-es";
import { beforeAll, describe, expect, test } from "vitest";
import { parseRunId } from "../src/engine/run-id";
import { transformer } from "../src/value/transformer";
import { missingDatabase } from "./support/databases";
import { get, makeFlow, post, reply, values } from "./support/flows";
import { ask, postgresForFile } from "./support/postgres";
import { finished, gates, statusesOf } from "./support/runs";
import { bearer } from "./support/served";
import { productForFile, publish, runsOf } from "./support/suite";

const { newCluster } = postgresForFile();
const { product, upstream } = productForFile();

/** Answers `/held/…` once it is opened, and `/flaky/…` with 500 the first time. */
const { behave, open } = gates();
const api = await upstream((seen) =>
  seen.url.startsWith("/held/")
    ? behave(seen)
    : { status: seen.url.startsWith("/flaky/") && sent(seen.url).length === 1 ? 500 : 200, body: {} },
);
const sent = (prefix) => api.paths().filter((path) => path.startsWith(prefix));
const numbered = (prefix, count) => range(count).map((n) => `${prefix}${n}`);

const N = "<<start.body.n>>";
const wait = (config) => ({ type: "wait", config });
const call = (target) => ({ type: "call", config: { target } });
const file = (content) => ({ type: "file", content });
const FLOWS = Object.entries({
  here: [{ api: get(`${api.url}/held/here/${N}`), out: reply(N) }],
  once: [{ api: post(`${api.url}/held/once`, "{}"), out: reply(N) }, { hook: { dedupe: "<<start.headers.x-id>>" } }],
  raced: [{ api: post(`${api.url}/raced/${N}`, "{}") }, { hook: { dedupe: N } }],
  line: [{ api: get(`${api.url}/held/line/${N}`) }, { concurrency: 2 }],
  swap: [{ was: values({ n: "<<state.n?>>" }, { state: { n: N } }), out: reply("[<<was.n>>]") }],
  talk: [
    { api: get(`${api.url}/held/talk/<<start.body.message>>`), seen: values({ histories: "<<histories>>" }) },
    { hook: { chat: true } },
  ],
  hang: [{ api: get(`${api.url}/held/hang`), after: get(`${api.url}/after-hang`), out: reply("1") }],
  hanger: [{ sub: call("hang"), out: reply("1") }],
  asks: [{ hold: wait({ callback: true }), out: reply("<<hold.body>>") }],
  asker: [{ sub: call("asks"), out: reply("<<sub.result>>") }],
  alarm: [{}],
  order: [
    { charge: post(`${api.url}/charge/${N}`, "{}"), ship: post(`${api.url}/flaky/ship/${N}`, "{}") },
    { onFailure: "alarm" },
  ],
  watched: [{ slow: get(`${api.url}/held/watched`), out: reply("1") }],
  relay: [
    {
      out: reply("1"),
      hold: wait({ callback: true }),
      put: get(`${api.url}/upload`, { method: "PUT", body: file("<<start.body>>") }),
    },
  ],
  chores: [{ api: get(`${api.url}/held/chores/${N}`), ask: get(`${api.url}/chores/${N}`) }, { concurrency: 1 }],
}).map(([name, [steps, options]]) => makeFlow(name, steps, options));

describe.skipIf(missingDatabase("postgres"))("across two servers and a worker", () => {
  let [a, b] = [];
  beforeAll(async () => {
    const env = { ...(await newCluster()), HOOKLINE_TAKEOVER_SECONDS: "6" };
    a = await product.serve(FLOWS, { env });
    [b] = await Promise.all([product.serve([], { env }), product.worker(env)]);
  });

  const either = (n) => [a, b][n % 2];
  const show = (id) => b.api.runs.get.query({ id });
  const ownerOf = async (id) =>
    (await ask(a.database, "select owner from hookline.runs where key = $1", [parseRunId(id).key]))[0].owner;
  async function latest(flow, status) {
    await expect.poll(async () => (await runsOf(b, flow))[0]?.status).toEqual(status);
    return show((await runsOf(b, flow))[0].id);
  }
  async function callBack(server, { steps }, body) {
    const { pathname } = new URL(steps.find(({ resumeUrl }) => resumeUrl).resumeUrl);
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return (await fetch(server.url + pathname, init)).status;
  }
  /** Does `work` while `server` is frozen, so that others have to do it. */
  async function without(server, work) {
    process.kill(server.pid, "SIGSTOP");
    await work().finally(() => process.kill(server.pid, "SIGCONT"));
  }

  test("a webhook whose caller waits runs on the server that got it", async () => {
    const answers = range(12).map((n) => either(n).call("here", { n }));
    await expect.poll(() => sent("/held/here/").length).toBe(12);
    const owners = [];
    for (const { id, preview } of await runsOf(a, "here")) owners[JSON.parse(preview).n] = await ownerOf(id);
    expect(uniq(owners)).toEqual([expect.any(String), expect.any(String)]);
    expect(owners).toEqual(range(12).map((n) => owners[n % 2]));
    open(...numbered("/held/here/", 12));
    expect((await Promise.all(answers)).map(({ json }) => json())).toEqual(range(12));
  });

  test("deliveries that race share one run, and its answer", async () => {
    const calls = range(20).map((n) => either(n).call("once", { n }, { headers: { "x-id": "a" } }));
    await expect.poll(() => sent("/held/once")).not.toEqual([]);
    open("/held/once");
    const answers = uniq((await Promise.all(calls)).map(({ status, id, text }) => `${status} ${id} ${text}`));
    expect([answers, sent("/held/once").length]).toEqual([[expect.stringMatching(/^200 /)], 1]);

    for (const n of range(15)) {
      const [first, second] = await Promise.all([a, b].map((server) => server.call("raced", { n })));
      expect([first.status, second.status, second.id]).toEqual([202, 202, first.id]);
    }
    await expect.poll(() => statusesOf(a, "raced")).toEqual(Array(15).fill("succeeded"));
    expect(sent("/raced/").sort()).toEqual(numbered("/raced/", 15).sort());
  });

  test("a flow's limit counts the runs of all, and its queue keeps their order", async () => {
    for (const n of range(6)) await either(n).call("line", { n });
    for (const n of range(5)) {
      await expect.poll(() => sent("/held/line/").sort()).toEqual(numbered("/held/line/", n + 2));
      expect((await statusesOf(either(n), "line")).filter((status) => status === "running")).toHaveLength(2);
      open(`/held/line/${n}`);
    }
    open("/held/line/5");
    await expect.poll(() => statusesOf(a, "line")).toEqual(Array(6).fill("succeeded"));
  });

  test("a run reads the state that the run before it wrote on the other server", async () => {
    await a.call("swap", { n: 0 });
    for (const n of range(1, 9)) expect((await either(n).call("swap", { n })).json()).toEqual([n - 1]);
  });

  test("messages to one chat run in order, and chats side by side", async () => {
    const ids = [];
    for (const n of range(4)) ids.push((await either(n).call("talk", { message: `m${n}`, chatId: "one" })).id);
    await b.call("talk", { message: "other", chatId: "two" });
    await expect.poll(() => sent("/held/talk/").sort()).toEqual(["/held/talk/m0", "/held/talk/other"]);
    open("/held/talk/other", ...numbered("/held/talk/m", 4));
    const { histories } = (await finished(a, ids[3])).steps[2].output;
    expect(histories.map(({ content }) => content)).toEqual(numbered("m", 3));
    expect(sent("/held/talk/m")).toEqual(numbered("/held/talk/m", 4));
  });

  test.each(["hang", "hanger"])("cancelling %s on the other server breaks off the request under way", async (flow) => {
    const before = sent("/held/hang").length;
    const answer = a.call(flow);
    await expect.poll(() => sent("/held/hang").length).toBe(before + 1);
    const { socket } = api.seen.findLast(({ url }) => url === "/held/hang");
    const { id } = await latest(flow, expect.stringMatching(/running|waiting/));
    await b.api.runs.cancel.mutate({ id });
    expect((await show(id)).status).toBe("cancelled");
    await expect.poll(() => socket.destroyed).toBe(true);
    expect(await answer).toMatchObject({ status: 500, id });
    expect([(await latest("hang", "cancelled")).steps[1].status, sent("/after-hang")]).toEqual(["cancelled", []]);
  });

  test("of two callbacks one is taken, and it reaches the caller through a called flow", async () => {
    const answer = a.call("asker");
    const child = await latest("asks", "waiting");
    const both = await Promise.all([a, b].map((server, n) => callBack(server, child, [n])));
    expect(both.toSorted()).toEqual([200, 410]);
    expect((await answer).json()).toEqual([both.indexOf(200)]);
    expect(await show(child.id)).toMatchObject({ parent: (await answer).id, status: "succeeded" });
  });

  test("a caller is answered although its run went on elsewhere", async () => {
    const answer = a.call("asks");
    const run = await latest("asks", "waiting");
    await expect.poll(() => ownerOf(run.id)).toBeNull();
    await without(a, async () => {
      expect(await callBack(b, run, ["yes"])).toBe(200);
      await finished(b, run.id);
    });
    expect(await answer).toMatchObject({ status: 200, id: run.id, text: '["yes"]' });
  });

  test("each failure is reported once, and retried once", async () => {
    const ids = await Promise.all(range(6).map(async (n) => (await either(n).call("order", { n })).id));
    for (const id of ids) {
      await finished(a, id);
      const both = await Promise.allSettled([a, b].map((server) => server.api.runs.retry.mutate({ id })));
      expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
      const retry = await finished(b, await a.api.runs.retriedBy.query({ id }));
      expect(retry).toMatchObject({ status: "succeeded", retryOf: id });
    }
    expect([sent("/charge/").length, sent("/flaky/ship/").length]).toEqual([6, 12]);
    await expect.poll(() => statusesOf(a, "alarm")).toEqual(Array(6).fill("succeeded"));
    expect((await runsOf(b, "alarm")).map(({ failureOf }) => failureOf).sort()).toEqual(ids.sort());
  });

  test("a schedule fires once for each time", async () => {
    const start = { type: "schedule", config: { cron: "* * * * * *", overlap: true } };
    const id = await publish(a, makeFlow("tick", { start, api: post(`${api.url}/tick/<<start.time>>`, "{}") }));
    await expect.poll(() => sent("/tick/").length).toBeGreaterThan(3);
    await b.api.flows.unpublish.mutate({ id });
    const times = (await runsOf(a, "tick")).map(({ preview }) => preview);
    expect([times, sent("/tick/")]).toEqual([uniq(times), uniq(sent("/tick/"))]);
  });

  test("a run is followed live from the other server", async () => {
    const answer = a.call("watched");
    const { id } = await latest("watched", "running");
    const input = encodeURIComponent(JSON.stringify(transformer.serialize({ id })));
    const { body } = await fetch(`${b.url}/api/trpc/runs.watch?input=${input}`, { headers: bearer() });
    let stream = "";
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      stream += text;
      if (/^id: \d+\n/m.test(stream)) open("/held/watched");
    }
    const events = [...stream.matchAll(/^data: (.*)\nid: /gm)].flatMap(([, json]) =>
      transformer.deserialize(JSON.parse(json)).steps.map(({ node, status }) => `${node} ${status}`),
    );
    expect(events).toEqual(["start succeeded", "slow running", "slow succeeded", "out succeeded"]);
    expect((await answer).status).toBe(200);
  });

  test("a file that one server took is given and sent on by others", async () => {
    const bytes = Buffer.concat([Buffer.of(0x89, 0), randomBytes(3_000_000)]);
    await a.call("relay", bytes, { headers: { "content-type": "image/png" } });
    const run = await latest("relay", "waiting");
    await expect.poll(() => ownerOf(run.id)).toBeNull();
    await without(a, async () => {
      const path = `/api/runs/${run.id}/files/${run.steps[0].output.body.$file}`;
      const download = await fetch(b.url + path, { headers: bearer() });
      expect(bytes.equals(Buffer.from(await download.arrayBuffer()))).toBe(true);
      await callBack(b, run, {});
      expect((await finished(b, run.id)).status).toBe("succeeded");
    });
    expect(api.seen.filter(({ url }) => url === "/upload").map((seen) => seen.bytes.equals(bytes))).toEqual([true]);
  });

  test("the worker works through the queue when no server is left", async () => {
    for (const n of range(4)) await either(n).call("chores", { n });
    await expect.poll(() => sent("/held/chores/")).toEqual(["/held/chores/0"]);
    await Promise.all([a.stop(), b.stop()]);
    open(...numbered("/held/chores/", 4));
    await expect.poll(() => sent("/chores/")).toEqual(numbered("/chores/", 4));
    await expect.poll(() => ask(a.database, "select key from hookline.runs where ms is null")).toEqual([]);
  });
});
