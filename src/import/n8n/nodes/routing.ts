import { range } from "lodash-es";
import { ERROR } from "../../../flow/file";
import { ELSE } from "../../../nodes/branch/definition";
import { toText } from "../../../value/json";
import { Names } from "../../names";
import type { Site } from "../expression";
import { attempt, helper, Js, sure } from "../js";
import { evaluate, fixed } from "../parameter";
import type { Converter, Step } from "../step";
import { asList, ELEMENT, INDEX, over, type Stream, through } from "../stream";
import { listOf, objectOf, refuse } from "../workflow";
import { codeOf, OLD_DEFAULTS, oldTest, type Tests, testsOf } from "./conditions";

interface Rule extends Tests {
  output: number;
}

interface Routes {
  /** The name of each output. */
  names: string[];
  rules(site: Site): Rule[];
  /** The output for an item that no rule takes. */
  fallback?: number;
  /** An item goes by every rule that holds, not only by the first. */
  every?: boolean;
}

function branch(step: Step, input: Stream, { names, rules, fallback }: Routes): Stream[] {
  const all = rules(step.site(input));
  const ports = new Names([ELSE, ERROR]);
  const named = names.map((name, i) =>
    all.some(({ output }) => output === i) ? ports.take(name, `output${i}`) : ELSE,
  );
  const cases = all.map(({ output, match, tests }) => ({
    port: named[output],
    match: match === "any" ? match : undefined,
    when: (tests.length > 0 ? tests : [{ code: String(match === "all") }]).map(
      ({ code, condition }) => condition ?? { left: new Js(`(${code})`), op: "equals", right: true },
    ),
  }));
  const shared = fallback !== undefined && named[fallback] !== ELSE;
  if (shared)
    cases.push({ port: named[fallback], match: undefined, when: [{ left: true, op: "equals", right: true }] });
  step.add(input, "branch", { cases });
  return named.map((port, i) =>
    port !== ELSE || i === fallback ? through(input, step.id, port) : undefined,
  ) as Stream[];
}

/** A list is parted by a node that gives a list for each output. */
function part(step: Step, input: Stream, { names, rules, fallback, every }: Routes): Stream[] {
  const all = rules(step.site(input, input.itemAt(ELEMENT), INDEX));
  const failing = (some: Rule[]): string[] => some.map((rule) => `!(${codeOf(rule)})`);
  const keys = new Names([ERROR]);
  const outputs = names.map((name, output) => {
    const ways = all.flatMap((rule, i) => {
      const before = every ? [] : failing(all.slice(0, i));
      return rule.output === output
        ? [[...before, before.length > 0 ? `(${codeOf(rule)})` : codeOf(rule)].join(" && ")]
        : [];
    });
    if (output === fallback) ways.push(failing(all).join(" && "));
    return {
      key: keys.take(name, `output${output}`),
      list: over(input.list as Js, "filter", ways.join(" || ") || "false"),
    };
  });
  const used = outputs.filter((_, i) => i === 0 || step.node.outgoing.some(({ output }) => output === i));
  const left = step.add(input, "set", { values: Object.fromEntries(used.map(({ key, list }) => [key, list])) });
  return outputs.map(({ key }) => ({ ...left, list: sure(`${step.id}.${key}`), sparse: true }));
}

function route(step: Step, input: Stream, routes: Routes): Stream[] {
  const listed = input.list || routes.every || step.node.raw.alwaysOutputData === true;
  return listed ? part(step, asList(input), routes) : branch(step, input, routes);
}

function conditionsOf(step: Step, site: Site): Tests {
  const { conditions, combineOperation, combineConditions } = step.parameters;
  if (step.version >= 2) {
    const found = testsOf(conditions, site);
    // An item whose conditions fail counts as false.
    return step.onError === "stop" ? found : { match: "all", tests: [{ code: `${attempt(codeOf(found))} === true` }] };
  }
  const tests = Object.keys(OLD_DEFAULTS).flatMap((type) =>
    listOf(objectOf(conditions)[type]).map((each) => oldTest(type, objectOf(each), site)),
  );
  return { match: combineOperation === "any" || combineConditions === "OR" ? "any" : "all", tests };
}

export const ifNode: Converter = (step, input) =>
  route(step, input, {
    names: ["yes", "no"],
    rules: (site) => [{ ...conditionsOf(step, site), output: 0 }],
    fallback: 1,
  });

export const filter: Converter = (step, input) =>
  route(step, input, { names: ["kept"], rules: (site) => [{ ...conditionsOf(step, site), output: 0 }] });

const MOST_OUTPUTS = 100;

function byNumber({ parameters, version }: Step): Routes {
  const count = version < 2 ? 4 : fixed<number>(parameters.numberOutputs ?? parameters.outputsAmount, 4);
  if (!(count >= 1 && count <= MOST_OUTPUTS)) refuse(`It has ${count} outputs.`);
  const rule = (site: Site, output: number): Rule => {
    const code = `${helper("output", evaluate(parameters.output ?? 0, site), count)} === ${output}`;
    return { output, match: "all", tests: [{ code }] };
  };
  return { names: range(count).map(() => ""), rules: (site) => range(count).map((output) => rule(site, output)) };
}

function byRules({ parameters, options, version }: Step): Routes {
  const { values, rules: old } = objectOf(parameters.rules);
  const rules = listOf(version >= 3 ? values : old).map(objectOf);
  if (rules.length === 0 || rules.length > MOST_OUTPUTS) refuse(`It has ${rules.length} rules.`);
  const names = version < 2 ? ["", "", "", ""] : rules.map(({ outputKey }) => toText(outputKey).replace(/^=/, ""));
  const other = version >= 3 ? options.fallbackOutput : parameters.fallbackOutput;
  const fallback = other === "extra" ? names.push("fallback") - 1 : other === "none" ? -1 : fixed<number>(other, -1);
  const type = fixed(parameters.dataType, "number");
  return {
    names,
    fallback: fallback in names ? fallback : undefined,
    every: options.allMatchingOutputs === true,
    rules: (site) =>
      rules.map((rule, i) => {
        if (version >= 3) return { ...testsOf(rule.conditions, site), output: i };
        const test = oldTest(type, { ...rule, value1: parameters.value1 ?? null }, site);
        return { match: "all", tests: [test], output: version < 2 ? fixed(rule.output, 0) : i };
      }),
  };
}

export const switchNode: Converter = (step, input) => {
  if (step.onError !== "stop") refuse("It goes on after a condition that fails.");
  return route(step, input, (step.parameters.mode === "expression" ? byNumber : byRules)(step));
};
