import { setTimeout as sleep } from "node:timers/promises";
import { type Change, ChangeReader } from "../../store/postgres/changes";
import type { Postgres } from "../../store/postgres/database";
import { unavailable } from "../../store/sql/errors";
import type { App } from "../app";
import { Chores } from "../runs/chores";
import { applyChanged } from "./apply";

export { lastChange } from "../../store/postgres/changes";

const EVERY_MS = 250;
/** Nothing is served from memory that is older than this. */
const STALE_MS = 1000;
/** The least time from the start of one look to that of the next, however many requests ask for one. */
const APART_MS = 5;
/** Callers wait for this many beats. Counted, so that a pause of the process itself uses up only one. */
const PATIENCE = 8;

/** Keeps what this process holds in memory up with the database, which the others in its cluster change too. */
export class Changes {
  private readonly reader: ChangeReader;
  private readonly chores: Chores;
  /** Memory has every change that was committed before this time. */
  private freshAt = 0;
  /** The looks that are under way or due, one after the other. */
  private line: Promise<unknown> = Promise.resolve();
  /** The look that has not begun yet, which all who ask share. */
  private next?: Promise<void>;

  /** `seen` is the last change from before anything was loaded. */
  constructor(
    private readonly app: App,
    private seen: Change | undefined,
  ) {
    this.reader = new ChangeReader(app.postgres as Postgres);
    this.chores = new Chores(app);
  }

  start(): void {
    this.chores.every(EVERY_MS, () => this.look());
  }

  async stop(): Promise<void> {
    await this.chores.stop();
    await this.reader.close();
  }

  /** Gives nothing if memory is at most a second behind, and else a `look`. */
  fresh(): Promise<void> | undefined {
    // The wall clock, since the other stands still while a machine is suspended.
    return Math.abs(Date.now() - this.freshAt) < STALE_MS ? undefined : this.look();
  }

  /** Takes in every change that is committed by now. Throws `unavailable` if it cannot, within about two seconds. */
  look(): Promise<void> {
    if (!this.next) {
      const done = this.line.then(() => this.catchUp());
      this.line = done.catch(() => undefined);
      this.next = this.patiently(done);
    }
    return this.next;
  }

  private async catchUp(): Promise<void> {
    const early = this.freshAt + APART_MS - Date.now();
    if (early > 0) await sleep(Math.min(early, APART_MS));
    this.next = undefined;
    const began = Date.now();
    const changed = await this.reader.since(this.seen);
    if (changed) {
      await applyChanged(this.app, changed);
      this.seen = changed.until;
    }
    this.freshAt = began;
  }

  private patiently(done: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      let beats = 0;
      const timer = setInterval(() => ++beats >= PATIENCE && reject(unavailable()), EVERY_MS);
      done.then(resolve, reject).finally(() => clearInterval(timer));
    });
  }
}
