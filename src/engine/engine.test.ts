import { setImmediate as turn } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { get, post, reply, values } from "../../test/support/flows";
import { incoming, memoryEngine, statusesOf } from "../../test/support/unit-engine";
import { planOf } from "../../test/support/unit-flows";
import { createRunRefs, formatRunId, parseRunId } from "./run-id";
import { viewSteps } from "./view";

// The pause between two tries of a commit.
vi.mock("node:timers/promises", async (original) => ({ ...(await original()), setTimeout: async () => {} }));

const URL = "https://api.test/";
const wired = (text) => ({ wires: text.split(" ").map((wire) => wire.split(">")) });
const answering = (body, status?) => vi.fn(async () => incoming(body, status));

test("branches are under way at the same time", async () => {
  const request = vi.fn(() => new Promise(() => {}));
  memoryEngine(planOf({ a: get(URL), b: get(URL) }, wired("start>a start>b")), { request }).start();
  await turn();
  expect(request).toHaveBeenCalledTimes(2);
});

test("the error port gives the error and what the node got", async () => {
  const api = get(URL, { outputs: [{ name: "why", path: "why" }] });
  const plan = planOf(
    { api, out: reply("[<<api.error.code>>,<<api.status>>,<<api.why>>]") },
    wired("start>api api>out>error"),
  );
  const run = memoryEngine(plan, { request: answering({ why: "gone" }, 404) }).start();
  expect(await run.until()).toMatchObject({ status: "succeeded", answer: { body: '["http_status",404,"gone"]' } });
});

test("a key named error in data means nothing", async () => {
  const plan = planOf({ api: get(URL), out: reply("<<api.error?>>") });
  const run = memoryEngine(plan, { request: answering({ error: "no" }) }).start({ error: "no" });
  expect(await run.until()).toMatchObject({ status: "succeeded", answer: { body: "null" } });
});

test("a missing value fails its node before anything is sent", async () => {
  const request = answering({});
  const { start, commits } = memoryEngine(planOf({ api: post(URL, "<<start.body.id>>") }), { request });
  await start().until();
  expect(JSON.parse(commits.at(-1).end.error)).toMatchObject({ node: "api", code: "missing_value" });
  expect(request).not.toHaveBeenCalled();
});

test("the first reply answers, once it is committed, and the run goes on", async () => {
  const plan = planOf({ first: reply("1"), api: get(URL), second: reply("2") });
  const { start, commits } = memoryEngine(plan, { request: answering({}), disk: () => turn() });
  const run = start();
  expect(await run.until(({ answer }) => answer)).toMatchObject({ status: "running", answer: { body: "1" } });
  expect(statusesOf(commits).first).toBe("succeeded");
  expect(await run.until()).toMatchObject({ status: "succeeded", answer: { body: "1" } });
  expect(statusesOf(commits).second).toBe("succeeded");
});

test("a variable's new value lasts for its run, even across a crash, and no longer", async () => {
  const steps = { add: values({}, { variables: { log: "<<log>>+" } }), api: get(URL), out: reply("<<log>>") };
  const plan = planOf(steps, { variables: { log: "" } });
  const rig = () => memoryEngine(plan, { request: answering({}) });
  const { start, commits } = rig();
  const ends = [await start().until(), await start().until(), await rig().resume([commits[0]])];
  expect(ends.map(({ answer }) => answer.body)).toEqual(['"+"', '"+"', '"+"']);
});

test.each([
  ["GET", 1, undefined],
  ["PUT", 1, undefined],
  ["DELETE", 1, undefined],
  ["POST", 0, "interrupted"],
  ["PATCH", 0, "interrupted"],
])("a %s that was under way in a crash is sent %i more times", async (method, times, code) => {
  const plan = planOf({ api: get(URL, { method }) });
  const first = memoryEngine(plan, { request: answering({}) });
  await first.start().until();
  const request = answering({});
  const { resume, commits } = memoryEngine(plan, { request });
  await resume([first.commits[0]]);
  expect([request.mock.calls.length, viewSteps(commits)[1].error?.code]).toEqual([times, code]);
});

test("a retry is linked to its run, and reads that run's data", async () => {
  const plan = planOf({ api: get(URL), out: reply("<<start.body.id>>") });
  const first = memoryEngine(plan, { request: answering({}, 503) });
  const failed = first.start({ id: 7 });
  await failed.until();
  const { retry, commits } = memoryEngine(plan, { request: answering({}) });
  expect(await retry(first.commits).until()).toMatchObject({ status: "succeeded", answer: { body: "7" } });
  expect(commits[0].row.retryOf).toBe(failed.id);
});

test("a step that takes the run past its size fails with too_large", async () => {
  const { start, commits } = memoryEngine(planOf({ copy: values({ x: "<<start.body>>" }) }), { maxRunBytes: 1500 });
  await start("x".repeat(1000)).until();
  expect(JSON.parse(commits.at(-1).end.error)).toMatchObject({ node: "copy", code: "too_large" });
});

describe("when a commit fails twice", () => {
  async function runWithFailing(seq) {
    let failures = 2;
    const disk = (commit) => (commit.seq === seq && failures-- > 0 ? Promise.reject(new Error("full")) : undefined);
    const request = answering({});
    const plan = planOf({ out: reply("1"), a: post(URL, "1"), b: post(URL, "2") });
    const { start, commits, engine } = memoryEngine(plan, { request, disk });
    const { status, answer } = await start().until();
    await turn();
    const stored = commits.map((commit) => commit.seq);
    return { status, answer: answer?.body, sent: request.mock.calls.length, stored, load: engine.load };
  }

  test("and it is the first, the run is dropped with nothing sent or answered", async () => {
    expect(await runWithFailing(0)).toEqual({ status: "dropped", answer: undefined, sent: 0, stored: [], load: 0 });
  });

  test("and it is a later one, it is tried until it works", async () => {
    expect(await runWithFailing(1)).toEqual({ status: "succeeded", answer: "1", sent: 2, stored: [0, 1, 2], load: 0 });
  });
});

test("run keys grow even if the clock goes back, and ids read back", () => {
  const next = createRunRefs(0);
  const refs = [0, 0, -5000, 1].map((shift) => next(Date.UTC(2030, 0) + shift));
  expect(refs.slice(1).every(({ key }, i) => key > refs[i].key)).toBe(true);
  expect(refs.map(formatRunId).map(parseRunId)).toEqual(refs);
});
