import type { Net } from "../../net/net";
import { codeOf, HooklineError } from "../../value/error";
import { digest } from "../http/cache";
import type { Connection } from "../http/connection";
import { demand } from "../http/permit";
import type { Tether } from "../runner";
import type { Limits } from "../services";
import { argvOf, type Commands } from "./commands";
import type { Session } from "./session";
import { credentialsOf, type HttpTarget, type McpTarget } from "./target";
import { labelOf } from "./words";

export interface McpSettings {
  commands: Commands;
  /** How many of those may run at a time. */
  mostProcesses: number;
  idleSeconds: number;
}

export interface McpOptions extends McpSettings {
  net: Net;
  limits: Limits;
  stored(teamId: string, name: string): McpTarget | undefined;
  connection(teamId: string, name: string): Connection | undefined;
}

interface Bounds {
  /** For connecting and for the work together. */
  seconds: number;
  step?: Tether;
}

export interface Source {
  /** `work` is done again on a new session if the server has forgotten the old one. */
  use<T>(bounds: Bounds, work: (session: Session, control: AbortController) => Promise<T>): Promise<T>;
}

interface Entry {
  key: string;
  /** Of the team and the target alone. */
  place: string;
  connection?: Connection;
  session: Session;
  isProcess: boolean;
  isOpen: boolean;
  users: number;
  /** The credentials that its connection gave last. */
  proofs: string[];
  idle?: NodeJS.Timeout;
}

type Sdk = typeof import("./session");

const MOST_SESSIONS = 500;
const KEPT_PROOFS = 4;

/** Every team's sessions with MCP servers. The SDK is loaded when the first is opened. */
export class McpServers {
  /** The one used longest ago comes first. */
  private readonly entries = new Set<Entry>();
  private readonly current = new Map<string, Entry>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly options: McpOptions) {}

  targetOf(teamId: string, server: HttpTarget | string): McpTarget {
    const target = typeof server === "string" ? this.options.stored(teamId, server) : server;
    if (target) return target;
    const fix = "MCP servers are kept on a Hookline server, under Settings.";
    throw new HooklineError("missing_value", `There is no MCP server "${server}". ${fix}`);
  }

  /** Throws if `target` may not be used. `conceal` hears of each credential that is sent to it. */
  sourceOf(teamId: string, target: McpTarget, conceal: (secrets: string[]) => void): Source {
    conceal(credentialsOf(target));
    const connection = "url" in target ? this.connectionOf(teamId, target) : undefined;
    const argv = "url" in target ? [] : argvOf(this.options.commands, target);
    const place = digest(teamId, target);
    const key = place + (connection?.version ?? "");

    const open = ({ Session, httpWays, stdioWays }: Sdk): Entry => {
      const { net, limits } = this.options;
      const isProcess = !("url" in target);
      this.makeRoom(isProcess);
      const onProof = (secrets: string[]): void => {
        entry.proofs = [...new Set([...secrets, ...entry.proofs])].slice(0, KEPT_PROOFS);
      };
      const ways = "url" in target ? httpWays({ net, target, connection, onProof }) : stdioWays(argv, target);
      const session = new Session(target, ways, limits, () => this.spend(entry));
      const entry: Entry = { key, place, connection, session, isProcess, isOpen: false, users: 0, proofs: [] };
      this.current.set(key, entry);
      return entry;
    };

    const attempt = async <T>(control: AbortController, work: (session: Session) => Promise<T>): Promise<T> => {
      const sdk = await import("./session");
      const { signal } = control;
      signal.throwIfAborted();
      const kept = this.current.get(key);
      const entry = kept && !kept.session.spent ? kept : open(sdk);
      this.take(entry);
      try {
        await new Promise((resolve, reject) => {
          signal.addEventListener("abort", () => reject(signal.reason));
          entry.session.ready.then(resolve, reject);
        });
        entry.isOpen = true;
        return await work(entry.session);
      } finally {
        // Its handshake may never end, so later calls do not wait for it.
        if (!entry.isOpen) entry.session.spent = true;
        conceal(entry.proofs);
        this.release(entry);
      }
    };

    return {
      async use({ seconds, step }, work) {
        const control = new AbortController();
        step?.onCancel(() => control.abort(new HooklineError("cancelled", "The run was cancelled.")));
        const late = (): void =>
          control.abort(new HooklineError("timeout", `${labelOf(target)} did not answer within ${seconds} s.`));
        const timer = setTimeout(late, seconds * 1000);
        const once = (): ReturnType<typeof work> =>
          attempt(control, async (session) => {
            await step?.confirm?.();
            control.signal.throwIfAborted();
            return work(session, control);
          });
        try {
          return await once().catch((error) => (codeOf(error) === "gone" ? once() : Promise.reject(error)));
        } finally {
          clearTimeout(timer);
        }
      },
    };
  }

  /** Ends the sessions of a server or a connection that was changed or deleted, each once its calls are over. */
  retire(teamId: string, old: McpTarget | Connection): void {
    const place = "version" in old ? undefined : digest(teamId, old);
    for (const entry of this.entries) if (entry.place === place || entry.connection === old) this.spend(entry);
  }

  async close(): Promise<void> {
    for (const entry of this.entries) this.end(entry);
    await Promise.all(this.closing);
  }

  private connectionOf(teamId: string, { url, connection: name }: HttpTarget): Connection | undefined {
    if (name === undefined) return undefined;
    const connection = this.options.connection(teamId, name);
    if (!connection)
      throw new HooklineError("missing_value", `There is no connection "${name}". Add it under Settings.`);
    demand(`The connection ${name}`, connection.hosts, [new URL(url).origin]);
    return connection;
  }

  private makeRoom(isProcess: boolean): void {
    const alike = [...this.entries].filter((entry) => entry.isProcess === isProcess);
    const most = isProcess ? this.options.mostProcesses : MOST_SESSIONS;
    if (alike.length < most) return;
    const idle = alike.find(({ users }) => users === 0);
    const what = isProcess ? "commands (HOOKLINE_MAX_MCP_PROCESSES)" : "sessions";
    if (!idle) throw new HooklineError("unavailable", `All ${most} MCP ${what} are busy. Try again later.`);
    this.end(idle);
  }

  private take(entry: Entry): void {
    clearTimeout(entry.idle);
    entry.users++;
    this.entries.delete(entry);
    this.entries.add(entry);
  }

  private release(entry: Entry): void {
    if (--entry.users > 0) return;
    if (entry.session.spent) this.end(entry);
    else entry.idle = setTimeout(() => this.end(entry), this.options.idleSeconds * 1000).unref();
  }

  private spend(entry: Entry): void {
    entry.session.spent = true;
    if (entry.users === 0) this.end(entry);
  }

  private end(entry: Entry): void {
    clearTimeout(entry.idle);
    this.entries.delete(entry);
    if (this.current.get(entry.key) === entry) this.current.delete(entry.key);
    const closed = entry.session.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
