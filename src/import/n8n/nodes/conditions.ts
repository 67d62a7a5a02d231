import { getOwn, type Value, type ValueObject } from "../../../value/value";
import type { Site } from "../expression";
import { helper, Js, literal, otherwise } from "../js";
import { evaluate, fixed } from "../parameter";
import * as runtime from "../runtime/values";
import type { Settings } from "../template";
import { listOf, numberOf, objectOf, refuse } from "../workflow";

/** A test as JavaScript, and as a condition of a branch if one means just the same. */
export interface Test {
  code: string;
  condition?: Settings;
}

export interface Tests {
  match: "all" | "any";
  tests: Test[];
}

export function codeOf({ match, tests }: Tests): string {
  return tests.map(({ code }) => code).join(match === "all" ? " && " : " || ") || String(match === "all");
}

type Compare = (left: Js, right: Js) => string;

const by =
  (sign: string): Compare =>
  (left, right) =>
    `${left} ${sign} ${right}`;
const not =
  (compare: Compare): Compare =>
  (left, right) =>
    `!(${compare(left, right)})`;
const method =
  (name: string): Compare =>
  (left, right) =>
    `${left}.${name}(${right})`;
const sized =
  (sign: string): Compare =>
  (left, right) =>
    `${left}.length ${sign} ${right}`;
const timed =
  (sign: string): Compare =>
  (left, right) =>
    `${helper("since", left, right)} ${sign} 0`;
const exists: Compare = (left) => helper("exists", left).code;
const matches: Compare = (left, right) => helper("matches", left, right).code;
const isEmpty: Compare = (left) => helper("isEmpty", left).code;

const SIZED = { empty: isEmpty, notEmpty: not(isEmpty) };
const SCALAR = { empty: not(exists), notEmpty: exists, equals: by("==="), notEquals: by("!==") };
const TEXTUAL = {
  contains: method("includes"),
  notContains: not(method("includes")),
  startsWith: method("startsWith"),
  notStartsWith: not(method("startsWith")),
  endsWith: method("endsWith"),
  notEndsWith: not(method("endsWith")),
  regex: matches,
  notRegex: not(matches),
};

const OPERATIONS: Record<string, Record<string, Compare>> = {
  string: { ...SCALAR, ...SIZED, ...TEXTUAL },
  number: { ...SCALAR, gt: by(">"), lt: by("<"), gte: by(">="), lte: by("<=") },
  boolean: { ...SCALAR, true: (left) => `${left} === true`, false: (left) => `${left} !== true` },
  object: SIZED,
  array: {
    ...SIZED,
    contains: TEXTUAL.contains,
    notContains: TEXTUAL.notContains,
    lengthEquals: sized("==="),
    lengthNotEquals: sized("!=="),
    lengthGt: sized(">"),
    lengthLt: sized("<"),
    lengthGte: sized(">="),
    lengthLte: sized("<="),
  },
  dateTime: {
    empty: (left) => `${helper("time", left)} === undefined`,
    notEmpty: (left) => `${helper("time", left)} !== undefined`,
    equals: timed("==="),
    notEquals: (left, right) => `Math.abs(${helper("since", left, right)}) > 0`,
    after: timed(">"),
    before: timed("<"),
    afterOrEquals: timed(">="),
    beforeOrEquals: timed("<="),
  },
};

/** Between two texts, these mean in a branch what they mean in n8n. */
const AS_TEXT = /^(equals|notEquals|contains|notContains|startsWith|endsWith|empty|notEmpty)$/;
const UNARY = /^(exists|notExists|empty|notEmpty|true|false)$/;

interface Rules {
  isLoose: boolean;
  ignoreCase: boolean;
  version: number;
}

function operand(given: Js, type: string, { isLoose, version }: Rules): Js {
  if (type === "any" || type === "dateTime" || given.known.type === type) return given;
  const blanks = type === "number" && version >= 3;
  const check = isLoose ? "loose" : "strict";
  const { constant } = given.known;
  if (type === "boolean" && isLoose && version < 2) return new Js(`(${given} == null ? ${given} : Boolean(${given}))`);
  if (constant === undefined) return helper(check, blanks ? helper("blankAsNull", given) : given, type);

  const value = runtime.attempt(() =>
    runtime.loose(blanks ? runtime.blankAsNull(constant) : constant, type as "string"),
  );
  return value === undefined
    ? refuse(`A condition compares with a value that is no ${type}.`)
    : literal(value as Value);
}

