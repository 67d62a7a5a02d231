import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { missing } from "./test/support/programs.ts";

const SEED = "test/support/seed.ts";
const PRODUCT = ["test/**/*.test.ts"];
/** The tests of the engine and of stored runs, which run on both databases. */
const ON_BOTH = [
  ...["durability", "files", "graph", "http-pacing", "retention", "run-control", "schedules", "secrets", "state"],
  ...["growing-text", "tool-library", "trying", "versions", "webhook-answers", "webhook-dedupe"],
].map((name) => `test/${name}.test.ts`);
/** These replace a module, so they need a process of their own. All other files share processes and loaded modules. */
const MOCKING = ["src/engine/engine.test.ts", "src/nodes/database/mongodb/guard.test.ts"];

const project = (name, more) => ({
  test: {
    name,
    setupFiles: [SEED],
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
    ...more,
  },
});

export default defineConfig({
  test: {
    // Much of their time is spent waiting for other processes.
    maxWorkers: availableParallelism() + 1,
    // They start in the order of their names, which leaves the short files to fill the end.
    projects: [
      project("postgres", {
        include: missing("PostgreSQL") ? [] : process.env.ALL_ON_POSTGRES ? PRODUCT : ON_BOTH,
        exclude: ["test/cluster-*.test.ts"],
        globalSetup: ["test/support/postgres-project.ts"],
        setupFiles: [SEED, "test/support/on-postgres.ts"],
      }),
      project("product", { include: PRODUCT }),
      project("unit", { include: ["src/**/*.test.ts"], exclude: MOCKING }),
      project("unit-mocking", { include: MOCKING, isolate: true }),
    ],
  },
});
