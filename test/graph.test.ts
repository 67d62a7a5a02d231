import { memoize } from "lodash-es";
import { describe, expect, test, vi } from "vitest";
import { get, makeFlow, pairs, post, reply, values } from "./support/flows";
import { keptBy } from "./support/kept";
import { productForFile, runsOf, statuses } from "./support/suite";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();
const SECRET = "Jv83kQz1Lm47Xw";
const TOKEN = "Tk59pRw2Hs61Yb";

const wired = (text, more) => ({ wires: text.split(" ").map((wire) => wire.split(">")), ...more });
const loop = (config) => ({ type: "loop", config });
const wait = (config) => ({ type: "wait", config });
const call = (target, args = {}) => ({ type: "call", config: { target, args } });
const hold = wait({ callback: true });

const gateOf = memoize(gate);
/** Echoes what it is sent. `/held/NAME` answers once `release(NAME)` is called, and `/flaky/NAME` fails the first time. */
const release = (name) => gateOf(name).open();
const api = await upstream(async ({ url, text }) => {
  const [, kind, name] = url.split("/");
  if (kind === "held") await gateOf(name).opened;
  if (kind === "login") return { body: { token: TOKEN } };
  return { status: kind === "flaky" && sent(url) === 1 ? 500 : 200, body: text || { url } };
});
const sent = (path) => api.paths().filter((each) => each === path).length;

const flows = Object.entries({
  sort: [
    {
      size: {
        type: "branch",
        config: {
          cases: [
            { port: "big", when: [{ left: "<<start.body.n>>", op: "gt", right: 100 }] },
            { port: "some", when: [{ left: "<<start.body.n>>", op: "gt", right: 0 }] },
          ],
        },
      },
      big: values({ is: "big" }),
      some: get(`${api.url}/some`),
      out: reply('<<big.is ?? some.body.url ?? "none">>'),
    },
    wired("start>size size>big>big size>some>some size>out>else big>out some>out"),
  ],
  grid: [
    {
      rows: loop({ items: "<<start.body>>", concurrency: 2, collect: "<<cells.results>>" }),
      cells: loop({ items: "<<rows.item>>", concurrency: 2, collect: "<<cell.body.url>>" }),
      cell: get(`${api.url}/<<cells.item>>/<<rows.index>>`),
      out: reply("<<rows.results>>"),
    },
    wired("start>rows rows>cells>each cells>cell>each rows>out"),
  ],
  batch: [
    {
      all: loop({ items: "<<start.body>>", collect: "<<send.body>>" }),
      send: post(`${api.url}/<<all.item>>`, "<<all.index>>"),
      out: reply("<<all.results>>"),
    },
    wired("start>all all>send>each all>out"),
  ],
  count: [
    {
      again: loop({
        until: [{ left: "<<n.i>>", op: "gte", right: "<<start.body.to>>" }],
        maxTurns: 3,
        collect: "<<n.i>>",
      }),
      n: values({ i: "<<again.index>>" }),
      out: reply("<<again.results>>"),
    },
    wired("start>again again>n>each again>out"),
  ],
  nap: [{ nap: wait({ seconds: "<<start.body.s>>" }), out: reply("1") }],
  until: [{ nap: wait({ until: "<<start.body.time>>" }), out: reply("1") }],
  approve: [
    {
      out: reply("<<resumeUrl.ok>>"),
      before: get(`${api.url}/held/<<start.body.gate>>`),
      ok: wait({ callback: true, timeout: "<<start.body.timeout ?? 3600>>" }),
      yes: values({ body: "<<ok.body>>", query: "<<ok.query>>" }),
      late: values({}),
    },
    wired("start>out out>before before>ok ok>yes ok>late>timeout"),
  ],
  signatures: [
    { all: loop({ items: [0, 1], concurrency: 2, collect: "<<hold.body>>" }), hold },
    wired("start>all all>hold>each"),
  ],
  unsent: [
    { ask: post(`${api.url}/flaky/ask`, "<<resumeUrl.hold>>"), hold, nap: wait({ seconds: 0.05 }) },
    wired("start>ask start>hold start>nap"),
  ],
  greet: [
    { out: reply('{"name": <<name>>, "times": <<times>>, "rest": <<DYNAMIC_INPUT_KEY>>}') },
    {
      hook: {
        params: [
          { name: "name", type: "string", required: true },
          { name: "times", type: "integer", default: 1 },
        ],
      },
    },
  ],
  greeter: [
    { sub: call("greet", { name: "<<start.body.name?>>", id: "<<start.body.id?>>" }), out: reply("<<sub.result>>") },
  ],
  charge: [
    {
      first: post(`${api.url}/first/<<start.body.id>>`, "1"),
      second: get(`${api.url}/<<start.body.kind>>/<<start.body.id>>`),
      out: reply("<<second.body.url>>"),
    },
  ],
  charger: [
    { sub: call("charge", { id: "<<start.body.id>>", kind: "<<start.body.kind>>" }), out: reply("<<sub.result>>") },
  ],
  asks: [{ hold, out: reply("<<hold.body>>") }],
  asker: [{ sub: call("asks"), after: values({ got: "<<sub.result>>" }) }],
  askers: [{ all: loop({ items: [0, 1], concurrency: 2 }), sub: call("asker") }, wired("start>all all>sub>each")],
  endless: [{ sub: call("endless"), out: reply("1") }],
  hang: [{ api: get(`${api.url}/held/never`), after: get(`${api.url}/after-hang`) }],
  keeper: [
    {
      login: get(`${api.url}/login`, { outputs: [{ name: "token", path: "token", secret: true }] }),
      all: loop({ items: ["<<secrets.KEY>>", "<<login.token>>"], collect: "<<sub.result>>" }),
      sub: call("kept", { key: "<<all.item>>" }),
      use: post(`${api.url}/used`, "<<all.results>>"),
      nap: wait({ seconds: "<<all.results[1].key>>" }),
    },
    wired("start>login login>all all>sub>each all>use use>nap"),
  ],
  kept: [
    {
      hold,
      use: get(`${api.url}/kept`, { headers: pairs({ "X-Key": "<<start.body.key>>" }) }),
      out: reply('{"key": <<start.body.key>>, "said": <<hold.body>>}'),
    },
  ],
}).map(([name, [steps, options]]) => makeFlow(name, steps, options));

