import { join } from "node:path";
import type { Progress } from "../engine/handle";
import type { StepResult } from "../engine/step";
import type { Evaluate } from "../flow/expressions";
import type { ToolCard } from "../flow/tool-card";
import type { Net } from "../net/net";
import { JsSandbox } from "../sandbox/js/sandbox";
import { OsSandbox, type SandboxSettings } from "../sandbox/os/sandbox";
import type { Files } from "../store/files";
import type { Shared } from "../store/shared";
import type { ValueObject } from "../value/value";
import type { SearchEngine } from "./builtin/search/engines";
import { createEvaluator, type FlowContext } from "./code/evaluate";
import { Databases } from "./database/databases";
import type { Target } from "./database/target";
import { createReplyCache, type ReplyCache } from "./http/cache";
import type { Connection } from "./http/connection";
import { RateLimits } from "./http/rate-limit";
import { ClientTokens } from "./http/tokens";
import { type McpOptions, McpServers } from "./mcp/servers";
import type { RunContext, RunnerArguments } from "./runner";

export interface Limits {
  maxReplyBytes: number;
  maxJsonDepth: number;
  maxLoopItems: number;
}

export type CallArguments = RunnerArguments<{ target: string; args: ValueObject }>;

/** What became of a called run. */
export type CallOutcome = Progress & { isTool?: boolean };

export interface CallRequest {
  /** The id that the called run has, or is to have. */
  id: string;
  /** Whether it is certain not to exist yet. */
  isNew: boolean;
  /** The ids that the same step gave out in the runs that the caller retries, latest first. Not all need exist. */
  earlier: string[];
  target: string;
  args: ValueObject;
  caller: RunContext;
  secrets: string[];
}

/** The ways in which a step deals with other runs, and with those who call back. */
export interface RunServices {
  newId(): string;
  /** Starts the run unless it exists. It gives `undefined` if the run has to wait; it then signals its id once it has answered. */
  call(request: CallRequest): Promise<CallOutcome | undefined>;
  /** Does the whole call within the step, if its target is a tool that needs no run of its own. */
  within?(call: CallArguments): Promise<StepResult> | undefined;
  /** What the team may know of a tool. Throws if it cannot call it. */
  toolCard(teamId: string, name: string): ToolCard;
  /** Refuses later callbacks, and gives the payload of one that came first. */
  closeAddress(origin: string, key: string): Promise<string | undefined>;
}

/** What the process lends to nodes, and what they share between runs. */
export interface Services {
  net: Net;
  files: Files;
  limits: Limits;
  runs: RunServices;
  connection(teamId: string, name: string): Connection | undefined;
  cache: ReplyCache;
  rateLimits: RateLimits;
  tokens: ClientTokens;
  databases: Databases;
  /** A team's stored database connection. */
  database(teamId: string, name: string): Target | undefined;
  /** Those that a team has enabled. The default one comes first. */
  searchEngines(teamId: string): SearchEngine[];
  mcp: McpServers;
  jsSandbox: JsSandbox;
  osSandbox: OsSandbox;
  evaluatorFor(context: FlowContext): Evaluate;
  close(): Promise<void>;
}

type Given = Pick<Services, "net" | "files" | "limits" | "runs" | "connection" | "database" | "searchEngines"> & {
  /** The data folder. */
  folder: string;
  /** The folder of the sandbox. */
  sandbox: string;
  inCluster?: boolean;
  shared: Shared;
  sandboxes: SandboxSettings;
  mcp: Omit<McpOptions, "net" | "limits" | "connection">;
};

export function createServices({ shared, folder, sandbox, inCluster, sandboxes, ...given }: Given): Services {
  const { net, files } = given;
  const databases = new Databases(inCluster ? undefined : join(folder, "databases"), net);
  const mcp = new McpServers({ ...given.mcp, net, limits: given.limits, connection: given.connection });
  const jsSandbox = new JsSandbox(given.limits);
  const osSandbox = new OsSandbox(sandbox, net, files, given.limits, sandboxes);
  return {
    ...given,
    jsSandbox,
    evaluatorFor: (context) => createEvaluator(jsSandbox, context),
    databases,
    mcp,
    osSandbox,
    cache: createReplyCache(),
    rateLimits: new RateLimits(shared),
    tokens: new ClientTokens(shared),
    async close() {
      // Its servers are told over the network.
      await mcp.close();
      await Promise.all([databases.close(), jsSandbox.close(), osSandbox.close(), net.close()]);
    },
  };
}
