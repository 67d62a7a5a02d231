import { availableParallelism } from "node:os";
import { minBy, pull, sumBy } from "lodash-es";
import { type Reply, type Task, timedOut } from "./task";
import { type Job, Thread } from "./thread";

const CORES = availableParallelism();
/** Code that runs for longer than this gets its thread to itself. */
const LOOK_MS = 25;
/** QuickJS stops itself at a timeout, but not always: this much later its thread is ended. */
const GRACE_MS = 500;
const IDLE_MS = 30_000;
const MOST_THREADS = Math.max(32, 4 * CORES);
const MOST_HELD_BY_ONE = Math.max(4, CORES);
/** A thread gets another beside it once this many jobs wait for it. */
const BACKLOG = 8;
/** An owner's jobs past these wait here, so that another's need not wait for them all. */
const MOST_AHEAD = 64;

const CANCELLED: Reply = { error: { code: "cancelled", message: "The run was cancelled." } };

/**
 * The threads that run JavaScript. Jobs are sent ahead, so that a thread never waits between two. If one lingers, those
 * behind it go to another thread, and its owner's next jobs get threads of their own.
 */
export class Pool {
  private readonly threads: Thread[] = [];
  /** Jobs for which there is no thread yet, by owner. */
  private readonly waiting = new Map<string, Job[]>();
  private readonly asleep = new Map<Job, NodeJS.Timeout>();
  private watching?: NodeJS.Timeout;
  private retiring?: NodeJS.Timeout;

  /** Quick code is spread over at most `mostShared` threads. */
  constructor(private readonly mostShared = Math.max(1, CORES - 1)) {}

  submit(task: Task, owner: string, done: Job["done"]): Job {
    const job = { task, owner, done };
    this.place(job);
    return job;
  }

  cancel(job: Job): void {
    clearTimeout(this.asleep.get(job));
    this.asleep.delete(job);
    pull(this.waiting.get(job.owner) ?? [], job);
    job.cancelled = true;
    job.done(CANCELLED);
    const thread = this.threads.find(({ jobs }) => jobs.includes(job));
    if (!thread) return;
    const others = thread.takeBack();
    if (thread.jobs.includes(job)) this.end(thread, job, CANCELLED);
    for (const other of others) this.place(other);
    this.sendWaiting();
  }

  async close(): Promise<void> {
    for (const timer of [this.watching, this.retiring, ...this.asleep.values()]) clearTimeout(timer);
    this.waiting.clear();
    await Promise.all(this.threads.splice(0).map((thread) => thread.stop()));
  }

  private place(job: Job): void {
    if (job.cancelled) return;
    const queue = this.waiting.get(job.owner);
    if (queue) queue.push(job);
    else if (!this.send(job)) this.waiting.set(job.owner, [job]);
  }

  private send(job: Job): boolean {
    const { threads } = this;
    const held = threads.filter(({ held }) => held?.job.owner === job.owner);
    const free = threads.filter(({ held }) => !held);
    // Spread over those that a burst has left too, quick code would go in smaller messages, and none would retire. But
    // while some code is slow, more may be, and on shared threads each would be found out only after the one before.
    const shared = free.length < threads.length ? free : free.slice(0, this.mostShared);
    let thread = minBy(shared, ({ jobs }) => jobs.length);
    if (held.some((each) => each.held?.since !== undefined)) {
      // Half of the threads are left for owners that hold none.
      if (held.length >= MOST_HELD_BY_ONE || threads.filter((each) => each.held).length >= MOST_THREADS / 2)
        return false;
      thread = free.findLast(({ jobs }) => jobs.length === 0) ?? this.addThread();
      if (thread) thread.held = { job };
    }
    thread ??= this.addThread();
    if (
      thread &&
      thread.jobs.length >= MOST_AHEAD &&
      sumBy(thread.jobs, ({ owner }) => Number(owner === job.owner)) >= MOST_AHEAD
    )
      return false;
    thread?.send(job);
    this.watching ??= setInterval(() => this.look(), LOOK_MS);
    return !!thread;
  }

  private addThread(): Thread | undefined {
    if (this.threads.length >= MOST_THREADS) return undefined;
    const thread = new Thread({
      onReply: (job, reply) => this.answer(job, reply),
      onDeath: (dead, cause) =>
        this.end(dead, dead.running ?? dead.jobs[0], {
          error: { code: "code_error", message: `The code stopped: ${cause}` },
        }),
    });
    this.threads.push(thread);
    return thread;
  }

  private answer(job: Job, reply: Reply): void {
    const { asleep } = reply;
    job.task.resume = asleep;
    const wake = (): void => {
      this.asleep.delete(job);
      this.place(job);
    };
    if (asleep) this.asleep.set(job, setTimeout(wake, asleep.wakeAt - Date.now()));
    else job.done(reply);
    if (this.waiting.size > 0) this.sendWaiting();
  }

  private sendWaiting(): void {
    for (const [owner, queue] of this.waiting) {
      while (queue[0] && this.send(queue[0])) queue.shift();
      if (queue.length === 0) this.waiting.delete(owner);
    }
  }

  /** Ends a thread because of one job. Code changes nothing outside itself, so its other jobs can be run again. */
  private end(thread: Thread, culprit: Job | undefined, reply: Reply): void {
    if (!this.threads.includes(thread)) return;
    pull(this.threads, thread);
    void thread.stop();
    for (const job of thread.jobs) {
      if (job === culprit) job.done(reply);
      else this.place(job);
    }
    this.sendWaiting();
  }

  private look(): void {
    const now = Date.now();
    for (const thread of [...this.threads]) {
      const job = thread.lingering();
      if (thread.jobs.length > 0) thread.idleSince = now;
      if (!job) continue;
      const since = (thread.held?.job === job && thread.held.since) || now;
      thread.held = { job, since };
      for (const other of thread.takeBack()) this.place(other);
      const { timeout, resume } = job.task;
      if (now > (resume?.deadline ?? since + timeout * 1000) + GRACE_MS)
        this.end(thread, job, { error: timedOut(timeout) });
    }
    const shared = this.threads.filter(({ held }) => !held);
    if (shared.length > 0 && shared.length < this.mostShared && shared.every(({ jobs }) => jobs.length >= BACKLOG))
      this.addThread();
    this.sendWaiting();
    if (this.threads.length > 1) this.retiring ??= setTimeout(() => this.retire(), IDLE_MS).unref();
    if (this.threads.some(({ jobs }) => jobs.length > 0)) return;
    clearInterval(this.watching);
    this.watching = undefined;
  }

  /** Ends the threads that were added for a burst. */
  private retire(): void {
    const isSpare = ({ jobs, idleSince }: Thread): boolean =>
      jobs.length === 0 && Date.now() - idleSince >= IDLE_MS / 2;
    for (const thread of this.threads.slice(1).filter(isSpare)) this.end(thread, undefined, {});
    this.retiring = this.threads.length > 1 ? this.retiring?.refresh() : undefined;
  }
}
