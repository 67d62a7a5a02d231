import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatFlow } from "../src/flow/file";
import { renameNode } from "../src/flow/rename";
import { get, makeFlow, pairs, post, reply, script, values } from "./support/flows";
import { storedFiles } from "./support/kept";
import { ON_POSTGRES } from "./support/product";
import { missing } from "./support/programs";
import { productForFile, publish, runsOf } from "./support/suite";

const { product, upstream } = productForFile();
const KEY = "canary-key-51f0c2";
const TOKEN = "canary-token-77aa10";
const tries = new Map();
const shop = await upstream(({ url, headers, text }) => {
  const { pathname, searchParams } = new URL(url, "http://shop");
  if (pathname === "/login") return { body: { token: TOKEN, echo: headers["x-key"] } };
  if (pathname === "/pages") return { body: { items: searchParams.get("page") < 3 ? [searchParams.get("page")] : [] } };
  if (pathname === "/photo") return { body: "a,b\n1,2\n", headers: { "content-type": "application/octet-stream" } };
  if (pathname.endsWith("/gone")) return { status: 404, body: { why: "gone" } };
  if (pathname === "/down") return { status: 503 };
  if (pathname === "/slow") return new Promise((resolve) => setTimeout(resolve, 60, { body: { ok: true } }));
  if (pathname === "/flaky") {
    tries.set(url, (tries.get(url) ?? 0) + 1);
    return { status: tries.get(url) < 2 ? 503 : 200, body: {} };
  }
  return { body: text || '{"tier": "gold", "name": "Ada", "id": 9007199254740993}' };
});
const server = await product.serve([], {
  env: { HOOKLINE_SECRET_KEY: KEY, HOOKLINE_SECRET_HOOK: `${shop.url}/hidden-path` },
});
const { api } = server;
let count = 0;

/** Publishes a flow and calls it with each body. Whatever is done with it afterwards must send and store nothing. */
async function live(steps, bodies = [{}], options = {}) {
  const name = `flow${count++}`;
  const flow = makeFlow(name, steps, options);
  const id = await publish(server, flow);
  const runs = [];
  for (const body of bodies) runs.push(await (await server.call(name, body)).run());
  const quietly = async (work) => {
    const before = [shop.seen.length, (await runsOf(server)).length];
    const result = await work();
    expect([shop.seen.length, (await runsOf(server)).length]).toEqual(before);
    return result;
  };
  const save = async (next) => {
    const { revision } = await api.flows.get.query({ id });
    return (await api.flows.save.mutate({ id, revision, flow: next })).revision;
  };
  const edited = (changes = {}, more = {}) => makeFlow(name, { ...steps, ...changes }, { ...options, ...more });
  const replayFlow = async (next) => {
    const revision = await save(next);
    return quietly(() => api.replay.live.query({ id, revision }));
  };
  const record = (run = runs[0]) => quietly(async () => (await api.replay.record.query({ run: run.id })).test);
  const runTest = async (next, saved) =>
    (await quietly(() => api.replay.test.mutate({ flow: { ...next, tests: [saved] } })))[0];
  return {
    id,
    name,
    runs,
    save,
    edited,
    record,
    runTest,
    replayFlow,
    replay: (...args) => replayFlow(edited(...args)),
  };
}

const brief = ({ differences }) => differences.map(({ path, before, after }) => [path, before, after]);
const SAME = { status: "same", differences: [], gaps: [], unchecked: [] };
const crm = (more) =>
  get(`${shop.url}/customers/<<start.body.id>>`, { outputs: [{ name: "tier", path: "tier" }], ...more });
const ORDER = {
  crm: crm(),
  bill: post(`${shop.url}/bills?v=1`, '{"tier": "<<crm.tier>>", "id": <<crm.body.id>>}'),
  reply: reply('{"tier": "<<crm.tier>>"}'),
};

