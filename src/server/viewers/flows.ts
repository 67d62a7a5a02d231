import { isEqual, mapValues, omit } from "lodash-es";
import { hideSent, hideTyped } from "../../flow/credentials/hide";
import { leavesIn } from "../../flow/credentials/places";
import { decode, spotInside, spotWhole } from "../../flow/credentials/spot";
import { isTrigger } from "../../flow/declarations";
import type { FlowFile } from "../../flow/file";
import type { Param } from "../../flow/params";
import type { SavedTest } from "../../flow/saved-test";
import type { ToolCard } from "../../flow/tool-card";
import { isObject, type Value } from "../../value/value";
import type { Caller } from "../accounts/caller";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import { Censor } from "./censor";
import { typedAround, typedIn } from "./typed";

// A viewer sees what a team has and what it did, but nothing that would let them act.

type Reading = { app: App; caller: Caller };

/** The credentials in data, as far as their names and shapes tell. */
function spottedIn(data: unknown): string[] {
  return leavesIn(data as Value, []).flatMap(({ name, text }) =>
    [spotWhole(name, text) ?? [], spotInside(text)]
      .flat()
      .map(({ from, to, within }) => decode(text.slice(from, to), within)),
  );
}

function shownTest(test: SavedTest, censor: Censor): SavedTest {
  const { trigger, replies, kept, expect } = test;
  const ending = <T extends { error?: { message: string } }>(step: T): T => ({
    ...censor.within(step, ["output", "under", "variables", "state"]),
    error: censor.error(step.error),
  });
  // The draft that it was recorded from may be gone, with what was typed there.
  const requests =
    expect.requests &&
    mapValues(expect.requests, (each) => censor.request(isObject(each) && each.url ? hideSent(each) : each));
  return {
    ...censor.within(test, ["memory"]),
    trigger: censor.within(trigger, ["output"]),
    replies: replies?.map(ending),
    kept: kept?.map(ending),
    expect: { ...censor.within(expect, ["answer", "state"]), requests },
  };
}

/** For a viewer, masks what was typed into a flow and could be a credential, also in its pins, sample and tests. */
export async function flowFor({ app, caller }: Reading, flowId: string, whole: FlowFile): Promise<FlowFile> {
  if (caller.role !== "viewer") return whole;
  const { flow } = hideTyped(whole, (values) => Censor.of(values).setting);
  const { sample, tests } = flow;
  const pins = flow.nodes.flatMap(({ pin }) => pin?.output ?? []);
  if (!sample && !tests && pins.length === 0) return flow;
  const typed = await typedAround(app, caller.team.id, [flowId], [typedIn(whole)]);
  const censor = Censor.of([...typed, ...spottedIn([pins, omit(sample, "files")])]);
  return {
    ...flow,
    nodes: flow.nodes.map((node) => (node.pin ? { ...node, pin: censor.within(node.pin, ["output"]) } : node)),
    sample: sample && { ...sample, ...censor.request(omit(sample, "method", "files")) },
    tests: tests?.map((test) => shownTest(test, censor)),
  };
}

const shownParams = new WeakMap<Param[], Param[]>();

/** For a viewer, leaves out each default that the flow shows masked. A program would send the mask. */
export function paramsFor({ role }: Caller, params: Param[], read: () => FlowFile): Param[] {
  if (role !== "viewer" || params.every((each) => each.default === undefined)) return params;
  const known = shownParams.get(params);
  if (known) return known;
  const declared = [hideTyped(read()).flow.nodes.find(isTrigger)?.config.params].flat().filter(isObject);
  const shown = params.map((each) => {
    const typed = declared.find(({ name }) => name === each.name);
    return !typed || isEqual(typed.default, each.default) ? each : { ...omit(each, "default"), required: false };
  });
  shownParams.set(params, shown);
  return shown;
}

export function cardFor({ app, caller }: Reading, card: ToolCard): ToolCard {
  const text = caller.role === "viewer" && app.library.find(caller.team.id, card.name)?.stored.text;
  return text ? { ...card, params: paramsFor(caller, card.params, () => fromFlowText(text)) } : card;
}

/** The enabled tools that the caller's team may call. */
export function cardsFor(reading: Reading): ToolCard[] {
  return reading.app.library.cards(reading.caller.team.id).map((card) => cardFor(reading, card));
}

/** Masks a flow's state for a viewer. Tests of the draft write to it too. */
export async function stateFor<T>({ app, caller }: Reading, flowId: string, state: T): Promise<T> {
  const stored = caller.role === "viewer" && (await app.store.flows.get(caller.team.id, flowId));
  if (!stored) return state;
  return Censor.of(await typedAround(app, caller.team.id, [flowId], [typedIn(fromFlowText(stored.draft))])).data(state);
}
