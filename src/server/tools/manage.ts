import { compact, uniq } from "lodash-es";
import { isBuiltin, sharedName } from "../../flow/tool-name";
import type { StoredFlow } from "../../store/flows";
import type { Access } from "../../store/tools";
import { HooklineError } from "../../value/error";
import type { Caller } from "../accounts/caller";
import type { App } from "../app";
import { subjectOf } from "../audit/audit";
import type { Entry } from "../catalog";
import { remember } from "../changes/remember";
import { reachOf, refuseSteered } from "./reach";

const ACCESS_WORDS: Record<Access, string> = { read: "read-only", execute: "read-and-execute" };

/** The published tool with this id, if another team shares it with this one. */
export function sharedWith({ catalog, library }: App, teamId: string, id: string): Entry | undefined {
  const entry = catalog.entryOfFlow(id);
  return entry && entry.stored.teamId !== teamId && library.accessOf(teamId, entry) ? entry : undefined;
}

export async function ownTool(app: App, teamId: string, id: string): Promise<StoredFlow> {
  const found = await app.store.flows.get(teamId, id);
  if (found?.kind === "tool") return found;
  if (sharedWith(app, teamId, id)) throw new HooklineError("forbidden", "Only the team that owns a tool can do this.");
  throw new HooklineError("not_found", "There is no such tool. It may have been deleted.");
}

/** The name that it is published under, and that of its draft. */
export function namesOf({ name, published }: StoredFlow): string[] {
  return uniq(compact([published?.name, name]));
}

export async function setDisabled(app: App, caller: Caller, id: string, disabled: boolean): Promise<void> {
  const teamId = caller.team.id;
  const tool = await ownTool(app, teamId, id);
  if (!tool.published)
    throw new HooklineError("conflict", `The tool ${tool.name} is a draft, which nothing can call. Publish it first.`);
  if (app.catalog.entryOfFlow(id)?.stored.disabled === disabled) return;
  await app.store.tools.setDisabled(teamId, id, disabled);
  await remember(app, () => app.catalog.setDisabled(id, disabled));
  await app.audit.record(teamId, caller, { action: disabled ? "disabled" : "enabled", subject: subjectOf(tool, id) });
}

/** Gives the team with this slug `access` to a tool, or with null takes it away. */
export async function share(app: App, caller: Caller, id: string, slug: string, access: Access | null): Promise<void> {
  const { store, catalog, library, audit } = app;
  const { team } = caller;
  const tool = await ownTool(app, team.id, id);
  if (isBuiltin(tool.name)) throw new HooklineError("bad_request", "Every team has the built-in tools already.");
  if (slug === team.slug) throw new HooklineError("bad_request", "This team owns the tool. Name another team.");
  const live = catalog.entryOfFlow(id);
  if (live && access === "execute") refuseSteered(tool.name, reachOf(catalog, team.id, catalog.versionOf(live)));
  const before = (await store.tools.shares(team.id, id)).find((each) => each.team.slug === slug);
  if (!before && !access) throw new HooklineError("not_found", `The tool is not shared with a team "${slug}".`);
  const other = await store.tools.share(team.id, id, slug, access);
  if (!other) throw new HooklineError("not_found", `There is no team "${slug}". Give its slug, as in its addresses.`);
  await remember(app, () => library.grant({ toolId: id, teamId: other.id, access }));
  if (before?.access === access) return;
  const action = access ? "shared" : "unshared";
  const detail = `With the team ${slug}${access ? `, as ${ACCESS_WORDS[access]}` : ""}`;
  const theirs = { kind: "tool", name: sharedName(team.slug, tool.published?.name ?? tool.name) };
  await Promise.all([
    audit.record(team.id, caller, { action, subject: subjectOf(tool, id), detail }),
    audit.record(other.id, `the team ${team.slug}`, { action, subject: theirs, detail }),
  ]);
}
