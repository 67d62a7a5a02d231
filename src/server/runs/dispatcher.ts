import { randomUUID } from "node:crypto";
import type { ChatTurn } from "../../engine/chat";
import type { Runnable, StartOptions } from "../../engine/engine";
import type { Progress, RunHandle } from "../../engine/handle";
import type { Run } from "../../engine/run";
import { parseRunId } from "../../engine/run-id";
import { isUnfinished } from "../../engine/step";
import type { RunContext } from "../../nodes/runner";
import type { Loaded } from "../../store/claims";
import { HooklineError } from "../../value/error";
import { getPath } from "../../value/path";
import type { Value } from "../../value/value";
import type { App } from "../app";
import { openSignals, restore } from "./restore";

const BATCH = 200;

/** The other servers and workers of a cluster. What they are told only saves time: the store has it too. */
export interface Peers {
  /** The flow has queued runs that any of them may take. */
  offer(flowId: string): void;
  /** A signal has come for these runs, which one of them may have in memory. */
  signalled(keys: number[]): void;
  cancelled(keys: number[]): void;
}

function chatTurnOf(body: Value | undefined): ChatTurn {
  const [message, id = null] = ["message", "chatId"].map((key) => getPath(body, [key]));
  if (typeof message !== "string")
    throw new HooklineError("bad_request", 'This is a chat, so the body needs a "message" that is text.');
  if (id !== null && (typeof id !== "string" || !/^[\x21-\x7e]{1,200}$/.test(id))) {
    throw new HooklineError("bad_request", 'The "chatId" must be up to 200 ASCII characters, with no spaces.');
  }
  return { id: id ?? randomUUID(), item: randomUUID() };
}

function keysOf(ids: string[]): number[] {
  return ids.flatMap((id) => parseRunId(id)?.key ?? []);
}

/** Moves runs between the store and memory: it starts, queues, wakes and cancels them. */
export class Dispatcher {
  /** While this holds, no stored run is taken up, except to cancel it. */
  isStopped = (): boolean => false;
  peers?: Peers;
  /** In a cluster, the flows whose queues were at their limit at the last look. */
  backedUp: ReadonlySet<string> = new Set();
  /** The flows that may have queued runs, and whether a look at each is under way already. */
  private readonly queues = new Map<string, boolean>();
  /** Runs are loaded by one task at a time, so that none is ever in memory twice. */
  private loading: Promise<unknown> = Promise.resolve();

  constructor(private readonly app: App) {}

  /** How many more runs this server takes up. */
  get room(): number {
    return this.isStopped() ? 0 : Math.max(0, this.app.settings.limits.maxRuns - this.app.engine.load);
  }

  /**
   * A run that has to wait its turn, or needs its flow's state or its chat, starts from the queue. In a cluster so
   * does one that is `unattended`, which means that nobody waits for more than its being stored.
   */
  start(flow: Runnable, options: StartOptions, unattended = false): RunHandle {
    const { plan, flowId } = flow;
    const anywhere = unattended && !!this.peers;
    if (options.standIns || !(anywhere || plan.concurrency || plan.usesState || plan.isChat))
      return this.app.engine.start(flow, options);
    const chat = plan.isChat ? (options.meta?.chat ?? chatTurnOf(options.trigger?.output.body)) : undefined;
    // A flow that calls itself would wait for its own turn for ever.
    const limited = options.mode === "live" && !options.meta?.parent?.flows.includes(flowId);
    const handle = this.app.engine.start(flow, {
      ...options,
      meta: chat ? { ...options.meta, chat } : options.meta,
      queue: { limited, anywhere },
    });
    handle.chatId = chat?.id;
    if (!this.queues.has(flowId)) this.queues.set(flowId, false);
    handle.stored().then((stored) => stored && (anywhere ? this.peers?.offer(flowId) : this.admit(flowId)));
    return handle;
  }

  /** After each commit of each run. */
  onProgress({ flowId, meta, plan }: RunContext, { status, answer }: Progress): void {
    const ended = !isUnfinished(status);
    if (ended && (this.peers ? plan.concurrency || plan.isChat : this.queues.has(flowId))) this.admit(flowId);
    const parent = meta?.parent;
    // A parent that is in memory and has not paused is watching its child.
    if (parent && (ended || answer) && this.app.engine.find(parent.key)?.awaits(parent.address) !== false)
      this.signal(parent.key);
  }

