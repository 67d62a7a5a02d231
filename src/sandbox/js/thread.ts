import { Worker } from "node:worker_threads";
import { remove } from "lodash-es";
import { fromRoot } from "../../root";
import { ENDED, NEXT, type PackedTasks, packTask, type Replies, type Reply, TASK_WIDTH, type Task } from "./task";

/** A task, from when it is asked for until it has its reply. */
export interface Job {
  task: Task;
  /** Whose it is. Owners do not hold each other up. */
  owner: string;
  cancelled?: boolean;
  done(reply: Reply): void;
}

export interface ThreadEvents {
  onReply(job: Job, reply: Reply): void;
  onDeath(thread: Thread, cause: string): void;
}

/** Jobs in one message. With fewer the messages cost more, and with more the two threads wait for each other. */
const BATCH = 8;

/** A worker that runs the jobs sent to it in order. Those that it has not begun can be taken back at any time. */
export class Thread {
  /** Those with no reply yet, oldest first. */
  readonly jobs: Job[] = [];
  /** The job that has it to itself, and since when that has been seen to linger, if it has. */
  held?: { job: Job; since?: number };
  idleSince = Date.now();
  private readonly shared = new Int32Array(new SharedArrayBuffer(8));
  private readonly worker: Worker;
  private unsent: PackedTasks = [];
  private tickets = 0;
  private seen?: Job;

  constructor(events: ThreadEvents) {
    this.shared[ENDED] = -1;
    this.worker = new Worker(fromRoot("dist/code-worker.js"), {
      workerData: this.shared,
      // With less, deep recursion overflows this stack before QuickJS notices and names the line.
      resourceLimits: { stackSizeMb: 64 },
    });
    this.worker.on("message", (replies: Replies) => {
      for (let at = 0; at < replies.length; at += 2) {
        const [ticket, reply] = [replies[at], replies[at + 1] as Reply | string];
        // One that was taken back has been given to another thread.
        if (this.jobs[0]?.task.ticket !== ticket) continue;
        const job = this.jobs.shift() as Job;
        if (this.held?.job === job) this.held = undefined;
        events.onReply(job, typeof reply === "string" ? { json: reply } : reply);
      }
    });
    this.worker.on("error", (error) => events.onDeath(this, error.message));
    this.worker.on("exit", () => events.onDeath(this, "its thread ended"));
    this.worker.unref();
  }

  send(job: Job): void {
    job.task.ticket = this.tickets;
    this.tickets = (this.tickets + 1) | 0;
    this.jobs.push(job);
    if (this.unsent.length === 0) setImmediate(() => this.flush());
    packTask(this.unsent, job.task);
    if (this.unsent.length >= BATCH * TASK_WIDTH) this.flush();
  }

  private flush(): void {
    if (this.unsent.length > 0) this.worker.postMessage(this.unsent);
    this.unsent = [];
  }

  /** Gives all its jobs but the one that it is at. That includes the few that are done, whose replies that one holds up. */
  takeBack(): Job[] {
    const running = this.runningAt(Atomics.exchange(this.shared, NEXT, this.tickets));
    if (this.held?.job !== running) this.held = undefined;
    return remove(this.jobs, (job) => job !== running);
  }

  /** The job that it is at right now. */
  get running(): Job | undefined {
    return this.runningAt(Atomics.load(this.shared, NEXT));
  }

  private runningAt(next: number): Job | undefined {
    const last = this.jobs.findLast(({ task }) => ((task.ticket - next) | 0) < 0);
    return last && ((last.task.ticket - Atomics.load(this.shared, ENDED)) | 0) > 0 ? last : undefined;
  }

  /** The job that it was at when this was last called, if it still is. */
  lingering(): Job | undefined {
    const before = this.seen;
    this.seen = this.running;
    return before === this.seen ? before : undefined;
  }

  async stop(): Promise<void> {
    this.worker.removeAllListeners("message").removeAllListeners("exit");
    await this.worker.terminate();
  }
}
