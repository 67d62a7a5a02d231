import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "../../store/store";

const SETTING = "server_address";
const LOOK_MS = 500;

/** Notes where a server is reached, for workers that are not told. */
export async function noteAddress({ accounts }: Store, address: string): Promise<void> {
  const before = await accounts.listSetting(SETTING);
  if (before.includes(address)) return;
  await accounts.toggleInSetting(SETTING, address, true);
  for (const old of before) await accounts.toggleInSetting(SETTING, old, false);
}

/** That of the server which started last. If none ever has, it calls `onWait` and waits for one. */
export async function notedAddress(store: Store, onWait?: () => void): Promise<string> {
  const address = (await store.accounts.listSetting(SETTING)).at(-1);
  if (address) return address;
  onWait?.();
  await sleep(LOOK_MS);
  return notedAddress(store);
}
