import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Runner } from "./runner";
import { ENDED, NEXT, type PackedTasks, type Replies, TASK_WIDTH, unpackTask } from "./task";
import { offsetAt, offsetAtLocal } from "./zone";

/** Replies go back together, but none waits for longer than this for others to begin. */
const GATHER_MS = 1;

const port = parentPort as MessagePort;
const shared = workerData as Int32Array;
const runner = new Runner();

// QuickJS learns local time from this method alone, and this thread has no other use for it.
Date.prototype.getTimezoneOffset = function (): number {
  return (runner.readsLocal ? offsetAtLocal : offsetAt)(runner.timezone, this);
};

for await (const [tasks] of on(port, "message") as AsyncIterable<[PackedTasks]>) {
  const replies: Replies = [];
  const began = performance.now();
  for (let at = 0; at < tasks.length; at += TASK_WIDTH) {
    const task = unpackTask(tasks, at);
    const { ticket } = task;
    const preparing = runner.prepare(task);
    if (preparing) await preparing;
    // The pool takes tasks back by moving the counter past them.
    if (Atomics.compareExchange(shared, NEXT, ticket, (ticket + 1) | 0) !== ticket) continue;
    const reply = runner.run(task);
    replies.push(ticket, reply.json === undefined || reply.logs ? reply : reply.json);
    Atomics.store(shared, ENDED, ticket);
    if (performance.now() - began > GATHER_MS) port.postMessage(replies.splice(0));
  }
  if (replies.length > 0) port.postMessage(replies);
}