let server = await product.serve(flows, { env: { HOOKLINE_MAX_CALL_DEPTH: "3", HOOKLINE_SECRET_KEY: SECRET } });
release("open");

const crash = async () => {
  server = await server.restart(flows);
};
const show = (id) => server.api.runs.get.query({ id });
const stepOf = ({ steps }, node, ...turn) =>
  steps.find((step) => step.node === node && `${step.turn ?? ""}` === `${turn}`);
const seen = (id, pick) => vi.waitUntil(async () => pick(await show(id).catch(() => ({ steps: [] }))), 15_000);
const reaches = (id, status) => seen(id, (run) => run.status === status && !run.queued && run);
const ended = (id) => seen(id, (run) => typeof run.ms === "number" && run);
const childOf = (id, ...turn) => seen(id, (run) => stepOf(run, "sub", ...turn)?.child);
const addressOf = async (id, ...turn) => stepOf(await reaches(id, "waiting"), "hold", ...turn).resumeUrl;
const retry = async (id) => (await server.api.runs.retry.mutate({ id })).id;
const cancel = (id) => server.api.runs.cancel.mutate({ id });
const callBack = async (url, body = {}) =>
  (await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) }))
    .status;
/** Starts a run whose answer nobody waits for, and gives its id. */
async function begin(flow, body) {
  const before = (await runsOf(server, flow)).length;
  server.call(flow, body).catch(() => undefined);
  return vi.waitUntil(async () => (await runsOf(server, flow)).at(-before - 1)?.id, 15_000);
}

