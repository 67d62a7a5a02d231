import type { Spool } from "../store/files";
import type { Signal } from "../store/runs";
import { codeOf } from "../value/error";
import type { Frame, Started } from "./frame";
import type { Progress, RunHandle } from "./handle";
import { isLost, type Journal } from "./journal";
import { Pauses } from "./pauses";
import { isUnfinished, type StepResult } from "./step";
import { lineOf, recordEnd, type StepHost } from "./steps";
import { type Course, Walker } from "./walker";

/** How many steps a run does before it commits, and lets the server see to others. */
const STEPS_AT_A_STRETCH = 500;

/** Code is most often done within this, and the commit that waits for it then carries its step too. */
const PATIENCE_MS = 25;

export interface RunEvents {
  /** After each commit. */
  onProgress(run: Run): void;
  /** It has ended, or has nothing to do for a while, and is to be forgotten. */
  onLeave(run: Run): void;
}

/** A run that is in memory. It decides when to commit, and when to leave. */
export class Run implements StepHost {
  cancelled = false;
  place = -1;
  /** It has more to do once its commit is on disk. */
  due = false;
  private readonly walker: Walker;
  private waiting?: Pauses;
  private files?: Spool;
  /** Counts the times that it moved, so that a commit can tell whether it is still the latest. */
  private moves = 0;
  private queued = false;
  private left = false;
  /** As its last commit said: if it waits, it does so in memory. */
  private stays = true;
  private answered = false;
  private putOff?: NodeJS.Timeout;

  constructor(
    readonly handle: RunHandle,
    readonly journal: Journal,
    readonly course: Course,
    private readonly events: RunEvents,
  ) {
    this.walker = new Walker(course, this, () => this.advance());
  }

  get key(): number {
    return this.course.context.key;
  }

  get pauses(): Pauses {
    this.waiting ??= new Pauses(() => this.advanceSoon());
    return this.waiting;
  }

  /** Whether every step under way is waiting. */
  get idle(): boolean {
    const { busy } = this.walker;
    return busy > 0 && busy === this.waiting?.size && !this.due && this.walker.computing === 0;
  }

  spool(): Spool {
    this.files ??= this.course.services.files.spool();
    return this.files;
  }

  publish(): void {
    this.advanceSoon();
  }

  /** Whether a step has paused until this signal comes. */
  awaits(address: string): boolean {
    return this.waiting?.awaits(address) ?? false;
  }

  feed(signals: Signal[]): void {
    this.pauses.feed(signals);
    this.advanceSoon();
  }

  /** Does what can be done without waiting, then commits it in one piece. */
  advance(): void {
    const { walker, journal, course } = this;
    if (this.left || journal.ended) return;
    this.due = walker.walk(STEPS_AT_A_STRETCH);
    if (walker.failure) this.waiting?.giveUp(`The run failed at ${walker.failure.node}, so the wait stopped.`);
    if (walker.over)
      journal.finish(
        walker.failure ? "failed" : "succeeded",
        Date.now() - course.startedAt,
        walker.failure,
        walker.answer,
        course.data.variables,
      );
    else if (this.waiting) {
      const { waiting, idle } = this;
      this.stays = !(idle && waiting.distant);
      journal.setWaiting(idle ? { wakeAt: waiting.wakeAt, seen: waiting.seen, stays: this.stays } : undefined);
    }
    if (walker.answer) journal.noteAnswer();
    const owesAnswer = walker.answer && !this.answered;
    if (walker.computing > 0 && !this.due && !owesAnswer)
      this.putOff ??= setTimeout(() => this.commit("running"), PATIENCE_MS);
    else this.commit(walker.over ? (walker.failure ? "failed" : "succeeded") : this.idle ? "waiting" : "running");
  }

  /** Only stores the run, with all that it will need, to be loaded when its turn comes. */
  store(): void {
    const { journal, course } = this;
    const { plan, past, trigger, startedAt: at } = course;
    const start = { node: plan.trigger, frame: { data: course.data } as Frame, at, began: performance.now() };
    if (!past?.has(plan.trigger.id)) recordEnd(journal, start, trigger as StepResult, false);
    this.queued = true;
    this.commit("waiting");
  }

  /** Ends the run at once, and gives the ids of the runs that its steps had called. */
  cancel(): string[] {
    const { walker, journal, course } = this;
    if (this.left || journal.ended) return [];
    this.cancelled = true;
    const live = this.liveSteps();
    // The open steps that the walk has not met since the run was loaded.
    const stored = [...(course.past?.values() ?? [])].filter(({ status }) => isUnfinished(status));
    const lines = [
      ...live.map((step) => ({ ...lineOf(step, "cancelled"), at: step.at, child: step.child })),
      ...stored,
    ];
    for (const { node, turn, at = Date.now() } of lines)
      journal.record({ node, turn, status: "cancelled", ms: Date.now() - at });
    walker.underWay.clear();
    for (const step of live) step.abort?.();
    this.waiting?.clear();
    this.due = false;
    journal.finish("cancelled", Date.now() - course.startedAt);
    this.commit("cancelled");
    return lines.flatMap(({ child }) => child ?? []);
  }

  /** Stops at once and writes nothing, since another server has the run. It gives the ids of the runs that it had called. */
  surrender(): string[] {
    if (this.left) return [];
    const live = this.liveSteps();
    this.cancelled = true;
    this.leave();
    this.walker.underWay.clear();
    for (const step of live) step.abort?.();
    return live.flatMap(({ child }) => child ?? []);
  }

  /** Forgets a run that is stored as waiting, however soon it is due, and gives whether it was one. */
  evict(): boolean {
    if (this.idle && this.handle.progress.status === "waiting" && this.journal.settled) this.leave();
    return this.left;
  }

  private liveSteps(): Started[] {
    const { underWay, loops } = this.walker;
    return [...underWay, ...[...loops.open].map(({ step }) => step)];
  }

  private advanceSoon(): void {
    const move = this.moves;
    // After the step that was woken has had its say.
    setImmediate(() => move === this.moves && !this.due && this.advance());
  }

  private commit(status: Progress["status"]): void {
    const { answer, failure } = this.walker;
    const move = ++this.moves;
    this.answered = !!answer;
    clearTimeout(this.putOff);
    this.putOff = undefined;
    const reached: Progress = {
      status,
      answer,
      error: status === "failed" ? failure : undefined,
      secrets: this.journal.secrets,
    };
    this.journal.syncNow().then(
      () => this.announce(reached, move),
      (error) =>
        isLost(error)
          ? this.surrender()
          : this.announce({ status: "dropped", refused: codeOf(error) === "conflict" }, move),
    );
  }

  private announce(progress: Progress, move: number): void {
    const { handle } = this;
    if (this.left) return;
    handle.announce(progress);
    if (
      handle.ended ||
      (this.queued && !this.cancelled) ||
      (move === this.moves && progress.status === "waiting" && this.idle && !this.stays)
    )
      this.leave();
    // The runs that shared its sync get their answers out first.
    else if (move === this.moves && this.due) setImmediate(() => move === this.moves && this.advance());
    this.events.onProgress(this);
  }

  private leave(): void {
    this.left = true;
    clearTimeout(this.putOff);
    this.waiting?.clear();
    this.files?.discard();
    this.events.onLeave(this);
  }
}
