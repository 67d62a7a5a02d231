import type { RunStatus } from "../engine/step";
import type { StoredCredential } from "./credentials";

export type FlowKind = "flow" | "tool";

/** A flow or tool file as it is stored. */
export interface FlowText {
  kind: FlowKind;
  name: string;
  text: string;
  /** A hash of all in it that can change a run. */
  behaviour: string;
}

export interface FlowSummary {
  id: string;
  kind: FlowKind;
  name: string;
  displayName: string | null;
  description: string | null;
  revision: number;
  updatedAt: number;
  /** `changed` says that the draft would run differently. */
  published: { version: number; name: string; at: number; changed: boolean } | null;
  lastRun: { status: RunStatus; startedAt: number } | null;
}

export interface StoredFlow extends FlowSummary {
  draft: string;
  /** The generated webhook token, sealed. */
  token: string;
  publishedText: string | null;
}

/** A published version, or a draft as it stood when it was tested. Never changed once written. */
export interface StoredVersion {
  id: number;
  flowId: string;
  number: number | null;
  text: string;
}

/** What a webhook address leads to. */
export interface StoredRoute extends StoredVersion {
  teamId: string;
  team: string;
  kind: FlowKind;
  name: string;
  disabled: boolean;
  token: string;
  /** Its schedule, if it has one, has no time up to this one left to fire. */
  firedUntil: number;
}

export interface NewFlow extends FlowText {
  id: string;
  token: string;
}

/** Why something entered a flow's history, and who put it there. */
export interface Remark {
  note?: string;
  author?: string;
}

export type Refusal = "not_found" | "stale" | "name_taken" | "other_kind";

export interface FlowStore {
  /** Those of one kind, or of both. Built-in tools are never among them. */
  list(teamId: string, kind?: FlowKind): Promise<FlowSummary[]>;
  get(teamId: string, id: string): Promise<StoredFlow | undefined>;
  /** Those of them that exist, in no order. */
  getAll(teamId: string, ids: string[]): Promise<StoredFlow[]>;
  /** The draft's revision, and the number of the live version. */
  head(teamId: string, id: string): Promise<{ revision: number; version: number | null } | undefined>;
  idOf(teamId: string, name: string): Promise<string | undefined>;
  create(teamId: string, flow: NewFlow): Promise<Refusal | undefined>;
  /** Creates all of `flows` and `secrets`, or none if a name is taken. Gives the routes of those that it published. */
  createAll(
    teamId: string,
    flows: (NewFlow & { publish: boolean })[],
    secrets: StoredCredential[],
    remark: Remark,
  ): Promise<"name_taken" | StoredRoute[]>;
  /** Replaces the draft if it is still at `revision`, which then grows by one. */
  save(teamId: string, id: string, revision: number, draft: FlowText): Promise<Refusal | undefined>;
  /** Makes the draft, if it is still at `revision`, the published version. */
  publish(teamId: string, id: string, revision: number, remark?: Remark): Promise<Refusal | StoredRoute>;
  /** Publishes `old`, the text of version `number`, under the next number, unless that text is live. */
  rollBack(teamId: string, id: string, number: number, old: FlowText, remark: Remark): Promise<Refusal | StoredRoute>;
  /**
   * Publishes all of `flows` or none, creating those that are new. A draft with unpublished changes is left alone.
   * One that differs only in what no live run can tell, such as tests, becomes a kept draft and is replaced.
   * If one would take another's address away, or is of another kind than the one of its name, it gives that one's name and publishes nothing.
   * Otherwise it gives the ids of those that got a new version.
   */
  publishAll(teamId: string, flows: NewFlow[], remark?: Remark): Promise<string | string[]>;
  unpublish(teamId: string, id: string): Promise<void>;
  setToken(teamId: string, id: string, token: string): Promise<void>;
  /** Its runs must be deleted first. */
  delete(teamId: string, id: string): Promise<void>;
  /** Keeps a draft, or the part of one that was tested, for test runs to refer to. */
  snapshot(teamId: string, id: string, text: string): Promise<Refusal | StoredVersion>;
  /** The flows whose draft or published version holds any of `words`. */
  mentioning(
    teamId: string,
    words: string[],
  ): Promise<{ id: string; name: string; draft: string; published: string | null }[]>;
  version(teamId: string, versionId: number): Promise<StoredVersion | undefined>;
  /** The routes of every team, for a server that starts. */
  routes(): Promise<StoredRoute[]>;
  routesOf(teamId: string, names: string[]): Promise<StoredRoute[]>;
}
