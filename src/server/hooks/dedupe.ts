import { createHash } from "node:crypto";
import { unsealSteps } from "../../engine/codec";
import type { StartOptions } from "../../engine/engine";
import type { Progress, RunHandle } from "../../engine/handle";
import { formatRunId } from "../../engine/run-id";
import type { StepResult } from "../../engine/step";
import { DEDUPE_MS } from "../../store/runs";
import type { App } from "../app";
import type { Route } from "../catalog";
import { progressOf } from "../runs/calls";

/** A run to wait for, or what is known of one that needs no waiting. */
export type Delivery = { run: RunHandle } | { id: string; progress?: Progress; chatId?: string };

/** Gives each dedupe key one run. */
export class Deliveries {
  /** Keys whose run is being looked up or is under way, so that deliveries which come together share it. */
  private readonly open = new Map<string, Promise<Delivery>>();

  /** `start` starts a live run, or throws if the server has no room for one. */
  constructor(
    private readonly app: App,
    private readonly start: (route: Route, options: Omit<StartOptions, "mode">) => RunHandle,
  ) {}

  deliver(route: Route, key: string, trigger: StepResult): Promise<Delivery> {
    // In UTF-16, which keeps apart even keys that are not valid Unicode.
    const dedupe = createHash("sha256").update(key, "utf16le").digest("base64url");
    const name = `${route.runnable.flowId} ${dedupe}`;
    let delivery = this.open.get(name);
    if (!delivery) {
      delivery = this.settle(route, dedupe, trigger);
      this.open.set(name, delivery);
      const close = (): boolean => this.open.delete(name);
      delivery
        .then((found) => ("run" in found ? found.run.until(({ status }) => status === "waiting") : undefined))
        .then(close, close);
    }
    return delivery;
  }

  /** The store refuses the run if another server, or a retry, was quicker. The next look then finds theirs. */
  private async settle(route: Route, dedupe: string, trigger: StepResult, tries = 3): Promise<Delivery> {
    const found = await this.findOrStart(route, dedupe, trigger);
    if (!("run" in found)) return found;
    // It may leave memory once it is stored, before the callers have begun to watch it.
    const release = found.run.hold();
    const isRefused = !(await found.run.stored()) && found.run.progress.refused;
    setImmediate(release);
    return isRefused && tries > 1 ? this.settle(route, dedupe, trigger, tries - 1) : found;
  }

  private async findOrStart(route: Route, dedupe: string, trigger: StepResult): Promise<Delivery> {
    const { store, engine, catalog, vault } = this.app;
    const { teamId, flowId } = route.runnable;
    const { ref, run, commits } = (await store.runs.findDelivery(teamId, flowId, dedupe, Date.now() - DEDUPE_MS)) ?? {};
    if (!ref) return { run: this.start(route, { trigger, dedupe }) };
    const id = formatRunId(ref);
    if (!run || !commits) return { id };

    const progress = progressOf(this.app, { run, commits });
    const chatId = run.meta?.chat?.id;
    if (run.ms === null && !progress.answer) return { run: Object.assign(engine.handleOf(ref), { chatId }) };
    if (run.status !== "failed") return { id, progress, chatId };
    // Whether to repeat an interrupted step is for a person to say, even if something else failed first.
    const errors = [progress.error, ...unsealSteps(commits, vault).steps.map((step) => step.error)];
    if (errors.some((error) => error?.code === "interrupted")) return { id, progress, chatId };
    const { plan } = await catalog.version(teamId, run.versionId);
    return { run: this.start(route, { trigger, dedupe, meta: run.meta, retries: { run, commits, plan } }) };
  }
}
