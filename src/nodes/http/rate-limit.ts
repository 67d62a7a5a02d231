import { setTimeout as sleep } from "node:timers/promises";
import type { Shared } from "../../store/shared";
import type { RateLimit } from "./options";
import { patiently } from "./patience";

/**
 * Sliding windows, one for each node, shared by all its runs. A process's requests go in the order in which they asked.
 * No turn is booked ahead, so a server that dies takes none with it.
 */
export class RateLimits {
  /** Each settles when the last request in its queue has its turn. */
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(private readonly shared: Shared) {}

  /** Resolves when a request may go. Call what it gives when the request really does, since connecting takes time. */
  turn(key: string, { requests, per }: RateLimit): Promise<() => void> {
    const wait = async (): Promise<() => void> => {
      for (;;) {
        const turn = await patiently(() => this.shared.turn(key, requests, per * 1000));
        if (typeof turn !== "number") return turn;
        if (turn > 0) await sleep(Math.ceil(turn));
      }
    };
    const granted = (this.queues.get(key) ?? Promise.resolve()).then(wait, wait);
    this.queues.set(key, granted);
    return granted;
  }
}
