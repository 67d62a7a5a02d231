import { formatMember } from "../../template/javascript";
import { stringifyJson } from "../../value/json";
import { getOwn, isObject, typeOf, type Value, type ValueType } from "../../value/value";

interface Known {
  /** Its type, unless it is null or absent. */
  type?: ValueType;
  /** It is never null or absent. */
  solid?: boolean;
  constant?: Value;
  /** It is text with values in it. */
  parts?: (string | Js)[];
  /** It is an object or a list with just these members. */
  fields?: Map<string, Js>;
  elements?: Js[];
  /** In n8n it was a path, with nothing worked out. */
  plain?: boolean;
  /** It is the JSON text of this. */
  stringified?: Js;
  /** It is this, percent-encoded. */
  encoded?: Js;
  /** The names of all its members. */
  keys?: string[];
  /** It is the member `key` of a row that carries the earlier items `keys`. */
  inRow?: { row: Js; key: string; keys: string[] };
  /** A shorter way to a member. */
  member?(key: string): Js | undefined;
}

/** A piece of JavaScript over a flow's names, and what is known of its value. `code` needs no brackets around it. */
export class Js {
  constructor(
    readonly code: string,
    readonly known: Known = {},
  ) {}

  toString(): string {
    return this.code;
  }

  with(known: Known): Js {
    return new Js(this.code, { ...this.known, ...known });
  }

  /** Unless `lenient`, the code throws if this is absent. */
  at(key: string | number, lenient = true): Js {
    const { solid, fields, member, constant } = this.known;
    const own = isObject(constant) ? getOwn(constant, String(key)) : undefined;
    const known = own === undefined ? (fields?.get(String(key)) ?? member?.(String(key))) : literal(own);
    if (known) return known;
    const access = formatMember(key);
    return new Js(this.code + (solid || !lenient ? access : `?.${access.replace(/^\./, "")}`));
  }
}

/** What is surely there. */
export const sure = (code: string, type?: ValueType): Js => new Js(code, { solid: true, type });

export function literal(value: Value): Js {
  const json = stringifyJson(value);
  const code = /^[-\d{]/.test(json) ? `(${json})` : json;
  return new Js(code, { constant: value, type: typeOf(value), solid: value !== null });
}

/** The code where an argument or a member's value goes. */
export function bare({ code, known }: Js): string {
  return code.startsWith("(") && (known.fields || known.constant !== undefined) ? code.slice(1, -1) : code;
}

export function record(entries: Iterable<readonly [string, Js]>): Js {
  const fields = new Map(entries);
  const members = [...fields].map(([key, value]) => {
    const name = /^[A-Za-z$][\w$]*$/.test(key) ? key : JSON.stringify(key);
    return `${key === "__proto__" ? `[${name}]` : name}: ${bare(value)}`;
  });
  const code = members.length > 0 ? `({ ${members.join(", ")} })` : "({})";
  return new Js(code, { fields, keys: [...fields.keys()], type: "object", solid: true });
}

export const fieldsOf = (fields: Record<string, Js>): Js => record(Object.entries(fields));

export function array(elements: Js[]): Js {
  return new Js(`[${elements.map(bare).join(", ")}]`, { elements, type: "array", solid: true });
}

/** A call of a function in `runtime/`. */
export function helper(name: string, ...args: (Js | Value)[]): Js {
  return new Js(`n8n.${name}(${args.map((arg) => bare(arg instanceof Js ? arg : literal(arg))).join(", ")})`);
}

export const attempt = (js: Js | string): Js => new Js(`n8n.attempt(() => ${js})`);

export function joined(pieces: (string | Js)[]): Js {
  const parts: (string | Js)[] = [];
  for (const piece of pieces.flatMap((each) => (typeof each === "string" ? each : (each.known.parts ?? each)))) {
    const constant = typeof piece === "string" ? piece : piece.known.constant;
    const text = typeof constant === "string" ? constant : undefined;
    if (text !== undefined && typeof parts.at(-1) === "string") parts.push(parts.pop() + text);
    else if (text !== "") parts.push(text ?? piece);
  }
  if (parts.every((part) => typeof part === "string")) return literal(parts.join(""));
  return helper("join", ...parts).with({ parts, type: "string", solid: true });
}

/** `js`, or `fallback` if that is null or absent. */
export function otherwise(js: Js, fallback: Value): Js {
  return js.known.solid ? js : new Js(`(${js} ?? ${stringifyJson(fallback)})`, { type: js.known.type });
}
