import { isEqual, omit } from "lodash-es";
import { paced } from "../../engine/pace";
import { hidingSent, hidingTyped } from "../../flow/credentials/hide";
import { leavesIn } from "../../flow/credentials/places";
import { decode, spotInside, spotWhole } from "../../flow/credentials/spot";
import { isTrigger } from "../../flow/declarations";
import type { FlowFile } from "../../flow/file";
import type { Param } from "../../flow/params";
import type { SavedTest } from "../../flow/saved-test";
import type { ToolCard } from "../../flow/tool-card";
import { isObject, setOwn, type Value, type ValueObject } from "../../value/value";
import { atOnce, mapping, type Work } from "../../value/work";
import type { Caller } from "../accounts/caller";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import { Censor } from "./censor";
import { callsIn, typedAround, typedIn } from "./typed";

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

function* shownTest(test: SavedTest, censor: Censor): Work<SavedTest> {
  const { trigger, replies, kept, expect } = test;
  function* ending<T extends { error?: { message: string } }>(step: T): Work<T> {
    const shown = yield* censor.within(step, ["output", "under", "variables", "state"]);
    return { ...shown, error: yield* censor.error(step.error) };
  }
  const requests = expect.requests && { ...expect.requests };
  for (const [key, each] of Object.entries(requests ?? {})) {
    // The draft that it was recorded from may be gone, with what was typed there.
    setOwn(
      requests as ValueObject,
      key,
      yield* censor.request(isObject(each) && each.url ? yield* hidingSent(each) : each),
    );
  }
  return {
    ...(yield* censor.within(test, ["memory"])),
    trigger: yield* censor.within(trigger, ["output"]),
    replies: replies && (yield* mapping(replies, ending)),
    kept: kept && (yield* mapping(kept, ending)),
    expect: { ...(yield* censor.within(expect, ["answer", "state"])), requests },
  };
}

/** Masks `values` in a flow's pins, sample and tests. */
function* shownData(flow: FlowFile, values: string[]): Work<FlowFile> {
  const { sample, tests } = flow;
  const censor = yield* Censor.of(values);
  return {
    ...flow,
    nodes: yield* mapping(flow.nodes, function* (node) {
      return node.pin ? { ...node, pin: yield* censor.within(node.pin, ["output"]) } : node;
    }),
    sample: sample && { ...sample, ...(yield* censor.request(omit(sample, "method", "files"))) },
    tests: tests && (yield* mapping(tests, (test) => shownTest(test, censor))),
  };
}

/** For a viewer, masks what was typed into a flow and could be a credential, also in its pins, sample and tests. */
export async function flowFor({ app, caller }: Reading, flowId: string, whole: FlowFile): Promise<FlowFile> {
  if (caller.role !== "viewer") return whole;
  const { flow, values } = await paced(hidingTyped(whole, Censor.of));
  const pins = flow.nodes.flatMap(({ pin }) => pin?.output ?? []);
  if (!flow.sample && !flow.tests && pins.length === 0) return flow;
  const typed = await typedAround(app, caller.team.id, [flowId], [{ values, calls: callsIn(whole) }]);
  return paced(shownData(flow, [...typed, ...spottedIn([pins, omit(flow.sample, "files")])]));
}

const shownParams = new WeakMap<Param[], Param[]>();

/** For a viewer, leaves out each default that the flow shows masked. A program would send the mask. */
export function paramsFor({ role }: Caller, params: Param[], read: () => FlowFile): Param[] {
  if (role !== "viewer" || params.every((each) => each.default === undefined)) return params;
  const known = shownParams.get(params);
  if (known) return known;
  const declared = [atOnce(hidingTyped(read())).flow.nodes.find(isTrigger)?.config.params].flat().filter(isObject);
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
  const typed = await typedAround(app, caller.team.id, [flowId], [await typedIn(fromFlowText(stored.draft))]);
  return paced((await paced(Censor.of(typed))).data(state));
}
