import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readSteps } from "../../engine/codec";
import { RunHandle } from "../../engine/handle";
import { Journal } from "../../engine/journal";
import { Masker } from "../../engine/masker";
import { breathe } from "../../engine/pace";
import { Run } from "../../engine/run";
import { Secrets } from "../../engine/secrets";
import { mergeSteps, type RunError, type Step } from "../../engine/step";
import type { Course } from "../../engine/walker";
import type { Effects, SavedTest } from "../../flow/saved-test";
import { parseStepKey, RunData, stepKey } from "../../flow/scope";
import { createEvaluator } from "../../nodes/code/evaluate";
import type { Payload } from "../../nodes/message/body";
import type { Pair } from "../../nodes/message/rows";
import type { RunContext } from "../../nodes/runner";
import type { Services } from "../../nodes/services";
import type { JsSandbox } from "../../sandbox/js/sandbox";
import type { OsSandbox } from "../../sandbox/os/sandbox";
import type { Files } from "../../store/files";
import type { Commit } from "../../store/runs";
import { Vault } from "../../store/vault";
import { reviveFiles } from "../../value/files";
import type { ValueObject } from "../../value/value";
import { keptSteps, refusalOf, triggerOf } from "./opening";
import { Queue, RANK } from "./queue";
import { ScratchFiles } from "./scratch-files";
import { type Gap, plain, type StandInOptions, StandIns } from "./stand-ins";
import { steadied } from "./steady";
import type { Subject } from "./subject";
import { viewMessage } from "./views";

const MAX_REPLAY_BYTES = 32 * 2 ** 20;
const LONG_COMMIT = 2 ** 16;

/** All that a replay is lent. There is no network, store or secret in it. */
export interface Stage extends Pick<Services, "jsSandbox" | "osSandbox" | "limits"> {
  teamId: string;
  /** Ends the replay when its time is up. */
  signal: AbortSignal;
  /** The bytes of the recorded files. */
  files?: Pick<Files, "read">;
}

export interface Played {
  effects: Effects;
  error?: RunError;
  gaps: Gap[];
  /** Whether the run came to its end, rather than stop at a gap or run out of time. */
  ended: boolean;
  /** The nodes that were not worked out again, since the recording has their results. */
  unchecked: string[];
  /** Its journal, masked. */
  lines: Step[];
  standIns: StandIns;
}

export const OUT_OF_TIME = "The replay ran out of time.";

function servicesOf(stage: Stage, files: ScratchFiles, queue: Queue, time: number): Services {
  const inJs: JsSandbox["run"] = (script, host) =>
    stage.jsSandbox.run({ ...script, source: steadied(script.source, time) }, host);
  const inOs: OsSandbox["run"] = (job, host) => stage.osSandbox.run(job, { ...host, installs: false });
  const inTurn: JsSandbox["run"] = (script, host) => queue.add(RANK.expression, () => inJs(script, host));
  const lent: Partial<Record<keyof Services, unknown>> & Pick<Services, "evaluatorFor"> = {
    files,
    limits: stage.limits,
    jsSandbox: { run: inJs },
    osSandbox: { run: inOs },
    evaluatorFor: (context) => createEvaluator({ run: inTurn } as JsSandbox, context),
  };
  return lent as Services;
}

/** A tool answers with its result, and a flow with a message. */
function viewAnswer({ result, status, headers, body }: ValueObject): ValueObject {
  if (result !== undefined) return { result };
  return { status: status as number, ...viewMessage(headers as Pair[], body as Payload) };
}

function effectsOf(lines: Step[], outcome: Effects["outcome"]): Effects {
  const steps = mergeSteps(lines);
  const requests = steps.flatMap(({ node, turn, request }) => (request ? [[stepKey(node, turn), request]] : []));
  const answer = steps.find(({ answered }) => answered)?.output;
  const state = lines.flatMap((line) => (line.repeats ? [] : Object.entries(line.state ?? {})));
  return {
    requests: requests.length > 0 ? Object.fromEntries(requests) : undefined,
    answer: answer && viewAnswer(answer),
    state: state.length > 0 ? Object.fromEntries(state) : undefined,
    outcome,
  } as Effects;
}