function lowered(js: Js): Js {
  const { constant } = js.known;
  return typeof constant === "string" ? literal(constant.toLowerCase()) : new Js(`${js}.toLowerCase()`);
}

function testOf({ operator, leftValue, rightValue }: ValueObject, rules: Rules, site: Site): Test {
  const { type: typed, operation: named, rightType } = objectOf(operator);
  const [type, op] = [fixed<string>(typed, "string"), fixed<string>(named, "equals")];
  const operations = getOwn(OPERATIONS, type) ?? {};
  const unary = UNARY.test(op);
  let left = operand(evaluate(leftValue ?? "", site), type, rules);
  let right = unary ? literal(null) : operand(evaluate(rightValue ?? "", site), fixed(rightType, type), rules);
  if (op === "exists" || op === "notExists") return { code: (op === "exists" ? exists : not(exists))(left, right) };
  const compare = getOwn(operations, op) ?? refuse(`It has the comparison ${op} of the type ${type}.`);
  if (type === "array" && !unary) left = otherwise(left, []);
  if (type === "array" && rules.ignoreCase && /ontains$/.test(op))
    [left, right] = [new Js(`${left}.map(n8n.lower)`), helper("lower", right)];
  if (type === "boolean" && /^(true|false)$/.test(op))
    return {
      code: compare(left, right),
      condition: { left: otherwise(left, false), op: "equals", right: op === "true" },
    };
  if (type !== "string") return { code: compare(left, right) };
  if (!unary) [left, right] = [otherwise(left, ""), otherwise(right, "")];
  if (!unary && rules.ignoreCase) [left, right] = [lowered(left), /egex$/.test(op) ? right : lowered(right)];
  return {
    code: compare(left, right),
    condition: AS_TEXT.test(op) ? { left, op, right: unary ? undefined : right } : undefined,
  };
}

/** The conditions of If and Filter from version 2, and of Switch from 3. */
export function testsOf(filter: Value | undefined, site: Site): Tests {
  const { conditions, combinator, options } = objectOf(filter);
  const saved = objectOf(options);
  const rules = {
    isLoose: saved.typeValidation === "loose",
    ignoreCase: saved.caseSensitive === false,
    version: numberOf(saved.version, 1),
  };
  const tests = listOf(conditions).map((each) => testOf(objectOf(each), rules, site));
  return { match: combinator === "or" ? "any" : "all", tests };
}

const orZero =
  (sign: string): Compare =>
  (left, right) =>
    `(${left} || 0) ${sign} (${right} || 0)`;
const includes: Compare = (left, right) => `String(${left} || "").includes(${right} || "")`;
const isBlank: Compare = (left) => `(${helper("ifEmpty", left, null)} === null)`;

const OLD_OPERATIONS: Record<string, Compare> = {
  ...TEXTUAL,
  contains: includes,
  notContains: not(includes),
  equal: by("==="),
  notEqual: by("!=="),
  larger: orZero(">"),
  largerEqual: orZero(">="),
  smaller: orZero("<"),
  smallerEqual: orZero("<="),
  after: (left, right) => timed(">")(helper("required", left), helper("required", right)),
  before: (left, right) => timed("<")(helper("required", left), helper("required", right)),
  isEmpty: isBlank,
  isNotEmpty: not(isBlank),
};

/** For each type of the older conditions, the operation and the value that an export leaves out. */
export const OLD_DEFAULTS: Record<string, [string, Value]> = {
  boolean: ["equal", false],
  dateTime: ["after", ""],
  number: ["smaller", 0],
  string: ["equal", ""],
};

export function oldTest(type: string, { value1, operation, value2 }: ValueObject, site: Site): Test {
  const [usual, blank] = getOwn(OLD_DEFAULTS, type) ?? refuse(`It compares values of the type ${type}.`);
  const op = fixed(operation, usual);
  const compare = getOwn(OLD_OPERATIONS, op) ?? refuse(`It has the comparison ${op}.`);
  return { code: compare(evaluate(value1 ?? blank, site), evaluate(value2 ?? blank, site)) };
}
