import { unsealSteps } from "../../engine/codec";
import type { Progress, RunHandle } from "../../engine/handle";
import { Masker } from "../../engine/masker";
import { formatRunId, parseRunId, type RunRef } from "../../engine/run-id";
import { isUnfinished, type StepResult } from "../../engine/step";
import { failed } from "../../engine/steps";
import { summarise } from "../../engine/view";
import type { Plan } from "../../flow/plan";
import { ownerIn } from "../../flow/tool-name";
import { refuseUnknown } from "../../flow/unknown-args";
import type { CallOutcome, CallRequest, RunServices } from "../../nodes/services";
import type { StoredVersion } from "../../store/flows";
import type { RunWithJournal, StoredRun } from "../../store/runs";
import { HooklineError } from "../../value/error";
import { stringifyJson } from "../../value/json";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { reachOf } from "../tools/reach";
import { veil, type Watched } from "../tools/veil";
import { callWithin, fitsInStep } from "../tools/within";
import { calledWith } from "./triggers";

/** What became of a stored run, with its real answer. */
export function progressOf({ vault }: App, { run, commits }: RunWithJournal): Progress {
  const { steps, secrets } = unsealSteps(commits, vault);
  const { status, error } = summarise(run);
  return { status, error, secrets, answer: steps.find(({ answered }) => answered)?.output };
}

function settled(progress: Progress): Progress | undefined {
  const { status, answer } = progress;
  if (status === "dropped") throw new HooklineError("unavailable", "The called run could not be stored.");
  if (status === "cancelled" && !answer)
    return { ...progress, error: { code: "cancelled", message: "The called run was cancelled." } };
  return answer || !isUnfinished(status) ? progress : undefined;
}

/** What the caller is told of a run, once that has answered or ended. */
async function outcomeOf(app: App, watched: Watched, reached: Progress): Promise<CallOutcome | undefined> {
  const progress = settled(reached);
  const { plan, reach } = watched;
  if (!progress || !plan.isTool) return progress;
  return { ...(reach ? await veil(app, watched, progress) : progress), isTool: true };
}

function triggerOf(target: string, plan: Plan, args: ValueObject): StepResult {
  try {
    if (plan.isTool) refuseUnknown(plan, args);
    return calledWith(plan, args);
  } catch (error) {
    throw error instanceof HooklineError && error.code === "bad_request"
      ? new HooklineError("bad_value", `${target} refused its args. ${error.message}`)
      : error;
  }
}

/** Those of the caller's secrets that another team's run gets in its args, and so must mask. Throws for a bound one. */
function secretsLeaving({ target, args, caller, secrets }: CallRequest): string[] {
  const text = stringifyJson(args);
  const bound = caller.secrets.traced.find(({ finder }) => finder.text(text) !== text);
  if (bound)
    throw new HooklineError("blocked", `${bound.subject} is bound to hosts, so it is not passed to ${target}.`);
  return [...caller.secrets.masker.foundIn(text), ...new Masker(secrets).foundIn(text)];
}

async function begin(app: App, request: CallRequest): Promise<[RunHandle, Watched]> {
  const { id, earlier, target, args, caller } = request;
  const { teamId, flowId, key, origin, mode } = caller;
  const { catalog, library } = app;
  const flows = [...(caller.meta?.parent?.flows ?? []), flowId];
  const { maxCallDepth } = app.settings.limits;
  if (flows.length > maxCallDepth)
    throw new HooklineError("too_large", `Calls are nested more than ${maxCallDepth} deep (HOOKLINE_MAX_CALL_DEPTH).`);

  // When the caller is retried, so is the run that it had called, so that none of that run's steps is done twice.
  let before: RunWithJournal | undefined;
  for (const each of earlier) before ??= await calledRun(app, request, each);
  const ended = before && before.run.ms !== null ? before : undefined;
  const plan = ended && (await catalog.version(ended.run.teamId, ended.run.versionId)).plan;

  // Nothing is awaited from here on, so no run starts after its tool was disabled or taken back.
  const { stored, runnable, reach } = library.target(teamId, target, caller.meta?.guests);
  const retries = plan && ended.run.flowId === runnable.flowId ? { ...ended, plan } : undefined;
  const secrets = reach ? secretsLeaving(request) : request.secrets;
  const trigger = { ...triggerOf(target, runnable.plan, args), secrets };
  const meta = {
    parent: { id: caller.id, key, origin, address: id, flows, teamId: reach && teamId },
    guests: reach ? [...(caller.meta?.guests ?? []), teamId] : caller.meta?.guests,
  };
  const run = app.dispatcher.start(runnable, { mode, trigger, retries, meta, ref: parseRunId(id) });
  if (reach) {
    const actor = `the ${caller.plan.isTool ? "tool" : "flow"} ${caller.plan.name}`;
    library.audit(stored, { id: teamId, slug: catalog.slugOf(teamId) }, actor, `In a ${mode} run`, id, caller.id);
  }
  return [run, { teamId: stored.teamId, plan: runnable.plan, args, reach }];
}

