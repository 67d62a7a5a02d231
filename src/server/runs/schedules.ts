import type { ScheduleSettings } from "../../nodes/schedule/definition";
import type { App } from "../app";
import type { Entry } from "../catalog";
import { scheduledFor } from "./triggers";

interface Owed extends ScheduleSettings {
  entry: Entry;
  /** The last of the times that it has not fired. */
  due: number;
}

/** Starts the runs of published schedules. */
export class Schedules {
  /** For each flow, a time before which it is not due, so that the store is seldom asked. */
  private readonly next = new WeakMap<Entry, number>();

  constructor(private readonly app: App) {}

  /** The ids of the flows whose schedule is due. */
  async due(): Promise<string[]> {
    return (await this.owed(this.app.catalog.scheduled())).map(({ entry }) => entry.stored.flowId);
  }

  /**
   * Starts a run for each schedule that is due, or for each of those among `flowIds`. Times that were missed, while
   * the server was down or an earlier run was under way, give one run, for the last of them.
   */
  async fire(flowIds?: string[]): Promise<void> {
    const entries = this.app.catalog.scheduled().filter(({ stored }) => flowIds?.includes(stored.flowId) ?? true);
    // Together, so that they share a commit, and none is held up by another's failure.
    for (const result of await Promise.allSettled((await this.owed(entries)).map((owed) => this.fireOne(owed))))
      if (result.status === "rejected") throw result.reason;
  }

  private async owed(entries: Entry[]): Promise<Owed[]> {
    const { catalog, store } = this.app;
    const now = Date.now();
    const near = entries.filter((entry) => (this.next.get(entry) ?? 0) <= now);
    const fired = near.length > 0 ? await store.runs.firedUntil(near.map(({ stored }) => stored.flowId)) : {};
    return near.flatMap((entry) => {
      const since = fired[entry.stored.flowId] ?? now;
      const settings = catalog
        .routeOf(entry)
        .runnable.plan.trigger.render({ read: () => undefined }) as ScheduleSettings;
      const next = settings.timetable?.after(since) ?? Number.POSITIVE_INFINITY;
      this.next.set(entry, next);
      return next > now ? [] : { ...settings, entry, due: settings.timetable?.lastBetween(since, now) ?? next };
    });
  }

  private async fireOne({ entry, overlap, due }: Owed): Promise<void> {
    const { catalog, dispatcher, store } = this.app;
    const { runnable } = catalog.routeOf(entry);
    const { teamId, flowId } = runnable;
    if (!overlap && (await store.runs.unfinished(teamId, flowId, "live", 1)).length > 0) return;
    if (catalog.ofFlow(flowId)?.runnable !== runnable || dispatcher.room === 0) return;
    // The run's first commit also notes that this time has fired, and is refused if it had.
    await dispatcher.start(runnable, { mode: "live", trigger: scheduledFor(due), meta: { due } }).stored();
  }
}