test.each([
  [500, "big", { big: "succeeded", some: "skipped" }],
  ["5", "/some", { big: "skipped", some: "succeeded" }],
  [0, "none", { big: "skipped", some: "skipped" }],
])("a branch on %j takes the first case that holds, and the join runs", async (n, text, steps) => {
  const answer = await server.call("sort", { n });
  expect(answer.json()).toBe(text);
  expect(statuses(await answer.run())).toMatchObject(steps);
});

describe("a loop", () => {
  test("nests, and keeps the items' order whichever turn ends first", async () => {
    const answer = server.call("grid", [["held", "b"], [], ["c"]]);
    await vi.waitUntil(() => sent("/c/2"), 15_000);
    release("0");
    expect((await answer).json()).toEqual([["/held/0", "/b/0"], [], ["/c/2"]]);
  });

  test("refuses items that are no array", async () => {
    expect((await (await server.call("grid", [7])).run()).error).toMatchObject({
      node: "cells",
      turn: [0],
      code: "bad_value",
    });
  });

  test("goes on until its condition holds, within maxTurns", async () => {
    expect((await server.call("count", { to: 2 })).json()).toEqual([0, 1, 2]);
    const { error } = await (await server.call("count", { to: 3 })).run();
    expect(error).toMatchObject({ node: "again", code: "too_large", message: expect.stringContaining("maxTurns") });
  });

  test("stops at a failed turn, and a retry goes on from it", async () => {
    const failed = await (await server.call("batch", [["one"], ["flaky", "two"], ["three"]])).run();
    expect([failed.error, sent("/three")]).toMatchObject([{ node: "send", turn: [1], code: "http_status" }, 0]);
    expect(stepOf(await ended(await retry(failed.id)), "all").output.results).toEqual([0, 1, 2]);
    expect(["/one", "/flaky/two", "/three"].map(sent)).toEqual([1, 2, 1]);
  });
});

describe("a timed wait", () => {
  test("goes on when its time has come", async () => {
    expect((await server.call("nap", { s: 0.05 })).text).toBe("1");
    expect((await server.call("until", { time: "2001-01-01T00:00:00Z" })).text).toBe("1");
    expect((await (await server.call("nap", { s: "soon" })).run()).error.code).toBe("bad_value");
  });

  test("that is long enough to leave memory still answers its caller", async () => {
    const answer = await server.call("nap", { s: 2.2 });
    const run = await answer.run();
    expect(answer.text).toBe("1");
    expect(stepOf(run, "out").at).toBeGreaterThanOrEqual(stepOf(run, "nap").at + 2200);
  });
});

