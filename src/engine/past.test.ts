import { setImmediate as tick } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { get, post, values } from "../../test/support/flows";
import { incoming, memoryEngine, statusesOf } from "../../test/support/unit-engine";
import { planOf } from "../../test/support/unit-flows";
import { gate } from "../../test/support/upstream";
import { isUnfinished } from "./step";
import { viewSteps } from "./view";

const URL = "https://api.test/";
const wired = (text, more?) => ({ wires: text.split(" ").map((wire) => wire.split(">")), ...more });
const loop = (config) => ({ type: "loop", config });
const stepOf = (commits, id) => viewSteps(commits).find(({ node }) => node === id);
const openIn = (commits) => viewSteps(commits).filter(({ status }) => isUnfinished(status));

/** An engine whose requests get what `statusOf(path)` gives, and hang if that is nothing. */
function rigOf(plan, statusOf = () => 200, more = {}) {
  const paths = [];
  const request = async ({ path }) => {
    paths.push(path);
    const status = statusOf(path);
    return status ? incoming({}, status) : new Promise(() => {});
  };
  return { paths, ...memoryEngine(plan, { request, ...more }) };
}

/** The commits of a run at the time when its request to `path` hangs. */
async function stuckAt(path, plan, others = () => 200) {
  const rig = rigOf(plan, (each) => (each === path ? undefined : others(each)));
  rig.start();
  await vi.waitUntil(() => rig.paths.includes(path), { interval: 1, timeout: 20_000 });
  await tick();
  return rig.commits;
}

afterEach(() => vi.useRealTimers());

test("turns that are walked again read the clock as it was", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T00:00:00Z") });
  const until = [{ left: "<<cTime>>", op: "startsWith", right: "2031" }];
  const steps = { poll: loop({ until, collect: "<<cTime>>" }), api: get(`${URL}<<poll.index>>`) };
  const plan = planOf(steps, wired("start>poll poll>api>each"));
  const past = await stuckAt("/2", plan);
  vi.setSystemTime(new Date("2031-06-01T00:00:00Z"));
  const { resume, commits } = rigOf(plan);
  await resume(past);
  expect(stepOf(commits, "poll").output.results.map((time) => time.slice(0, 4))).toEqual(["2030", "2030", "2031"]);
});

test("a condition that has come to hold since does not end a loop before the turn that it had reached", async () => {
  const steps = {
    poll: loop({ until: [{ left: "<<done>>", op: "equals", right: true }], collect: "<<poll.index>>" }),
    api: get(`${URL}<<poll.index>>`),
    late: get(`${URL}late`),
    mark: values({}, { variables: { done: true } }),
  };
  const plan = planOf(steps, wired("start>poll poll>api>each start>late late>mark", { variables: { done: false } }));
  const reached = gate();
  const request = async ({ path }) => {
    if (path === "/2") reached.open();
    if (path === "/late") await reached.opened;
    return path === "/2" ? new Promise(() => {}) : incoming({});
  };
  const { start, commits: past } = memoryEngine(plan, { request });
  start();
  await expect.poll(() => statusesOf(past).mark).toBe("succeeded");
  const { resume, commits } = rigOf(plan);
  await resume(past);
  expect([stepOf(commits, "poll").output.results, openIn(commits)]).toEqual([[0, 1, 2], []]);
});

test("a loop whose collect fails still finishes the turns that were under way in a crash", async () => {
  const steps = {
    all: loop({ items: [{}, { n: 1 }, { n: 2 }], concurrency: 2, collect: "<<all.item.n>>" }),
    api: get(`${URL}<<all.index>>`),
  };
  const plan = planOf(steps, wired("start>all all>api>each"));
  const slow = gate();
  const request = async ({ path }) => {
    if (path === "/2") slow.open();
    if (path === "/0") await slow.opened;
    return path === "/2" ? new Promise(() => {}) : incoming({});
  };
  const first = memoryEngine(plan, { request });
  first.start();
  await expect.poll(() => viewSteps(first.commits).filter(({ output }) => output?.status).length).toBe(2);
  const { resume, commits, paths } = rigOf(plan);
  expect((await resume(first.commits)).error).toMatchObject({ node: "all", code: "missing_value" });
  expect([paths, openIn(commits)]).toEqual([["/2"], []]);
});

test("after a crash, the state is what concurrent turns left it as, in whichever order they wrote", async () => {
  const steps = {
    all: loop({ items: ["a", "b", "c"], concurrency: 3 }),
    api: get(`${URL}<<all.item>>`),
    note: values({}, { state: { seen: '<<state.seen ?? "">><<all.item>>' } }),
    tell: get(`${URL}<<state.seen>>`),
  };
  const plan = planOf(steps, wired("start>all all>api>each api>note all>tell"));
  const request = async ({ path }) => {
    const written = () => viewSteps(first.commits).filter(({ node }) => node === "note").length;
    await vi.waitUntil(() => written() >= ["/b", "/a", "/c"].indexOf(path), { interval: 1, timeout: 20_000 });
    return incoming({});
  };
  const first = memoryEngine(plan, { request });
  await first.start().until();
  for (let kept = 2; kept < first.commits.length; kept++) {
    const { resume, paths } = rigOf(plan);
    await resume(first.commits.slice(0, kept));
    expect(paths.at(-1)).toBe("/bac");
  }
});

const long = planOf(
  { all: loop({ items: [...Array(400).keys()] }), api: get(`${URL}<<all.item>>`) },
  wired("start>all all>api>each"),
);

