import type { AnyNode, CallExpression, MemberExpression } from "acorn";
import { GLOBALS } from "../../template/expression";
import { freeNames } from "../../template/javascript";
import { tryParseJson } from "../../value/json";
import { attempt, fieldsOf, Js, literal, sure } from "./js";
import { dateOf, formatted, writtenTime } from "./luxon";
import * as methods from "./runtime/methods";
import { firstOf, type Item, itemsOf, type Stream } from "./stream";
import { keyOf, textOf, treeOf } from "./template";
import { refuse } from "./workflow";

/** Where an expression is worked out: for one item of a node's input. */
export interface Site {
  item: Item;
  index: Js;
  input: Stream;
  /** What `$input` holds, where that is more than the node runs for. */
  uncut?: Stream;
  /** What `$execution`, `$workflow` and `$env` hold. */
  fact(group: string, name: string): Js | undefined;
}

export function earlier({ input }: Site, name: string): Stream {
  return input.seen.get(name) ?? refuse(`It reads the node "${name}", which does not lead to it.`);
}

export function pairedWith({ item, input }: Site, name: string): Js {
  if (!item.paired.has(name)) earlier({ input } as Site, name);
  return item.paired.get(name) ?? refuse(`It is not known which item of "${name}" belongs to each of its items.`);
}

const PROTOTYPES = [String, Array, Number, Date, RegExp, Map, Set].map(({ prototype }) => prototype);
/** n8n gives these to lists, and newer JavaScript gives them to a Set. */
const OF_LISTS = /^(union|difference|intersection)$/;
/** Hookline's sandbox has these, and n8n's expressions do not. */
const NOT_IN_N8N = /^(_|n8n|Buffer|crypto)$/;

const wrapped = (json: Js): Js => fieldsOf({ json });

function childrenOf(node: AnyNode): AnyNode[] {
  const members = Object.values(node).flat() as (AnyNode | null)[];
  return members.filter((each): each is AnyNode => typeof each?.start === "number").sort((a, b) => a.start - b.start);
}

/** Whether it only takes members, of `$json` or of what `$("Name").first()` and its like give. */
function isPlain(node: AnyNode): boolean {
  if (node.type === "ChainExpression") return isPlain(node.expression);
  if (node.type === "MemberExpression") return isPlain(node.object);
  if (node.type !== "CallExpression") return node.type === "Identifier";
  return nodeNamed(node) !== undefined || (/^(first|last)$/.test(String(keyOf(node.callee))) && isPlain(node.callee));
}

/** The name in `$("Name")`. */
export function nodeNamed(node: AnyNode): string | undefined {
  const named = node.type === "CallExpression" && node.callee.type === "Identifier" && node.callee.name === "$";
  return named
    ? (textOf(node.arguments[0]) ?? refuse("It names a node by a value that is only known in a run."))
    : undefined;
}

/** Turns the JavaScript of one `{{ }}` into JavaScript over the flow's names. */
export class Translator {
  private readonly free: Set<number>;
  private readonly declared = new Set<string>();
  private mayThrow = false;

  constructor(
    private readonly source: string,
    private readonly site: Site,
  ) {
    this.free = new Set(freeNames(source).map(({ at }) => Number(at[0]) + 1));
  }

  translate(): Js {
    const tree = treeOf(this.source) ?? refuse(`The expression {{${this.source}}} is not valid JavaScript.`);
    const date = dateOf(tree, (part) => this.convert(part));
    const js = date ? formatted(date) : this.convert(tree, true);
    const { encoded, stringified } = js.known;
    if (!this.mayThrow) return js.with({ plain: isPlain(tree) });
    return attempt(js).with({ encoded: encoded && attempt(encoded), stringified: stringified && attempt(stringified) });
  }

  private typed(node: AnyNode): string {
    return this.source.slice(node.start - 1, node.end - 1);
  }

  private unknown(node: AnyNode): never {
    return refuse(`It uses ${this.typed(node).replace(/\s+/g, " ").slice(0, 80)}, which Hookline does not have.`);
  }

