import type { Changed } from "../../store/postgres/changes";
import type { Source } from "../../store/postgres/triggers";
import { messageOf } from "../../value/error";
import { loadAllowedHosts } from "../allowed-hosts";
import type { App } from "../app";

/** Puts changes into force. No request or step falls between those to flows, credentials, shares and keys. */
export async function applyChanged(app: App, changed: Changed): Promise<void> {
  const { catalog, keyring, library, mainTeam } = app;
  const touches = (...sources: Source[]): boolean =>
    changed.anew || sources.some((source) => changed.sources.has(source));
  if (touches("settings")) await loadAllowedHosts(app);
  if (app.setupToken && touches("members") && (await app.store.accounts.hasUsers())) app.setupToken = undefined;

  // One that this version of Hookline cannot read is left out, and does not hold up the rest.
  const take = (name: string, put: () => void): void => {
    try {
      put();
    } catch (error) {
      app.log(`Cannot take in the change to ${name}: ${messageOf(error)}`);
    }
  };
  if (changed.anew) {
    app.log("The database has lost changes that it had, so all is read again", {}, "warn");
    keyring.clear();
    catalog.clear();
    library.clearGrants();
  }
  for (const { teamId, kind, name, stored } of changed.credentials) {
    keyring.drop(teamId, kind, name);
    if (stored) take(name, () => keyring.open(stored));
  }
  for (const { teamId, name } of changed.names) {
    const entry = catalog.entryOf(teamId, name);
    if (entry) catalog.remove(entry.stored.flowId);
  }
  for (const route of changed.routes) take(route.name, () => catalog.put(route));
  for (const grant of changed.grants) library.grant(grant);
  for (const { id, name } of changed.teams) if (id === mainTeam.id) mainTeam.name = name;
  if (touches("api_keys", "teams")) app.keys.forget();
  if (touches("api_keys", "members", "sessions")) void app.streams.recheck();
}