/** Runs a flow on the real engine against a recording, with a journal that stays in memory. */
export async function play(
  subject: Subject,
  written: SavedTest,
  stage: Stage,
  original?: StandInOptions["original"],
): Promise<Played> {
  await breathe();
  const recording = written.files ? plain<SavedTest>(written) : written;
  reviveFiles(recording, written.files);
  const time = Date.parse(recording.run.time);
  const plan = { ...subject.plan, clock: () => subject.plan.clock(time) };
  const queue = new Queue();
  const files = new ScratchFiles(MAX_REPLAY_BYTES, stage.files);
  const standIns = new StandIns(subject, recording, { queue, files, hasFiles: !!stage.files, original });
  const { gaps } = standIns;
  const past = keptSteps(subject, recording, standIns.replies.renamed);
  const unchecked = [...new Set([...past.values()].map(({ node }) => node))];
  const unstarted = { gaps, unchecked, lines: [], standIns };

  if (recording.trigger.type !== plan.trigger.definition.type) {
    gaps.push({ reason: `The run was started by a ${recording.trigger.type}.` });
    return { ...unstarted, ended: false, effects: { outcome: { status: "unknown" } } };
  }
  const trigger = triggerOf(recording);
  const error = past.delete(plan.trigger.id) ? undefined : refusalOf(subject, trigger.output);
  if (error) return { ...unstarted, error, ended: true, effects: { outcome: { status: "refused", code: error.code } } };
  if (subject.readsState && !recording.memory?.state)
    gaps.push({ step: plan.trigger.id, reason: "The flow's state at the time is not recorded.", passedOver: "state" });

  const commits: Commit[] = [];
  let committing = 0;
  const home = {
    // Each commit lets the server see to its webhooks.
    async commit(commit: Commit): Promise<void> {
      commits.push(commit);
      committing++;
      await breathe();
      committing--;
    },
    files: files as unknown as Files,
    vault: new Vault(randomBytes(32)),
    maxRunBytes: MAX_REPLAY_BYTES,
  };
  const { id, appId, baseUrl } = recording.run;
  // It has no node's id in it, so that a rename changes nothing.
  const resumeUrl = (key: string): string => [`${baseUrl}/resume/replay`, ...(parseStepKey(key).turn ?? [])].join("-");
  const startedAt = Date.now();
  const context: RunContext = {
    ...{ id, origin: id, key: 0, plan, mode: "test", startedAt, resumeUrl, secrets: new Secrets([]) },
    // The sandboxes take flows in turns, and all replays count as one.
    ...{ teamId: stage.teamId, flowId: "replay" },
  };
  const course: Course = {
    ...{ plan, startedAt, context, trigger, past, offered: true, runners: standIns.runners },
    data: new RunData(plan, { appId, runId: id, baseUrl, secret: subject.secret, resumeUrl }),
    services: servicesOf(stage, files, queue, time),
  };
  const handle = new RunHandle(id, { status: "new" });
  const journal = new Journal(home, Masker.none, 0, 0, {});
  const run = new Run(handle, journal, course, { onProgress: () => undefined, onLeave: () => undefined });

  const done = new AbortController();
  const late = once(stage.signal, "abort", { signal: done.signal }).catch(() => undefined);
  if (!stage.signal.aborted) run.advance();
  while (!handle.ended && !stage.signal.aborted) {
    await breathe();
    if (committing > 0 || run.due) continue;
    const job = queue.next();
    if (!job) break;
    await Promise.race([job, late]);
  }
  done.abort();
  const { ended, progress } = handle;
  if (!ended && stage.signal.aborted) gaps.push({ reason: OUT_OF_TIME });
  run.cancel();
  await journal.sync();

  const lines: Step[] = [];
  for (const commit of commits) {
    for (const line of readSteps([commit], false)) lines.push(line);
    if (commit.steps.length > LONG_COMMIT) await breathe();
  }
  const failure = ended ? progress.error : undefined;
  const outcome = { status: ended ? progress.status : "unknown", node: failure?.node, code: failure?.code };
  const masked = failure && lines.findLast((line) => line.node === failure.node && line.error)?.error;
  return { ...unstarted, lines, ended, error: masked, effects: effectsOf(lines, outcome) };
}
