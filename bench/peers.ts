import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sumBy } from "lodash-es";
import { scratch } from "./servers";

const PATIENCE_MS = 120_000;
const ASK_EVERY_MS = 5;
const groups = new Set<number>();

process.on("exit", () => {
  for (const pid of groups) process.kill(-pid, "SIGKILL");
});
// A process group of its own is out of the reach of Ctrl+C.
process.on("SIGINT", () => process.exit(130));

export interface Question {
  url: string;
  body: string;
  expected: string;
}

export interface Started {
  /** From spawning it to its first right answer. */
  ms: number;
  /** With that of the processes that it has started. */
  megabytes(): number;
  stop(): Promise<void>;
}

export async function answers({ url, body, expected }: Question): Promise<boolean> {
  const reply = fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
  return (await reply.then((response) => response.text()).catch(() => undefined)) === expected;
}

function megabytesUnder(pid: number): number {
  const read = (path: string): string => readFileSync(`/proc/${pid}/${path}`, "utf8");
  const children = readdirSync(`/proc/${pid}/task`).flatMap((id) => read(`task/${id}/children`).match(/\d+/g) ?? []);
  return (
    Number(/VmRSS:\s*(\d+)/.exec(read("status"))?.[1]) / 1024 + sumBy(children, (id) => megabytesUnder(Number(id)))
  );
}

/** Runs a shell command that starts a server, with `$DATA` as a folder for it, and waits for its answer to `question`. */
export async function startPeer(
  command: string,
  question: Question,
  data = mkdtempSync(join(scratch, "peer-")),
): Promise<Started> {
  if (await answers(question)) throw new Error(`${question.url} answers already. Stop that server, or drop --start.`);
  const began = performance.now();
  const env = { ...process.env, DATA: data };
  const child = spawn(command, { shell: "bash", env, detached: true, stdio: ["ignore", "ignore", "pipe"] });
  const pid = child.pid as number;
  let said = "";
  child.stderr.on("data", (text) => (said = (said + text).slice(-2000)));
  groups.add(pid);
  const exited = once(child, "close").then(() => groups.delete(pid));
  while (!(await answers(question))) {
    if (!groups.has(pid) || performance.now() - began > PATIENCE_MS)
      throw new Error(`${command} gave no right answer at ${question.url}.\n${said}`);
    await sleep(ASK_EVERY_MS);
  }
  return {
    ms: performance.now() - began,
    megabytes: () => megabytesUnder(pid),
    async stop() {
      process.kill(-pid);
      await exited;
    },
  };
}
