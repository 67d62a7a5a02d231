import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Runnable } from "../../engine/engine";
import type { RunHandle } from "../../engine/handle";
import { breathe } from "../../engine/pace";
import type { Content } from "../../nodes/message/content";
import { readBody } from "../../nodes/webhook/receive";
import type { Spool } from "../../store/files";
import { HooklineError } from "../../value/error";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { lull } from "../lull";
import { bodyOf, readBytes } from "./body";

/** A request that may start a run, and what it holds of the server meanwhile. */
export interface Visit {
  incoming: IncomingMessage;
  /** The bytes of its body that count towards the server's load. */
  held: number;
  spool?: Spool;
  run?: RunHandle;
}

const LONG_BODY = 2 ** 17;
const HUGE_BODY = 2 ** 20;
const GIVE_WAY_MS = 5;

/** One for all, since an error's stack is dear, and this one is thrown when there is least time to spare. */
const OVERLOADED = new HooklineError(
  "unavailable",
  "The server is at its limit of runs under way. No run was started; try again.",
);
const BACKED_UP = new HooklineError(
  "unavailable",
  "The flow is at its limit of queued runs. No run was started; try again.",
);

/** The limits that all requests which start runs share, whether they call a webhook or a tool. */
export class Intake {
  /** The requests that are not answered yet. */
  open = 0;
  private pendingBytes = 0;
  private lastTurn = Promise.resolve();

  constructor(private readonly app: App) {}

  enter(): void {
    this.open++;
  }

  /** Only once its run is stored, if it has one, since the files that no commit has kept are deleted. */
  leave({ spool, run, held }: Visit): void {
    this.open--;
    spool?.discard();
    if (!run || run.ended) this.pendingBytes -= held;
    else run.until(({ status }) => status === "waiting").then(() => (this.pendingBytes -= held));
  }

  /** Throws unless the server can take one more run, and the queue of `flow` can too. */
  requireRoom(flow?: Runnable): void {
    const { engine, dispatcher, settings } = this.app;
    if (engine.load >= settings.limits.maxRuns) throw OVERLOADED;
    // A flow that limits its own runs has asked for a queue, which is as long as on a server that is alone.
    if (flow && dispatcher.backedUp.has(flow.flowId) && !flow.plan.concurrency) throw BACKED_UP;
  }

  /** The body as it came. */
  bytes(visit: Visit): Promise<Buffer> {
    this.requireSpace(visit, this.announced(visit));
    return readBytes(visit.incoming, this.app.settings.limits.maxBodyBytes, (bytes) => this.reserve(visit, bytes));
  }

  /** The body, read by its Content-Type. `read` is its bytes, if they were read. */
  async content(visit: Visit, read?: Buffer): Promise<Content> {
    const { incoming } = visit;
    const { maxBodyBytes, maxJsonDepth } = this.app.settings.limits;
    if (!read) this.requireSpace(visit, this.announced(visit));
    const body = await bodyOf(incoming, read, maxBodyBytes, (bytes) => this.reserve(visit, bytes));
    const length = Buffer.isBuffer(body) ? body.length : 0;
    // Parsed as they come, a burst of long bodies would hold up every other request, and every refusal, for seconds.
    if (length > LONG_BODY) {
      this.lastTurn = this.lastTurn.then(breathe).then(lull);
      await this.lastTurn;
    }
    const content = readBody({ headers: incoming.headers as ValueObject }, body, maxJsonDepth, () =>
      this.spoolOf(visit),
    );
    if (length > HUGE_BODY) await Promise.resolve(content).then(() => this.giveWay());
    return content;
  }

  spoolOf(visit: Visit): Spool {
    visit.spool ??= this.app.services.files.spool();
    return visit.spool;
  }

  /** Between parsing a huge body and storing it, the requests that came meanwhile get the time for a commit. */
  private async giveWay(): Promise<void> {
    await breathe();
    if (this.open > 1) await sleep(GIVE_WAY_MS);
  }

  /** It is not reserved, or callers that send nothing could hold all the space. One that is too large gets 413 instead. */
  private announced({ incoming }: Visit): number {
    const length = Number(incoming.headers["content-length"] ?? 0);
    return length > this.app.settings.limits.maxBodyBytes ? 0 : length;
  }

  private requireSpace(visit: Visit, bytes: number): void {
    const others = this.pendingBytes - visit.held;
    if (bytes > 0 && others > 0 && this.pendingBytes + bytes > this.app.settings.limits.maxPendingBytes)
      throw OVERLOADED;
  }

  private reserve(visit: Visit, bytes: number): void {
    this.requireSpace(visit, bytes);
    this.pendingBytes += bytes;
    visit.held += bytes;
  }
}
