import { statSync } from "node:fs";
import { WAL_BYTES } from "./messages";
import { Thread } from "./thread";

/** The threads that read. Each is started when it is first needed. */
export class Readers {
  private main?: Promise<Thread>;
  private spare?: Promise<Thread>;
  private underWay = 0;
  private last: Promise<unknown> = Promise.resolve();
  private mayRead = this.last;

  constructor(
    private readonly path: string,
    private readonly writer: Thread,
    private readonly onError: (message: string) => void,
  ) {}

  /** The WAL starts over only after a checkpoint that no read overlaps, and reads that follow each other leave none. */
  readonly read = <T>(part: string, method: string, args: unknown[]): Promise<T> => {
    this.main ??= Thread.start(this.path, true, this.onError);
    // On a full disk the checkpoint fails, and reading still works.
    if ((statSync(`${this.path}-wal`, { throwIfNoEntry: false })?.size ?? 0) > WAL_BYTES)
      this.mayRead = this.last.then(() => this.writer.call("retention", "checkpoint", [])).catch(() => undefined);
    const result = Promise.all([this.main, this.mayRead]).then(([thread]) => thread.call<T>(part, method, args));
    this.underWay++;
    this.last = result.catch(() => undefined).then(() => this.underWay--);
    return result;
  };

  /** For a read by key, which never waits behind a search. */
  async lookUp<T>(part: string, method: string, args: unknown[]): Promise<T> {
    if (this.underWay === 0) return this.read(part, method, args);
    this.spare ??= Thread.start(this.path, true, this.onError);
    return (await this.spare).call(part, method, args);
  }

  async close(): Promise<void> {
    await this.last;
    for (const thread of [this.main, this.spare]) await (await thread)?.close();
  }
}