/** A run that has left memory while one of its steps is under way was cancelled, or else taken over. */
async function isCancelled({ engine, store }: App, { id, key, teamId }: CallRequest["caller"]): Promise<boolean> {
  const run = engine.find(key);
  if (run) return run.cancelled;
  const found = await store.runs.get(teamId, parseRunId(id) as RunRef, Number.MAX_SAFE_INTEGER);
  return !found || found.run.status === "cancelled";
}

/** A run that the step has called. That of a shared tool is its owner's. */
async function calledRun(app: App, { target, caller }: CallRequest, id: string): Promise<RunWithJournal | undefined> {
  const slug = ownerIn(target);
  const teamId = slug === undefined ? caller.teamId : app.catalog.teamIdOf(slug);
  return teamId === undefined ? undefined : app.store.runs.get(teamId, parseRunId(id) as RunRef, 0);
}

/** A stored run, as the team `callerId` asked for it. */
export async function watchedIn(
  { catalog, store }: App,
  callerId: string,
  args: ValueObject,
  run: StoredRun,
): Promise<Watched> {
  const { teamId, versionId } = run;
  const { plan } = await catalog.version(teamId, versionId);
  if (teamId === callerId) return { teamId, plan, args };
  const { text } = (await store.flows.version(teamId, versionId)) as StoredVersion;
  return { teamId, plan, args, reach: reachOf(catalog, teamId, { plan, text }) };
}

/** `getApp` is needed because the app is made of these. */
export function createRunServices(getApp: () => App): RunServices {
  return {
    newId: () => formatRunId(getApp().engine.newRef(Date.now())),

    async call(request) {
      const app = getApp();
      const { key } = parseRunId(request.id) as RunRef;
      // If this server lost the caller and has taken it up again, the run that it called may be yet to be stored.
      if (!request.isNew) await app.engine.find(key)?.handle.stored();
      const stored = request.isNew ? undefined : await calledRun(app, request, request.id);
      if (stored)
        return outcomeOf(
          app,
          await watchedIn(app, request.caller.teamId, request.args, stored.run),
          progressOf(app, stored),
        );
      const [child, watched] = await begin(app, request);
      // A caller that was cancelled meanwhile could not yet cancel it.
      if (await isCancelled(app, request.caller)) await app.dispatcher.cancel([key]);
      return outcomeOf(app, watched, await child.until(({ status, answer }) => !!answer || status === "waiting"));
    },

    within(call) {
      const app = getApp();
      const { config, context } = call;
      const entry = app.catalog.entryOf(context.teamId, config.target);
      if (entry?.stored.kind !== "tool") return undefined;
      try {
        const { runnable } = app.library.target(context.teamId, config.target);
        if (!fitsInStep(runnable.plan)) return undefined;
        return callWithin(app, runnable, triggerOf(config.target, runnable.plan, config.args), call);
      } catch (error) {
        return Promise.resolve({ ...failed(error), request: config });
      }
    },

    toolCard: (teamId, name) => getApp().library.card(teamId, name),

    async closeAddress(origin, key) {
      const { store, vault } = getApp();
      const { taken } = await store.runs.signal({ ...(parseRunId(origin) as RunRef), id: origin }, key, "");
      return taken && vault.open(taken);
    },
  };
}
