import type { Runnable } from "../../engine/engine";
import { type Progress, RunHandle } from "../../engine/handle";
import type { StepResult } from "../../engine/step";
import type { Plan } from "../../flow/plan";
import { fromToolFile } from "../../flow/tool";
import { cardOfText, type ToolCard } from "../../flow/tool-card";
import { ownerIn, sharedName } from "../../flow/tool-name";
import { argumentsIn, refuseUnknown } from "../../flow/unknown-args";
import { WEB_SEARCH, withEngines } from "../../nodes/builtin/search/card";
import { BUILTIN_TOOLS } from "../../nodes/builtin/tools";
import { NOT_PASSED_ON } from "../../nodes/call/errors";
import type { RunContext } from "../../nodes/runner";
import type { Team } from "../../store/accounts";
import type { StoredRoute } from "../../store/flows";
import type { Access, Grant } from "../../store/tools";
import { HooklineError } from "../../value/error";
import type { Caller } from "../accounts/caller";
import type { App } from "../app";
import { subjectOf } from "../audit/audit";
import { type Entry, toFlowText, toNewFlow } from "../catalog";
import { remember } from "../changes/remember";
import { reachOf, refuseSteered, type Version } from "./reach";
import { Tally } from "./tally";
import { veil, type Watched } from "./veil";

const WAYS = { http: "Over HTTP", mcp: "Over MCP", editor: "From the editor or the command line" };

const UNREADABLE = { code: "unavailable", message: "The tool ran, but its result could not be read." } as const;

/** What a team may call. */
export interface Target {
  stored: StoredRoute;
  runnable: Runnable;
  /** If it is another team's tool: that tool, and all that it calls. */
  reach?: Version[];
}

/** The tools that each team can call. All of it is in memory, so that a change holds for the very next call. */
export class Library {
  readonly tally: Tally;
  /** For each team, what other teams share with it, by the tool's id. */
  private readonly grants = new Map<string, Map<string, Access>>();
  private readonly known = new WeakMap<Entry, ToolCard>();

  constructor(private readonly app: App) {
    this.tally = new Tally(app.store);
  }

  async load(): Promise<void> {
    const { store } = this.app;
    for (const grant of await store.tools.grants()) this.grant(grant);
    await this.addTeam(...(await store.teams.all()));
  }

  /** Gives teams the built-in tools, as they are in this version of Hookline. */
  async addTeam(...teams: Team[]): Promise<void> {
    const { store, catalog, vault } = this.app;
    const tools = BUILTIN_TOOLS.map(fromToolFile).map((flow) => ({ flow, text: toFlowText(flow).text }));
    for (const { id } of teams) {
      const stale = tools.filter(({ flow, text }) => catalog.entryOf(id, flow.name)?.stored.text !== text);
      if (stale.length === 0) continue;
      const flows = stale.map(({ flow }) => toNewFlow(flow, vault));
      await store.flows.publishAll(id, flows, { author: "Hookline" });
      const names = flows.map(({ name }) => name);
      await remember(this.app, async () => {
        for (const route of await store.flows.routesOf(id, names)) catalog.put(route);
      });
    }
  }

  /** Notes what the store now holds. With no `access`, the team has none. */
  grant({ teamId, toolId, access }: Omit<Grant, "access"> & { access: Access | null }): void {
    const granted = this.grants.get(teamId) ?? new Map();
    this.grants.set(teamId, granted);
    if (access) granted.set(toolId, access);
    else granted.delete(toolId);
  }

  clearGrants(): void {
    this.grants.clear();
  }

  accessOf(teamId: string, { stored }: Entry): Access | undefined {
    return stored.teamId === teamId ? "execute" : this.grants.get(teamId)?.get(stored.flowId);
  }

  /** The published tools that other teams share with this one as read-and-execute. */
  lentTo(teamId: string): Entry[] {
    return [...(this.grants.get(teamId) ?? [])].flatMap(([id, access]) =>
      access === "execute" ? (this.app.catalog.entryOfFlow(id) ?? []) : [],
    );
  }

  /** The enabled tools that a team may call: its own, the built-in ones, and those shared with it. */
  cards(teamId: string): ToolCard[] {
    return [...this.app.catalog.ofTeam(teamId), ...this.lentTo(teamId)]
      .filter(({ stored }) => stored.kind === "tool" && !stored.disabled)
      .filter(({ stored }) => stored.name !== WEB_SEARCH || this.app.services.searchEngines(teamId).length > 0)
      .map((entry) => this.cardOf(teamId, entry));
  }

  /** Throws if the team cannot call it, saying why. */
  card(teamId: string, name: string): ToolCard {
    return this.cardOf(teamId, this.callable(teamId, name, "tool"));
  }

  /** A published tool, under the name that this team knows it by. */
  cardOf(teamId: string, entry: Entry): ToolCard {
    const { stored } = entry;
    const card = this.known.get(entry) ?? cardOfText(stored.text);
    this.known.set(entry, card);
    if (stored.name === WEB_SEARCH) return withEngines(card, this.app.services.searchEngines(stored.teamId));
    return stored.teamId === teamId ? card : { ...card, name: sharedName(stored.team, stored.name) };
  }

