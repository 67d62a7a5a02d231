import { LRUCache } from "lru-cache";
import { paced } from "../../engine/pace";
import { hidingTyped } from "../../flow/credentials/hide";
import type { FlowFile } from "../../flow/file";
import type { App } from "../app";
import { fromFlowText } from "../catalog";

// A run holds more than its own version typed: state and retries outlive a version, and tools work within its steps.

export interface Typed {
  values: string[];
  /** The names of the flows and tools that are called. */
  calls: string[];
}

export function callsIn({ nodes }: FlowFile): string[] {
  return nodes
    .flatMap(({ type, config }) => (type === "call" ? [config.target] : type === "agent" ? config.tools : []))
    .filter((each) => typeof each === "string");
}

export async function typedIn(flow: FlowFile): Promise<Typed> {
  return { values: (await paced(hidingTyped(flow))).values, calls: callsIn(flow) };
}

/** By a flow's id. Versions never change, so each is read once. `at` tells one from another that a restored database numbered alike. */
const histories = new LRUCache<string, Typed & { number: number; at: number }>({ max: 10_000 });

async function inHistory({ store: { versions } }: App, teamId: string, flowId: string): Promise<Typed> {
  const [latest] = await versions.list(teamId, flowId, { limit: 1 });
  const kept = histories.get(flowId);
  if (!latest) return { values: [], calls: [] };
  if (kept?.number === latest.number && kept.at === latest.at) return kept;
  const holds = kept && (await versions.get(teamId, flowId, kept.number))?.at === kept.at;
  const [values, calls] = [new Set(holds ? kept.values : []), new Set(holds ? kept.calls : [])];
  for (let number = holds ? kept.number + 1 : 1; number <= latest.number; number++) {
    const version = await versions.get(teamId, flowId, number);
    const typed = version && (await typedIn(fromFlowText(version.text)));
    for (const value of typed?.values ?? []) values.add(value);
    for (const name of typed?.calls ?? []) calls.add(name);
  }
  const history = { values: [...values], calls: [...calls], number: latest.number, at: latest.at };
  histories.set(flowId, history);
  return history;
}

/** The values of `own`, and those in every published version of these flows and of all that any of them calls. */
export async function typedAround(app: App, teamId: string, flowIds: string[], own: Typed[]): Promise<string[]> {
  const [ids, names, values] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const due: Typed[] = [];
  const reach = async (id: string | undefined): Promise<void> => {
    if (id === undefined || ids.has(id)) return;
    ids.add(id);
    due.push(await inHistory(app, teamId, id));
  };
  for (const id of flowIds) await reach(id);
  // These come later, so that drafts with no values of their own give the same list, and share a censor.
  due.push(...own);
  for (const typed of due) {
    for (const value of typed.values) values.add(value);
    for (const name of typed.calls.filter((each) => !names.has(each))) {
      names.add(name);
      await reach(app.catalog.entryOf(teamId, name)?.stored.flowId ?? (await app.store.flows.idOf(teamId, name)));
    }
  }
  return [...values];
}
