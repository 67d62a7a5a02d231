import { pickBy, toPath } from "lodash-es";
import type { ValueObject } from "../../../value/value";
import { mapItems } from "../each";
import { helper, type Js, record, sure } from "../js";
import { evaluate, fixed, namesIn } from "../parameter";
import type { Converter } from "../step";
import { constantsOf, ELEMENT, itemsOf, over, type Paired, type Stream, single } from "../stream";
import { listOf, objectOf, refuse } from "../workflow";
import { keepItem, nested } from "./set";

/** The last argument of a helper, left out if nothing in it is set. */
export function optionsOf(options: Record<string, unknown>): ValueObject[] {
  const set = pickBy(options, Boolean) as ValueObject;
  return Object.keys(set).length > 0 ? [set] : [];
}

export const splitOut: Converter = (step, input) => {
  const { parameters, options } = step;
  const names = namesIn(parameters.fieldToSplitOut).map((name) => name.replace(/^\$json\./, ""));
  const into = namesIn(options.destinationFieldName);
  const include: string = fixed(parameters.include, "noOtherFields");
  const flat = options.disableDotNotation === true;
  const [name = refuse("It names no field.")] = names;
  if (names.includes("$binary")) refuse("It splits an item's files.");
  if (into.length > 0 && into.length !== names.length) refuse("Its fields and their destinations differ in number.");
  const keep =
    include === "allOtherFields" ? "all" : include !== "noOtherFields" && namesIn(parameters.fieldsToInclude);
  const listFor = (json: Js): Js => {
    if (names.length > 1 || into.length > 0 || keep)
      return helper("splitFields", json, names, ...optionsOf({ flat, keep, into: into.length > 0 && into }));
    return helper(
      "split",
      (flat ? [name] : toPath(name)).reduce((owner, key) => owner.at(key), json),
      name,
    );
  };
  return [mapItems(step, input, ({ item }) => ({ list: listFor(item.json) }))];
};

/** What an item that is made of all of `input` is paired with. */
export function pairedWithAll(input: Stream): Paired {
  const { list } = input;
  const varying = list ? [...input.itemAt(ELEMENT).paired] : [];
  const sole = varying.map(([name, js]) => [name, helper("sole", over(list as Js, "map", js))] as const);
  return new Map([...sole, ...constantsOf(input)]);
}

export const aggregate: Converter = (step, given) => {
  const { parameters, options } = step;
  const input = step.filled(given);
  const items = itemsOf(input);
  const flat = options.disableDotNotation === true;
  let made: Js;
  if (parameters.aggregate === "aggregateAllItemData") {
    const only = parameters.include === "specifiedFields" ? namesIn(parameters.fieldsToInclude) : [];
    const except = parameters.include === "allFieldsExcept" ? namesIn(parameters.fieldsToExclude) : [];
    const list = only.length + except.length > 0 ? helper("narrow", items, only, except) : items;
    made = record([[fixed(parameters.destinationFieldName, "data"), list.with({ type: "array", solid: true })]]);
  } else {
    const { keepMissing, mergeLists } = options;
    const fields = listOf(objectOf(parameters.fieldsToAggregate).fieldToAggregate).map((entry): [string, Js] => {
      const { fieldToAggregate, renameField, outputFieldName } = objectOf(entry);
      const name: string = fixed(fieldToAggregate, "");
      const output =
        (renameField && fixed<string>(outputFieldName, "")) || (flat ? name : (name.split(".").at(-1) as string));
      const list = helper("gather", items, name, ...optionsOf({ flat, keepMissing, mergeLists }));
      return [output, list.with({ type: "array", solid: true })];
    });
    if (fields.length === 0) refuse("It names no field.");
    const named = new Map(fields.filter(([name]) => name !== ""));
    made = flat ? record(named) : (nested(named) ?? helper("edit", record([]), record(named)));
  }
  if (options.includeBinaries) refuse("It gathers the items' files.");
  const { left, json } = keepItem(step, input, made);
  return [single(left, { json, paired: pairedWithAll(input) })];
};

export const limit: Converter = (step, input) => {
  const most = evaluate(step.parameters.maxItems ?? 1, step.site(input));
  const count = most.known.constant;
  if (typeof count !== "number" || count < 1) refuse("Its number of items is not a fixed one.");
  if (!input.list) return [step.add(input, "set", {})];
  const items = sure(`${input.list}.slice(${step.parameters.keep === "lastItems" ? -count : `0, ${count}`})`);
  return [{ ...step.add(input, "set", { values: { items } }), list: sure(`${step.id}.items`) }];
};

/** The node that Split Out, Aggregate and Limit were once operations of. */
export const itemLists: Converter = (step, input) => {
  const operation: string = fixed(step.parameters.operation, "splitOutItems");
  if (step.version < 3) refuse("It is of a version before 3.");
  if (operation === "splitOutItems") return splitOut(step, input);
  if (operation === "concatenateItems") return aggregate(step, input);
  return operation === "limit" ? limit(step, input) : refuse(`Hookline has no node for its operation ${operation}.`);
};
