import type { Plan } from "../flow/plan";
import { type Memory, RunData, type RunFacts } from "../flow/scope";
import type { RunContext, Runners } from "../nodes/runner";
import type { Services } from "../nodes/services";
import type { Loaded } from "../store/claims";
import type { NewRun, RunMeta, RunWithJournal, StoredCommit } from "../store/runs";
import { getPath } from "../value/path";
import { chatAfter } from "./chat";
import { readSteps, unsealSteps } from "./codec";
import { type Progress, RunHandle } from "./handle";
import { Journal, type JournalHome, type Ties } from "./journal";
import { inherit, type Recollection, standIn } from "./past";
import { Roster } from "./roster";
import { Run, type RunEvents } from "./run";
import { createRunRefs, formatRunId, type Lane, type RunRef } from "./run-id";
import type { Secrets } from "./secrets";
import { mergeSteps, type RunMode, type Step, type StepResult } from "./step";
import type { Course } from "./walker";

/** One version of a flow, ready to run. */
export interface Runnable {
  teamId: string;
  flowId: string;
  versionId: number;
  plan: Plan;
}

export interface EngineOptions extends JournalHome {
  runners: Runners;
  services: Services;
  baseUrl: string;
  /** A team's secrets as they are now. A run keeps those that it started with, so that it masks what it reads. */
  secretsOf(teamId: string): Secrets;
  resumeUrl(origin: string, key: string): string;
  /** The highest key of any stored run. */
  lastKey: number;
  lane?: Lane;
  /** After each commit of each run. */
  onProgress?(context: RunContext, progress: Progress): void;
}

/** An earlier run, and the nodes whose steps are taken from it. */
export interface StandIn extends RunWithJournal {
  /** From each one's id in that run to its id now. */
  nodes: Map<string, string>;
}

export interface StartOptions {
  mode: RunMode;
  /** Not needed in a retry, which inherits it. */
  trigger?: StepResult;
  /** By default a new one. */
  ref?: RunRef;
  /** Stored with the run's first commit, so that a repeated delivery finds it. */
  dedupe?: string;
  meta?: RunMeta;
  queue?: NewRun["queue"];
  /** A run that did not succeed, whose finished steps are taken over, and the plan that it ran. */
  retries?: RunWithJournal & { plan: Plan };
  /** For a node that is run alone. A node before it that reaches outside, and has no step here, is skipped. */
  standIns?: StandIn[];
}

/** Starts and resumes runs, and knows those that are in memory. */
export class Engine {
  readonly newRef: (now: number) => RunRef;
  private readonly active = new Roster<Run>();
  /** The handles of runs that are not in memory, for as long as someone watches them. */
  private readonly dormant = new Map<number, RunHandle>();
  private readonly events: RunEvents;

  constructor(private readonly options: EngineOptions) {
    this.newRef = createRunRefs(options.lastKey, options.lane);
    this.events = {
      onProgress: ({ course, handle }) => options.onProgress?.(course.context, handle.progress),
      onLeave: (run) => {
        const { key, handle } = run;
        this.active.delete(run);
        if (!handle.ended && handle.watched) this.keepWhileWatched(key, handle);
      },
    };
  }

  get load(): number {
    return this.active.size;
  }

  find(key: number): Run | undefined {
    return this.active.get(key);
  }

  runs(): Run[] {
    return this.active.all();
  }

  /** The handles, by key, of the runs that someone watches and that are not in memory. */
  watched(): ReadonlyMap<number, RunHandle> {
    return this.dormant;
  }

  /** The handle of an unfinished run, wherever that is. It must be watched or held at once. */
  handleOf(ref: RunRef): RunHandle {
    return (
      this.find(ref.key)?.handle ??
      this.dormant.get(ref.key) ??
      this.keepWhileWatched(ref.key, new RunHandle(formatRunId(ref), { status: "waiting" }))
    );
  }

  facts({ flowId, teamId }: Runnable, runId: string, resumeUrl?: RunFacts["resumeUrl"]): RunFacts {
    return {
      appId: flowId,
      runId,
      baseUrl: this.options.baseUrl,
      secret: this.options.secretsOf(teamId).get,
      resumeUrl,
    };
  }

