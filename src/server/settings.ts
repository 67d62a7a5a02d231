import type { Secret } from "../engine/secrets";
import { DEFAULT_MAX_NODES } from "../flow/compile";
import { Guard } from "../net/guard";
import { type ProxySettings, parseProxy } from "../net/route";
import { registryProblem } from "../nodes/code/environment";
import { parseCommands } from "../nodes/mcp/commands";
import type { McpSettings } from "../nodes/mcp/servers";
import type { SandboxSettings } from "../sandbox/os/sandbox";
import { HooklineError, messageOf } from "../value/error";
import { DEFAULT_MAX_DEPTH } from "../value/json";
import { mostRuns } from "./open-files";

const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

const MB = 2 ** 20;
const SECRET_PREFIX = "HOOKLINE_SECRET_";

export interface Limits {
  maxBodyBytes: number;
  maxJsonDepth: number;
  maxReplyBytes: number;
  maxRunBytes: number;
  maxNodes: number;
  maxLoopItems: number;
  maxCallDepth: number;
  /** Requests and runs under way. */
  maxRuns: number;
  /** In a cluster, the runs of one flow that no process has taken yet. */
  maxQueuedRuns: number;
  /** The bodies of the requests under way, together. */
  maxPendingBytes: number;
}

/** What the environment says. */
export interface Settings {
  guard: Guard;
  /** With no slash at the end. */
  publicUrl?: string;
  /** How many reverse proxies stand in front. */
  proxyHops: number;
  apiKey?: string;
  encryptionKey?: string;
  /** PostgreSQL, for a cluster. */
  databaseUrl?: string;
  /** For how long a server of a cluster may be silent before others take its runs over. */
  takeoverMs: number;
  /** Those of the team `main`. */
  secrets: Secret[];
  proxies: ProxySettings;
  limits: Limits;
  sandboxes: SandboxSettings;
  mcp: McpSettings;
  retention: { days: number; failedDays: number; maxBytes: number };
  /** How long the audit log keeps an entry, and how many calls of tools it keeps for a team. */
  audit: { days: number; calls: number };
  logLevel: LogLevel;
}

