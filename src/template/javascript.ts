import { type Expression, type Identifier, type Node, type Options, type Program, parse } from "acorn";
import { ancestor } from "acorn-walk";
import { analyze } from "eslint-scope";
import type { Path } from "../value/path";

const OPTIONS: Options = { ecmaVersion: "latest", ranges: true };

export interface SyntaxFault {
  message: string;
  /** The offset in the source. */
  at: number;
}

/** A name that an expression does not define itself, with the members that are plainly taken from it. */
export interface FreeName {
  path: Path;
  /** The offset at which the name starts, and then the one at which each segment of `path` ends. */
  at: number[];
  /** It stands for both key and value, as in `{ crm }`. */
  shorthand: boolean;
}

export function parseScript(source: string): Program | SyntaxFault {
  try {
    return parse(source, OPTIONS);
  } catch (error) {
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    return { message: message.replace(/ \(\d+:\d+\)$/, ""), at: Math.min(pos, source.length) };
  }
}

/** Offsets in what it gives are one more than in `source`. */
function parseExpression(source: string): Program | SyntaxFault {
  const parsed = parseScript(`(${source}\n)`);
  if ("at" in parsed) return { ...parsed, at: Math.min(parsed.at - 1, source.length) };
  // Text such as `a) + (b` must not borrow the brackets. In other brackets it cannot.
  return "at" in parseScript(`[${source}\n]`) ? { message: "Unexpected token", at: source.indexOf(")") } : parsed;
}

export function faultIn(expression: string): SyntaxFault | undefined {
  const parsed = parseExpression(expression);
  return "at" in parsed ? parsed : undefined;
}

/** Whether `outer`, which is in `around`, assigns to `inner` or deletes it. */
function changes(outer: Node & { left?: Node; operator?: string }, inner: Node, around?: Node): boolean {
  if (/^(Assignment|For[IO])/.test(outer.type)) return outer.left === inner;
  const isInPattern = /Pattern$|^RestElement$/.test(outer.type) || around?.type === "ObjectPattern";
  return isInPattern || outer.type === "UpdateExpression" || outer.operator === "delete";
}

/** `chain` is a name and then the nodes around it, innermost first. */
function follow(chain: Node[]): FreeName {
  const name = chain[0] as Identifier;
  const parent = chain[1] as Node & { shorthand?: boolean };
  const found: FreeName = { path: [name.name], at: [name.start - 1, name.end - 1], shorthand: !!parent.shorthand };
  let inner: Node = name;
  for (const [i, outer] of (chain.slice(1) as Expression[]).entries()) {
    const callee =
      outer.type === "CallExpression" ? outer.callee : outer.type === "TaggedTemplateExpression" && outer.tag;
    // A method needs all of what it is called on, and a change to a list's member changes its length.
    if ((callee === inner || changes(outer, inner, chain[i + 2])) && found.path.length > 1) found.path.pop();
    if (outer.type === "MemberExpression" && outer.object === inner) {
      const { property, computed } = outer;
      const key = computed ? property.type === "Literal" && property.value : (property as Identifier).name;
      if (typeof key !== "string" && typeof key !== "number") break;
      found.path.push(key);
      found.at.push(outer.end - 1);
    } else if (outer.type !== "ChainExpression") break;
    inner = outer;
  }
  return found;
}

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

/** How JavaScript takes a member: `.key`, `[0]` or `["a key"]`. */
export function formatMember(segment: string | number): string {
  return typeof segment === "string" && IDENTIFIER.test(segment) ? `.${segment}` : `[${JSON.stringify(segment)}]`;
}

export function freeNames(expression: string): FreeName[] {
  const program = parseExpression(expression);
  if ("at" in program) return [];
  const { globalScope } = analyze(program as never, { ecmaVersion: 2025, ignoreEval: true });
  const free = new Set(globalScope?.through.map(({ identifier }) => (identifier as unknown as Node).start));
  const found: FreeName[] = [];
  const visit = (node: Node, _state: unknown, around: Node[]): void => {
    if (free.delete(node.start)) found.push(follow(around.toReversed()));
  };
  // The walker has another word for a name that is assigned to.
  ancestor(program, { Identifier: visit, VariablePattern: visit } as never);
  return found.sort((a, b) => Number(a.at[0]) - Number(b.at[0]));
}
