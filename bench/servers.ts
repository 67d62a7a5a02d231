import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTRPCClient, httpLink, type TRPCClient } from "@trpc/client";
import Sqlite from "better-sqlite3";
import { fromRoot } from "../src/root";
import type { ApiRouter } from "../src/server/api/router";
import { transformer } from "../src/value/transformer";

export const UPSTREAM = "http://127.0.0.1:9900";

export const API_KEY = randomUUID();
const children: ChildProcess[] = [];
export const scratch = mkdtempSync(join(tmpdir(), "hookline-bench-"));

process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

/** Starts a Node program, and gives the first thing that it prints. */
export async function start(
  args: string[],
  more: Record<string, string> = {},
): Promise<{ child: ChildProcess; printed: string }> {
  const env = {
    ...process.env,
    HOOKLINE_ALLOW_HOSTS: "127.0.0.1",
    HOOKLINE_API_KEY: API_KEY,
    HOOKLINE_SECRET_POSTGRES: "postgres://127.0.0.1",
    ...more,
  };
  const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  const [printed] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  if (child.exitCode !== null) throw new Error(`${args.join(" ")} exited with ${child.exitCode}.`);
  return { child, printed: String(printed) };
}

export async function startUpstream(): Promise<void> {
  await start(["--import", "tsx", fromRoot("bench/upstream.ts")]);
}

/** The processor time of a process, or of its children that have ended, to 10 ms. */
export function processorMsOf(pid: number, whose: "own" | "children" = "own"): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8")
    .split(" ")
    .slice(whose === "own" ? 13 : 15);
  return (Number(user) + Number(system)) * 10;
}

export function clientOf(url: string, key: string): TRPCClient<ApiRouter> {
  const headers = { authorization: `Bearer ${key}` };
  return createTRPCClient<ApiRouter>({ links: [httpLink({ url: `${url}/api/trpc`, transformer, headers })] });
}

export interface Hookline {
  url: string;
  pid: number;
  /** The token of its set-up link, once it has printed that. */
  setUpToken(): string | undefined;
  data: string;
  /** The address of a flow is this and its name. */
  hooks: string;
  api: TRPCClient<ApiRouter>;
  storedRuns(status?: string): number;
  /** Its memory now, or at its peak. It reads /proc, so it needs Linux. */
  megabytes(field: "VmRSS" | "VmHWM"): number;
  /** The processor time of all its threads so far, to 10 ms. */
  processorMs(): number;
  stop(): Promise<unknown>;
}

/** A server with the benchmark's flows or those in the folder `flows`, and default settings but for `env`. */
export async function startHookline(
  data = mkdtempSync(join(scratch, "data-")),
  env?: Record<string, string>,
  flows = fromRoot("bench/flows"),
): Promise<Hookline> {
  const options = ["--port", "0", "--data", data, "--flows", flows];
  const { child, printed } = await start([fromRoot("dist/hookline.js"), "serve", ...options], env);
  const url = /http:\S+/.exec(printed)?.[0] as string;
  let later = "";
  child.stdout?.on("data", (text) => (later += text));
  return {
    url,
    pid: child.pid as number,
    setUpToken: () => /token=(\w+)/.exec(printed + later)?.[1],
    data,
    hooks: `${url}/hooks/main/`,
    api: clientOf(url, API_KEY),
    storedRuns(status = "succeeded") {
      const db = new Sqlite(join(data, "hookline.db"), { readonly: true });
      const count = db.prepare("select count(*) from runs where status = ?").pluck().get(status) as number;
      db.close();
      return count;
    },
    megabytes: (field) =>
      Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024,
    processorMs: () => processorMsOf(child.pid as number),
    stop() {
      child.kill();
      return once(child, "exit");
    },
  };
}
