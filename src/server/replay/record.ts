import { isEmpty, pick, sortBy } from "lodash-es";
import { readingSteps } from "../../engine/codec";
import type { Masker } from "../../engine/masker";
import { breathe, paced } from "../../engine/pace";
import { formatRunId } from "../../engine/run-id";
import { isInner, mergeSteps, type Step, type StepResult } from "../../engine/step";
import { ERROR } from "../../flow/file";
import type { PlanNode } from "../../flow/plan";
import type { KeptStep, RecordedReply, SavedTest } from "../../flow/saved-test";
import { stepKey } from "../../flow/scope";
import { mainOf } from "../../nodes/define";
import { credentialsIn } from "../../nodes/message/credentials";
import type { RunWithJournal } from "../../store/runs";
import { findFiles } from "../../value/files";
import { toText } from "../../value/json";
import type { Value, ValueObject } from "../../value/value";
import type { Cleaned } from "./clean";
import { rawOf } from "./opening";
import { type Played, play, type Stage } from "./play";
import { CANCELLED } from "./stand-ins";
import type { Subject } from "./subject";

export interface Origin extends Pick<SavedTest, "databases"> {
  baseUrl: string;
  /** Knows the team's secrets as they are now, which may be more than when the run was stored. */
  masker: Masker;
}

/** These come with a reply. Any other error of a step that has one is from its outputs or its checks. */
const ABOUT_THE_REPLY = ["http_status", "pagination", "too_large", "bad_response"];
const MOST_ATTEMPTS = 10;

/** What a step's runner gave, before the node's outputs and checks. */
function givenBy({ definition, extract, given }: PlanNode, { output = {}, error, port, status }: Step): StepResult {
  const checked = mainOf(definition, output) !== undefined && !ABOUT_THE_REPLY.includes(error?.code ?? "");
  const failure = status === "succeeded" ? undefined : (error ?? CANCELLED);
  return {
    output: extract ? (pick(output, given) as ValueObject) : output,
    error: failure && !checked ? { code: failure.code, message: failure.message } : undefined,
    port,
  };
}

function replyOf(node: PlanNode, step: Step): RecordedReply {
  const purposes = step.calls?.map(({ purpose }) => purpose) ?? [];
  const tries = purposes.reduce((most, each) => Math.max(most, Number(/\btry (\d+)/.exec(each)?.[1] ?? 1)), 1);
  return {
    step: stepKey(step.node, step.turn),
    type: node.definition.type,
    ...givenBy(node, step),
    tries: tries > 1 ? tries : undefined,
    redirected: purposes.some((each) => each.includes("redirect")) || undefined,
  };
}

/** A run shows a header such as X-API-Key as its caller sent it. A flow file is passed around more freely. */
function callerKeys(trigger: Step | undefined): string[] {
  const headers = Object.entries(trigger?.output?.headers ?? {}).map(([key, value]) => ({ key, value: toText(value) }));
  return credentialsIn(headers).secrets;
}

function hasEnded({ status }: Step): boolean {
  return status === "succeeded" || status === "failed";
}

/** The first node that went another way in the replay than it really did, as one does that looks into a secret. */
function strayNode({ plan }: Subject, played: Played, real: Map<string, Step>): string | undefined {
  if (played.effects.outcome.status === "refused") return plan.trigger.id;
  const stray = played.lines.find((line) => {
    const step = real.get(stepKey(line.node, line.turn));
    if (!step || !hasEnded(step) || !hasEnded(line) || line.inherited) return false;
    // The engine takes a failure that ends the run to be known from the start, so none can be kept.
    if (step.error && !plan.graph.hasLinkFrom((plan.byId.get(step.node) as PlanNode).index, ERROR)) return false;
    return step.port !== line.port || step.error?.code !== line.error?.code;
  });
  return stray?.node;
}

