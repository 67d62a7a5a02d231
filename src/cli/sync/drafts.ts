import { chunk, map, sortBy } from "lodash-es";
import { MOST_AT_ONCE } from "../../flow/batches";
import type { FlowFile } from "../../flow/file";
import type { FlowSummary } from "../../store/flows";
import { ask } from "../client";
import { hashOf } from "./folder";

export interface RemoteFlow extends Pick<FlowSummary, "id" | "revision" | "published"> {
  flow: FlowFile;
  hash: string;
  /** Whether the live version holds all of this draft. */
  isLive: boolean;
}

/** The server's drafts that `wanted` lets through, by name. */
export async function fetchDrafts(
  wanted: (flow: FlowSummary) => boolean = () => true,
): Promise<Map<string, RemoteFlow>> {
  const drafts: RemoteFlow[] = [];
  const listed = (await ask((api) => api.flows.list.query({ kind: "all" }))).filter(wanted);
  const batches = chunk(map(listed, "id"), MOST_AT_ONCE);
  for (const ids of batches) {
    const { flows, rest } = await ask((api) => api.flows.getAll.query({ ids }));
    // The first reply shows how many of these fit in one.
    batches.push(...chunk(rest, flows.length));
    for (const { id, revision, published, draft: flow, live } of flows) {
      const hash = hashOf(flow);
      drafts.push({ id, revision, published, flow, hash, isLive: !!live && hashOf(live) === hash });
    }
  }
  return new Map(sortBy(drafts, ({ flow }) => flow.name).map((each) => [each.flow.name, each]));
}
