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
