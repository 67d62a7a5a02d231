import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTRPCClient, httpLink } from "@trpc/client";
import { fromRoot } from "../../src/root";
import { transformer } from "../../src/value/transformer";

export const API_KEY = "test-key-7c1d0f5b9e2a4c68";

/** In Vitest's project `postgres`, the server on which each data folder gets a database. */
export const ON_POSTGRES = process.env.TEST_POSTGRES_URL;

/** The built product, as processes and folders that `clean` removes again. */
export class Product {
  root = mkdtempSync(join(tmpdir(), "hookline-test-"));
  children = [];
  /** With `ON_POSTGRES`, the environment that goes with each data folder. */
  clusters = new Map();

  folder(files = {}) {
    const folder = mkdtempSync(join(this.root, "f"));
    for (const [name, content] of Object.entries(files)) {
      const raw = typeof content === "string" || Buffer.isBuffer(content);
      writeFileSync(join(folder, name), raw ? content : JSON.stringify(content));
    }
    return folder;
  }

  file(content, name = "flow.json") {
    return join(this.folder({ [name]: content }), name);
  }

  /** With `OPEN_FILES` in `env`, it can open no more than that. */
  spawn(args, env) {
    const base = { PATH: process.env.PATH, HOOKLINE_ALLOW_HOSTS: "127.0.0.1", HOOKLINE_API_KEY: API_KEY };
    const limited = env?.OPEN_FILES ? ["sh", "-c", 'ulimit -n "$OPEN_FILES" && exec "$@"', "sh"] : [];
    const [program, ...rest] = [...limited, process.execPath, fromRoot("dist/hookline.js"), ...args];
    const child = spawn(program, rest, {
      env: { ...base, ...this.clusters.get(args[args.indexOf("--data") + 1]), ...env },
    });
    const output = { out: "", err: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.out += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.err += text));
    const exited = once(child, "close").then(([code]) => ({ code, ...output }));
    this.children.push({ child, exited });
    return { child, output, exited };
  }

  command(args, env) {
    return this.spawn(args, env).exited;
  }

  /** Starts a process that goes on, and waits for its first line. */
  async start(args, env) {
    const { child, output, exited } = this.spawn(args, env);
    const started = new Promise((resolve) => child.stdout.on("data", resolve));
    const early = await Promise.race([started.then(() => undefined), exited]);
    if (early) throw new Error(`hookline ${args[0]} exited with ${early.code}: ${early.err}`);
    const stop = (signal = "SIGKILL") => {
      child.kill(signal);
      return exited;
    };
    return { pid: child.pid, output, stop };
  }

  /** Starts a worker of the cluster that `env` names. */
  worker(env) {
    return this.start(["worker", "--data", this.folder()], env);
  }

  /** Starts a server on a free port. Pass the `data` and `port` of an earlier one to bring that one back. */
  async serve(flows = [], { env, data = this.folder(), port = 0 } = {}) {
    const folder = this.folder(Object.fromEntries(flows.map((flow) => [`${flow.name}.json`, flow])));
    if (ON_POSTGRES && !env?.HOOKLINE_DATABASE_URL && !this.clusters.has(data)) {
      // Not at the top, since Playwright loads this file too and that one needs Vitest.
      const { clusterOn, createDatabase } = await import("./postgres");
      this.clusters.set(data, { ...clusterOn(await createDatabase(ON_POSTGRES)), HOOKLINE_TAKEOVER_SECONDS: "2" });
    }
    const database = env?.HOOKLINE_DATABASE_URL ?? this.clusters.get(data)?.HOOKLINE_DATABASE_URL;
    const args = ["serve", "--port", `${port}`, "--data", data, "--flows", folder];
    const { pid, output, stop } = await this.start(args, env);
    const url = port ? `http://127.0.0.1:${port}` : /http:\S+/.exec(output.out)[0];
    const client = (headers) =>
      createTRPCClient({ links: [httpLink({ url: `${url}/api/trpc`, transformer, headers })] });
    const api = client({ authorization: `Bearer ${API_KEY}` });

    const ended = async (id) => {
      for (;;) {
        const run = await api.runs.get.query({ id });
        if (run.ms !== null) return run;
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    };
    const call = async (name, body = {}, { headers, ...init } = {}) => {
      const raw = body === null || typeof body === "string" || Buffer.isBuffer(body);
      const response = await fetch(`${url}/hooks/main/${name}`, {
        method: "POST",
        body: raw ? body : JSON.stringify(body),
        headers: { "content-type": "application/json", ...headers },
        redirect: "manual",
        ...init,
      });
      const text = await response.text();
      const id = response.headers.get("x-hookline-run");
      return {
        status: response.status,
        headers: response.headers,
        text,
        id,
        json: () => JSON.parse(text),
        run: () => ended(id),
      };
    };
    const restart = async (next = [], options = {}) => {
      await stop();
      return this.serve(next, { env, data, port: Number(new URL(url).port), ...options });
    };
    return { url, data, database, pid, output, api, client, call, ended, stop, restart };
  }

  async clean() {
    for (const { child } of this.children) child.kill("SIGKILL");
    await Promise.all(this.children.map(({ exited }) => exited));
    rmSync(this.root, { recursive: true, force: true });
  }
}