describe("a wait for a callback", () => {
  async function ask(body) {
    const answer = await server.call("approve", { gate: "open", ...body });
    return { id: answer.id, url: answer.json() };
  }

  test("is resumed by one POST, and by no GET", async () => {
    const { id, url } = await ask();
    await reaches(id, "waiting");
    expect(await (await fetch(url)).text()).toContain("<button>");
    const both = await Promise.all([0, 1].map(() => callBack(`${url}?by=ann`, { ok: true })));
    expect(both.sort()).toEqual([200, 410]);
    const run = await ended(id);
    expect(stepOf(run, "yes").output).toEqual({ body: { ok: true }, query: { by: "ann" } });
    expect([statuses(run).late, await callBack(url), (await fetch(url)).status]).toEqual(["skipped", 410, 410]);
  });

  test("takes a callback that came before it began", async () => {
    const { id, url } = await ask({ gate: "early" });
    expect([await callBack(url, "first"), await callBack(url, "second")]).toEqual([200, 410]);
    release("early");
    expect(stepOf(await ended(id), "yes").output.body).toBe("first");
  });

  test("refuses a wrong token, and another step's", async () => {
    const { id, url } = await ask();
    const wrong = [
      url.replace(/.$/, (last) => (last === "0" ? "1" : "0")),
      url.slice(0, -1),
      url.replace("/ok/", "/ok-0/"),
    ];
    expect(await Promise.all(wrong.map((each) => callBack(each)))).toEqual([404, 404, 404]);
    expect([await callBack(url), (await ended(id)).status]).toEqual([200, "succeeded"]);
  });

  test("leaves by timeout, and is closed from then on", async () => {
    const { id, url } = await ask({ timeout: 0.05 });
    expect(statuses(await ended(id))).toMatchObject({ ok: "succeeded", yes: "skipped", late: "succeeded" });
    expect(await callBack(url)).toBe(410);
  });

  test("has an address for each turn", async () => {
    const { id } = await server.call("signatures");
    for (const turn of [1, 0]) expect(await callBack(await addressOf(id, turn), `by ${turn}`)).toBe(200);
    expect(stepOf(await ended(id), "all").output.results).toEqual(["by 0", "by 1"]);
  });

  test("does not hold up a run that has failed, and has the same address in the retry", async () => {
    const failed = await ended((await server.call("unsent")).id);
    expect(failed.error).toMatchObject({ node: "ask", code: "http_status" });
    expect([stepOf(failed, "hold").error.code, statuses(failed).nap]).toEqual(["cancelled", "succeeded"]);
    const id = await retry(failed.id);
    expect(await addressOf(id)).toBe(stepOf(failed, "hold").resumeUrl);
    expect([await callBack(await addressOf(id)), (await ended(id)).status]).toEqual([200, "succeeded"]);
  });
});

describe("a call", () => {
  test("passes params and undeclared inputs, and links the two runs", async () => {
    const answer = await server.call("greeter", '{"name": "Ann", "id": 9007199254740993}');
    expect(answer.text).toBe('{"name":"Ann","times":1,"rest":{"id":9007199254740993}}');
    expect(await show(await childOf(answer.id))).toMatchObject({
      flow: "greet",
      parent: answer.id,
      status: "succeeded",
    });
  });

  test("fails if a param is missing, and names it", async () => {
    const { error } = await (await server.call("greeter")).run();
    expect(error).toMatchObject({ node: "sub", code: "bad_value", message: expect.stringContaining("name") });
  });

  test("fails with its child's code, and a retry repeats none of the child's finished steps", async () => {
    const failed = await (await server.call("charger", { id: "a", kind: "flaky" })).run();
    expect(failed.error).toMatchObject({
      node: "sub",
      code: "http_status",
      message: expect.stringContaining("charge, at second"),
    });
    expect(stepOf(await ended(await retry(failed.id)), "sub").output.result).toBe("/flaky/a");
    expect(["/first/a", "/flaky/a"].map(sent)).toEqual([1, 2]);
  });

  test("waits with a child that waits", async () => {
    const { id } = await server.call("asker");
    await reaches(id, "waiting");
    await callBack(await addressOf(await childOf(id)), [1]);
    expect(stepOf(await ended(id), "after").output.got).toEqual([1]);
  });

  test("stops at the depth limit", async () => {
    const { error } = await (await server.call("endless")).run();
    expect(error).toMatchObject({ code: "too_large", message: expect.stringContaining("HOOKLINE_MAX_CALL_DEPTH") });
    expect((await runsOf(server, "endless")).map(({ status }) => status)).toEqual(Array(4).fill("failed"));
  });
});