  private globalName(node: AnyNode): string | undefined {
    return node.type === "Identifier" && this.free.has(node.start) ? node.name : undefined;
  }

  /** `outermost` holds for the whole expression and for what it takes members of, where a throw and undefined are alike. */
  private convert(node: AnyNode, outermost = false): Js {
    const data = this.data(node);
    if (data) {
      const hidden = this.declared.size > 0 && freeNames(data.code).find(({ path }) => this.declared.has(`${path[0]}`));
      return hidden ? refuse(`The name ${hidden.path[0]} in an expression is also that of a node.`) : data;
    }
    switch (node.type) {
      case "Literal": {
        const value = typeof node.value === "string" ? node.value : tryParseJson(this.typed(node));
        return value === undefined ? sure(`(${this.typed(node)})`) : literal(value);
      }
      case "Identifier":
        if (!this.globalName(node)) this.declared.add(node.name);
        else if (!GLOBALS.has(node.name) || NOT_IN_N8N.test(node.name)) this.unknown(node);
        return new Js(node.name, { solid: this.free.has(node.start) && node.name !== "undefined" });
      case "ThisExpression":
        return this.unknown(node);
      case "ChainExpression":
        return this.convert(node.expression, outermost);
      case "MemberExpression":
        return this.member(node, outermost);
      case "CallExpression":
        return this.call(node);
      default:
        if (/^(New|Assignment|TaggedTemplate)Expression|SpreadElement/.test(node.type)) this.mayThrow = true;
        if (node.type === "BinaryExpression" && node.operator.startsWith("in")) this.mayThrow = true;
        return new Js(/Expression$/.test(node.type) ? `(${this.spliced(node)})` : this.spliced(node));
    }
  }

  /** The node as it was typed, with its parts converted. */
  private spliced(node: AnyNode): string {
    if (node.type === "Property" && !node.computed && node.kind === "init" && !node.method) {
      const value = this.inner(node.value);
      return node.shorthand && value === this.typed(node) ? value : `${this.typed(node.key)}: ${value}`;
    }
    let text = "";
    let done = node.start;
    for (const child of childrenOf(node)) {
      text += this.source.slice(done - 1, child.start - 1) + this.inner(child);
      done = child.end;
    }
    return text + this.source.slice(done - 1, node.end - 1);
  }

  /** A part that keeps its place, and so needs no more brackets than it had. */
  private inner(node: AnyNode): string {
    if (node.type === "Literal") return this.typed(node);
    const { code } = this.convert(node);
    return /^(?!Member|Call|Chain).+Expression$/.test(node.type) ? code.slice(1, -1) : code;
  }

  private member(node: MemberExpression, outermost: boolean): Js {
    const owner = this.convert(node.object, outermost);
    const lenient = outermost || node.optional;
    if (!lenient && !owner.known.solid) this.mayThrow = true;
    const key = keyOf(node);
    if (key !== undefined) return owner.at(key, lenient);
    return new Js(`${owner}${lenient ? "?." : ""}[${this.inner(node.property)}]`);
  }

