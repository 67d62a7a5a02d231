import { type Evaluate, evaluatedScope } from "../flow/expressions";
import { ERROR, NEXT } from "../flow/file";
import type { Plan, PlanNode } from "../flow/plan";
import { type RunData, stepKey } from "../flow/scope";
import type { RunContext, Runners } from "../nodes/runner";
import type { Services } from "../nodes/services";
import type { Part } from "../store/runs";
import type { Scope } from "../template/slot";
import type { Value, ValueObject } from "../value/value";
import { Frame, type Started } from "./frame";
import { InnerSteps } from "./inner";
import { Loops } from "./loops";
import { StateReplay } from "./state-replay";
import { isInner, isUnfinished, type RunError, type Step, type StepResult } from "./step";
import {
  Control,
  failed,
  hasExpressions,
  INTERRUPTED,
  isRepetition,
  lineOf,
  readyToVerify,
  recordEnd,
  resumed,
  type StepHost,
} from "./steps";

export interface Course {
  plan: Plan;
  data: RunData;
  startedAt: number;
  runners: Runners;
  services: Services;
  context: RunContext;
  /** The trigger's result, unless `past` holds its step. */
  trigger?: StepResult;
  /** Steps that need not be done again, by their keys, failures in the order of their ends. The walk takes out those it meets. */
  past?: Map<string, Step>;
  /** Whether `past` is only on offer, so that a step of it is recorded when the walk meets it. */
  offered?: boolean;
  /** In a retry: what the steps that did not succeed had remembered. */
  earlier?: Map<string, Value>;
  /** In a test of a part of the flow: the node that it ends at, with the loops around that. */
  part?: Part & { loops: string[] };
  /** Whether a node's pin stands for it. */
  pins?: boolean;
}

/** Steps with this much data take as long as hundreds of others, so they use up a walk's budget. */
const BYTES_AT_A_STRETCH = 2 ** 20;

/** Walks a plan, doing each step that `past` does not hold. A new run, a recovery and a retry differ only in `past`. */
export class Walker {
  failure?: RunError;
  answer?: ValueObject;
  over = false;
  /** The steps that wait for something outside. */
  readonly underWay = new Set<Started>();
  readonly loops = new Loops(this);
  /** How much code is running for it. */
  computing = 0;
  private readonly listed: Frame[] = [];
  /** A node was held back from sending, so the paths that are dead behind it say nothing. */
  private heldBack = false;
  private readonly replay?: StateReplay;
  private inner?: InnerSteps;

  /** `onSettled` is called when a step that was under way has ended. */
  constructor(
    readonly course: Course,
    readonly host: StepHost,
    readonly onSettled: () => void,
  ) {
    const { plan, past, data } = course;
    if (past && plan.usesState) this.replay = new StateReplay(past.values(), plan);
    // Known from the start, since the walk may meet other nodes before the ones that settled these.
    for (const step of past?.values() ?? []) {
      if (isInner(step)) {
        this.innerSteps().notePast(step);
        continue;
      }
      const node = plan.byId.get(step.node) as PlanNode;
      if (step.answered) this.answer = step.output;
      if (step.error) this.noteFailure(node, step);
      this.loops.notePast(node, step);
    }
    this.list(new Frame(plan.top, data));
  }

  get evaluate(): Evaluate {
    return this.course.services.evaluatorFor(this.course.context);
  }

  /** How many steps are under way, less those that only wait for steps within them. */
  get busy(): number {
    return this.underWay.size - (this.inner?.owners.size ?? 0);
  }

  innerSteps(): InnerSteps {
    this.inner ??= new InnerSteps(this);
    return this.inner;
  }

  /** Does up to `budget` steps that need no waiting, and tells whether any are left. */
  walk(budget: number): boolean {
    const { journal } = this.host;
    const full = journal.bytes + BYTES_AT_A_STRETCH;
    let left = budget;
    for (let frame = this.listed.pop(); frame; frame = this.listed.pop()) {
      for (let place = frame.walk.next(); place !== undefined; place = --left > 0 ? frame.walk.next() : undefined) {
        this.visit(frame.region.nodes[place] as PlanNode, frame);
        if (journal.bytes > full) left = 0;
      }
      frame.listed = false;
      if (frame.walk.hasNext) this.list(frame);
      else if (frame.open === 0 && frame.loop) this.loops.endTurn(frame, frame.loop);
      else if (frame.open === 0) this.over = true;
      if (--left <= 0 || journal.bytes > full) break;
    }
    return this.listed.length > 0;
  }

  list(frame: Frame): void {
    if (!frame.listed) this.listed.push(frame);
    frame.listed = true;
  }

