import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { get } from "../../test/support/flows";
import { memoryEngine, statusesOf } from "../../test/support/unit-engine";
import { planOf } from "../../test/support/unit-flows";
import { gate } from "../../test/support/upstream";
import { viewSteps } from "./view";

const plan = planOf({ boss: get("https://api.test") });

/** An engine whose one node does `rounds` in turn, and the works of each round at once. */
function rigOf(rounds, more = {}) {
  const done = [];
  const http = async ({ step }) => {
    step.remember({});
    const results = [];
    for (const round of rounds) {
      const works = Object.entries(round).map(([id, work]) =>
        step.inner(id, { title: id, args: "the-secret" }, async (own) => {
          done.push(id);
          return { output: { result: (await work(own)) ?? id } };
        }),
      );
      for (const { output, error } of await Promise.all(works)) results.push(error?.code ?? output.result);
    }
    return { output: { results: results.map((each) => each.toUpperCase()) } };
  };
  return { done, ...memoryEngine(plan, { runners: { http }, secrets: { KEY: "the-secret" }, ...more }) };
}

const resultsOf = (commits) => viewSteps(commits).find(({ node }) => node === "boss").output.results;

test("after a crash at any commit, no finished step within another repeats, and an unsafe one is interrupted", async () => {
  const send = (once, result?) => (own) =>
    own
      .sending({ once })
      .then(tick)
      .then(() => result);
  const rounds = [{ a: send(false, "the-secret") }, { b: send(true), c: send(false) }, { d: send(false) }];
  const whole = rigOf(rounds);
  await whole.start().until();
  expect(whole.commits.map(({ steps }) => steps).join()).not.toContain("the-secret");
  const seen = new Set();
  for (let count = 1; count < whole.commits.length; count++) {
    const past = whole.commits.slice(0, count);
    const before = statusesOf(past);
    const { resume, done, commits } = rigOf(rounds);
    await resume(past);
    const b = before["boss/b"] === "running" ? "INTERRUPTED" : "B";
    seen.add(b);
    expect(done.filter((id) => before[`boss/${id}`] === "succeeded")).toEqual([]);
    expect(resultsOf(commits)).toEqual(["THE-SECRET", b, "C", "D"]);
  }
  expect(seen.size).toBe(2);
});

test("a run leaves memory once all the steps within a node wait, and they go on from their memos", async () => {
  const slow = gate();
  const waits = (own) => {
    own.remember({ memo: "kept" });
    return own.memo ?? own.pause({ signal: own.key });
  };
  const rounds = [{ a: waits, b: waits, c: () => slow.opened }];
  const { start, engine, commits } = rigOf(rounds);
  const handle = start();
  await handle.stored();
  await tick();
  expect([handle.progress.status, engine.load]).toEqual(["running", 1]);
  slow.open();
  await handle.until(({ status }) => status === "waiting");
  expect(engine.load).toBe(0);

  const later = rigOf(rounds);
  await later.resume(commits);
  expect([later.done, resultsOf(later.commits)]).toEqual([
    ["a", "b"],
    ["KEPT", "KEPT", "C"],
  ]);

  const cancelled = rigOf(rounds);
  const run = await cancelled.restore(commits);
  run.cancel();
  await run.handle.until();
  expect(statusesOf(cancelled.commits)).toMatchObject({
    boss: "cancelled",
    "boss/a": "cancelled",
    "boss/c": "succeeded",
  });

  const changed = rigOf([]);
  await changed.resume(commits);
  expect(statusesOf(changed.commits)).toMatchObject({ "boss/a": "failed", "boss/b": "failed" });
});
