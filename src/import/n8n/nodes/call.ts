import { toText } from "../../../value/json";
import { isObject } from "../../../value/value";
import { Names } from "../../names";
import { type Action, forEachItem } from "../each";
import type { Site } from "../expression";
import { array, Js, otherwise, record } from "../js";
import { evaluate, fixed } from "../parameter";
import type { Converter, Step } from "../step";
import { constantsOf, ELEMENT, firstOf, INDEX, over, single } from "../stream";
import { objectOf, refuse } from "../workflow";

function targetOf(step: Step): string {
  const { workflowId } = step.parameters;
  const named = isObject(workflowId) ? workflowId.value : workflowId;
  const own = /^=\{\{\s*\$workflow\.id\s*\}\}$/.test(toText(named));
  const id = own ? step.survey.workflow.id : fixed(typeof named === "number" ? String(named) : named, "");
  const known = step.survey.flowNames.get(id);
  if (known) return known;
  const name = new Names().take(toText(objectOf(workflowId).cachedResultName) || `workflow ${id}`, "workflow");
  step.note(`Import the workflow that it calls too, and publish it as ${name}.`);
  return name;
}

/** The item as the sub-workflow gets it. */
function inputFor({ parameters, version }: Step, site: Site): Js {
  const { schema, value, mappingMode, attemptToConvertTypes } = objectOf(parameters.workflowInputs);
  if (version < 1.2 || !Array.isArray(schema) || schema.length === 0) return site.item.json;
  if (mappingMode === "autoMapInputData" || attemptToConvertTypes) refuse("It maps or converts its inputs by itself.");
  const fields = Object.entries(objectOf(value)).map(
    ([name, each]) => [name, otherwise(evaluate(each, site), null)] as const,
  );
  return new Js(`({ ...${site.item.json}, ...${record(fields)} })`);
}

export const executeWorkflow: Converter = (step, given) => {
  if (fixed<string>(step.parameters.source, "database") !== "database")
    refuse("The workflow that it calls is not a stored one.");
  if (step.options.waitForSubWorkflow === false)
    refuse("It does not wait for the workflow that it calls, and Hookline's call does.");
  const target = targetOf(step);
  const call = (items: Js): Action => ({
    type: "call",
    settings: { target, args: { items } },
    gives: { list: new Js(`(${step.id}.result ?? [])`) },
  });
  if (step.parameters.mode === "each" || !given.list)
    return forEachItem(step, given, (site) => call(array([inputFor(step, site)])));
  const input = step.filled(given);
  const item = inputFor(step, step.site(input, input.itemAt(ELEMENT), INDEX));
  const items = item.code === ELEMENT.code ? given.list : over(given.list, "map", item);
  return forEachItem(step, single(input, { json: firstOf(input).json, paired: constantsOf(input) }), () => call(items));
};