  private visit(node: PlanNode, frame: Frame): void {
    const { plan, past, trigger, offered, part, pins, startedAt } = this.course;
    const { journal } = this.host;
    const known = past?.get(stepKey(node.id, frame.data.turn));
    if (known) past?.delete(stepKey(node.id, frame.data.turn));
    const reached = frame.walk.reaches(node.place);
    const only = part?.alone ? part : undefined;
    const forced = only && (node.id === only.node || only.loops.includes(node.id));
    const muted = only && node.uses && !forced && !node.loops.includes(only.node);
    if (known && isUnfinished(known.status)) {
      const started = resumed(node, frame, known.at as number);
      if (known.once) this.finish(started, { output: {}, error: INTERRUPTED });
      else this.start(started, known.memo);
    } else if (known && (!known.inherited || only || reached || node === plan.trigger)) {
      if (offered) journal.record(known);
      this.leave(node, frame, known.state ? { ...known, state: this.replay?.of(known) } : known);
    } else if (node === plan.trigger) {
      this.finish({ node, frame, at: startedAt, began: performance.now() }, trigger as StepResult);
    } else if (pins && node.pin && (this.failure ? only : reached || this.heldBack)) {
      const pinned = { output: { ...node.pin.output }, port: node.pin.port, pinned: true };
      this.finish({ node, frame, at: Date.now(), began: performance.now() }, pinned);
    } else if (node.off || (!forced && (this.failure || !reached || muted))) {
      const skipped = lineOf({ node, frame }, "skipped");
      if (node.off && reached && !this.failure) Object.assign(skipped, { off: true, port: node.off });
      else if (muted && reached) this.heldBack = true;
      // An inherited step that a failure cuts off stays in the journal, so that the next retry does not repeat it.
      if (!(known && this.failure)) journal.record(skipped);
      this.leave(node, frame, skipped);
    } else {
      if (this.replay && node.definition.keeps) frame.data.add({ node: node.id, state: this.replay.rest() });
      this.start({ node, frame, at: Date.now(), began: performance.now() });
    }
  }

  private start(started: Started, memo?: Value): void {
    const { node, frame, at } = started;
    if (!hasExpressions(node)) this.perform(started, memo);
    else {
      const scope = evaluatedScope(node, frame.data.scopeAt(at), this.evaluate);
      this.await(started, scope, true, (ready) => this.perform(started, memo, ready));
    }
  }

  private perform(started: Started, memo: Value | undefined, scope?: Scope): void {
    const { runners, services, context, earlier } = this.course;
    const { node, frame } = started;
    let result: ReturnType<Runners[string]>;
    try {
      const step = new Control(this, started, memo, earlier?.get(stepKey(node.id, frame.data.turn)));
      started.scope = scope ?? frame.data.scopeOf(node, started.at);
      result = (runners[node.definition.type] as Runners[string])({
        config: node.render(started.scope) as never,
        step,
        services,
        context,
      });
    } catch (error) {
      result = failed(error);
    }
    if (result instanceof Promise) {
      const checked = node.expressions?.after.length ? readyToVerify(started, result, this.evaluate) : result;
      this.await(started, checked, !node.uses || !!started.pure, (settled) => this.finish(started, settled));
    } else if (isRepetition(result)) this.loops.begin(started, result);
    else this.finish(started, result);
  }

  /** Keeps a step under way until `work` is done. `pure` work reaches nothing outside. */
  private await<T>(started: Started, work: Promise<T>, pure: boolean, then: (value: T) => void): void {
    started.frame.open++;
    this.underWay.add(started);
    if (pure) this.computing++;
    const settle = (goOn: () => void): void => {
      if (pure) this.computing--;
      // One that is not under way any more was cancelled.
      if (!this.underWay.delete(started)) return;
      started.frame.open--;
      goOn();
      this.list(started.frame);
      this.onSettled();
    };
    work.then(
      (value) => settle(() => then(value)),
      (error) => settle(() => this.finish(started, failed(error))),
    );
  }

  resolve(started: Started, result: StepResult): void {
    started.frame.open--;
    this.finish(started, result);
    this.list(started.frame);
  }

  private finish(started: Started, result: StepResult): void {
    const { node, frame } = started;
    this.inner?.close(started);
    const step = recordEnd(this.host.journal, started, result, !!node.definition.answers && !this.answer);
    if (step.answered) this.answer = step.output;
    if (step.error) this.noteFailure(node, step);
    this.leave(node, frame, step);
  }

  private noteFailure(node: PlanNode, { error, turn }: Step): void {
    if (error && !this.course.plan.graph.hasLinkFrom(node.index, ERROR))
      this.failure ??= { node: node.id, turn, ...error };
  }

  private leave(node: PlanNode, frame: Frame, step: Step): void {
    frame.data.add(step);
    if (frame.loop && step.at) frame.endedAt = Math.max(frame.endedAt, Math.ceil(step.at + (step.ms ?? 0)));
    frame.walk.leave(node.place, step.status === "skipped" ? step.port : step.error ? ERROR : (step.port ?? NEXT));
  }
}
