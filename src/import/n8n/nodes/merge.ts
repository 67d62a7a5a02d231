import { getOwn, type Value } from "../../../value/value";
import { isCertain, together } from "../joins";
import { array, helper, type Js, record, sure } from "../js";
import { fixed, namesIn } from "../parameter";
import type { Merging } from "../runtime/merge";
import type { Step } from "../step";
import { firstOf, meet, type Stream, single, through } from "../stream";
import { listOf, objectOf, refuse } from "../workflow";
import { optionsOf } from "./lists";
import { keepItem } from "./set";

const WAYS: Record<string, Merging["by"]> = {
  mergeByIndex: "position",
  mergeByPosition: "position",
  combineByPosition: "position",
  multiplex: "all",
  combineAll: "all",
  mergeByFields: "fields",
  combineByFields: "fields",
};

function fieldsToMatch({ parameters, version }: Step): [string, string][] {
  const pairs = listOf(objectOf(parameters.mergeByFields).values).map(objectOf);
  const fields: [string, string][] =
    version >= 3 && !parameters.advanced
      ? namesIn(parameters.fieldsToMatchString).map((name) => [name, name])
      : pairs.map(({ field1, field2 }) => [fixed(field1, ""), fixed(field2, "")]);
  return fields.length > 0 && fields.flat().every(Boolean) ? fields : refuse("It names no fields to match.");
}

function mergingOf(step: Step, mode: string): Merging {
  const { parameters, options, version } = step;
  const named =
    version < 3 ? fixed(parameters.combinationMode, "mergeByFields") : fixed(parameters.combineBy, "combineByFields");
  const by = getOwn(WAYS, mode === "combine" ? named : mode) ?? refuse(`Hookline has nothing like its mode ${mode}.`);
  if (version < 2) {
    const unpaired = getOwn({ left: "first", outer: "all" } as const, fixed(parameters.join, "left"));
    return { by, shallow: true, unpaired };
  }
  const clash = objectOf(objectOf(options.clashHandling).values);
  if (clash.overrideEmpty) refuse("It keeps empty fields from replacing others.");
  if (by === "fields" && options.fuzzyCompare) refuse("It compares fields loosely.");
  const winner: string = fixed(clash.resolveClash, "");
  const prefer = winner === "addSuffix" ? "suffix" : Number(/\d+/.exec(winner)?.[0]) || undefined;
  const common = { by, prefer, shallow: clash.mergeMode === "shallowMerge" } as const;
  if (by === "position")
    return { ...common, unpaired: options.includeUnpaired ? "all" : version < 3 ? "ifAlone" : undefined };
  if (by === "all") return common;
  return {
    ...common,
    fields: fieldsToMatch(step),
    flat: options.disableDotNotation === true,
    firstMatch: options.multipleMatches === "first",
    join: fixed(parameters.joinMode, ""),
    from: fixed(parameters.outputDataFrom, ""),
  };
}

/** It goes on with one input, or with an empty item, once the first two have items. */
function choose(step: Step, inputs: (Stream | undefined)[], mode: string): Stream {
  const { output, useDataOfInput } = step.parameters;
  const present = inputs.filter((input) => input !== undefined);
  const packing = step.packing(present);
  const index = step.version >= 3 ? fixed<number>(useDataOfInput, 1) - 1 : output === "input2" ? 1 : 0;
  const chosen = inputs[index];
  if (!chosen || !inputs[0] || !inputs[1]) refuse("One of its inputs is not connected.");
  const { met, lists } = together(step, inputs, packing);
  const needed = mode === "chooseBranch" ? [0, 1] : [];
  const unsure = needed.filter((i) => inputs[i]?.sparse || !isCertain(inputs[i] as Stream, present));
  const when = unsure.map((i) => ({ left: lists[i], op: "notEmpty" }));
  // n8n leaves it waiting for an input that never comes, and with it every Merge that it leads to.
  const after = step.survey.after(step.node);
  const holdsUp = after.some(
    ({ type, incoming }) =>
      type === "merge" && incoming.some(({ from }) => from !== step.node && !after.includes(from)),
  );
  if (when.length > 0 && holdsUp) refuse("While one of its inputs has no items, it holds up a later Merge.");
  const added =
    when.length > 0 ? step.add(met, "branch", { cases: [{ port: "both", when }] }) : step.add(met, "set", {});
  const left = when.length > 0 ? through(added, step.id, "both") : added;
  if (output === "empty" || mode === "wait") return single(left, { json: record([]), paired: packing.constants });
  if (!needed.includes(index)) return packing.stream(left, lists[index] as Js, true);
  return { ...left, list: chosen.list, itemAt: chosen.itemAt, sparse: false };
}

/** `inputs` has what each input gets, if anything can reach it. */
export function merge(step: Step, inputs: (Stream | undefined)[]): Stream {
  const mode: string = fixed(step.parameters.mode, "append");
  if (/^(chooseBranch|passThrough|wait)$/.test(mode)) return choose(step, inputs, mode);
  const present = inputs.filter((input) => input !== undefined);
  const packing = step.packing(present);
  const merging = mode === "append" ? undefined : mergingOf(step, mode);
  const singles = inputs.every((input) => input && !input.list && isCertain(input, present));
  if (merging && merging.by !== "fields" && !merging.prefer && !merging.shallow && singles) {
    const items = present.map(firstOf);
    const { left, json } = keepItem(step, meet(present), helper("combine", ...items.map((item) => item.json)));
    return single(left, { json, paired: new Map(items.flatMap(({ paired }) => [...paired])) });
  }
  const { met, lists } = together(step, inputs, packing);
  const known = lists.every(({ known }) => known.elements);
  const appended = known
    ? array(lists.flatMap(({ known }) => known.elements ?? []))
    : sure(`[${lists.map((list) => `...${list}`).join(", ")}]`);
  const settings: Value[] = optionsOf({ ...merging, rows: packing.carried.length > 0 });
  const left = step.add(met, "set", { values: { items: merging ? helper("merge", ...settings, ...lists) : appended } });
  return packing.stream(left, sure(`${step.id}.items`), !!merging || present.some(({ sparse }) => sparse));
}
