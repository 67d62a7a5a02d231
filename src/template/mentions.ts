import { formatPath, type Path, readPath } from "../value/path";
import { formatMember, freeNames } from "./javascript";
import { EXPRESSION_OPENING, parseTemplate, type Span } from "./parse";

export type Replacement = Span & { text: string };

/** A path in a template, whether in a reference, a fallback or an expression. */
export interface Mention {
  path: Path;
  inExpression: boolean;
  /** The change to the template's text that gives one segment another name. */
  rename(segment: number, to: string): Replacement;
}

function inReference(source: string, path: Path, at: number): Mention {
  const endOf = (segments: number): number => (segments === 0 ? at : readPath(source, at, segments).end);
  return {
    path,
    inExpression: false,
    rename(segment, to) {
      const text = segment === 0 ? to : formatPath(["_", to]).slice(1);
      return { from: endOf(segment), to: endOf(segment + 1), text };
    },
  };
}

function inExpression(source: string, offset: number): Mention[] {
  return freeNames(source).map(({ path, at, shorthand }) => ({
    path,
    inExpression: true,
    rename(segment, name) {
      const [from, to] = at.slice(segment) as [number, number];
      const member = formatMember(name);
      const chained = /^[\s)]*\?\./.test(source.slice(from, to)) ? `?.${member.replace(/^\./, "")}` : member;
      const text = segment > 0 ? chained : shorthand ? `${path[0]}: ${name}` : name;
      // A bracket that closes around the object, as in `(a.b).c`, belongs to the object.
      const closing = segment > 0 ? (/^[\s)]*\)/.exec(source.slice(from, to))?.[0].length ?? 0) : 0;
      return { from: offset + from + closing, to: offset + to, text };
    },
  }));
}

/** Every path in a template, in order. `params` are the names that single braces may hold. */
export function mentionsIn(source: string, params: ReadonlySet<string>): Mention[] {
  return parseTemplate(source, params).flatMap((part) => {
    if (part.kind === "text") return [];
    if (part.kind === "expression") return inExpression(part.source, part.from + EXPRESSION_OPENING.length);
    return part.alternatives.flatMap((each) => ("path" in each ? inReference(source, each.path, each.at) : []));
  });
}

/** `replacements` are in order, and do not overlap. */
export function replaceIn(source: string, replacements: Replacement[]): string {
  const parts = replacements.map(({ from, text }, i) => source.slice(replacements[i - 1]?.to ?? 0, from) + text);
  return parts.join("") + source.slice(replacements.at(-1)?.to ?? 0);
}
