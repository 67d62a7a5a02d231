import { sumBy } from "lodash-es";
import { sizeOf as sizeOfCommit } from "../../engine/batches";
import type { StoredVersion } from "../../store/flows";
import type { RunWithJournal } from "../../store/runs";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import type { Stage } from "./play";
import type { Origin } from "./record";
import { Subject } from "./subject";

/** A stored run that is larger than this is not replayed. */
export const MAX_RUN_BYTES = 4 * 2 ** 20;

export function sizeOf({ commits }: RunWithJournal): number {
  return sumBy(commits, sizeOfCommit);
}

/** What the server lends to a replay, but for its time. */
export function lentBy({ services: { jsSandbox, osSandbox, limits } }: App, teamId: string): Omit<Stage, "signal"> {
  return { jsSandbox, osSandbox, limits, teamId };
}

export function originOf({ baseUrl, keyring }: App, teamId: string): Origin {
  const databases = Object.fromEntries(keyring.namesOf(teamId).databases.map(({ name, type }) => [name, type]));
  return { baseUrl, masker: keyring.secretsOf(teamId).masker, databases: databases as Origin["databases"] };
}

export async function versionOf({ store }: App, teamId: string, id: number): Promise<Subject> {
  return new Subject(fromFlowText(((await store.flows.version(teamId, id)) as StoredVersion).text));
}