  start(flow: Runnable, options: StartOptions): RunHandle {
    const { mode, trigger, ref: given, dedupe, queue, retries, meta, standIns } = options;
    const startedAt = Date.now();
    const { key, token } = given ?? this.newRef(startedAt);
    const { flowId, versionId, plan } = flow;
    const retryOf = retries && formatRunId(retries.run);
    const origin = retries && (retries.run.origin ?? retryOf);
    const row: NewRun = { token, flowId, versionId, mode, startedAt, dedupe, retryOf, origin, meta, queue };
    const ties = tiesOf(plan, mode, meta);
    const journal = new Journal(this.options, this.options.secretsOf(flow.teamId).masker, key, 0, ties, row);
    const context = this.contextOf(flow, { key, token, mode, origin, meta, startedAt });
    const course = this.courseOf(flow, context, trigger);
    if (retries)
      Object.assign(course, inherit(mergeSteps(this.reopen(retries.commits, journal)), retries.plan, plan, journal));
    if (standIns && meta?.part) {
      const steps = standIns.flatMap(({ nodes, run, commits }) => {
        // A live run's masked data is opened only to finish that run.
        const borrowed = run.mode === "live";
        const lines = borrowed ? readSteps(commits) : this.reopen(commits, journal);
        return mergeSteps(lines.filter((step) => nodes.has(step.node))).map((step) => ({
          ...step,
          node: nodes.get(step.node) as string,
          ...(borrowed && { borrowed }),
        }));
      });
      Object.assign(course, standIn(steps, plan, meta.part, journal), { offered: true });
    }
    const run = this.launch(new RunHandle(context.id, { status: "new" }), journal, course);
    if (queue) run.store();
    else run.advance();
    return run.handle;
  }

  /** Brings a stored run into memory. It does nothing until it is told to advance, or is cancelled. */
  restore(
    flow: Runnable,
    { run, commits, signals, epoch }: Loaded,
    { past, earlier, secrets: learnt }: Recollection,
    memory?: Memory,
    secrets: string[] = [],
  ): Run {
    const { plan } = flow;
    const ties = tiesOf(plan, run.mode, run.meta);
    const journal = new Journal(
      this.options,
      this.options.secretsOf(flow.teamId).masker,
      run.key,
      (commits.at(-1)?.seq ?? 0) + 1,
      ties,
      undefined,
      epoch,
    );
    journal.count(commits);
    const context = this.contextOf(flow, run);
    journal.conceal(learnt);
    const course = Object.assign(this.courseOf(flow, context, undefined), { past, earlier });
    const first = course.past.get(plan.trigger.id) as Step;
    if (memory && !first.memory) {
      first.memory = memory;
      journal.conceal(secrets);
      journal.record({ node: first.node, status: first.status, memory });
    }
    const { chat } = run.meta ?? {};
    const message = getPath(first.output, ["body", "message"]) ?? null;
    if (chat) ties.chat = (answer, variables) => chatAfter(first.memory ?? {}, chat, plan, message, answer, variables);

    const handle = this.dormant.get(run.key) ?? new RunHandle(context.id, { status: "running" });
    handle.onUnwatched = undefined;
    this.dormant.delete(run.key);
    const loaded = this.launch(handle, journal, course);
    if (signals.length > 0) loaded.pauses.feed(signals);
    return loaded;
  }

  private keepWhileWatched(key: number, handle: RunHandle): RunHandle {
    this.dormant.set(key, handle);
    handle.onUnwatched = () => this.dormant.delete(key);
    return handle;
  }

  private reopen(commits: StoredCommit[], journal: Journal): Step[] {
    const { steps, secrets } = unsealSteps(commits, this.options.vault);
    journal.conceal(secrets);
    return steps;
  }

  private contextOf(
    { teamId, flowId, plan }: Runnable,
    run: RunRef & { mode: RunMode; startedAt: number; origin?: string | null; meta?: RunMeta },
  ): RunContext {
    const { key, mode, meta, startedAt } = run;
    const id = formatRunId(run);
    const origin = run.origin ?? id;
    const resumeUrl = (step: string): string => this.options.resumeUrl(origin, step);
    return {
      id,
      key,
      teamId,
      flowId,
      plan,
      mode,
      meta,
      startedAt,
      origin,
      resumeUrl,
      secrets: this.options.secretsOf(teamId),
    };
  }

  private courseOf(flow: Runnable, context: RunContext, trigger: StepResult | undefined): Course {
    const { runners, services } = this.options;
    const { plan } = flow;
    const data = new RunData(plan, this.facts(flow, context.id, context.resumeUrl));
    const { mode, meta, startedAt } = context;
    const part = meta?.part && { ...meta.part, loops: plan.byId.get(meta.part.node)?.loops ?? [] };
    return { plan, data, startedAt, runners, services, context, trigger, part, pins: mode === "test" && meta?.pins };
  }

  private launch(handle: RunHandle, journal: Journal, course: Course): Run {
    const run = new Run(handle, journal, course, this.events);
    this.active.add(run);
    return run;
  }
}

/** A flow that was told of a failure does not report its own, or two such flows could call each other for ever. */
function tiesOf(plan: Plan, mode: RunMode, meta: RunMeta | undefined): Ties {
  const parent = meta?.parent && { origin: meta.parent.origin, address: meta.parent.address };
  return { parent, reportsFailure: mode === "live" && !!plan.onFailure && !meta?.failureOf };
}