  /** Looks at every queue again, since a limit may have been raised, or room been made. */
  async review(evenIfNoneIsKnown = false): Promise<void> {
    if (this.queues.size === 0 && !evenIfNoneIsKnown) return;
    const queued = new Set(await this.app.store.claims.queuedFlows());
    for (const [flowId, busy] of this.queues) if (!busy && !queued.has(flowId)) this.queues.delete(flowId);
    for (const flowId of queued) this.admit(flowId);
  }

  /** Tells a run, wherever it is, that a signal for it has been stored. */
  async signal(key: number): Promise<void> {
    await this.wake([key]);
    if (!this.app.engine.find(key)) this.peers?.signalled([key]);
  }

  /**
   * Hands runs the signals that have come, and loads those that are not in memory: with `withinRoom`, only as many as
   * there is room for by then. A failure is left to the next poll.
   */
  wake(keys: number[], withinRoom = false): Promise<void> {
    const { engine, store } = this.app;
    return this.exclusively(async () => {
      for (const run of keys.flatMap((key) => engine.find(key) ?? []))
        run.feed(openSignals(this.app, await store.runs.signals(run.course.context.origin, run.pauses.seen)));
      const most = withinRoom || this.isStopped() ? this.room : keys.length;
      const dormant = keys.filter((key) => !engine.find(key)).slice(0, most);
      if (dormant.length > 0) await this.resume(await store.claims.claim(dormant));
    }).catch(() => undefined);
  }

  /** Cancels runs, and those that they have called. It resolves once that is on disk, with how many were unfinished. */
  async cancel(keys: number[]): Promise<number> {
    if (keys.length === 0) return 0;
    const { engine, store } = this.app;
    const runs: Run[] = [];
    const children: string[] = [];
    const stop = (run: Run | undefined): void => {
      if (!run || run.journal.ended) return;
      runs.push(run);
      children.push(...run.cancel());
    };
    const seized = await this.exclusively(async () => {
      const dormant = keys.filter((key) => !engine.find(key));
      for (const key of keys) stop(engine.find(key));
      const all = dormant.length > 0 ? await store.claims.seize(dormant) : [];
      for (const loaded of all) stop(await restore(this.app, loaded));
      return all.map(({ run }) => run.key);
    });
    const written = await Promise.all(runs.map(({ journal }) => journal.written()));
    if (seized.length > 0) this.peers?.cancelled(seized);
    // Another server had taken these over.
    const missed = runs.filter(({ handle }, i) => !written[i] && !handle.ended).map(({ key }) => key);
    await this.cancel(keysOf(children));
    return runs.length - missed.length + (await this.cancel(missed));
  }

  /** Stops what is under way here of runs that another server has cancelled. */
  async forget(keys: number[]): Promise<void> {
    await this.cancel(keysOf(keys.flatMap((key) => this.app.engine.find(key)?.surrender() ?? [])));
  }

  /** Takes up the flow's queued runs whose turn has come. A failure is left to the next poll. */
  async admit(flowId: string): Promise<void> {
    if (this.queues.get(flowId)) return;
    this.queues.set(flowId, true);
    await this.exclusively(async () => {
      this.queues.set(flowId, false);
      const admitted = await this.app.store.claims.admit(
        flowId,
        await this.limitOf(flowId),
        Math.min(BATCH, this.room),
      );
      if (admitted.length >= BATCH && this.peers) this.peers.offer(flowId);
      else if (admitted.length >= BATCH) this.admit(flowId);
      await this.resume(admitted);
    }).catch(() => undefined);
  }

  private async resume(all: Loaded[]): Promise<void> {
    // They are to run with the secrets and tools of now.
    if (all.length > 0) await this.app.changes?.fresh();
    for (const loaded of all) (await restore(this.app, loaded))?.advance();
  }

  /** The queue of a flow that was unpublished keeps the limit that it had. */
  private async limitOf(flowId: string): Promise<number | undefined> {
    const { catalog, store } = this.app;
    const live = catalog.ofFlow(flowId);
    if (live) return live.runnable.plan.concurrency;
    const last = await store.claims.queuedVersion(flowId);
    return last && (await catalog.version(last.teamId, last.versionId)).plan.concurrency;
  }

  private exclusively<T>(task: () => Promise<T>): Promise<T> {
    const result = this.loading.then(task);
    this.loading = result.catch(() => undefined);
    return result;
  }
}
