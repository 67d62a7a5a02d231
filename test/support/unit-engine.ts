import fc from "fast-check";
import { Engine } from "../../src/engine/engine";
import { recollect } from "../../src/engine/past";
import { Secrets } from "../../src/engine/secrets";
import { viewSteps } from "../../src/engine/view";
import { runners as builtIn } from "../../src/nodes/runners";
import { createServices } from "../../src/nodes/services";
import { SharedInMemory } from "../../src/store/shared";
import { Vault } from "../../src/store/vault";

export const vault = new Vault(Buffer.alloc(32, 7));

/** An engine whose journal is `commits`. `disk` is awaited before each commit, and `request` stands for the network. */
export function memoryEngine(
  plan,
  { runners = builtIn, secrets = {}, disk, request, runs, maxRunBytes = 2 ** 20 } = {},
) {
  const commits = [];
  const commit = async (each) => {
    await disk?.(each);
    commits.push(each);
  };
  const files = { keep: async () => undefined };
  const limits = { maxReplyBytes: 2 ** 20, maxJsonDepth: 200, maxLoopItems: 10_000 };
  const services = createServices({
    shared: new SharedInMemory(),
    net: { request },
    files,
    limits,
    runs,
    folder: "",
    sandbox: "sandbox",
    sandboxes: { most: 1 },
  });
  const known = new Secrets(Object.entries(secrets).map(([name, value]) => ({ name, value, hosts: [] })));
  const secretsOf = () => known;
  const engine = new Engine({
    commit,
    vault,
    files,
    runners,
    services,
    secretsOf,
    baseUrl: "",
    resumeUrl: (origin, key) => `/${origin}/${key}`,
    lastKey: 0,
    maxRunBytes,
  });
  const flow = { teamId: "team", flowId: "flow", versionId: 1, plan };
  const runOf = ([{ key, row }]) => ({ key, ...row });
  const start = (body = {}, more = {}) => engine.start(flow, { mode: "live", trigger: { output: { body } }, ...more });
  const restore = async (past) => {
    commits.push(...past);
    return engine.restore(flow, { run: runOf(past), commits: past, signals: [] }, await recollect(past, vault));
  };
  return {
    engine,
    commits,
    start,
    retry: (past, ran = plan) => start({}, { retries: { run: runOf(past), commits: past, plan: ran } }),
    restore,
    /** Resolves with the run's progress once it has ended. */
    async resume(past) {
      const run = await restore(past);
      run.advance();
      return run.handle.until();
    },
  };
}

export const statusesOf = (commits) => Object.fromEntries(viewSteps(commits).map(({ node, status }) => [node, status]));

/** A reply as the network layer gives it. */
export const incoming = (body, status = 200, headers = {}) => ({
  status,
  headers: { "content-type": "application/json", ...headers },
  body: Buffer.from(JSON.stringify(body)),
});

const randomNode = fc.record({
  parents: fc.array(fc.tuple(fc.nat(), fc.constantFrom("next", "next", "error")), { minLength: 1, maxLength: 3 }),
  fails: fc.constantFrom(false, false, false, true),
  turns: fc.nat(3),
  once: fc.boolean(),
});

/** Graphs with no cycle, whose nodes come after their parents. A node with no `turns` finishes at once. */
export const graphs = fc.array(randomNode, { minLength: 1, maxLength: 8, size: "max" }).map((drawn) => ({
  nodes: drawn.map(({ fails, turns, once }, i) => ({ id: `n${i + 1}`, fails, turns, once })),
  wires: drawn.flatMap(({ parents }, i) =>
    parents.map(([pick, port]) => {
      const from = pick % (i + 1);
      return from === 0 ? ["start", `n${i + 1}`, "next"] : [`n${from}`, `n${i + 1}`, port];
    }),
  ),
}));

/** Whether a path leads from `from`, through `port` if one is given, to `to`. */
export function leads(wires, from, to, port?) {
  return wires.some(([a, b, by]) => a === from && (!port || by === port) && (b === to || leads(wires, b, to)));
}

/** What becomes of each node by the rules of a run, if no failure stops the run early. */
export function model({ nodes, wires }) {
  const statuses = { start: "succeeded" };
  const ports = { succeeded: "next", failed: "error" };
  for (const { id, fails } of nodes) {
    const taken = wires.some(([from, to, port]) => to === id && ports[statuses[from]] === port);
    const cutOff = Object.keys(statuses).some(
      (other) => statuses[other] === "failed" && leads(wires, other, id) && !leads(wires, other, id, "error"),
    );
    statuses[id] = !taken || cutOff ? "skipped" : fails ? "failed" : "succeeded";
  }
  return statuses;
}
