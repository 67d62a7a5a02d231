import { createHash, randomBytes } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Runnable } from "../engine/engine";
import { planFlow } from "../flow/compile";
import { type FlowFile, formatBehaviour, formatFlow } from "../flow/file";
import type { Plan } from "../flow/plan";
import { flowOrTool } from "../flow/read";
import type { FlowText, NewFlow, StoredRoute, StoredVersion } from "../store/flows";
import type { Store } from "../store/store";
import type { Vault } from "../store/vault";
import { parseJson } from "../value/json";
import { isScheduled } from "./runs/triggers";

export function toFlowText(flow: FlowFile): FlowText {
  const behaviour = createHash("sha256").update(formatBehaviour(flow)).digest("base64url");
  return { kind: flow.kind ?? "flow", name: flow.name, text: formatFlow(flow), behaviour };
}

export function fromFlowText(text: string): FlowFile {
  return flowOrTool.parse(parseJson(text));
}

export function newToken(): string {
  return `hl_${randomBytes(20).toString("hex")}`;
}

export function asNew(text: FlowText, vault: Vault): NewFlow {
  return { ...text, id: randomBytes(6).toString("hex"), token: vault.seal(newToken()) };
}

export function toNewFlow(flow: FlowFile, vault: Vault): NewFlow {
  return asNew(toFlowText(flow), vault);
}

/** A published flow, as its address finds it. */
export interface Route {
  /** `/hooks/<team>/<name>`. */
  path: string;
  runnable: Runnable;
  token: string;
}

/** A published flow, compiled when it is first needed, so that the time to start does not grow with their number. */
export interface Entry {
  stored: StoredRoute;
  route?: Route;
}

function pathOf({ team, name }: StoredRoute): string {
  return `/hooks/${team}/${name}`;
}

/** The published flows and tools, and the way from any stored version to its plan. */
export class Catalog {
  private readonly byPath = new Map<string, Entry>();
  private readonly byFlow = new Map<string, Entry>();
  private readonly schedules = new Set<Entry>();
  /** For each team's id, by name. */
  private readonly byTeam = new Map<string, Map<string, Entry>>();
  private readonly teamIds = new Map<string, string>();
  private readonly slugs = new Map<string, string>();
  private readonly versions = new LRUCache<number, Runnable>({ max: 500 });

  constructor(
    private readonly store: Store,
    private readonly vault: Vault,
  ) {}

  async load(): Promise<void> {
    for (const stored of await this.store.flows.routes()) this.put(stored);
  }

  /** One synchronous step from the old version to the new, so that no request falls between the two. */
  put(stored: StoredRoute): void {
    const entry = { stored };
    this.remove(stored.flowId);
    this.byFlow.set(stored.flowId, entry);
    this.byTeam.set(stored.teamId, (this.byTeam.get(stored.teamId) ?? new Map()).set(stored.name, entry));
    this.slugs.set(stored.teamId, stored.team);
    this.teamIds.set(stored.team, stored.teamId);
    if (stored.kind === "tool") return;
    this.byPath.set(pathOf(stored), entry);
    if (stored.text.includes('"schedule"') && isScheduled(this.routeOf(entry).runnable.plan)) this.schedules.add(entry);
  }

  remove(flowId: string): void {
    const entry = this.byFlow.get(flowId);
    if (!entry) return;
    this.byPath.delete(pathOf(entry.stored));
    this.byFlow.delete(flowId);
    this.byTeam.get(entry.stored.teamId)?.delete(entry.stored.name);
    this.schedules.delete(entry);
  }

  /** Forgets the versions too, since a database that has lost some may give out their ids again. */
  clear(): void {
    for (const flowId of this.byFlow.keys()) this.remove(flowId);
    this.versions.clear();
  }

  setToken(flowId: string, token: string): void {
    const entry = this.byFlow.get(flowId);
    if (entry) this.put({ ...entry.stored, token });
  }

  setDisabled(flowId: string, disabled: boolean): void {
    const entry = this.byFlow.get(flowId);
    if (entry) entry.stored = { ...entry.stored, disabled };
  }

  /** The flow that answers webhooks at `path`. */
  find(path: string): Route | undefined {
    const entry = this.answering(path);
    return entry && this.routeOf(entry);
  }

  /** Unlike `find`, it compiles nothing, and so cannot throw. */
  has(path: string): boolean {
    return this.answering(path) !== undefined;
  }

  byName(teamId: string, name: string): Route | undefined {
    const entry = this.entryOf(teamId, name);
    return entry && this.routeOf(entry);
  }

  entryOf(teamId: string, name: string): Entry | undefined {
    return this.byTeam.get(teamId)?.get(name);
  }

  entryOfFlow(flowId: string): Entry | undefined {
    return this.byFlow.get(flowId);
  }

  /** Every team is known here, since each has the built-in tools. */
  teamIdOf(slug: string): string | undefined {
    return this.teamIds.get(slug);
  }

  slugOf(teamId: string): string {
    return this.slugs.get(teamId) as string;
  }

  ofFlow(flowId: string): Route | undefined {
    const entry = this.byFlow.get(flowId);
    return entry && this.routeOf(entry);
  }

  /** A team's published flows and tools. */
  ofTeam(teamId: string): Entry[] {
    return [...(this.byTeam.get(teamId)?.values() ?? [])];
  }

  scheduled(): Entry[] {
    return [...this.schedules];
  }

  routeOf(entry: Entry): Route {
    const { stored } = entry;
    entry.route ??= {
      path: pathOf(stored),
      runnable: this.compile(stored.teamId, stored),
      token: this.vault.open(stored.token),
    };
    return entry.route;
  }

  versionOf(entry: Entry): { plan: Plan; text: string } {
    return { plan: this.routeOf(entry).runnable.plan, text: entry.stored.text };
  }

  async version(teamId: string, versionId: number): Promise<Runnable> {
    const known = this.versions.get(versionId);
    return known?.teamId === teamId
      ? known
      : this.compile(teamId, (await this.store.flows.version(teamId, versionId)) as StoredVersion);
  }

  /** Makes a plan known as that of a stored version. */
  adopt(runnable: Runnable): Runnable {
    this.versions.set(runnable.versionId, runnable);
    return runnable;
  }

  private answering(path: string): Entry | undefined {
    const entry = this.byPath.get(path);
    return entry && !this.schedules.has(entry) ? entry : undefined;
  }

  /** The secrets and limits are not checked again: a version that was published keeps its address. */
  private compile(teamId: string, { id, flowId, text }: StoredVersion): Runnable {
    return this.adopt({
      teamId,
      flowId,
      versionId: id,
      plan: planFlow(fromFlowText(text), { maxNodes: Number.POSITIVE_INFINITY }),
    });
  }
}
