import { range } from "lodash-es";
import { expect, onTestFinished, test } from "vitest";
import { Pool } from "./pool";

const task = { input: "{}", timeout: 600, timezone: "UTC", memoryMb: 64, outputKb: 1 };

/** A pool of one shared thread, after a burst of slow code has added some. */
async function poolAfterBurst() {
  const pool = new Pool(1);
  onTestFinished(() => pool.close());
  const run = (body, owner) =>
    new Promise((resolve) => pool.submit({ ...task, source: `function main() { ${body} }` }, owner, resolve));
  while (pool.threads.length < 4)
    await Promise.all(range(5).map((n) => run("for (const end = Date.now() + 200; Date.now() < end; );", `slow${n}`)));
  const busy = () => pool.threads.filter(({ jobs }) => jobs.length > 0).length;
  return { pool, run, busy };
}

test("quick code does not spread over the threads that slow code has left", async () => {
  const { run, busy } = await poolAfterBurst();
  const replies = range(32).map((n) => run(`return ${n}`, "quick"));
  expect(busy()).toBe(1);
  expect((await Promise.all(replies)).map(({ json }) => Number(json))).toEqual(range(32));
});

test("while some code is slow, other flows' code does not queue up on one thread", async () => {
  const { pool, run, busy } = await poolAfterBurst();
  run("for (;;);", "spinning");
  await expect.poll(() => pool.threads.some(({ held }) => held)).toBe(true);
  const replies = range(3).map((n) => run(`return ${n}`, `other${n}`));
  expect(busy()).toBe(4);
  expect((await Promise.all(replies)).map(({ json }) => Number(json))).toEqual(range(3));
});