  private call(node: CallExpression): Js {
    const { callee } = node;
    const name = this.globalName(callee);
    const method = String(keyOf(callee) ?? "");
    const args = (): string => node.arguments.map((each) => this.inner(each)).join(", ");
    const [only, more] = node.arguments;
    const sole = only && !more && only.type !== "SpreadElement" ? only : undefined;
    if (name === "encodeURIComponent" && sole) return new Js(`${name}(${args()})`, { encoded: this.convert(sole) });
    if (name === "$ifEmpty") return new Js(`n8n.ifEmpty(${args()})`);
    if (name === "$if") {
      const [test, yes, no = false] = node.arguments.map((each) => this.convert(each));
      return new Js(`(${test} ? ${yes} : ${no})`);
    }
    if (callee.type !== "MemberExpression") {
      this.mayThrow = true;
      return new Js(`${this.convert(callee)}(${args()})`);
    }
    const owner = this.convert(callee.object);
    const isStatic = GLOBALS.has(owner.code);
    if (owner.code === "JSON" && method === "stringify" && sole) {
      const stringified = this.convert(sole);
      return new Js(`n8n.stringify(${stringified})`, { stringified, type: "string" });
    }
    if (method === "length" && !only) return owner.at(method);
    if (!isStatic && Object.hasOwn(methods, method)) {
      const js = new Js(`n8n.${method}(${[owner, args()].filter(Boolean).join(", ")})`);
      if (callee.optional) return new Js(`(${owner} == null ? undefined : ${js})`);
      if (method === "urlEncode" && !only) return js.with({ encoded: owner });
      return method === "toJsonString" ? js.with({ stringified: owner, type: "string" }) : js;
    }
    if (!isStatic && (OF_LISTS.test(method) || !PROTOTYPES.some((prototype) => method in prototype)))
      refuse(`It uses n8n's method ${method}(), which Hookline does not have.`);
    this.mayThrow = true;
    return new Js(`${owner.at(method, callee.optional)}${node.optional ? "?." : ""}(${args()})`);
  }

  /** The items of `$input` or of `$("Name")`. */
  private streamOf(node: AnyNode): Stream | undefined {
    const name = nodeNamed(node);
    if (name !== undefined) return earlier(this.site, name);
    return this.globalName(node) === "$input" ? (this.site.uncut ?? this.site.input) : undefined;
  }

  /** What one of n8n's own names stands for. */
  private data(node: AnyNode): Js | undefined {
    const { item, index } = this.site;
    const name = this.globalName(node);
    if (name === "$json") return item.json;
    if (name === "$itemIndex") return index;
    if (node.type === "CallExpression") return this.dataCall(node);
    const key = keyOf(node);
    if (node.type !== "MemberExpression" || key === undefined) return undefined;

    const { object } = node;
    const group = this.globalName(object);
    if (group && /^\$(execution|workflow|env)$/.test(group))
      return this.site.fact(group, String(key)) ?? this.unknown(node);
    if (key === "item" && group === "$input") return wrapped(item.json);
    const paired = nodeNamed(object);
    if (paired !== undefined) return key === "item" ? wrapped(pairedWith(this.site, paired)) : this.unknown(node);
    if (key === "binary" && this.data(object)?.known.fields?.has("json")) return this.unknown(node);

    const owner = object.type === "MemberExpression" && keyOf(object) !== undefined ? object.object : undefined;
    const at = owner && this.indexIn(owner);
    if (!at) return undefined;
    const stream = earlier(this.site, String(keyOf(object)));
    return key === "json" ? stream.itemAt(new Js(`${stream.list}[${at}]`)).json : this.unknown(node);
  }

  /** Which item `$node` or `$item(0).$node` reads. */
  private indexIn(node: AnyNode): string | undefined {
    if (this.globalName(node) === "$node") return String(this.site.index.known.constant ?? this.site.index);
    const call = node.type === "MemberExpression" && keyOf(node) === "$node" ? node.object : undefined;
    if (call?.type !== "CallExpression" || this.globalName(call.callee) !== "$item") return undefined;
    return /^\$item\(\s*["']?(\d+)["']?\s*\)$/.exec(this.typed(call))?.[1];
  }

  private dataCall(node: CallExpression): Js | undefined {
    const { callee } = node;
    if (callee.type !== "MemberExpression") return undefined;
    const method = keyOf(callee);
    const time = writtenTime(node, (part) => this.convert(part));
    if (time) return time;
    const stream = this.streamOf(callee.object);
    if (!stream) return undefined;
    if (node.arguments.length > 0) return this.unknown(node);
    if (method === "first") return wrapped(firstOf(stream).json);
    if (method === "last") return wrapped(stream.itemAt(new Js(`${stream.list}.at(-1)`)).json);
    return method === "all" ? sure(`${itemsOf(stream)}.map(json => ({ json }))`) : this.unknown(node);
  }
}