function keptBySettings(subject: Subject, id: string, steps: Step[]): KeptStep[] {
  const settings = subject.settingsHash(id);
  if (id === subject.plan.trigger.id) return [{ step: id, settings }];
  return steps
    .filter((step) => step.node === id && hasEnded(step))
    .map(({ turn, output, error, port, variables, state }) => ({
      ...{ step: stepKey(id, turn), settings, output, port, variables, state },
      error: error && { code: error.code, message: error.message },
    }));
}

/**
 * Makes a recording of a finished run from its masked steps alone. It replays the run's own version, to find the steps
 * that cannot be worked out again, and what is expected is what that replay did. So an unchanged flow always passes.
 */
export async function record(
  own: Subject,
  { run, commits }: RunWithJournal,
  { baseUrl, masker: known, databases }: Origin,
  stage: Stage,
  clean = (_own: Subject, steps: Step[]): Cleaned => ({ steps, secrets: [] }),
): Promise<{ recording: SavedTest; played: Played }> {
  const { plan } = own;
  // A node's reply stands for all the steps within its own.
  const lines = (await paced(readingSteps(commits))).filter((line) => line.status !== "earlier" && !isInner(line));
  await breathe();
  const cleaned = clean(own, mergeSteps(lines));
  const masker = known.with([...callerKeys(lines.find(({ node }) => node === plan.trigger.id)), ...cleaned.secrets]);
  const steps = cleaned.steps.map((step) => ({
    ...step,
    ...(masker.value(pick(step, "output", "memory", "variables", "state") as ValueObject) as Partial<Step>),
    error: step.error && { ...step.error, message: masker.text(step.error.message) },
  }));
  await breathe();
  const real = new Map<string, Step>(steps.map((step) => [stepKey(step.node, step.turn), step]));
  const nodeOf = (step: Step): PlanNode => plan.byId.get(step.node) as PlanNode;
  // A pin counts as a reply, and any other node does its own work.
  const done = steps.filter((step) => step.status !== "skipped" && (!step.pinned || nodeOf(step).uses));
  const original = new Map(done.map((step) => [stepKey(step.node, step.turn), givenBy(nodeOf(step), step)]));
  const endedAt = new Map(lines.map((line, place) => [stepKey(line.node, line.turn), place]));
  const replies = done.filter((step) => nodeOf(step).uses).map((step) => replyOf(nodeOf(step), step));
  const { output: { raw, ...output } = {}, memory } = real.get(plan.trigger.id) ?? {};
  const connections = plan.nodes.flatMap(({ uses }) => uses?.connection ?? []);

  const id = formatRunId(run);
  const draft = {
    name: id,
    run: { id, time: new Date(run.startedAt).toISOString(), appId: run.flowId, baseUrl },
    trigger: {
      type: plan.trigger.definition.type,
      output: raw === undefined || raw === rawOf(output) ? output : { ...output, raw },
    },
    memory: memory as SavedTest["memory"],
    databases: pick(databases, connections) as SavedTest["databases"],
    replies: sortBy(replies, ({ step }) => endedAt.get(step)),
    kept: [] as KeptStep[],
    expect: { outcome: { status: run.status } },
  };
  let played = await play(own, draft, stage, original);
  for (let attempt = 1; attempt < MOST_ATTEMPTS; attempt++) {
    await breathe();
    const stray = strayNode(own, played, real);
    if (stray === undefined) break;
    draft.kept.push(...keptBySettings(own, stray, steps));
    played = await play(own, draft, stage, original);
  }

  const { used, kept } = played.standIns;
  const some = <T>(value: T): T | undefined => (isEmpty(value) ? undefined : value);
  const recording: SavedTest = {
    ...draft,
    databases: some(draft.databases),
    replies: some(
      draft.replies.flatMap((reply) =>
        used.has(reply.step) ? { ...reply, output: some(reply.output), under: some(used.get(reply.step)) } : [],
      ),
    ),
    kept: some([...draft.kept, ...kept]),
    expect: played.effects,
  };
  const files = findFiles(recording as unknown as Value).map(([path]) => path);
  return { recording: { ...recording, files: some(files) }, played };
}
