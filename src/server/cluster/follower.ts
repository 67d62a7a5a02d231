import type { Progress, RunHandle } from "../../engine/handle";
import { parseRunId, type RunRef } from "../../engine/run-id";
import type { App } from "../app";
import { progressOf } from "../runs/calls";

/** Tells those who watch a run here what other servers commit to it. */
export class Follower {
  /** The last commit that each handle was told of. */
  private readonly seen = new WeakMap<RunHandle, number>();

  constructor(private readonly app: App) {}

  async look(): Promise<void> {
    const watched = [...this.app.engine.watched()];
    if (watched.length === 0) return;
    const found = await this.app.store.runs.lastCommits(watched.map(([key]) => key));
    const latest = new Map(found.map((each) => [each.key, each]));
    // One at a time, so that the connections stay free for commits.
    for (const [key, handle] of watched) {
      const { teamId, seq } = latest.get(key) ?? {};
      // This server may take it up at any moment.
      const isElsewhere = (): boolean => this.app.engine.watched().get(key) === handle;
      // Whoever watches a run has been told of its first commit, unless it was lost with that.
      const known = this.seen.get(handle) ?? (handle.progress.status === "new" ? -1 : 0);
      if (seq === known || !isElsewhere()) continue;
      const progress = teamId ? await this.read(teamId, handle) : undefined;
      // One that is gone was deleted with its flow.
      if (isElsewhere()) handle.announce(progress ?? { status: "cancelled" });
    }
  }

  private async read(teamId: string, handle: RunHandle): Promise<Progress | undefined> {
    const from = (this.seen.get(handle) ?? -1) + 1;
    const found = await this.app.store.runs.get(teamId, parseRunId(handle.id) as RunRef, from);
    if (!found) return undefined;
    this.seen.set(handle, found.commits.at(-1)?.seq ?? from - 1);
    const [before, now] = [handle.progress, progressOf(this.app, found)];
    return {
      ...now,
      answer: before.answer ?? now.answer,
      secrets: [...(before.secrets ?? []), ...(now.secrets ?? [])],
    };
  }
}
