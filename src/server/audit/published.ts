import type { App } from "../app";
import { subjectOf } from "./audit";

export const FROM_FILES = "serve --flows";

/** Notes the flows, by their ids, that this server published as it started. */
export async function recordPublished({ audit, catalog, mainTeam }: App, ids: string[]): Promise<void> {
  const fresh = ids.flatMap((id) => catalog.entryOfFlow(id) ?? []);
  await Promise.all(
    fresh.map(({ stored }) =>
      audit.record(mainTeam.id, FROM_FILES, {
        action: "published",
        subject: subjectOf(stored, stored.flowId),
        detail: `Version ${stored.number}`,
      }),
    ),
  );
}
