import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../value/error";

const AGAIN_MS = 250;

/** Calls `work` again for as long as the database is away. A run could not go on without it in any case. */
export async function patiently<T>(work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (codeOf(error) !== "unavailable") throw error;
      await sleep(AGAIN_MS);
    }
  }
}
