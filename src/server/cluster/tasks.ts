import { chunk, difference } from "lodash-es";
import { NEAR_MS } from "../../engine/pauses";
import type { App } from "../app";
import { pruner } from "../runs/duties";
import { splitDue } from "../runs/poller";
import { reportFailures } from "../runs/reports";
import { PRUNE_MS } from "../runs/retention";
import { Schedules } from "../runs/schedules";
import type { Task, TaskQueue } from "./queue";

/** So a cluster wakes at most this many runs in a second. */
const DUE_AT_A_TIME = 10_000;
const RUNS_IN_A_TASK = 50;

/** Whether a sweep at this time has the store pruned. */
export function isPruningTime(now: number): boolean {
  return now % PRUNE_MS < 1000;
}

function inParts(name: "wake" | "report", all: number[]): { id: string; task: Task }[] {
  return chunk(all, RUNS_IN_A_TASK).map((keys) => ({ id: `${name}-${keys[0]}`, task: { do: name, keys } }));
}

function forFlows(name: "fire" | "admit", flowIds: string[]): { id: string; task: Task }[] {
  return flowIds.map((flowId) => ({ id: `${name}-${flowId}`, task: { do: name, flowId } }));
}

/** Finds what is to be done in the store, which alone is the truth, and does the tasks that the queue hands out. */
export class Tasks {
  /** Aborted once this process is stopping. */
  readonly stopper = new AbortController();
  private readonly schedules: Schedules;
  private readonly prune: (signal: AbortSignal) => Promise<void>;

  /** A process that seems dead has `graceMs` to show otherwise, since all seem so when the database has been away. */
  constructor(
    private readonly app: App,
    private readonly queue: TaskQueue,
    private readonly graceMs: number,
  ) {
    this.schedules = new Schedules(app);
    this.prune = pruner(app);
  }

  async perform(task: Task): Promise<void> {
    const { app } = this;
    const { signal } = this.stopper;
    await app.changes?.look();
    switch (task.do) {
      case "sweep":
        return this.sweep();
      case "wake":
        return app.dispatcher.wake(task.keys, true);
      case "report":
        return reportFailures(app, task.keys);
      case "admit":
        return app.dispatcher.admit(task.flowId);
      case "fire":
        return signal.aborted ? undefined : this.schedules.fire([task.flowId]);
      case "release":
        return this.release(task.owner);
      case "prune":
        return this.prune(signal);
    }
  }

  /** Gives up these waiting runs, and has others take them without waiting for a sweep. */
  async handOver(keys: number[]): Promise<void> {
    await this.app.store.claims.release(this.queue.id, keys);
    await this.queue.add(inParts("wake", keys));
  }

  private async sweep(): Promise<void> {
    const { queue } = this;
    const { claims } = this.app.store;
    const now = Date.now();
    await queue.add(forFlows("fire", await this.schedules.due()));
    // A run is loaded ahead of its time, so that its own timer is what ends its wait.
    const { waking, failed } = splitDue(this.app, await claims.due(now + NEAR_MS, DUE_AT_A_TIME));
    const dead = difference(await claims.owners(), await queue.alive());
    await queue.add([
      ...inParts("wake", waking),
      ...inParts("report", failed),
      ...forFlows("admit", await claims.queuedFlows()),
      ...dead.map((owner) => ({
        id: `release-${owner}`,
        task: { do: "release" as const, owner },
        delay: this.graceMs,
      })),
      ...(isPruningTime(now) ? [{ id: "prune", task: { do: "prune" as const } }] : []),
    ]);
  }

  private async release(owner: string): Promise<void> {
    // After a stall, this process may get here before its own next heartbeat.
    if (owner === this.queue.id || (await this.queue.alive()).includes(owner)) return;
    const runs = await this.app.store.claims.release(owner);
    if (runs > 0)
      this.app.log("A server has stopped answering, and its runs go to others", { server: owner, runs }, "warn");
  }
}
