import type { Names } from "../template/field";
import type { Binding, SecretInfo, Source } from "../template/slot";
import type { Path } from "../value/path";
import { suggest } from "../value/suggest";
import { getOwn } from "../value/value";
import type { Outline, OutlineNode } from "./outline";
import { SYSTEM_VARIABLES, type SystemVariable } from "./system";

export const SECRETS = "secrets";
export const RESUME_URL = "resumeUrl";
const ERROR_KEYS = ["code", "message"];

/** What the team has stored. Any name passes where its list is not given, and a missing one fails the run instead. */
export interface Credentials {
  secrets?: readonly SecretInfo[];
  connections?: readonly string[];
  databases?: Names["databases"];
  mcpServers?: readonly string[];
}

/** A name in scope, for help and completion. */
export interface VisibleName {
  source: Exclude<Source, "expression">;
  /** Where a reference to it starts: `["crm"]`, or `["secrets", "KEY"]`. */
  path: string[];
  description?: string;
  /** For a node: what it gives. */
  members?: { name: string; description?: string }[];
}

/** A path that a node looked up in the rest of the flow, and the answer. */
export interface Lookup {
  path: Path;
  seesOwnNode: boolean;
  found: Binding | string;
}

type Members = NonNullable<VisibleName["members"]>;

/** By a node's `declared`, which stays the same list until the node is edited. Each reference asks at each edit. */
const knownMembers = new WeakMap<OutlineNode["declared"], Members>();

function membersOf({ definition, declared }: OutlineNode, inBody: boolean): Members {
  const described = (gives: Record<string, string> = {}): Members =>
    Object.entries(gives).map(([name, description]) => ({ name, description }));
  if (inBody) return described(definition?.body?.gives);
  if (!knownMembers.has(declared)) {
    const error = definition?.trigger ? [] : [{ name: "error", description: "If it failed: its code and message" }];
    knownMembers.set(declared, [...declared.map(({ name }) => ({ name })), ...described(definition?.gives), ...error]);
  }
  return knownMembers.get(declared) as Members;
}

/** The names that one node can see. */
export class NodeNames implements Names {
  readonly params: ReadonlySet<string>;
  /** The node's own inputs. They are added once compiled, since an input cannot read another. */
  readonly inputs = new Map<string, Binding>();
  readonly timezone?: string;
  readonly connections: Credentials["connections"];
  readonly databases: Credentials["databases"];
  readonly mcpServers: Credentials["mcpServers"];
  readonly inCluster?: boolean;
  private readonly secrets: Credentials["secrets"];
  private readonly strict: boolean;

  constructor(
    private readonly outline: Outline,
    private readonly node: OutlineNode,
    { secrets, connections, databases, mcpServers, inCluster }: Credentials & Pick<Names, "inCluster">,
  ) {
    this.secrets = secrets;
    this.timezone = outline.flow.timezone;
    this.connections = connections;
    this.databases = databases;
    this.mcpServers = mcpServers;
    this.inCluster = inCluster;
    this.params = new Set(outline.params.map(({ name }) => name));
    this.strict = (node.config && node.definition?.strict?.(node.config)) ?? false;
  }

  resolve(path: Path, seesOwnNode: boolean): Binding | string {
    const { byId, flow, params, trigger, writers } = this.outline;
    const name = String(path[0]);
    const input = this.inputs.get(name);
    if (input?.secrets?.length && path.length > 1) return `"${name}" holds a secret, so it can only be used whole.`;
    if (input) return input;

    const node = byId.get(name);
    if (node && this.sees(node, seesOwnNode))
      return checkMember(node, this.isInBodyOf(node), path) ?? { source: "node", name, runData: true };

    const param = params.find((each) => each.name === name);
    if (param && this.node === trigger && !seesOwnNode) return `The param "${name}" is not read yet at this point.`;
    if (param) return { source: "param", name, runData: true, optional: !param.required && !this.strict };

    const value = getOwn(flow.variables ?? {}, name);
    if (value !== undefined) {
      const runData = writers.has(name);
      return { source: "variable", name, runData, constant: runData || path.length > 1 ? undefined : value };
    }
    if (name === SECRETS) return this.resolveSecret(path);
    if (name === RESUME_URL) return this.resolveResumeUrl(path);
    if (name === "variables") return this.resolveVariables(path);

    const system = getOwn<SystemVariable>(SYSTEM_VARIABLES, name);
    if (system) return { source: "system", name, optional: system.optional, runData: system.runData };

    if (node === this.node) return `A node cannot read its own outputs here.`;
    const loop = node && this.outline.loops[node.index]?.find((id) => !this.loops.includes(id));
    if (loop && loop !== this.node.id)
      return `The node ${name} is inside the loop ${loop}. Pass its value out with that loop's collect.`;
    if (node) return `The node ${name} is not upstream of ${this.node.id}. Connect it so that it runs first.`;
    // With broken settings on the trigger, its params are not known.
    if (trigger && !trigger.config) return { source: "param", name, optional: true };
    return `Unknown name "${name}".${suggest(name, [...new Set(this.visible().map((each) => each.path[0] as string))])}`;
  }