describe("cancelling", () => {
  test("breaks off a request in flight, and starts nothing more", async () => {
    const { id } = await server.call("hang");
    const { socket } = await vi.waitUntil(() => api.seen.find(({ url }) => url === "/held/never"), 15_000);
    await cancel(id);
    const run = await show(id);
    expect([run.status, statuses(run).api]).toEqual(["cancelled", "cancelled"]);
    await vi.waitUntil(() => socket.destroyed, 15_000);
    expect(sent("/after-hang")).toBe(0);
    await expect(cancel(id)).rejects.toThrow("ended already");
  });

  test("a waiting run closes its steps and its addresses", async () => {
    const { id } = await server.call("signatures");
    const url = await addressOf(id, 0);
    await cancel(id);
    expect((await show(id)).steps.map(({ status }) => status)).toEqual(["succeeded", ...Array(3).fill("cancelled")]);
    expect(await callBack(url)).toBe(410);
  });

  test("reaches children and their children", async () => {
    const { id } = await server.call("askers");
    const children = [await childOf(id, 0), await childOf(id, 1)];
    const all = [id, ...children, ...(await Promise.all(children.map((child) => childOf(child))))];
    for (const each of all) await reaches(each, "waiting");
    await cancel(id);
    expect((await Promise.all(all.map(show))).map(({ status }) => status)).toEqual(Array(5).fill("cancelled"));
  });

  test("a child fails its caller", async () => {
    const { id } = await server.call("asker");
    const child = await childOf(id);
    await reaches(child, "waiting");
    await cancel(child);
    expect((await ended(id)).error).toMatchObject({ node: "sub", code: "cancelled" });
  });
});

describe("after kill -9", () => {
  test("waits, loops and calls go on where they were", async () => {
    const approval = await server.call("approve", { gate: "open" });
    const early = await server.call("approve", { gate: "crash" });
    const timeout = await server.call("approve", { gate: "open", timeout: 1 });
    const asker = await server.call("asker");
    const address = await addressOf(await childOf(asker.id));
    const charger = await begin("charger", { id: "b", kind: "held" });
    const batch = await begin("batch", [["four"], ["held", "five"], ["six"]]);
    const nap = await begin("nap", { s: 1 });
    await callBack(early.json(), "early");
    await vi.waitUntil(() => sent("/held/b") && sent("/held/five"), 15_000);
    await crash();
    for (const name of ["crash", "b", "five"]) release(name);

    expect([await callBack(approval.json(), "late"), await callBack(address, "deep")]).toEqual([200, 200]);
    expect(stepOf(await ended(approval.id), "yes").output.body).toBe("late");
    expect(stepOf(await ended(early.id), "yes").output.body).toBe("early");
    expect(statuses(await ended(timeout.id)).late).toBe("succeeded");
    expect(stepOf(await ended(asker.id), "after").output.got).toBe("deep");
    expect((await ended(nap)).status).toBe("succeeded");
    expect(stepOf(await ended(charger), "sub").output.result).toBe("/held/b");
    expect((await ended(batch)).error).toMatchObject({ node: "send", turn: [1], code: "interrupted" });
    expect(["/first/b", "/held/b", "/four", "/held/five", "/six"].map(sent)).toEqual([1, 2, 1, 1, 0]);
  });

  test("secrets have passed through loops, calls and waits unchanged, and are stored nowhere", async () => {
    const { id } = await server.call("keeper");
    const ids = [id];
    for (const turn of [0, 1]) {
      ids.push(await childOf(id, turn));
      const url = await addressOf(ids.at(-1));
      if (turn === 1) await crash();
      await callBack(url, SECRET);
    }
    expect((await ended(id)).error).toMatchObject({ node: "nap", code: "bad_value" });
    ids.push(await retry(id));
    const shown = JSON.stringify(await Promise.all(ids.map(ended)));
    const { out, err } = await server.stop();
    const disk = (await keptBy(server)).map(([, text]) => text);

    expect(api.seen.filter(({ url }) => url === "/kept").map(({ headers }) => headers["x-key"])).toEqual([
      SECRET,
      TOKEN,
    ]);
    expect(api.seen.filter(({ url }) => url === "/used").map(({ text }) => JSON.parse(text))).toEqual([
      [SECRET, TOKEN].map((key) => ({ key, said: SECRET })),
    ]);
    expect([shown, out, err, ...disk].filter((text) => text.includes(SECRET) || text.includes(TOKEN)).length).toBe(0);
  });
});
