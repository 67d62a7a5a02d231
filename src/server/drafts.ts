import { type CompileOptions, compileFlow } from "../flow/compile";
import { type FlowFile, NAME, NAME_RULE } from "../flow/file";
import { isError, type Problem } from "../flow/problem";
import { isBuiltin } from "../flow/tool-name";
import type { FlowKind, Refusal, Remark, StoredFlow } from "../store/flows";
import type { Store } from "../store/store";
import { HooklineError } from "../value/error";
import type { App } from "./app";
import { fromFlowText, toFlowText, toNewFlow } from "./catalog";
import { remember } from "./changes/remember";
import { failingTests } from "./replay/tests";
import { followUp } from "./runs/retention";

const REFUSALS: Record<Refusal, [HooklineError["code"], string]> = {
  not_found: ["not_found", "There is no such flow or tool. It may have been deleted."],
  stale: ["conflict", "This flow was changed elsewhere since you opened it."],
  name_taken: ["bad_request", "Another flow or tool already has this name."],
  other_kind: ["bad_request", "A flow cannot become a tool, nor a tool a flow. Create a new one."],
};

export function unlessRefused<T>(result: T | Refusal, kind: FlowKind = "flow"): T {
  if (typeof result !== "string") return result;
  const [code, message] = REFUSALS[result as Refusal];
  throw new HooklineError(code, message.replace(/^This flow/, `This ${kind}`));
}

function checkName({ name, kind }: FlowFile): void {
  if (!NAME.test(name)) throw new HooklineError("bad_request", `A ${kind ?? "flow"}'s name must ${NAME_RULE}.`);
}

export function refuseBuiltin({ catalog }: App, teamId: string, id: string): void {
  const stored = catalog.entryOfFlow(id)?.stored;
  if (stored?.teamId === teamId && isBuiltin(stored.name))
    throw new HooklineError("forbidden", "A built-in tool cannot be changed or deleted. It can be disabled.");
}

/** Why `publishAll` refused this file. */
export async function clashOf(store: Store, teamId: string, { name, kind }: FlowFile): Promise<HooklineError> {
  const held = (await store.flows.get(teamId, (await store.flows.idOf(teamId, name)) as string)) as StoredFlow;
  const cause =
    held.kind === (kind ?? "flow")
      ? `is the new name of a ${held.kind} that is live under another. Publish or rename that draft in the editor first.`
      : `is the name of a ${held.kind} on this server. Rename one of the two.`;
  return new HooklineError("conflict", `Nothing was published: "${name}" ${cause}`);
}

export async function getFlow({ store }: App, teamId: string, id: string): Promise<StoredFlow> {
  return unlessRefused((await store.flows.get(teamId, id)) ?? "not_found");
}

export async function createFlow({ store, vault }: App, teamId: string, flow: FlowFile): Promise<string> {
  checkName(flow);
  const created = toNewFlow(flow, vault);
  unlessRefused(await store.flows.create(teamId, created));
  return created.id;
}

/** A draft is saved whatever problems it has. Only its name must be usable, since flows are found by it. */
export async function saveDraft(app: App, teamId: string, id: string, revision: number, flow: FlowFile): Promise<void> {
  refuseBuiltin(app, teamId, id);
  checkName(flow);
  unlessRefused(await app.store.flows.save(teamId, id, revision, toFlowText(flow)), flow.kind);
}

export function checkOptions({ keyring, settings }: Pick<App, "keyring" | "settings">, teamId: string): CompileOptions {
  return { ...keyring.namesOf(teamId), maxNodes: settings.limits.maxNodes, inCluster: !!settings.databaseUrl };
}

export async function draftAt(app: App, teamId: string, id: string, revision: number): Promise<FlowFile> {
  const stored = await getFlow(app, teamId, id);
  return fromFlowText(unlessRefused(stored.revision === revision ? stored : "stale", stored.kind).draft);
}

export type Publication = { version: number; problems?: undefined } | { version?: undefined; problems: Problem[] };

export async function publishDraft(
  app: App,
  teamId: string,
  id: string,
  revision: number,
  remark?: Remark,
): Promise<Publication> {
  refuseBuiltin(app, teamId, id);
  const flow = await draftAt(app, teamId, id, revision);
  const errors = compileFlow(flow, checkOptions(app, teamId)).problems.filter(isError);
  const problems = errors.length > 0 ? errors : await failingTests(app, teamId, flow);
  if (problems.length > 0) return { problems };
  const route = unlessRefused(await app.store.flows.publish(teamId, id, revision, remark), flow.kind);
  await remember(app, () => app.catalog.put(route));
  return { version: route.number as number };
}

export async function unpublish(app: App, teamId: string, id: string): Promise<void> {
  refuseBuiltin(app, teamId, id);
  await app.store.flows.unpublish(teamId, id);
  await remember(app, () => app.catalog.remove(id));
}

/** Runs are deleted in batches of this many, between which webhooks are served. */
const DELETE_BATCH = 500;

export async function deleteFlow(app: App, teamId: string, id: string): Promise<void> {
  await getFlow(app, teamId, id);
  await unpublish(app, teamId, id);
  const starting = app.engine.runs().flatMap(({ course: { context } }) => (context.flowId === id ? context.key : []));
  for (let keys = starting; ; ) {
    await app.dispatcher.cancel(keys);
    keys = await app.store.runs.unfinished(teamId, id, undefined, DELETE_BATCH);
    if (keys.length === 0) break;
  }
  for (let more = true; more; )
    more = (await followUp(app, await app.store.retention.deleteOfFlow(teamId, id, DELETE_BATCH))) > 0;
  await app.store.flows.delete(teamId, id);
}
