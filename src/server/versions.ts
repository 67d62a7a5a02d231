import { compileFlow } from "../flow/compile";
import { type FlowFile, formatFlow } from "../flow/file";
import { isError } from "../flow/problem";
import { parseRef, restoredInto } from "../flow/version";
import type { FlowKind, Remark } from "../store/flows";
import type { HistoryEntry, VersionEntry } from "../store/versions";
import { HooklineError } from "../value/error";
import type { App } from "./app";
import { fromFlowText, toFlowText } from "./catalog";
import { remember } from "./changes/remember";
import { checkOptions, draftAt, getFlow, type Publication, refuseBuiltin, saveDraft, unlessRefused } from "./drafts";

export type Version = { flow: FlowFile } & (
  | { kind: "draft"; revision: number }
  | ({ kind: "kept" } & HistoryEntry)
  | ({ kind: "version" } & VersionEntry)
);

export function noSuch(what: string, kind: FlowKind): HooklineError {
  return new HooklineError("not_found", `This ${kind} has no ${what}.`);
}

/** `name` is read by `parseRef`. */
export async function getVersion(app: App, teamId: string, id: string, name: string): Promise<Version> {
  const ref = parseRef(name);
  const { kind, draft, revision, published } = await getFlow(app, teamId, id);
  if (ref.kind === "draft") return { kind: "draft", revision, flow: fromFlowText(draft) };
  if (ref.kind === "kept") {
    const found = await app.store.versions.getKept(teamId, id, ref.number);
    if (!found) throw noSuch(`kept draft k${ref.number}`, kind);
    const { text, ...entry } = found;
    return { kind: "kept", ...entry, flow: fromFlowText(text) };
  }
  const number = ref.kind === "live" ? published?.version : ref.number;
  const found = number && (await app.store.versions.get(teamId, id, number));
  if (!found) throw noSuch(number ? `version ${number}` : "live version", kind);
  const { text, ...entry } = found;
  return { kind: "version", ...entry, flow: fromFlowText(text) };
}

/** Publishes an earlier version again, under the next number. The draft is left as it is. */
export async function rollBack(
  app: App,
  teamId: string,
  id: string,
  name: string,
  remark: Remark,
): Promise<Publication> {
  refuseBuiltin(app, teamId, id);
  const version = await getVersion(app, teamId, id, name);
  if (version.kind !== "version")
    throw new HooklineError(
      "bad_request",
      "Only a published version can be rolled back to. A draft must be published.",
    );
  const { flow, number } = version;
  const problems = compileFlow(flow, checkOptions(app, teamId)).problems.filter(isError);
  if (problems.length > 0) return { problems };
  const result = await app.store.flows.rollBack(teamId, id, number, toFlowText(flow), remark);
  if (result === "name_taken")
    throw new HooklineError(
      "conflict",
      `Version ${number} is named "${flow.name}", and another flow or tool now has that name. Restore it into the draft and publish that.`,
    );
  const route = unlessRefused(result);
  await remember(app, () => app.catalog.put(route));
  return { version: route.number as number };
}

export async function keepDraft(
  { store }: App,
  teamId: string,
  id: string,
  flow: FlowFile,
  remark: Remark,
): Promise<string> {
  return `k${unlessRefused(await store.versions.keep(teamId, id, formatFlow(flow), remark)).number}`;
}

/** Replaces the draft at `revision`. Gives the name of the kept draft that brings back what was replaced. */
export async function restore(
  app: App,
  teamId: string,
  id: string,
  revision: number,
  name: string,
  author: string,
): Promise<string> {
  const { flow } = await getVersion(app, teamId, id, name);
  const draft = await draftAt(app, teamId, id, revision);
  const kept = await keepDraft(app, teamId, id, draft, { note: "The draft before a restore", author });
  await saveDraft(app, teamId, id, revision, restoredInto(draft, flow));
  return kept;
}