  /** What is published under this name, if the team may know of it. */
  find(teamId: string, name: string): Entry | undefined {
    const { catalog } = this.app;
    const slug = ownerIn(name);
    if (slug === undefined) return catalog.entryOf(teamId, name);
    const ownerId = catalog.teamIdOf(slug);
    const entry = ownerId === undefined ? undefined : catalog.entryOf(ownerId, name.slice(slug.length + 1));
    return entry && this.grants.get(teamId)?.has(entry.stored.flowId) ? entry : undefined;
  }

  /**
   * The flow or tool that a team's run calls. Throws if it may not, saying why. `guests` are the other teams that the
   * run works for: what they could not call themselves is not passed on to them.
   */
  target(teamId: string, name: string, guests: string[] = []): Target {
    const { catalog } = this.app;
    const entry = this.callable(teamId, name, "flow or tool");
    const { stored } = entry;
    const { runnable } = catalog.routeOf(entry);
    if (stored.teamId === teamId) return { stored, runnable };
    if (guests.some((guest) => this.accessOf(guest, entry) !== "execute"))
      throw new HooklineError("forbidden", NOT_PASSED_ON);
    const reach = reachOf(catalog, stored.teamId, catalog.versionOf(entry));
    refuseSteered(name, reach);
    return { stored, runnable, reach };
  }

  /**
   * Starts a live run of a tool for someone outside any flow. It throws if they may not call it, or if `triggerOf`
   * refuses their arguments. The progress of the handle holds only what the caller may see.
   */
  start(caller: Caller, name: string, triggerOf: (plan: Plan) => StepResult, via: keyof typeof WAYS): RunHandle {
    const { dispatcher, engine, settings } = this.app;
    const { team } = caller;
    this.callable(team.id, name, "tool");
    const { stored, runnable, reach } = this.target(team.id, name);
    const trigger = triggerOf(runnable.plan);
    const args = argumentsIn(runnable.plan, trigger.output);
    refuseUnknown(runnable.plan, args);
    if (engine.load >= settings.limits.maxRuns)
      throw new HooklineError("unavailable", "The server has as many runs as it can take. Try again shortly.");
    const run = dispatcher.start(runnable, { mode: "live", trigger, meta: reach && { guests: [team.id] } });
    this.audit(stored, team, caller, WAYS[via], run.id);
    return this.veiled(run, {
      teamId: stored.teamId,
      plan: runnable.plan,
      args,
      reach,
      isAgent: via !== "editor",
    });
  }

  /**
   * Notes a run of a tool in the audit log of the caller's team, and of the owner's if that is another. The entries
   * travel with the run's first commit. Neither team is told of the other's runs, nor the owner of the caller's people.
   */
  audit(
    stored: StoredRoute,
    team: Pick<Team, "id" | "slug">,
    actor: Caller | string,
    detail: string,
    run: string,
    callerRun?: string,
  ): void {
    const { audit } = this.app;
    const subject = subjectOf(stored, stored.flowId);
    const theirs = { kind: "tool", name: sharedName(stored.team, stored.name) };
    const entries =
      stored.teamId === team.id
        ? [audit.record(team.id, actor, { action: "ran", subject, detail, run })]
        : [
            audit.record(team.id, actor, { action: "used", subject: theirs, detail, run: callerRun }),
            audit.record(stored.teamId, `the team ${team.slug}`, { action: "used", subject, detail, run }),
          ];
    // A commit that fails takes the run with it, and the store has logged why.
    Promise.all(entries).catch(() => undefined);
  }

  /** Counts a tool's run that has ended, unless it tested a draft. */
  noteEnd({ plan, flowId, teamId, mode, meta, startedAt }: RunContext, status: Progress["status"]): void {
    if (plan.isTool && (mode === "live" || meta?.parent) && status !== "cancelled")
      this.tally.note(flowId, meta?.guests?.at(-1) ?? teamId, Date.now() - startedAt, status === "failed");
  }

  private callable(teamId: string, name: string, what: "tool" | "flow or tool"): Entry {
    const entry = this.find(teamId, name);
    if (!entry || (what === "tool" && entry.stored.kind !== "tool")) {
      const state = ownerIn(name) === undefined ? "published" : "shared with this team";
      throw new HooklineError("not_found", `No ${name.includes("-") ? "tool" : what} called ${name} is ${state}.`);
    }
    const { stored } = entry;
    if (this.accessOf(teamId, entry) !== "execute")
      throw new HooklineError(
        "forbidden",
        `The tool ${name} is shared as read-only. Ask the team ${stored.team} to let this team call it.`,
      );
    if (!stored.disabled) return entry;
    const fix = stored.teamId === teamId ? "Enable it under Tools." : `Ask the team ${stored.team} to enable it.`;
    throw new HooklineError("forbidden", `The tool ${name} is disabled. ${fix}`);
  }

  private veiled(run: RunHandle, watched: Watched): RunHandle {
    const shown = new RunHandle(run.id, { status: run.progress.status });
    let told = Promise.resolve();
    const stop = run.watch(() => {
      const { progress } = run;
      if (run.ended) stop();
      told = told
        .then(() => veil(this.app, watched, progress))
        .catch((): Progress => ({ status: "failed", error: UNREADABLE }))
        .then((veiled) => shown.announce(veiled));
    });
    return shown;
  }
}
