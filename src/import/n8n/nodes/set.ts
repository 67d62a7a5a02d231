import { NAME } from "../../../flow/file";
import { toText } from "../../../value/json";
import { getOwn, type Value, type ValueObject, type ValueType } from "../../../value/value";
import { mapItems, yielded } from "../each";
import type { Site } from "../expression";
import { attempt, helper, Js, joined, literal, otherwise, record, sure } from "../js";
import { parsedJson } from "../json";
import { evaluate, fixed, isExpression, namesIn, piecesOf } from "../parameter";
import { array, boolean, number, object, text, attempt as tried } from "../runtime/values";
import type { Converter, Step } from "../step";
import { firstOf, type Stream } from "../stream";
import { listOf, objectOf, refuse } from "../workflow";

const CONVERSIONS = { string: "text", number: "number", boolean: "boolean", array: "array", object: "object" } as const;

const MAY_FAIL =
  /n8n\.(number|boolean|array|object|required|parseJson|toNumber|sum|first|last|unique|keys|values|urlEncode|toJsonString)\(/;

function converted({ version, options }: Step, js: Js, type: string): Js {
  const name = getOwn(CONVERSIONS, type) ?? refuse(`It sets a field of the type ${type}.`);
  const { constant, solid } = js.known;
  if (js.known.type === type && (solid || version >= 3.2)) return otherwise(js, null);
  if (constant !== undefined) {
    const value = tried(() => ({ text, number, boolean, array, object })[name](constant)) as Value | undefined;
    if (value !== undefined) return literal(value);
    return options.ignoreConversionErrors ? js : refuse(`The value ${toText(constant)} is no ${type}.`);
  }
  let made = helper(name, type === "string" && version === 3.1 ? helper("required", js) : js);
  if (type === "string" && version === 3) made = new Js(`(${made} ?? String(${js}))`);
  if (type !== "string" && options.ignoreConversionErrors) return new Js(`(${attempt(made)} ?? ${js} ?? null)`);
  return made.with({ type: type as ValueType });
}

/** JSON text into which Set writes each object as JSON. */
function typedJson(value: Value | undefined, site: Site): Js {
  if (!isExpression(value)) return parsedJson(literal(fixed(value, "{}")));
  const pieces = piecesOf(value.replace(/^=+/, ""), site);
  const texts = pieces.map((piece) =>
    typeof piece === "string" ? piece : new Js(`(${helper("text", piece)} ?? String(${piece}))`),
  );
  const [before, only, after] = pieces;
  const alone = pieces.length === 3 && `${before}${after}`.trim() === "";
  return helper("object", alone ? (only as Js) : joined(texts));
}

function oldFields({ parameters, version }: Step, site: Site): [string, Js][] {
  const blanks = { boolean: false, number: 0, string: "" };
  return Object.entries(blanks).flatMap(([type, blank]) =>
    listOf(objectOf(parameters.values)[type]).map((entry): [string, Js] => {
      const { name, value = blank } = objectOf(entry);
      let js = evaluate(value, site);
      if (type === "boolean" && js.known.type !== type) js = sure(`Boolean(${js})`, type);
      if (type === "number" && version >= 2 && js.known.type !== type)
        js = new Js(`(typeof ${js} === "string" && !isNaN(${js}) ? Number(${js}) : ${js})`);
      return [fixed(name, "propertyName"), js];
    }),
  );
}

function fieldsOf(step: Step, site: Site): Js {
  const { parameters, version } = step;
  if (version < 3) return record(oldFields(step, site));
  if (parameters.mode === "raw") return typedJson(parameters.jsonOutput, site);
  const field = (entry: ValueObject): [string, Js] => {
    const name = fixed(entry.name, "");
    if (version >= 3.3) return [name, converted(step, evaluate(entry.value ?? "", site), fixed(entry.type, "string"))];
    const key: string = fixed(entry.type, "stringValue");
    const value = getOwn(entry, key) ?? (key === "booleanValue" ? "true" : "");
    if (key === "objectValue") return [name, typedJson(value || "{}", site)];
    return [name, converted(step, evaluate(value, site), key.replace("Value", ""))];
  };
  const entries = version < 3.3 ? objectOf(parameters.fields).values : objectOf(parameters.assignments).assignments;
  return record(listOf(entries).map(objectOf).map(field));
}

function included({ parameters, version }: Step): string {
  const none = version < 3 ? parameters.keepOnlySet : version >= 3.3 && !parameters.includeOtherFields;
  return none ? "none" : fixed(parameters.include, "all");
}

/** Fields whose names have dots, as objects within one another. */
export function nested(fields: ReadonlyMap<string, Js>): Js | undefined {
  const groups = new Map<string, Js | Map<string, Js>>();
  for (const [name, value] of fields) {
    const [head = "", ...rest] = name.split(".");
    const group = groups.get(head) ?? new Map<string, Js>();
    if (
      /[[\]]/.test(name) ||
      /^\d*$/.test(rest[0] ?? "x") ||
      (groups.has(head) && (group instanceof Js || rest.length === 0))
    )
      return undefined;
    groups.set(head, rest.length === 0 || group instanceof Js ? value : group.set(rest.join("."), value));
  }
  const members = [...groups].map(([name, group]) => [name, group instanceof Js ? group : nested(group)] as const);
  return members.every(([, value]) => value) ? record(members as [string, Js][]) : undefined;
}

/** The fields that are set, and whether the item's own lie under them. */
function edited(step: Step, site: Site): { made: Js; over?: Js } {
  const { parameters, options } = step;
  const fields = fieldsOf(step, site);
  if (step.onError !== "stop" && MAY_FAIL.test(fields.code))
    refuse("It goes on after a value that does not fit its type.");
  const include = included(step);
  const flat = options.dotNotation === false;
  const known = fields.known.fields;
  const made = flat ? known && fields : known && nested(known);
  if (made && include === "none") return { made };
  if (made && include === "all" && made.code === fields.code) return { made, over: site.item.json };
  const settings = {
    ...(flat && { flat }),
    ...(include === "selected" && { only: namesIn(parameters.includeFields) }),
    ...(include === "except" && { except: namesIn(parameters.excludeFields) }),
  };
  const item = include === "none" ? record([]) : site.item.json;
  return { made: helper("edit", item, fields, ...(Object.keys(settings).length > 0 ? [settings] : [])) };
}

function laidOver(top: Js, under: Js | undefined): Js {
  if (!under || under.known.keys?.length === 0) return top;
  const own = top.known.keys ?? [];
  return sure(`({ ...${under}, ...${top} })`, "object").with({
    keys: under.known.keys && [...new Set([...under.known.keys, ...own])],
    member: (key) => (own.includes(key) ? top : under).at(key),
  });
}

/** `code`, which holds the value of `made` once a node has kept it. */
function kept(code: string, made: Js): Js {
  const { type, solid, keys, fields } = made.known;
  const member = (key: string): Js | undefined => {
    const field = fields?.get(key);
    if (!field) return fields && !(key in {}) ? new Js("undefined") : undefined;
    return kept(sure(code).at(key).code, field);
  };
  return new Js(code, { type, solid, keys, member });
}

/** Adds the node that keeps an item: as its values, if the fields' names allow. */
export function keepItem(step: Step, input: Stream, made: Js): { left: Stream; json: Js } {
  const named = made.known.keys?.every((key) => NAME.test(key) && key !== "error");
  const left = step.add(input, "set", { values: named ? made : { item: made } });
  return { left, json: kept(named ? step.id : `${step.id}.item`, made).with({ solid: true }) };
}

export const set: Converter = (step, input) => {
  if (input.list) {
    return [
      mapItems(step, input, (site) => {
        const { made, over } = edited(step, site);
        return { one: laidOver(made, over) };
      }),
    ];
  }
  const { made, over } = edited(step, step.site(input));
  const { left, json } = keepItem(step, input, made);
  return [yielded(left, firstOf(input), { one: laidOver(json, over) })];
};
