import { expect, test } from "vitest";
import { SharedInMemory } from "../../store/shared";
import { addressOf } from "./address";
import { Attempts } from "./attempts";

test("an allowance comes back as its attempts age, and a refusal uses none", async () => {
  const attempts = new Attempts(new SharedInMemory());
  const [narrow, wide] = [
    { key: "narrow", most: 2, ms: 10_000 },
    { key: "wide", most: 3, ms: 60_000 },
  ];
  const waits = [];
  for (const now of [0, 1000, 2000, 9999, 10_000, 11_000]) waits.push(await attempts.take([narrow, wide], now));
  expect(waits).toEqual([0, 0, 8, 1, 0, 49]);
  await attempts.giveBack([wide], 10_000);
  expect(await attempts.take([wide], 11_000)).toBe(0);
});

test.each([
  [0, "9.9.9.9", "10.0.0.1"],
  [1, "9.9.9.9, 8.8.8.8", "8.8.8.8"],
  [2, "9.9.9.9, 8.8.8.8, 10.0.0.2", "8.8.8.8"],
  [2, "8.8.8.8", "10.0.0.1"],
  [1, "nonsense", "10.0.0.1"],
  [1, undefined, "10.0.0.1"],
  [1, "2001:db8::1", "32.1.13.184.0.0.0.0"],
  [1, "2001:db8::ffff:2", "32.1.13.184.0.0.0.0"],
])("behind %i proxies, %s is counted as %s", (hops, forwarded, address) => {
  const request = { headers: { "x-forwarded-for": forwarded }, socket: { remoteAddress: "::ffff:10.0.0.1" } };
  expect(addressOf(request, hops)).toBe(address);
});
