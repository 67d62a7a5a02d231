import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { freeName } from "../../flow/edit";
import { type FlowFile, formatBehaviour } from "../../flow/file";
import { builtInUsers } from "../../nodes/database/built-in";
import { NOT_IN_CLUSTER } from "../../nodes/database/target";
import { fromRoot } from "../../root";
import type { StoredFlow } from "../../store/flows";
import { HooklineError } from "../../value/error";
import { stringifyJson } from "../../value/json";
import { subjectOf } from "../audit/audit";
import { fromFlowText } from "../catalog";
import { createFlow, getFlow, publishDraft } from "../drafts";
import { putCredential } from "./credentials";
import { type Acting, record } from "./record";
import { procedure, router } from "./trpc";

/** Starts the name of an example that only stands in for an outside service. */
const STAND_IN = "sample_";

function hooksOf(team: string): string {
  return `<<baseUrl>>/hooks/${team}/`;
}

/** In their files they call each other in the team `main`. */
async function readExamples(team: string): Promise<FlowFile[]> {
  const folder = fromRoot("examples");
  const files = (await readdir(folder)).filter((name) => name.endsWith(".json")).sort();
  return Promise.all(
    files.map(async (name) =>
      fromFlowText((await readFile(join(folder, name), "utf8")).replaceAll(hooksOf("main"), hooksOf(team))),
    ),
  );
}

function isUnchanged({ draft }: StoredFlow, example: FlowFile): boolean {
  return formatBehaviour(fromFlowText(draft)) === formatBehaviour(example);
}

/** The examples that `flow` calls on this server, so that it works with no network. */
function calledBy(flow: FlowFile, all: FlowFile[], team: string): FlowFile[] {
  const text = stringifyJson(flow.nodes);
  return all.filter(({ name }) => text.includes(hooksOf(team) + name));
}

/** A cluster has no built-in database, for the example or for one that it calls. */
function worksHere({ app, caller }: Acting, flow: FlowFile, all: FlowFile[]): boolean {
  return !app.postgres || [flow, ...calledBy(flow, all, caller.team.slug)].flatMap(builtInUsers).length === 0;
}

const AS_EXAMPLE = { detail: "From an example" };

async function create(ctx: Acting, flow: FlowFile): Promise<string> {
  const id = await createFlow(ctx.app, ctx.caller.team.id, flow);
  await record(ctx, "created", subjectOf(flow, id), AS_EXAMPLE);
  return id;
}

/**
 * Makes `called` answer `caller`, and says whether that took publishing it. A draft that someone has changed is theirs
 * to publish. The token of one that is not open reaches `caller` as the secret NAME_TOKEN.
 */
async function provide(ctx: Acting, called: FlowFile, caller: FlowFile): Promise<boolean> {
  const [app, teamId] = [ctx.app, ctx.caller.team.id];
  const id = (await app.store.flows.idOf(teamId, called.name)) ?? (await create(ctx, called));
  const stored = await getFlow(app, teamId, id);
  const { published, revision, token } = stored;
  const publishes = !published && isUnchanged(stored, called);
  if (publishes && (await publishDraft(app, teamId, id, revision)).version)
    await record(ctx, "published", subjectOf(called, id), AS_EXAMPLE);

  const name = `${called.name.toUpperCase()}_TOKEN`;
  const isSet = app.keyring.secretsOf(teamId).get(name) !== undefined;
  if (stringifyJson(caller.nodes).includes(`<<secrets.${name}>>`) && (publishes || !isSet))
    await putCredential(ctx, "secret", { name, value: app.vault.open(token), hosts: [] }, true);
  return publishes;
}

export const examples = router({
  /** The simplest first. */
  list: procedure.query(async ({ ctx }) => {
    const all = await readExamples(ctx.caller.team.slug);
    return all
      .filter((flow) => !flow.name.startsWith(STAND_IN) && worksHere(ctx, flow, all))
      .sort((a, b) => a.nodes.length - b.nodes.length)
      .map(({ kind = "flow" as const, name, displayName, description, nodes }) => ({
        kind,
        name,
        displayName,
        description,
        types: [...new Set((kind === "tool" ? nodes.slice(1, -1) : nodes).map(({ type }) => type))],
      }));
  }),

  /** Adds the example as a draft, unless it is there unchanged, and publishes those that it calls. */
  add: procedure.input(z.object({ name: z.string() })).mutation(async ({ ctx, input }) => {
    const { app, teamId } = ctx;
    const { slug } = ctx.caller.team;
    const all = await readExamples(slug);
    const example = all.find(({ name }) => name === input.name);
    if (!example) throw new HooklineError("not_found", `There is no example "${input.name}".`);
    if (!worksHere(ctx, example, all)) throw new HooklineError("bad_request", NOT_IN_CLUSTER);
    const published: string[] = [];
    for (const called of calledBy(example, all, slug))
      if (await provide(ctx, called, example)) published.push(called.name);
    const id = await app.store.flows.idOf(teamId, example.name);
    if (id && isUnchanged(await getFlow(app, teamId, id), example)) return { id, published };
    const name = freeName(example.name, new Set((await app.store.flows.list(teamId)).map((flow) => flow.name)));
    return { id: await create(ctx, { ...example, name }), published };
  }),
});
