/** With more, the threads that run code and store runs would wait for work. */
const SIZE = 8;

/**
 * Lets those who wait at it go on together, at the end of this turn of the event loop or as soon as there are enough.
 * Each request's way leads through more code than a processor's caches hold, so one stage for several requests in a row
 * takes far less time than all stages for each in turn.
 */
export class Gate {
  private opened?: Promise<void>;
  private open?: () => void;
  private waiting = 0;

  pass(): Promise<void> {
    this.opened ??= new Promise((resolve) => {
      this.open = resolve;
      setImmediate(this.release);
    });
    const { opened } = this;
    if (++this.waiting >= SIZE) this.release();
    return opened;
  }

  private readonly release = (): void => {
    this.open?.();
    this.open = this.opened = undefined;
    this.waiting = 0;
  };
}
