import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These replace a module, so they need a process of their own. All other files share processes and loaded modules. */
const MOCKING = ["src/engine/engine.test.ts", "src/nodes/database/mongodb/guard.test.ts"];

export default defineConfig({
  test: {
    setupFiles: ["test/support/seed.ts"],
    // Much of their time is spent waiting for other processes.
    maxWorkers: availableParallelism() + 1,
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
    // They start in the order of their names, which leaves the short files to fill the end.
    projects: [
      { extends: true, test: { name: "product", include: ["test/**/*.test.ts"] } },
      { extends: true, test: { name: "unit", include: ["src/**/*.test.ts"], exclude: MOCKING } },
      { extends: true, test: { name: "unit-mocking", include: MOCKING, isolate: true } },
    ],
  },
});
