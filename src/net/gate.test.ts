import { setImmediate } from "node:timers/promises";
import { range } from "lodash-es";
import { expect, test } from "vitest";
import { Gate } from "./gate";

test("full groups go on at once, in order, and the rest at the end of the turn", async () => {
  const gate = new Gate();
  const passed = [];
  for (const n of range(19)) gate.pass().then(() => passed.push(n));
  await Promise.resolve();
  expect(passed).toEqual(range(16));
  await setImmediate();
  expect(passed).toEqual(range(19));
});

test.each([
  ["while others are expected", 3, 3],
  ["but not for ever", 100, 7],
])("one that waits stays for further turns %s", async (_, expected, turns) => {
  const gate = new Gate();
  let hasPassed = false;
  gate.pass().then(() => (hasPassed = true));
  let waited = -1;
  while (!hasPassed) {
    if (++waited < expected) gate.expect();
    await setImmediate();
  }
  expect(waited).toBe(turns);
});

test("one that was expected and never came holds nobody up later", async () => {
  const gate = new Gate();
  gate.expect();
  await setImmediate();
  expect(await Promise.race([gate.pass(), setImmediate("held")])).toBeUndefined();
});

test.each([1, 8])("it is not idle until %i that came have gone on", async (count) => {
  const gate = new Gate();
  expect(gate.isIdle).toBe(true);
  for (const _ of range(count)) gate.pass();
  expect(gate.isIdle).toBe(false);
  await setImmediate();
  expect(gate.isIdle).toBe(true);
});
