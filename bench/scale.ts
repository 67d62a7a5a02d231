import { applyLoad } from "./load";
import { startHookline } from "./servers";
import { BODY } from "./throughput";

/** Runs that wait for a day: the memory that they take, and the time to start a server that has them. */
export async function manyWaiting(): Promise<void> {
  const first = await startHookline();
  while (first.storedRuns("waiting") < 100_000)
    await applyLoad({ url: `${first.hooks}wait`, body: BODY, expected: "ok", connections: 32, seconds: 1 });
  const peak = first.megabytes("VmHWM");
  await first.stop();
  const began = performance.now();
  const second = await startHookline(first.data);
  const ms = performance.now() - began;
  console.table({
    [`${second.storedRuns("waiting")} waiting runs`]: {
      "peak memory, MB": Math.round(peak),
      "restart, ms": Math.round(ms),
      "memory after it, MB": Math.round(second.megabytes("VmRSS")),
    },
  });
  await second.stop();
}
