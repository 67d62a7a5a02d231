import type { ValueObject } from "../value/value";
import { isUnfinished, type RunError, type RunStatus } from "./step";

/** What the disk knows of a run. `new` is not stored yet, and `dropped` could not be. */
export interface Progress {
  status: RunStatus | "new" | "dropped";
  /** The output of the first node that answered. */
  answer?: ValueObject;
  error?: RunError;
  /** It was dropped because another run was started for the same thing. */
  refused?: boolean;
  /** What the run has come to treat as secrets. */
  secrets?: string[];
}

/** A run, for those who wait for it. It stays the same when the run leaves memory and comes back. */
export class RunHandle {
  private listeners: (() => void)[] = [];
  /** Told when its last listener leaves. */
  onUnwatched?: () => void;
  /** The chat that it is a message of. */
  chatId?: string;

  constructor(
    readonly id: string,
    public progress: Progress,
  ) {}

  get ended(): boolean {
    return this.progress.status !== "new" && !isUnfinished(this.progress.status);
  }

  get watched(): boolean {
    return this.listeners.length > 0;
  }

  /** Calls `listener` after each commit, until the function that it gives back is called. */
  watch(listener: () => void): () => void {
    this.listeners = [...this.listeners, listener];
    return () => {
      this.listeners = this.listeners.filter((each) => each !== listener);
      if (!this.watched) this.onUnwatched?.();
    };
  }

  /** The engine forgets a handle that nobody watches once its run leaves memory. This keeps it, until what it gives is called. */
  hold(): () => void {
    return this.watch(() => undefined);
  }

  /** Resolves once `holds` is true of the run's progress, or the run has ended. */
  until(holds: (progress: Progress) => boolean = () => false): Promise<Progress> {
    return new Promise((resolve) => {
      const look = (): void => {
        if (!this.ended && !holds(this.progress)) return;
        stop();
        resolve(this.progress);
      };
      const stop = this.watch(look);
      look();
    });
  }

  /** Resolves once the run's first commit has been tried, with whether it is on disk. */
  async stored(): Promise<boolean> {
    return (await this.until(({ status }) => status !== "new")).status !== "dropped";
  }

  announce(progress: Progress): void {
    if (this.ended) return;
    this.progress = progress;
    for (const listener of this.listeners) listener();
  }
}
