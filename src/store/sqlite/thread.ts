import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { fromRoot } from "../../root";
import { unavailable } from "../sql/errors";
import type { Batch, Request, Response } from "./messages";

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** A thread with a connection to the database. */
export class Thread {
  private readonly waiters = new Map<number, Waiter>();
  private lastId = 0;

  private constructor(
    private readonly worker: Worker,
    onError: (message: string) => void,
  ) {
    worker.on("message", ({ ids, result, error }: Response) => {
      if (error !== undefined) onError(error);
      for (const id of ids) {
        if (error === undefined) this.waiters.get(id)?.resolve(result);
        else this.waiters.get(id)?.reject(unavailable());
        this.waiters.delete(id);
      }
    });
  }

  /** `onError` hears of each operation that the database refuses. */
  static async start(path: string, readOnly: boolean, onError: (message: string) => void): Promise<Thread> {
    const worker = new Worker(fromRoot("dist/store-worker.js"), { workerData: { path, readOnly } });
    await once(worker, "message");
    return new Thread(worker, onError);
  }

  call<T>(part: string, method: string, args: unknown[]): Promise<T> {
    const [id, answer] = this.expect<T>();
    this.worker.postMessage({ id, part, method, args } satisfies Request);
    return answer;
  }

  /** An id for a request, and its answer. */
  private expect<T>(): [number, Promise<T>] {
    const id = ++this.lastId;
    return [
      id,
      new Promise((resolve, reject) => this.waiters.set(id, { resolve: resolve as Waiter["resolve"], reject })),
    ];
  }

  /** Whether it has answered all that it was asked. */
  get isIdle(): boolean {
    return this.waiters.size === 0;
  }

  write({ commits, entries }: Batch): Promise<number[]> {
    const [id, refused] = this.expect<number[]>();
    this.worker.postMessage({ id, commits, entries } satisfies Request);
    return refused;
  }

  async close(): Promise<void> {
    this.worker.postMessage("close");
    await once(this.worker, "exit");
  }
}