describe("replay", async () => {
  const order = await live(ORDER, [{ id: "a" }, { id: "gone" }]);

  test("an unchanged draft shows no change, in failed runs too", async () => {
    expect(await order.replay()).toMatchObject(order.runs.toReversed().map(({ id }) => ({ id, ...SAME })));
  });

  test("requests and answers differ field by field, with outputs picked anew and exact numbers", async () => {
    const [failed, passed] = await order.replay({
      crm: crm({ outputs: [{ name: "tier", path: "name" }] }),
      bill: post(`${shop.url}/bills?v=2`, '{"tier": "<<crm.tier>>", "id": 9007199254740992}', {
        headers: pairs({ "X-New": "1" }),
      }),
    });
    expect(failed).toMatchObject(SAME);
    expect(brief(passed)).toEqual([
      ["requests.bill.query.v", '"1"', '"2"'],
      ["requests.bill.headers.x-new", undefined, '"1"'],
      ["requests.bill.body.tier", '"gold"', '"Ada"'],
      ["requests.bill.body.id", "9007199254740993", "9007199254740992"],
      ["answer.body.tier", '"gold"', '"Ada"'],
    ]);
  });

  test.each([
    ["unexpected", { expect: [{ left: "<<crm.body.tier>>", op: "equals", right: "silver" }] }],
    ["schema", { schema: { required: ["email"] } }],
    ["no_match", { outputs: [{ name: "tier", path: "level" }] }],
  ])("a check that now fails with %s changes the outcome", async (code, more) => {
    const [, run] = await order.replay({ crm: crm(more) });
    expect(run.differences).toMatchObject([
      { path: "outcome", before: '"succeeded"', after: `"failed at crm with ${code}"` },
      { path: "requests.bill", kind: "removed" },
      { path: "answer", kind: "removed" },
    ]);
  });

  test("a request that the webhook would now refuse is told", async () => {
    for (const hook of [{ params: [{ name: "email", type: "string", required: true }] }, { methods: ["GET"] }])
      expect((await order.replay({}, { hook }))[1].differences[0].after).toMatch(/^"refused/);
  });

  test("a step with no recording is never a pass, and nothing is claimed of what needs its reply", async () => {
    const [, run] = await order.replayFlow(
      makeFlow(order.name, {
        crm: crm(),
        more: get(`${shop.url}/more`),
        bill: ORDER.bill,
        reply: reply("<<more.body>>"),
      }),
    );
    expect(run.differences).toMatchObject([{ path: "requests.more", kind: "added" }]);
    expect(run.gaps).toEqual([{ node: "more", reason: "No reply is recorded for it." }]);
  });

  test("a renamed node finds its recording, a pin is ignored, and a node that is off sends nothing", async () => {
    expect(await order.replayFlow(renameNode(order.edited(), "crm", "lookup"))).toMatchObject([SAME, SAME]);
    const pin = { output: { status: 200, body: { tier: "pinned" } } };
    expect(await order.replay({ crm: { ...crm(), pin } })).toMatchObject([SAME, SAME]);
    const [, run] = await order.replay({ bill: { ...ORDER.bill, disabled: true } });
    expect(run.differences).toMatchObject([{ path: "requests.bill", kind: "removed" }]);
  });

  test("a stale revision and a draft with problems are refused", async () => {
    await expect(api.replay.live.query({ id: order.id, revision: 1 })).rejects.toThrow("changed elsewhere");
    await expect(order.replay({ reply: reply("<<nope>>") })).rejects.toThrow("has problems");
  });
});

test("pages and retries stand in, until a setting would have got another reply", async () => {
  const pagination = { type: "page", param: "page", items: "items" };
  const steps = {
    list: get(`${shop.url}/pages`, { pagination }),
    flaky: get(`${shop.url}/flaky`, { retry: { attempts: 3, delay: 0.01 } }),
    reply: reply("<<list.body>>"),
    down: get(`${shop.url}/down`),
  };
  const flow = await live(steps);
  expect(await flow.replay({ flaky: get(`${shop.url}/flaky`, { retry: { attempts: 2 } }) })).toMatchObject([SAME]);
  expect((await flow.record()).expect.answer.body).toEqual(["1", "2"]);
  for (const [node, changed] of [
    ["list", get(`${shop.url}/pages`, { pagination: { ...pagination, maxPages: 1 } })],
    ["flaky", get(`${shop.url}/flaky`)],
    ["down", get(`${shop.url}/down`, { retry: { attempts: 2 } })],
  ])
    expect(await flow.replay({ [node]: changed })).toMatchObject([{ status: "incomplete", gaps: [{ node }] }]);
});

test("what differs by nature is no change, and hides none", async () => {
  const stamp = (tag) =>
    script(`function main() { return { at: Date.now(), id: crypto.randomUUID(), tag: "${tag}" } }`);
  const send = (more) =>
    post(
      `${shop.url}/events`,
      `{"code": <<stamp.result>>, "text": "<<stamp.result.at>> ${more}", "run": "<<runId>> <<cTime>> <<appId>> <<baseUrl>>",
        "dice": <<= Math.random() >>, "now": "<<= new Date().toISOString() >>", "uuid": "<<= crypto.randomUUID() >>"}`,
      { idempotent: true },
    );
  const flow = await live({ stamp: stamp("a"), send: send("x") }, [{}, {}]);
  expect(await flow.replay()).toMatchObject([SAME, SAME]);
  expect(brief((await flow.replay({ stamp: stamp("b") }))[0])).toEqual([["requests.send.body.code.tag", '"a"', '"b"']]);
  expect((await flow.replay({ send: send("y") }))[0].differences).toMatchObject([{ path: "requests.send.body.text" }]);

  const [bare] = await flow.replay({ stamp: script('function main() { return { at: Date.now(), tag: "a" } }') });
  expect(bare.differences).toMatchObject([{ path: "requests.send.body.code.id", kind: "removed" }]);

  const saved = await flow.record();
  expect(saved.ignore).toContain("requests.send.body.code.id");
  expect(await flow.runTest(flow.edited(), { ...saved, ignore: [] })).toMatchObject(SAME);
  expect(brief(await flow.runTest(flow.edited({ stamp: stamp("b") }), saved))).toHaveLength(1);
});

test("no secret reaches a report or a test, and masked values are no change", async () => {
  const steps = {
    guard: {
      type: "branch",
      config: {
        cases: [{ port: "in", when: [{ left: "<<start.headers.authorization>>", op: "startsWith", right: "Bearer" }] }],
      },
    },
    login: get(`${shop.url}/login`, {
      headers: pairs({ "X-Key": "<<secrets.KEY>>" }),
      outputs: [{ name: "token", path: "token", secret: true }],
    }),
    sign: script("function main({ key }) { return crypto.createHash('sha1').update(key).digest('hex') }", {
      inputs: { key: "<<secrets.KEY>>" },
    }),
    notify: post("<<secrets.HOOK>>", '{"token": "<<login.token>>", "sign": "<<sign.result>>"}'),
  };
  const wires = [
    ["start", "guard"],
    ["guard", "login", "in"],
    ["login", "sign"],
    ["sign", "notify"],
  ];
  const flow = await live(steps, [], { wires });
  const run = await (
    await server.call(
      flow.name,
      {},
      { headers: { authorization: "Bearer canary-caller", "x-api-key": "canary-header" } },
    )
  ).run();
  expect(await flow.replay()).toMatchObject([{ ...SAME, unchecked: ["guard"] }]);
  // The guard's settings name the trigger, and its kept result outlives a change of that name.
  const { tests, ...renamed } = renameNode({ ...flow.edited(), tests: [await flow.record(run)] }, "start", "hook");
  expect(await flow.runTest(renamed, tests[0])).toMatchObject({ ...SAME, unchecked: ["guard"] });
  const leaky = await flow.replay({
    notify: post(
      `${shop.url}/x`,
      '["<<= btoa(login.token + login.body.echo) >>", "<<secrets.KEY>>", <<start.headers>>]',
    ),
  });
  expect(leaky[0].differences.map(({ path }) => path)).toContain("requests.notify.secrets[0]");
  expect(JSON.stringify([leaky, await flow.record(run)])).not.toMatch(/canary|hidden-path|Y2FuYXJ5/);
});

test("a test holds no caller's proof and no token of a reply, and still passes", async () => {
  const flow = await live(
    {
      login: post(`${shop.url}/login`, '{"user": "<<start.body.user>>", "pass": "<<start.body.password>>"}'),
      copy: script("function main({ all }) { return all }", { inputs: { all: "<<login.body.token>>" } }),
      me: get(`${shop.url}/me?t=<<copy.result>>`, { auth: { type: "bearer", token: "<<login.body.token>>" } }),
    },
    [],
  );
  const headers = { "x-gitlab-token": "canary-lab", "x-hub-signature-256": "sha256=canary0123456789" };
  const run = await (await server.call(flow.name, { user: "ada", password: "canary" }, { headers })).run();
  const saved = await flow.record(run);
  expect(JSON.stringify(saved)).not.toContain("canary");
  expect(saved.expect.requests.login.body).toEqual({ user: "ada", pass: "********" });
  expect(await flow.runTest(flow.edited(), saved)).toMatchObject(SAME);
});

test.each([
  ["auth", (value) => ({ auth: { type: "basic", username: value, password: "<<secrets.KEY>>" } })],
  ["a credential header", (value) => ({ headers: pairs({ Authorization: `Token ${value}` }) })],
])("another value in %s is a change", async (_, using) => {
  const flow = await live({ me: get(`${shop.url}/me`, using("<<start.body.a>>")) }, [{ a: "1", b: "2" }]);
  expect(await flow.replay()).toMatchObject([SAME]);
  const [run] = await flow.replay({ me: get(`${shop.url}/me`, using("<<start.body.b>>")) });
  expect(run.differences).toMatchObject([{ path: "requests.me.credentials" }]);
});

test("a request that is signed with another secret is a change", async () => {
  const sign = (name) =>
    script("function main({ key }) { return crypto.createHash('sha1').update(key).digest('hex') }", {
      inputs: { key: `<<secrets.${name}>>` },
    });
  const flow = await live({ sign: sign("KEY"), send: post(`${shop.url}/x`, '{"sign": "<<sign.result>>"}') });
  const result = await flow.runTest(flow.edited({ sign: sign("HOOK") }), await flow.record());
  expect(brief(result)).toEqual([["requests.send.secrets[0]", '"KEY"', '"HOOK"']]);
});

test("a wait for a time that becomes a wait for a callback has no recording", async () => {
  const flow = await live({ hold: { type: "wait", config: { seconds: 0.01 } } });
  const [run] = await flow.replay({ hold: { type: "wait", config: { callback: true } } });
  expect(run.gaps).toMatchObject([{ node: "hold" }]);
});

test("a request whose reply cannot be read through its mask is not checked, but is missed", async () => {
  const login = get(`${shop.url}/x`, { outputs: [{ name: "pin", path: "id", type: "number", secret: true }] });
  const flow = await live({ login });
  expect(await flow.replayFlow(renameNode(flow.edited(), "login", "enter"))).toMatchObject([
    { ...SAME, unchecked: ["enter"] },
  ]);
  expect((await flow.replay({ login: values({}) }))[0].differences).toMatchObject([
    { path: "requests.login", kind: "removed" },
  ]);
});

test.skipIf(ON_POSTGRES)(
  "loops, calls, waits, state and the built-in database are replayed, and none is touched",
  async () => {
    await publish(server, makeFlow("child", { hit: get(`${shop.url}/child`), reply: reply("<<start.body>>") }));
    const sql = (query, more) => ({ type: "database", config: { connection: { type: "sqlite" }, query, ...more } });
    const steps = {
      make: sql("create table if not exists seen (n)", { write: true }),
      each: { type: "loop", config: { items: "<<start.body.items>>", collect: "<<ask.result>>", concurrency: 2 } },
      ask: { type: "call", config: { target: "child", args: { n: "<<each.item>>" } } },
      add: sql("insert into seen values (<<each.item>>)", { write: true }),
      rows: sql("select n from seen order by n"),
      pause: { type: "wait", config: { seconds: 0.01 } },
      note: { type: "set", config: { state: { calls: "<<= (state.calls ?? 0) + 1 >>" } } },
      reply: reply('{"asked": <<each.results>>, "rows": <<rows.rowCount>>, "calls": <<state.calls>>}'),
    };
    const wires = [
      "start make",
      "make each",
      "each ask each",
      "ask add",
      "each rows",
      "rows pause",
      "pause note",
      "note reply",
    ];
    const flow = await live(steps, [{ items: [1, 2] }, { items: [3] }], {
      wires: wires.map((each) => each.split(" ")),
    });
    expect(await flow.replay({ pause: { type: "wait", config: { seconds: 86_400 } } })).toMatchObject([SAME, SAME]);
    const [, first] = await flow.replay({
      add: sql("insert into seen values (<<each.index>>)", { write: true }),
      note: { type: "set", config: { state: { calls: 9 } } },
    });
    // The two turns ran at once, and so in either order.
    const differences = first.differences.toSorted((a, b) => (a.turn?.[0] ?? 2) - (b.turn?.[0] ?? 2));
    expect(differences.map(({ pattern, turn, after }) => [pattern, turn, after])).toEqual([
      [expect.stringMatching(/^requests\.add\.\w+\[\*\]$/), [0], "0"],
      [expect.any(String), [1], "1"],
      ["answer.body.calls", undefined, "9"],
      ["state.calls", undefined, "9"],
    ]);
    expect((await flow.replay({ rows: sql("select n from seen order by n", { maxRows: 2 }) }))[0].status).toBe(
      "incomplete",
    );
    expect((await server.call(flow.name, { items: [] })).json()).toEqual({ asked: [], rows: 3, calls: 3 });
  },
);

test("a callback stands in, and its address is no change", async () => {
  const steps = {
    ask: post(`${shop.url}/approvals`, '{"url": "<<resumeUrl.approval>>"}'),
    approval: { type: "wait", config: { callback: true } },
    tell: post(`${shop.url}/told`, "<<approval.body>>"),
  };
  const flow = await live(steps, []);
  const started = await server.call(flow.name);
  await expect.poll(() => shop.seen.at(-1).url).toBe("/approvals");
  const { url } = JSON.parse(shop.seen.at(-1).text);
  await fetch(url, { method: "POST", body: '{"yes": true}' });
  const run = await started.run();
  expect(await flow.replayFlow(renameNode(flow.edited(), "approval", "verdict"))).toMatchObject([SAME]);
  expect((await flow.record(run)).expect.requests.tell.body).toEqual({ yes: true });
});

test("a wait that a failure ended is ended again, and else goes on", async () => {
  const steps = { pause: { type: "wait", config: { seconds: 600 } }, after: values({}), bad: get(`${shop.url}/gone`) };
  const flow = await live(steps, [{}], {
    wires: [
      ["start", "pause"],
      ["pause", "after"],
      ["start", "bad"],
    ],
  });
  expect(await flow.replay()).toMatchObject([SAME]);
  expect((await flow.replay({ bad: values({}) }))[0].differences[0]).toMatchObject({
    path: "outcome",
    after: '"succeeded"',
  });
});

test("a chat is replayed with the messages that it had, and is left as it is", async () => {
  const said = ["one", "two"].map((message) => ({ message, chatId: "c" }));
  const flow = await live({ reply: reply("<<histories.length>>") }, said, { hook: { chat: true } });
  expect((await flow.replay({ reply: reply("7") })).flatMap(brief).map(([, was]) => was)).toEqual(["2", "0"]);
  expect((await server.call(flow.name, said[0])).text).toBe("4");
});

test("branches that race end as they did", async () => {
  const steps = { slow: get(`${shop.url}/slow`), late: reply("1"), quick: get(`${shop.url}/gone`), early: reply("2") };
  const wires = [
    ["start", "slow"],
    ["slow", "late"],
    ["start", "quick"],
    ["quick", "early", "error"],
  ];
  const flow = await live(steps, [{}], { wires });
  const answered = flow.runs[0].steps.find((step) => step.answered);
  expect((await flow.record()).expect.answer.body).toBe(Number(answered.output.body));
});

test("files compare by their bytes, are made in memory, and stay out of tests", async () => {
  const steps = {
    photo: get(`${shop.url}/photo`, { responseType: "file" }),
    rows: { type: "convert", config: { value: "<<photo.body>>", from: "file", to: "text" } },
    made: { type: "convert", config: { value: "x<<rows.result>>", from: "text", to: "file" } },
    send: get(`${shop.url}/up`, {
      method: "PUT",
      body: { type: "file", content: "<<made.result>>" },
      responseType: "text",
    }),
    again: get(`${shop.url}/up`, {
      method: "PUT",
      body: { type: "file", content: "<<photo.body>>" },
      responseType: "text",
    }),
  };
  const flow = await live(steps);
  const before = await storedFiles(server);
  const rows = { type: "convert", config: { ...steps.rows.config, to: "base64" } };
  expect(await flow.replay()).toMatchObject([SAME]);
  expect((await flow.replay({ rows }))[0].differences[0].path).toBe("requests.send.body.$file");
  const saved = await flow.record();
  expect(await flow.runTest(flow.edited(), saved)).toMatchObject(SAME);
  expect(await flow.runTest(flow.edited({ rows }), saved)).toMatchObject({
    status: "incomplete",
    gaps: [{ node: "rows" }],
  });
  expect(await storedFiles(server)).toEqual(before);
});

test.skipIf(missing("bubblewrap", "Python"))("edited Python runs, and no package is installed for it", async () => {
  const python = (n, more) => script(`def main():\n    return ${n}`, { language: "python", ...more });
  const flow = await live({ py: python(1), reply: reply("<<py.result>>") });
  expect(brief((await flow.replay({ py: python(2) }))[0])).toEqual([["answer.body", "1", "2"]]);
  const [run] = await flow.replay({ py: python(1, { packages: ["six==1.16.0"], registry: `${shop.url}/simple` }) });
  expect(run).toMatchObject({
    status: "incomplete",
    gaps: [{ node: "py", reason: "Its packages are not installed here." }],
  });
});

describe("saved tests", async () => {
  const steps = { ...ORDER, crm: crm({ headers: pairs({ "X-Key": "<<secrets.KEY>>" }) }) };
  const order = await live(steps, [{ id: "a" }, { id: "gone" }]);
  const tests = [await order.record(), await order.record(order.runs[1])];
  const changed = { reply: reply('{"tier": "<<crm.body.name>>"}') };
  const offline = (flow) => product.command(["test", product.file(formatFlow(flow))]);
  const tryPublish = async (flow) => api.flows.publish.mutate({ id: order.id, revision: await order.save(flow) });

  test("hookline test passes with no secret and no server, and fails with a diff", async () => {
    const sent = shop.seen.length;
    const [good, bad] = await Promise.all([{}, changed].map((each) => offline({ ...order.edited(each), tests })));
    expect(good).toMatchObject({ code: 0, err: "2 passed, 0 failed.\n" });
    expect(bad).toMatchObject({ code: 1, err: "1 passed, 1 failed.\n" });
    expect(bad.out).toMatch(/FAIL .*: Answers 200.*\n +answer.body.tier\n +- "gold"\n +\+ "Ada"\nok .*: Fails at crm/);
    expect(shop.seen).toHaveLength(sent);
  });

  test("hookline test tells of bad input, and of a file with no tests", async () => {
    const results = await Promise.all([
      offline(order.edited()),
      product.command(["test", product.file({ ...order.edited(), tests: [{ name: "a", ignore: ["body.x"] }] })]),
      product.command(["test", `${product.root}/none.json`]),
    ]);
    expect(results).toMatchObject([
      { code: 0, err: expect.stringContaining("has no tests") },
      { code: 2, err: expect.stringContaining("tests[0].ignore[0]: Write a path") },
      { code: 2, err: expect.stringContaining("does not exist") },
    ]);
  });

  test("a failure blocks publishing until it is ignored or accepted", async () => {
    const flow = order.edited(changed);
    expect((await tryPublish({ ...flow, tests })).problems).toMatchObject([
      { field: ["tests", 0], message: expect.stringContaining("answer.body.tier differs") },
    ]);
    for (const path of ["answer.body.tier", "answer.*.tier", "answer"])
      expect(await order.runTest(flow, { ...tests[0], ignore: [path] })).toMatchObject(SAME);
    const { accepted } = await order.runTest(flow, { ...tests[0], ignore: ["answer.body.tie", "requests"] });
    expect(await tryPublish({ ...flow, tests: [accepted] })).toMatchObject({ version: 2 });
  });

  test("push --publish runs tests that are all that is new", async () => {
    const flow = order.edited();
    await tryPublish(flow);
    const push = (saved) =>
      product.command(
        ["push", product.folder({ "a.json": formatFlow({ ...flow, tests: [saved] }) }), "--publish", "--force"],
        {
          HOOKLINE_URL: server.url,
        },
      );
    const failing = { ...tests[0], expect: { ...tests[0].expect, answer: { status: 500 } } };
    expect(await push(failing)).toMatchObject({ code: 1, out: expect.stringContaining("not published") });
    expect((await push(tests[0])).code).toBe(0);
    expect(await push(tests[0])).toEqual({ code: 0, out: "", err: "" });
  });

  test("a new request can be accepted only while nothing reads its reply", async () => {
    const flow = renameNode(order.edited({ ping: get(`${shop.url}/ping`) }), "bill", "invoice");
    const { accepted, gaps } = await order.runTest(flow, tests[0]);
    expect(gaps).toMatchObject([{ node: "ping" }]);
    expect(await order.runTest(flow, accepted)).toMatchObject(SAME);
    const reading = order.edited({ ping: get(`${shop.url}/ping`), read: values({ a: "<<ping.body>>" }) });
    const result = await order.runTest(reading, accepted);
    expect([result.status, result.accepted]).toEqual(["incomplete", undefined]);
  });

  test("runs save-test adds to the draft, under a name of its own", async () => {
    await order.save(order.edited());
    const saveTest = (id) => product.command(["runs", "save-test", id, "--name", "gold"], { HOOKLINE_URL: server.url });
    const both = await Promise.all([saveTest(order.runs[0].id), saveTest(order.runs[0].id)]);
    expect(both.map(({ out }) => out).sort()).toEqual(["gold\n", "gold (2)\n"]);
    const file = product.file(formatFlow((await api.flows.get.query({ id: order.id })).draft));
    expect(readFileSync(file, "utf8")).not.toContain(KEY);
    expect(await product.command(["test", file])).toMatchObject({ code: 0, err: "2 passed, 0 failed.\n" });
  });

  test("a run that is too large or unfinished is refused, and a cancelled one is not", async () => {
    const flow = await live({ pause: { type: "wait", config: { seconds: "<<start.body.s>>" } } }, [
      { s: 0, text: "x".repeat(300_000) },
    ]);
    await expect(flow.record()).rejects.toThrow("at most 256 KB");
    const waiting = await server.call(flow.name, { s: 600 });
    await expect(flow.record(waiting)).rejects.toThrow("has not finished");
    await api.runs.cancel.mutate({ id: waiting.id });
    expect(await flow.runTest(flow.edited(), await flow.record(waiting))).toMatchObject(SAME);
  });
});
