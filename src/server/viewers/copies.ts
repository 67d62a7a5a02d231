import { paced } from "../../engine/pace";
import { hidingTyped } from "../../flow/credentials/hide";
import { leavesIn } from "../../flow/credentials/places";
import type { FlowFile } from "../../flow/file";
import { HooklineError } from "../../value/error";
import { toText } from "../../value/json";
import { MASK } from "../../value/mask";
import { formatPath, getPath, type Path } from "../../value/path";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import { Censor } from "./censor";

function typedOf({ nodes, variables = {}, notes = [] }: FlowFile): ValueObject {
  return {
    nodes: Object.fromEntries(nodes.map(({ id, config }) => [id, config])),
    variables,
    notes: notes.map(({ text }) => text),
  };
}

function textAt(typed: ValueObject, path: Path): string {
  return toText(getPath(typed, path) ?? "");
}

async function shownOf(flow: FlowFile): Promise<ValueObject> {
  return typedOf((await paced(hidingTyped(flow, Censor.of))).flow);
}

/** Refuses to save a viewer's copy over the draft, since its masks would take the place of the values that they hide. */
export async function refuseMaskedCopy(app: App, teamId: string, id: string, flow: FlowFile): Promise<void> {
  const masked = leavesIn(typedOf(flow), []).filter(({ text }) => text.includes(MASK));
  const stored = masked.length > 0 && (await app.store.flows.get(teamId, id));
  if (!stored) return;
  const draft = fromFlowText(stored.draft);
  const before = typedOf(draft);
  const fresh = masked.filter(({ path }) => !textAt(before, path).includes(MASK));
  if (fresh.length === 0) return;
  // Where something is still to be hidden, the value is there, and the stars are the author's own.
  const [shownBefore, shownNow] = [await shownOf(draft), await shownOf(flow)];
  const lost = fresh.find(
    ({ path, text }) => textAt(shownBefore, path).includes(MASK) && textAt(shownNow, path) === text,
  );
  if (lost)
    throw new HooklineError(
      "bad_request",
      `This copy of ${draft.name} was read as a viewer: ${formatPath(lost.path)} has ${MASK} in place of a value. Put the value back, or get the ${draft.kind ?? "flow"} again as an editor.`,
    );
}
