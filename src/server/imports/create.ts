import type { ImportNote } from "../../import/imported";
import type { FileReport } from "../../import/report";
import { HooklineError } from "../../value/error";
import { authorOf } from "../accounts/caller";
import { type Acting, record } from "../api/record";
import { subjectOf } from "../audit/audit";
import { asNew } from "../catalog";
import { remember } from "../changes/remember";
import type { Choices, Holdings, Reading } from "./jobs";
import { offThread } from "./thread";

export interface ImportReport {
  files: (FileReport & { id: string; published: boolean })[];
  /** Those that were added. */
  secrets: { name: string; hosts: readonly string[] }[];
  notes: ImportNote[];
}

const DETAIL = "Imported";

async function holdingsOf({ app: { store, keyring, settings }, caller: { team } }: Acting): Promise<Holdings> {
  const secrets = keyring.secretsOf(team.id);
  const flows = await store.flows.list(team.id);
  return {
    ...keyring.namesOf(team.id),
    secrets: secrets.list.map((each) => ({ ...each, value: secrets.get(each.name) as string })),
    names: flows.flatMap(({ name, published }) => [name, published?.name ?? name]),
    maxNodes: settings.limits.maxNodes,
    inCluster: !!settings.databaseUrl,
  };
}

/** Stores all the flows, tools and secrets of an import, or none. */
export async function createImport(ctx: Acting, input: Reading & Choices): Promise<ImportReport> {
  const { app, caller } = ctx;
  const teamId = caller.team.id;
  const { files, secrets, notes } = await offThread(teamId, "prepare", { ...input, held: await holdingsOf(ctx) });
  const flows = files.map(({ text, publish }) => ({ ...asNew(text, app.vault), publish }));
  const sealed = secrets.map((secret) => app.keyring.seal(teamId, "secret", secret));
  const routes = await app.store.flows.createAll(teamId, flows, sealed, { author: authorOf(caller), note: DETAIL });
  if (routes === "name_taken")
    throw new HooklineError("conflict", "Nothing was imported, since one of the names was taken meanwhile. Try again.");
  await remember(app, () => {
    for (const secret of sealed) app.keyring.open(secret);
    for (const route of routes) app.catalog.put(route);
  });
  await Promise.all([
    ...secrets.map(({ name }) => record(ctx, "created", { kind: "secret", name }, { detail: DETAIL })),
    ...flows.flatMap((flow) => [
      record(ctx, "created", subjectOf(flow, flow.id), { detail: DETAIL }),
      flow.publish && record(ctx, "published", subjectOf(flow, flow.id), { detail: "Version 1" }),
    ]),
  ]);
  return {
    files: files.map(({ report, publish }, i) => ({ ...report, id: flows[i]?.id as string, published: publish })),
    secrets: secrets.map(({ name, hosts }) => ({ name, hosts })),
    notes,
  };
}
