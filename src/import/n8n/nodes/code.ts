import type { AnyNode } from "acorn";
import { ancestor } from "acorn-walk";
import { freeNames } from "../../../template/javascript";
import { toText } from "../../../value/json";
import { type Action, forEachItem } from "../each";
import { earlier, nodeNamed, pairedWith, type Site } from "../expression";
import { array, helper, Js, record, sure } from "../js";
import type { Converter, Step } from "../step";
import { constantsOf, ELEMENT, firstOf, itemsOf, over, type Stream, single } from "../stream";
import type { Settings } from "../template";
import { keyOf, treeOf } from "../template";
import { refuse } from "../workflow";

const GIVEN = /^(\$|\$input|\$json|\$node|\$itemIndex|\$getWorkflowStaticData|items|item)$/;
const STATIC_DATA = "$getWorkflowStaticData";
const LACKING =
  /^(\$.+|DateTime|Duration|Interval|helpers|fetch|process|FormData|getWorkflowStaticData|getNodeParameter)$/;

/** What a Code node's source asks for. */
interface Reading {
  source: string;
  /** n8n's names that it uses. */
  names: string[];
  /** For each node that it names, whether it reads all its items, those that are paired, or both. */
  nodes: Map<string, Set<"all" | "paired">>;
  /** What its `return` statements give, leaving aside those of functions within it. */
  returns: (AnyNode | null | undefined)[];
}

function read(source: string): Reading {
  const whole = `async function () {\n${source}\n}`;
  const tree = treeOf(whole);
  if (tree?.type !== "FunctionExpression") refuse("Its code is not valid JavaScript.");
  const free = freeNames(whole).map(({ path }) => path);
  const names = [...new Set(free.map(([name]) => String(name)))];
  const lacking = names.find((name) => !GIVEN.test(name) && LACKING.test(name));
  if (lacking) refuse(`Its code uses ${lacking}, which Hookline does not have.`);

  const nodes: Reading["nodes"] = new Map();
  const uses = (name: string, how: "all" | "paired"): unknown =>
    nodes.set(name, (nodes.get(name) ?? new Set()).add(how));
  const returns: Reading["returns"] = [];
  const functions = (around: AnyNode[]): AnyNode[] => around.filter(({ type }) => type.includes("Function"));
  ancestor(tree, {
    ReturnStatement(node, _, around) {
      if (functions(around as AnyNode[]).length === 1) returns.push(node.argument);
    },
    ThisExpression(_node, _, around) {
      if (functions(around as AnyNode[]).filter(({ type }) => !type.startsWith("Arrow")).length === 1)
        refuse("Its code uses n8n's helpers through this.");
    },
    Property({ key }) {
      if (key.type === "Identifier" && key.name === "binary") refuse("Its code works with an item's files.");
    },
    MemberExpression(node, _, around) {
      const [key, owner] = [keyOf(node), node.object.type === "Identifier" ? node.object.name : ""];
      if (key === "binary") refuse("Its code works with an item's files.");
      if (owner === "$input" && !/^(all|first|last|item)$/.test(String(key))) refuse(`Its code uses $input.${key}.`);
      if (owner !== "$node") return;
      if (key === undefined || keyOf(around.at(-2) as AnyNode) !== "json")
        refuse("Its code reads more of $node than an item.");
      uses(String(key), "all");
    },
    CallExpression(node, _, around) {
      const [first] = node.arguments;
      const module = first?.type === "Literal" ? String(first.value) : "a module";
      if (node.callee.type === "Identifier" && node.callee.name === "require" && !/^(node:)?crypto$/.test(module))
        refuse(`Its code requires ${module}.`);
      const name = nodeNamed(node);
      if (name === undefined) return;
      const [key, outer] = [keyOf(around.at(-2) as AnyNode), around.at(-3) as AnyNode];
      if (key === "item" || key === "itemMatching") uses(name, "paired");
      else if (
        /^(all|first|last)$/.test(String(key)) &&
        outer.type === "CallExpression" &&
        outer.arguments.length === 0
      )
        uses(name, "all");
      else refuse(`Its code reads more of "${name}" than its items.`);
    },
  });
  return { source, names: names.filter((name) => GIVEN.test(name)), nodes, returns };
}