test("a retry that crashes before its walk has met all that it inherits repeats none of it", async () => {
  const first = rigOf(long, (path) => (path === "/399" ? 500 : 200));
  await first.start().until();
  const second = rigOf(long);
  await second.retry(first.commits).until();
  const third = rigOf(long);
  await third.resume(second.commits.slice(0, 1));
  expect([second.paths, third.paths]).toEqual([["/399"], ["/399"]]);
});

test("cancelling a run that is still catching up closes every open step", async () => {
  const { restore, commits } = rigOf(long);
  const run = await restore(await stuckAt("/399", long));
  run.advance();
  run.cancel();
  expect([(await run.handle.until()).status, openIn(commits)]).toEqual(["cancelled", []]);
});

test("a finished step outlives a retry on a version that fails before it", async () => {
  const steps = { charge: post(`${URL}charge`, "1"), ship: get(`${URL}ship`) };
  const [before, now] = [planOf(steps), planOf({ check: get(`${URL}check`), ...steps })];
  const first = rigOf(before, (path) => (path === "/ship" ? 500 : 200));
  await first.start().until();
  const second = rigOf(now, () => 500);
  await second.retry(first.commits, before).until();
  const third = rigOf(now);
  await third.retry(second.commits).until();
  expect([second.paths, third.paths]).toEqual([["/check"], ["/check", "/ship"]]);
});

test("a finished step that the current version does not reach is skipped, even after a crash", async () => {
  const steps = { old: values({ n: 1 }), ship: get(`${URL}<<old.n ?? "none">>`) };
  const fork = { type: "branch", config: { cases: [{ port: "no", when: [{ left: 1, op: "equals", right: 2 }] }] } };
  const before = planOf(steps);
  const now = planOf({ fork, ...steps }, wired("start>fork fork>old>no fork>ship>else old>ship"));
  const first = rigOf(before, () => 500);
  await first.start().until();
  const second = rigOf(now);
  await second.retry(first.commits, before).until();
  const third = rigOf(now);
  await third.resume(second.commits.slice(0, 1));
  expect([second.paths, third.paths, statusesOf(third.commits).old]).toEqual([["/none"], ["/none"], "skipped"]);
});

test("a retried call knows its earlier children, even after a crash", async () => {
  const plan = planOf({ sub: { type: "call", config: { target: "other" } } });
  let made = 0;
  const call = vi.fn(async () => ({ status: "failed", error: { code: "network", message: "" } }));
  const rig = () => memoryEngine(plan, { runs: { newId: () => `child${++made}`, call } });
  const [first, second, third, fourth] = [rig(), rig(), rig(), rig()];
  await first.start().until();
  await second.retry(first.commits).until();
  await third.resume(second.commits.slice(0, 1));
  await fourth.retry(third.commits).until();
  expect(call.mock.calls.map(([{ id, earlier }]) => [id, earlier])).toEqual([
    ["child1", []],
    ["child2", ["child1"]],
    ["child2", ["child1"]],
    ["child3", ["child2", "child1"]],
  ]);
});

test("a node that is run alone stays alone when its run is loaded again", async () => {
  const plan = planOf({ look: get(`${URL}look`), ship: post(`${URL}ship`, "1") });
  const first = rigOf(plan);
  await first.start({}, { mode: "test", meta: { part: { node: "look", alone: true } } }).until();
  const second = rigOf(plan);
  await second.resume(first.commits.slice(0, 1));
  expect([first.paths, second.paths]).toEqual([["/look"], ["/look"]]);
});

test("what a run stored before it was loaded counts towards its size", async () => {
  const plan = planOf({ api: get(`${URL}a`), copy: values({ x: "<<start.body>>" }) });
  const [first, second] = [0, 1].map(() => rigOf(plan, undefined, { maxRunBytes: 9000 }));
  const ends = [await first.start("x".repeat(5000)).until(), await second.resume(first.commits.slice(0, 1))];
  expect(ends.map(({ error }) => [error?.node, error?.code])).toEqual(Array(2).fill(["copy", "too_large"]));
});

test("a call starts no child once its run is cancelled", async () => {
  const call = vi.fn();
  const plan = planOf({ sub: { type: "call", config: { target: "other" } } });
  const { start, engine } = memoryEngine(plan, { runs: { newId: () => "child", call } });
  const handle = start();
  engine.runs()[0].cancel();
  expect((await handle.until()).status).toBe("cancelled");
  expect(call).not.toHaveBeenCalled();
});

test("a step with much data ends a stretch, and a journal of many pieces is resumed whole", async () => {
  const plan = planOf({ copy: values({ text: "<<start.body>>" }), api: get(`${URL}last`) });
  const roomy = { maxRunBytes: 2 ** 24 };
  const first = rigOf(plan, () => undefined, roomy);
  first.start("x".repeat(2 ** 20));
  await expect.poll(() => first.paths).toEqual(["/last"]);
  expect(first.commits.map((commit) => Object.keys(statusesOf([commit])))).toEqual([["start"], ["copy"], ["api"]]);
  const second = rigOf(plan, undefined, roomy);
  expect((await second.resume(first.commits)).status).toBe("succeeded");
  expect(statusesOf(second.commits.slice(3))).toEqual({ api: "succeeded" });
});

test("a secret among a loop's many items is masked", async () => {
  const plan = planOf(
    { each: loop({ items: "<<start.body>>" }), one: values({ n: "1" }) },
    wired("start>each each>one>each"),
  );
  const { start, commits } = rigOf(plan, undefined, { secrets: { KEY: "hunter2-hunter2" } });
  expect((await start([...Array(1000).fill("plain"), "hunter2-hunter2"]).until()).status).toBe("succeeded");
  expect(commits.map(({ steps }) => steps).join()).not.toContain("hunter2");
});
