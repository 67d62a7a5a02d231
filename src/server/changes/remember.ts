import type { App } from "../app";

/**
 * Brings memory up to a change that has just been stored. A server on its own calls `change` for that. In a cluster
 * only looks write to memory, one at a time, so that nothing older is ever put over something newer.
 */
export async function remember({ changes }: App, change: () => unknown): Promise<void> {
  // It is stored whether or not this look succeeds, and a later one will find it.
  await (changes ? changes.look().catch(() => undefined) : change());
}