export function readSettings(env: NodeJS.ProcessEnv): Settings {
  /** A variable that is empty counts as not set. */
  const read = <T>(name: string, parse: (text: string) => T): T | undefined => {
    const text = env[name]?.trim();
    try {
      return text ? parse(text) : undefined;
    } catch (error) {
      throw new HooklineError("bad_request", `${name}: ${messageOf(error)}`);
    }
  };
  const inEitherCase = <T>(name: string, parse: (text: string) => T): T | undefined =>
    read(name.toLowerCase(), parse) ?? read(name, parse);
  const limit = (name: string, standard: number, most: number): number =>
    read(name, (text) => {
      if (Number(text) > 0 && Number(text) <= most) return Number(text);
      throw new Error(`"${text}" is not a number above 0 and at most ${most}.`);
    }) ?? standard;
  // No string can be longer than about 512 MB.
  const megabytes = (name: string, standard: number, most = 500): number => Math.ceil(limit(name, standard, most) * MB);

  const secrets = Object.entries(env).flatMap(([name, value]): Secret[] =>
    name.startsWith(SECRET_PREFIX) && value ? [{ name: name.slice(SECRET_PREFIX.length), value, hosts: [] }] : [],
  );
  return {
    guard: read("HOOKLINE_ALLOW_HOSTS", (text) => new Guard(text.split(/[\s,]+/).filter(Boolean))) ?? new Guard([]),
    publicUrl: read("HOOKLINE_PUBLIC_URL", parseOrigin),
    proxyHops:
      read("HOOKLINE_PROXY_HOPS", (text) => {
        if (/^\d$/.test(text)) return Number(text);
        throw new Error(`"${text}" is not a number of proxies from 0 to 9.`);
      }) ?? 0,
    apiKey: read("HOOKLINE_API_KEY", String),
    encryptionKey: read("HOOKLINE_ENCRYPTION_KEY", (text) => {
      if (/^[0-9a-f]{64}$/i.test(text)) return text;
      throw new Error("It must be 64 hex digits, such as `openssl rand -hex 32` prints.");
    }),
    databaseUrl: read("HOOKLINE_DATABASE_URL", (text) => {
      // It holds a password, so it is not quoted.
      if (/^postgres(ql)?:\/\//i.test(text)) return text;
      throw new Error("It must be a PostgreSQL address, such as postgres://user:password@host:5432/database.");
    }),
    takeoverMs: Math.max(1000, Math.ceil(limit("HOOKLINE_TAKEOVER_SECONDS", 15, 3600) * 1000)),
    secrets,
    proxies: {
      http: inEitherCase("HTTP_PROXY", (text) => parseProxy(text, true)),
      https: inEitherCase("HTTPS_PROXY", (text) => parseProxy(text, true)),
      except:
        inEitherCase("NO_PROXY", (text) =>
          text
            .toLowerCase()
            .split(/[\s,]+/)
            .filter(Boolean),
        ) ?? [],
    },
    logLevel:
      read("HOOKLINE_LOG_LEVEL", (text) => {
        const level = LOG_LEVELS.find((each) => each === text.toLowerCase());
        if (level) return level;
        throw new Error(`Choose from: ${LOG_LEVELS.join(", ")}.`);
      }) ?? "info",
    sandboxes: {
      most: Math.ceil(limit("HOOKLINE_MAX_SANDBOXES", 8, 1000)),
      registries: {
        javascript: read("HOOKLINE_NPM_REGISTRY", parseRegistry) ?? "https://registry.npmjs.org/",
        python: read("HOOKLINE_PYPI_INDEX", parseRegistry) ?? "https://pypi.org/simple/",
      },
    },
    mcp: {
      commands: read("HOOKLINE_MCP_COMMANDS", parseCommands) ?? new Map(),
      mostProcesses: Math.ceil(limit("HOOKLINE_MAX_MCP_PROCESSES", 8, 1000)),
      idleSeconds: limit("HOOKLINE_MCP_IDLE_SECONDS", 120, 86_400),
    },
    retention: {
      days: limit("HOOKLINE_KEEP_DAYS", 30, 36_500),
      failedDays: limit("HOOKLINE_KEEP_FAILED_DAYS", 90, 36_500),
      maxBytes: megabytes("HOOKLINE_KEEP_MB", 5120, 1e9),
    },
    audit: {
      days: limit("HOOKLINE_KEEP_AUDIT_DAYS", 365, 36_500),
      calls: Math.ceil(limit("HOOKLINE_KEEP_AUDIT_CALLS", 1_000_000, 1e9)),
    },
    limits: {
      maxLoopItems: limit("HOOKLINE_MAX_LOOP_ITEMS", 100_000, 10_000_000),
      maxCallDepth: limit("HOOKLINE_MAX_CALL_DEPTH", 16, 1000),
      maxBodyBytes: megabytes("HOOKLINE_MAX_BODY_MB", 16),
      maxJsonDepth: Math.ceil(limit("HOOKLINE_MAX_JSON_DEPTH", DEFAULT_MAX_DEPTH, 1000)),
      maxReplyBytes: megabytes("HOOKLINE_MAX_REPLY_MB", 64),
      maxRunBytes: megabytes("HOOKLINE_MAX_RUN_MB", 256),
      maxNodes: limit("HOOKLINE_MAX_NODES", DEFAULT_MAX_NODES, 100_000),
      maxRuns: limit("HOOKLINE_MAX_RUNS", Math.min(5000, mostRuns()), 1_000_000),
      maxQueuedRuns: Math.ceil(limit("HOOKLINE_MAX_QUEUED_RUNS", 10_000, 1_000_000)),
      maxPendingBytes: megabytes("HOOKLINE_MAX_PENDING_MB", 256, 1_000_000),
    },
  };
}

function parseRegistry(text: string): string {
  const problem = registryProblem(text);
  if (problem) throw new Error(problem);
  return text;
}

function parseOrigin(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`"${text}" is not an address such as https://hooks.example.com.`);
  if (url.pathname === "/") return url.origin;
  throw new Error(
    `Hookline cannot be served under a path (${url.pathname}). Give it a host name or a port of its own.`,
  );
}
