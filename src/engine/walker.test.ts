import { setImmediate as tick } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memoryEngine } from "../../test/support/unit-engine";
import { isHandled, keyOf, nestedGraphs, nestedModel, nodesOf, planOfGraph } from "../../test/support/unit-graphs";
import { runners } from "../nodes/runners";
import { readSteps } from "./codec";
import { isUnfinished } from "./step";
import { viewSteps } from "./view";

const asDrawn = ({ failsIn }, _key, index) => failsIn.includes(index);
const forAll = (numRuns, check) =>
  fc.assert(
    fc.asyncProperty(nestedGraphs, (graph) => check({ graph, plan: planOfGraph(graph), fails: asDrawn })),
    { numRuns },
  );

/** Runs a graph on fake tasks and a slow disk. `started` has the key of each `set` step that was begun. */
async function play({ graph, plan, fails, repeatable, hasty }, begin = (rig) => rig.start().until()) {
  const byId = new Map(nodesOf(graph).map((node) => [node.id, node]));
  const started = [];
  const set = (given) => {
    const { step } = given;
    const node = byId.get(step.node);
    started.push(step.key);
    if (node.kind === "write") return runners.set(given);
    const result = fails(node, step.key, Number(/-(\d+)$/.exec(step.key)?.[1] ?? 0))
      ? { output: {}, error: { code: "network", message: step.key } }
      : { output: { key: step.key } };
    if (node.ticks === 0 || hasty) return result;
    return step.sending({ request: {}, once: node.once && !repeatable }).then(async () => {
      for (let i = 0; i < node.ticks; i++) await tick();
      return result;
    });
  };
  const rig = memoryEngine(plan, { runners: { ...runners, set }, disk: () => tick() });
  const { status, error } = await begin(rig);
  return { status, error, started, commits: rig.commits, load: rig.engine.load };
}

const crashesOf = ({ commits }) => commits.slice(1).map((_, i) => commits.slice(0, i + 1));
const keysOf = (commits, holds) => viewSteps(commits).filter(holds).map(keyOf).sort();
const stateOf = (commits) =>
  Object.fromEntries(
    commits
      .flatMap(({ effects }) => Object.entries(effects?.state ?? {}))
      .map(([key, { shown }]) => [key, JSON.parse(shown)]),
  );

/** `earlier` is the commits of the runs that this one retries. */
function expectModel({ graph, fails }, run, earlier = []) {
  const expected = nestedModel(graph, fails);
  const steps = viewSteps(run.commits);
  const actual = Object.fromEntries(
    steps.map((step) => [keyOf(step), { status: step.status, results: step.output?.results }]),
  );
  const ends = readSteps(run.commits).filter(({ status }) => status !== "earlier" && !isUnfinished(status));

  expect([run.status, run.load]).toEqual([expected.status, 0]);
  expect(ends.map(keyOf).sort()).toEqual(Object.keys(actual).sort());
  expect(run.started).toEqual([...new Set(run.started)]);
  if (run.status === "succeeded") {
    expect(actual).toEqual(expected.steps);
    expect(stateOf([...earlier, ...run.commits])).toEqual(expected.state);
    return;
  }
  // Where a failure stops the rest depends on timing. What did run is as the model says.
  const ran = steps.filter(({ status, error }) => status !== "skipped" && error?.code !== "cancelled").map(keyOf);
  expect(ran.map((key) => [key, actual[key]])).toEqual(ran.map((key) => [key, expected.steps[key]]));
  const cause = ends.find(({ node, error }) => error && !isHandled(graph, node));
  expect([keyOf(run.error), run.error.code]).toEqual([keyOf(cause), cause.error.code]);
}

test("a run with branches, loops, waits and state does what the model says, each step once", () =>
  forAll(200, async (game) => expectModel(game, await play(game))));

test("after a crash at any commit the result is the same, no finished step repeats, and unsafe ones are interrupted", () =>
  forAll(100, async (game) => {
    const unsafe = nodesOf(game.graph).flatMap(({ id, once }) => (once ? id : []));
    for (const past of crashesOf(await play(game))) {
      const cut = keysOf(past, ({ node, status }) => status === "running" && unsafe.includes(node));
      const finished = keysOf(past, ({ status }) => !isUnfinished(status));
      const run = await play(game, (rig) => rig.resume(past));

      expect(keysOf(run.commits, ({ error }) => error?.code === "interrupted")).toEqual(cut);
      expect(run.started.filter((key) => cut.includes(key) || finished.includes(key))).toEqual([]);
      expectModel({ ...game, fails: (node, key, index) => cut.includes(key) || asDrawn(node, key, index) }, run);
    }
  }));

test("retries repeat nothing that finished, even if they fail again or crash", () =>
  forAll(150, async (game) => {
    const first = await play(game);
    if (first.status !== "failed") return;
    const { graph } = game;
    const isDone = ({ node, status }) => status === "succeeded" || (status === "failed" && isHandled(graph, node));
    const again = await play({ ...game, hasty: true }, (rig) => rig.retry(first.commits).until());
    const done = [...keysOf(first.commits, isDone), ...keysOf(again.commits, isDone)];
    expect(again.started.filter((key) => keysOf(first.commits, isDone).includes(key))).toEqual([]);

    const fails = (node, key, index) => asDrawn(node, key, index) && isHandled(graph, node.id);
    const mended = { ...game, fails, repeatable: true };
    const retry = await play(mended, (rig) => rig.retry(again.commits).until());
    const runs = [retry];
    for (const past of crashesOf(retry).slice(0, 3)) runs.push(await play(mended, (rig) => rig.resume(past)));
    for (const run of runs) {
      expect(run.started.filter((key) => done.includes(key))).toEqual([]);
      expectModel(mended, run, [...first.commits, ...again.commits]);
    }
  }));
