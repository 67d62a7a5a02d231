import { setImmediate as turn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { values } from "../../test/support/flows";
import { graphs, leads, memoryEngine, model, statusesOf } from "../../test/support/unit-engine";
import { planOf } from "../../test/support/unit-flows";
import { viewSteps } from "./view";

/** Runs a graph on fake nodes and a slow disk. `log` is what the nodes did, in order. */
async function play(graph, begin = (rig) => rig.start().until()) {
  const log = [];
  const set = ({ config, step }) => {
    const { id, fails, turns, once } = config.values;
    log.push({ event: "start", id });
    const end = () => {
      log.push({ event: fails ? "fail" : "succeed", id });
      return { output: {}, error: fails ? { code: "network", message: id } : undefined };
    };
    if (turns === 0) return end();
    return step.sending({ request: {}, once }).then(async () => {
      log.push({ event: "send", id, stored: statusesOf(rig.commits) });
      for (let i = 0; i < turns; i++) await turn();
      return end();
    });
  };
  const steps = Object.fromEntries(graph.nodes.toReversed().map((node) => [node.id, values(node)]));
  const rig = memoryEngine(planOf(steps, { wires: graph.wires }), { runners: { set }, disk: () => turn() });
  const { status } = await begin(rig);
  const started = log.filter(({ event }) => event === "start").map(({ id }) => id);
  return { status, log, started, commits: rig.commits, statuses: statusesOf(rig.commits), load: rig.engine.load };
}

const handles = ({ wires }, id) => wires.some(([from, , port]) => from === id && port === "error");
const withFailures = (graph, fails) => ({ ...graph, nodes: graph.nodes.map((n) => ({ ...n, fails: fails(n) })) });
const forAll = (arbitrary, check) => fc.assert(fc.asyncProperty(arbitrary, check), { numRuns: 200 });

/** A failure that no port handles stops the run at a point that depends on timing; before it, the model holds. */
function expectModel(graph, { status, statuses }) {
  const expected = model(graph);
  const fatal = Object.keys(expected).some((id) => expected[id] === "failed" && !handles(graph, id));
  expect(status).toBe(fatal ? "failed" : "succeeded");
  if (fatal) for (const id in expected) if (statuses[id] === "skipped") expected[id] = "skipped";
  expect(statuses).toEqual(expected);
}

test("a run does what the model says, each node once, in one unbroken journal", () =>
  forAll(graphs, async (graph) => {
    const run = await play(graph);
    expectModel(graph, run);
    expect(run.started.toSorted()).toEqual(
      graph.nodes.map(({ id }) => id).filter((id) => run.statuses[id] !== "skipped"),
    );
    const last = run.commits.length - 1;
    expect(run.commits.map(({ seq, row, end }) => [seq, Boolean(row), end?.status])).toEqual(
      run.commits.map((_, i) => [i, i === 0, i === last ? run.status : undefined]),
    );
    expect(run.load).toBe(0);
  }));

test("no node starts after a failure that no port handles, and the run names that failure", () =>
  forAll(graphs, async (graph) => {
    const { log, commits } = await play(graph);
    const at = log.findIndex(({ event, id }) => event === "fail" && !handles(graph, id));
    if (at < 0) return;
    expect(log.slice(at).filter(({ event }) => event === "start")).toEqual([]);
    expect(JSON.parse(commits.at(-1).end.error)).toEqual({ node: log[at].id, code: "network", message: log[at].id });
  }));

test("nothing is sent before its own line and every step upstream are committed", () =>
  forAll(graphs, async (graph) => {
    const { log, statuses } = await play(graph);
    for (const { id, stored } of log.filter(({ event }) => event === "send")) {
      const upstream = Object.entries(statuses).filter(([other]) => leads(graph.wires, other, id));
      expect(stored).toMatchObject({ ...Object.fromEntries(upstream), [id]: "running" });
    }
  }));

test("after a crash at any commit, no finished step repeats, and one that may not repeat is interrupted", () =>
  forAll(graphs, async (graph) => {
    const { commits } = await play(graph);
    for (let kept = 1; kept < commits.length; kept++) {
      const past = commits.slice(0, kept);
      const before = statusesOf(past);
      const run = await play(graph, (rig) => rig.resume(past));
      const cut = graph.nodes.filter(({ id, once }) => once && before[id] === "running").map(({ id }) => id);
      const interrupted = viewSteps(run.commits).filter(({ error }) => error?.code === "interrupted");

      expect(interrupted.map(({ node }) => node).sort()).toEqual(cut);
      expect(run.started.filter((id) => cut.includes(id) || (before[id] ?? "running") !== "running")).toEqual([]);
      expect(run.commits.map(({ seq }) => seq)).toEqual([...run.commits.keys()]);
      expectModel(
        withFailures(graph, ({ id, fails }) => fails || cut.includes(id)),
        run,
      );
    }
  }));

test("a retry inherits the finished steps and does only the rest", () =>
  forAll(graphs, async (graph) => {
    const first = await play(graph);
    if (first.status !== "failed") return;
    const mended = withFailures(graph, ({ id, fails }) => fails && handles(graph, id));
    const retry = await play(mended, (rig) => rig.retry(first.commits).until());
    const finished = Object.keys(first.statuses).filter(
      (id) => first.statuses[id] === "succeeded" || (first.statuses[id] === "failed" && handles(graph, id)),
    );
    const inherited = viewSteps(retry.commits).filter((step) => step.inherited);

    expectModel(mended, retry);
    expect(inherited.map(({ node }) => node).sort()).toEqual(finished.sort());
    expect(retry.started.filter((id) => finished.includes(id))).toEqual([]);
  }));
