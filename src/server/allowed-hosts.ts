import { isIP } from "node:net";
import { Guard } from "../net/guard";
import { HooklineError } from "../value/error";
import type { App } from "./app";
import { remember } from "./changes/remember";

const SETTING = "allowed_hosts";

/** The hosts that the owner has allowed, besides those in the environment. It also puts them into force. */
export async function loadAllowedHosts({ store, settings, services }: App): Promise<string[]> {
  const added = await store.accounts.listSetting(SETTING);
  services.net.setGuard(new Guard([...settings.guard.allowed, ...added]));
  return added;
}

export function addedHosts({ store }: App): Promise<string[]> {
  return store.accounts.listSetting(SETTING);
}

export async function setHostAllowed(app: App, typed: string, allowed: boolean): Promise<void> {
  const host = typed.trim().toLowerCase();
  const guard = new Guard([host]);
  if (allowed && isIP(host) && guard.judge(host, host) === "never") {
    throw new HooklineError("bad_request", `${host} is a link-local address, which can never be allowed.`);
  }
  await app.store.accounts.toggleInSetting(SETTING, host, allowed);
  await remember(app, () => loadAllowedHosts(app));
}
