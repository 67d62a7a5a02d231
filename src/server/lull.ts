import { setImmediate } from "node:timers/promises";

/** A turn of the event loop that takes longer has done some work. */
const IDLE_TURN_MS = 0.05;
const QUIET_MS = 0.25;
const PATIENCE_MS = 25;

/** Resolves once the server has caught up with its sockets, or has tried for a while. Node accepts only one in a turn. */
export async function lull(): Promise<void> {
  const began = performance.now();
  for (let [now, busyAt] = [began, began]; now - busyAt < QUIET_MS && now - began < PATIENCE_MS; ) {
    const before = now;
    await setImmediate();
    now = performance.now();
    if (now - before > IDLE_TURN_MS) busyAt = now;
  }
}