  /** The same names, with each look-up that is not for one of the node's inputs added to `lookups`. */
  noting(lookups: Lookup[]): Names {
    const { params, timezone, connections, databases, mcpServers, inCluster } = this;
    const resolve: Names["resolve"] = (path, seesOwnNode) => {
      const found = this.resolve(path, seesOwnNode);
      if (!this.inputs.has(String(path[0]))) lookups.push({ path, seesOwnNode, found });
      return found;
    };
    return {
      params,
      timezone,
      isTool: this.outline.flow.kind === "tool",
      connections,
      databases,
      mcpServers,
      inCluster,
      resolve,
    };
  }

  /** Every name in scope, nearest first. */
  visible(seesOwnNode = false): VisibleName[] {
    const { nodes, graph, params, flow, trigger } = this.outline;
    const upstream = graph.order.map((index) => nodes[index] as OutlineNode).filter((n) => this.sees(n, seesOwnNode));
    const named = (source: VisibleName["source"], name: string, description?: string): VisibleName => ({
      source,
      path: [name],
      description,
    });
    const all: VisibleName[] = [
      ...[...this.inputs.keys()].map((name) => named("input", name)),
      ...(this.node === trigger && !seesOwnNode ? [] : params).map((p) => named("param", p.name, p.description)),
      ...upstream
        .reverse()
        .map((node) => ({ ...named("node", node.id), members: membersOf(node, this.isInBodyOf(node)) })),
      ...Object.keys(flow.variables ?? {}).map((name) => named("variable", name)),
      ...(this.secrets ?? []).map(({ name }): VisibleName => ({ source: "secret", path: [SECRETS, name] })),
      ...this.callbacks().map(
        (id): VisibleName => ({
          source: "resume",
          path: [RESUME_URL, id],
          description: `The address that resumes ${id}`,
        }),
      ),
      ...Object.entries(SYSTEM_VARIABLES).map(([name, { description }]) => named("system", name, description)),
    ];
    const seen = new Set<string>();
    return all.filter(({ path }) => !seen.has(path.join(".")) && seen.add(path.join(".")));
  }

  private sees(node: OutlineNode, seesOwnNode: boolean): boolean {
    if (node === this.node) return seesOwnNode;
    const { graph, nodes, loops } = this.outline;
    if (seesOwnNode && loops[node.index]?.at(-1) === this.node.id) return true;
    // Behind a cycle nothing is known to be upstream; the cycle is reported, and its echoes are not.
    return graph.order.length < nodes.length || graph.isUpstream(node.index, this.node.index);
  }

  private get loops(): string[] {
    return this.outline.loops[this.node.index] ?? [];
  }

  /** A loop sees itself only after a turn. */
  private isInBodyOf(node: OutlineNode): boolean {
    return this.loops.includes(node.id) || (node === this.node && !!node.definition?.body);
  }

  /** The nodes whose address this one can know: for one inside a loop, only in that loop. */
  private callbacks(): string[] {
    const { nodes, loops } = this.outline;
    const reachable = ({ index }: OutlineNode): boolean => (loops[index] ?? []).every((id, i) => id === this.loops[i]);
    return nodes
      .filter((node) => node.config && node.definition?.calledBack?.(node.config) && reachable(node))
      .map(({ id }) => id);
  }

  private resolveResumeUrl(path: Path): Binding | string {
    const name = String(path[1]);
    if (path.length === 2 && this.callbacks().includes(name)) return { source: "resume", name };
    return `Name a node that waits for a callback, and is in no loop that this node is not in.${suggest(name, this.callbacks())}`;
  }

  private resolveSecret(path: Path): Binding | string {
    if (path.length !== 2) return "Name one secret, as in <<secrets.API_KEY>>.";
    const name = String(path[1]);
    const secret = this.secrets ? this.secrets.find((each) => each.name === name) : { name };
    if (secret) return { source: "secret", name, secrets: [secret] };
    const fix = `Add it under Settings. For the team main, HOOKLINE_SECRET_${name} sets it too.`;
    return `There is no secret "${name}". ${fix}${suggest(name, this.secrets?.map((each) => each.name) ?? [])}`;
  }

  private resolveVariables([, member]: Path): Binding | string {
    const { flow, writers } = this.outline;
    const known = Object.keys(flow.variables ?? {});
    const name = String(member);
    if (member !== undefined && !known.includes(name)) return `There is no variable "${name}".${suggest(name, known)}`;
    return {
      source: "system",
      name: "variables",
      runData: member === undefined ? writers.size > 0 : writers.has(name),
    };
  }
}

function checkMember(node: OutlineNode, inBody: boolean, [, member, inner]: Path): string | undefined {
  if (member === undefined || !node.config || node.definition?.givesAnything) return undefined;
  const name = String(member);
  const known = membersOf(node, inBody).map((each) => each.name);
  if (!known.includes(name)) return `The node ${node.id} gives no "${name}".${suggest(name, known)}`;
  if (name !== "error" || inner === undefined || ERROR_KEYS.includes(String(inner))) return undefined;
  return `An error has no "${inner}".${suggest(String(inner), ERROR_KEYS)}`;
}
