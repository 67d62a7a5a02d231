/** With more, the threads that run code and store runs would wait for work. */
const SIZE = 8;

/**
 * Lets those who wait at it go on together, at the end of this turn of the event loop or as soon as there are enough.
 * Each request's way leads through more code than a processor's caches hold, so one stage for several requests in a row
 * takes far less time than all stages for each in turn.
 */
export class Gate {
  /** Whether `expect` was called in this turn. */
  private isExpecting = false;
  private opened?: Promise<void>;
  private open?: () => void;
  private waiting = 0;
  private turns = 0;
  private ending?: NodeJS.Immediate;

  /** Whether one who goes round the gate overtakes nobody, and leaves nobody who is expected behind. */
  get isIdle(): boolean {
    return !this.ending;
  }

  pass(): Promise<void> {
    this.opened ??= new Promise((resolve) => (this.open = resolve));
    this.ending ??= setImmediate(this.endTurn);
    const { opened } = this;
    if (++this.waiting >= SIZE) this.release();
    return opened;
  }

  /** Another may come in the next turn. Those who wait stay for it, but for no more turns than would fill a group. */
  expect(): void {
    this.isExpecting = true;
    this.ending ??= setImmediate(this.endTurn);
  }

  private readonly endTurn = (): void => {
    const stay = this.isExpecting && this.waiting > 0 && ++this.turns < SIZE;
    this.isExpecting = false;
    this.ending = stay ? setImmediate(this.endTurn) : undefined;
    if (!stay) this.release();
  };

  private release(): void {
    this.open?.();
    this.open = this.opened = undefined;
    this.waiting = this.turns = 0;
  }
}
