import type { Dialer } from "../../net/dial";
import type { Net } from "../../net/net";
import { codeOf, HooklineError } from "../../value/error";
import type { Tether } from "../runner";
import type { Session } from "./driver";

export interface PoolOptions {
  net: Pick<Net, "dialer">;
  size: number;
  idleMs: number;
  write: boolean;
  open(dialer: Dialer, signal: AbortSignal): Promise<Session>;
}

export interface Use {
  /** For the wait, the connection and the work together. */
  seconds: number;
  step?: Tether;
}

interface Held {
  session: Session;
  /** What let it through. */
  dialer: Dialer;
  idleSince: number;
}

/** One use of the pool, from its wait to its end. */
interface Turn {
  stage: "waiting" | "connecting" | "working";
  ended?: HooklineError;
  /** Gives up the present stage. */
  interrupt?(): void | Promise<void>;
}

/** How long a server gets to stop a query before its connection is just closed. */
const STOP_MS = 3000;
/** A write cannot be sent twice, so a connection that was idle for this long is tried first. */
const STALE_MS = 1000;

const OVERDUE = {
  waiting: "No connection to the database came free",
  connecting: "The database could not be connected to",
  working: "The query did not finish",
};

/** A bounded number of sessions, handed out in the order of asking. */
export class Pool {
  /** The one that was used last is last. */
  private readonly idle: Held[] = [];
  private readonly waiting = new Set<() => void>();
  private readonly turns = new Map<Turn, (error: HooklineError) => Promise<void>>();
  private busy = 0;
  private sweeper?: NodeJS.Timeout;
  private closed = false;

  constructor(private readonly options: PoolOptions) {}

  get empty(): boolean {
    return this.busy === 0 && this.idle.length === 0;
  }

  use<T>({ seconds, step }: Use, work: (session: Session) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const turn: Turn = { stage: "waiting" };
      let stopping: Promise<void> | undefined;
      const finish = (): void => {
        clearTimeout(timer);
        this.turns.delete(turn);
      };
      const end = (error: HooklineError): Promise<void> => {
        if (!this.turns.has(turn)) return Promise.resolve();
        turn.ended ??= error;
        stopping ??= Promise.resolve(turn.interrupt?.()).then(() => {
          finish();
          reject(turn.ended);
        });
        return stopping;
      };
      step?.onCancel(() => void end(new HooklineError("cancelled", "The run was cancelled.")));
      const timer = setTimeout(
        () => {
          const fix =
            turn.stage === "connecting" ? "Check its host and port." : "Raise the node's timeout if it needs longer.";
          void end(new HooklineError("timeout", `${OVERDUE[turn.stage]} within ${seconds} s. ${fix}`));
        },
        Math.ceil(seconds * 1000),
      );
      this.turns.set(turn, end);
      this.take(turn, step, work).then(
        (result) => {
          // It finished before it could be stopped. If it was a write, that has happened, and must be told.
          finish();
          resolve(result);
        },
        (error) => {
          if (turn.ended) return;
          finish();
          reject(error);
        },
      );
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.sweeper);
    const stopped = new HooklineError("interrupted", "The server stopped.");
    await Promise.all([...[...this.turns.values()].map((end) => end(stopped)), ...this.idle.splice(0).map(discard)]);
  }

  private async take<T>(turn: Turn, step: Tether | undefined, work: (session: Session) => Promise<T>): Promise<T> {
    let sent = false;
    const send = async (session: Session): Promise<T> => {
      await step?.confirm?.();
      if (turn.ended) throw turn.ended;
      sent = true;
      return work(session);
    };
    if (this.busy < this.options.size) this.busy++;
    else await this.wait(turn);
    try {
      for (let held = this.reuse(); held; held = this.reuse()) {
        const { write } = this.options;
        const stale = write && performance.now() - held.idleSince > STALE_MS;
        try {
          return await this.attempt(turn, held, async (session) => {
            if (stale) await session.version();
            return send(session);
          });
        } catch (error) {
          if (turn.ended || codeOf(error) !== "network" || (write && sent)) throw error;
          // What broke this one while it was idle will have broken those that were idle for longer.
          for (const other of this.idle.splice(0)) void discard(other);
        }
      }
      return await this.attempt(turn, await this.connect(turn), send);
    } finally {
      const [next] = this.waiting;
      if (next) next();
      else this.busy--;
    }
  }

  /** Resolves when another turn hands over its place. */
  private wait(turn: Turn): Promise<void> {
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        this.waiting.delete(wake);
        turn.interrupt = undefined;
        resolve();
      };
      this.waiting.add(wake);
      turn.interrupt = () => {
        this.waiting.delete(wake);
        reject(turn.ended);
      };
    });
  }

  private reuse(): Held | undefined {
    for (let held = this.idle.pop(); held; held = this.idle.pop()) {
      if (held.session.usable && held.dialer === this.options.net.dialer) return held;
      void discard(held);
    }
    return undefined;
  }

  private async connect(turn: Turn): Promise<Held> {
    if (turn.ended) throw turn.ended;
    const { dialer } = this.options.net;
    const control = new AbortController();
    turn.stage = "connecting";
    turn.interrupt = () => control.abort();
    return { session: await this.options.open(dialer, control.signal), dialer, idleSince: 0 };
  }

  private async attempt<T>(turn: Turn, held: Held, work: (session: Session) => Promise<T>): Promise<T> {
    const { session } = held;
    let stopping: Promise<void> | undefined;
    turn.stage = "working";
    try {
      if (turn.ended) throw turn.ended;
      return await new Promise<T>((resolve, reject) => {
        turn.interrupt = () => {
          stopping = stop(held).then(() => reject(turn.ended));
          return stopping;
        };
        work(session).then(resolve, reject);
      });
    } finally {
      turn.interrupt = undefined;
      if (!stopping) this.release(held, !turn.ended);
    }
  }

  private release(held: Held, keep: boolean): void {
    if (!keep || this.closed || !held.session.usable) return void discard(held);
    held.idleSince = performance.now();
    this.idle.push(held);
    this.sweeper ??= setTimeout(this.sweep, this.options.idleMs).unref();
  }

  private readonly sweep = (): void => {
    const left = ({ idleSince }: Held): number => idleSince + this.options.idleMs - performance.now();
    while (this.idle[0] && left(this.idle[0]) <= 0) void discard(this.idle.shift() as Held);
    this.sweeper = this.idle[0] && setTimeout(this.sweep, left(this.idle[0])).unref();
  };
}

async function discard({ session }: Held): Promise<void> {
  try {
    await session.close();
  } catch {
    // It was broken already, and nobody waits for it.
  }
}

async function stop(held: Held): Promise<void> {
  const signal = AbortSignal.timeout(STOP_MS);
  const overdue = new Promise((resolve) => signal.addEventListener("abort", resolve));
  await Promise.race([held.session.stop(signal).catch(() => undefined), overdue]);
  await Promise.race([discard(held), overdue]);
}
