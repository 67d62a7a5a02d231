import { availableParallelism } from "node:os";
import { range } from "lodash-es";
import { expect, onTestFinished, test } from "vitest";
import { Pool } from "./pool";

test("quick code does not spread over the threads that slow code has left", async () => {
  const pool = new Pool();
  onTestFinished(() => pool.close());
  const task = { input: "{}", timeout: 600, timezone: "UTC", memoryMb: 64, outputKb: 1 };
  const run = (body, owner) =>
    new Promise((resolve) => pool.submit({ ...task, source: `function main() { ${body} }` }, owner, resolve));
  const shared = Math.max(1, availableParallelism() - 1);
  while (pool.threads.length <= shared && pool.threads.length < 8)
    await Promise.all(range(8).map((n) => run("for (const end = Date.now() + 200; Date.now() < end; );", `slow${n}`)));

  const replies = range(32).map((n) => run(`return ${n}`, "quick"));
  expect(pool.threads.filter(({ jobs }) => jobs.length > 0).length).toBeLessThanOrEqual(shared);
  expect((await Promise.all(replies)).map(({ json }) => Number(json))).toEqual(range(32));
});