function settingsOf(
  { source, names, nodes }: Reading,
  runner: string,
  inputs: Settings,
  site: Site,
  paired: (name: string) => Js,
): Settings {
  const earlierOnes = [...nodes].map(([name, hows]) => {
    const parts = [...hows].map((how) => [how, how === "all" ? itemsOf(earlier(site, name)) : paired(name)] as const);
    return [name, record(parts)] as const;
  });
  const given = names.length > 0 ? `{ ${names.join(", ")} }` : "";
  return {
    inputs: { ...inputs, nodes: nodes.size > 0 ? record(earlierOnes) : undefined },
    source: `const main = (inputs) => ${runner}(inputs, (${given}) => async () => {\n${source}\n});\n`,
    timeout: 300,
  };
}

function forEach(step: Step, input: Stream, reading: Reading): Stream[] {
  if (reading.names.includes(STATIC_DATA)) refuse("Its code uses static data for each item.");
  const result = new Js(`${step.id}.result`);
  const mayDrop = reading.returns.some((value) => !/^(Object|Member)Expression$|^Identifier$/.test(value?.type ?? ""));
  return forEachItem(step, input, (site): Action => {
    const index = reading.names.some((name) => name === "$itemIndex" || name === "$node") ? site.index : undefined;
    const settings = settingsOf(reading, "n8n.runEach", { item: site.item.json, index }, site, (name) =>
      array([pairedWith(site, name)]),
    );
    return { type: "code", settings, gives: mayDrop ? { list: sure(`[${result}].filter(Boolean)`) } : { one: result } };
  });
}

function isOneItem(value: AnyNode | null | undefined): boolean {
  const only = value?.type === "ArrayExpression" && value.elements.length === 1 ? value.elements[0] : value;
  return only?.type === "ObjectExpression";
}

function forAll(step: Step, given: Stream, reading: Reading): Stream[] {
  const input = step.filled(given);
  const site = step.site(input);
  const each = step.site(input, input.itemAt(ELEMENT));
  const paired = (name: string): Js =>
    input.list ? over(input.list, "map", pairedWith(each, name)) : array([pairedWith(site, name)]);
  const packing = step.packing([input]);
  const traced = packing.carried.length > 0;
  if (reading.names.includes(STATIC_DATA)) {
    if (traced || step.onError !== "stop") refuse("Its code uses static data, and its items are traced or may fail.");
    const scopes = { global: "static_data", node: `${step.survey.ids.get(step.node)}_static_data` };
    const kept = record(Object.entries(scopes).map(([scope, key]) => [scope, new Js(`(state.${key} ?? {})`)]));
    const ran = step.add(
      input,
      "code",
      settingsOf(reading, "n8n.runKeeping", { items: itemsOf(input), kept }, site, paired),
    );
    const state = record(Object.entries(scopes).map(([scope, key]) => [key, sure(`${step.id}.result.kept.${scope}`)]));
    step.note(
      "Static data is the flow's state. It starts empty, is this flow's alone, and is kept even if the run fails later.",
    );
    return [packing.stream(step.add(ran, "set", { state }, "Keep"), sure(`${step.id}.result.items`), true)];
  }
  const settings = settingsOf(reading, traced ? "n8n.runPaired" : "n8n.run", { items: itemsOf(input) }, site, paired);
  const result = sure(`${step.id}.result`);
  const gives =
    !traced && reading.returns.length > 0 && reading.returns.every(isOneItem)
      ? { one: result.at(0) }
      : { list: result };
  const all = single(input, { json: firstOf(input).json, paired: constantsOf(input) });
  if (!traced) return forEachItem(step, all, () => ({ type: "code", settings, gives }));

  if (step.onError !== "stop") refuse("It goes on after an error, and later nodes ask where its items came from.");
  const list = helper("traced", result, input.list as Js).with({ solid: true, type: "array" });
  const itemAt: Stream["itemAt"] = (made) => ({
    json: made.at("json").with({ solid: true }),
    paired: input.itemAt(made.at("from")).paired,
  });
  // A node keeps the rows. Else each later Code node would spell out, and work out, the tracing of all before it.
  const ran = step.add(input, "code", settings);
  const left = step.add(ran, "set", { values: { items: packing.packAll({ ...ran, list, itemAt }) } }, "Trace");
  return [packing.stream(left, sure(`${left.node.id}.items`), true)];
}

export const code: Converter = (step, input) => {
  const { language, jsCode, functionCode, mode } = step.parameters;
  if (toText(language).startsWith("python")) refuse("Its code is Python, which gets its items in n8n's own objects.");
  const reading = read(toText(jsCode ?? functionCode));
  if (reading.returns.length === 0) refuse("Its code returns nothing.");
  return (mode === "runOnceForEachItem" ? forEach : forAll)(step, input, reading);
};
