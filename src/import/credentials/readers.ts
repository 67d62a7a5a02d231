import { paramNames } from "../../flow/declarations";
import type { FlowFile, FlowNode } from "../../flow/file";
import { mapTemplates } from "../../flow/templates";
import { mentionsIn } from "../../template/mentions";
import { type Part, parseTemplate } from "../../template/parse";
import type { Path } from "../../value/path";
import { isObject } from "../../value/value";

/** A setting that reads a variable or a param. */
export interface Reader {
  node: FlowNode;
  field: Path;
  /** It does so only by references to the whole value, with no fallback. */
  plain: boolean;
  /** It reads nothing else. */
  alone: boolean;
}

export function plainReferences(text: string, params: ReadonlySet<string>, name: string): Part[] {
  return parseTemplate(text, params).filter((part) => {
    const [first, more] = part.kind === "reference" ? part.alternatives : [];
    return first && !more && "path" in first && first.path.length === 1 && first.path[0] === name;
  });
}

/** An input hides any other name, but not from the inputs themselves. */
export function isHidden({ config: { inputs } }: FlowNode, field: Path, name: string): boolean {
  return field[0] !== "inputs" && isObject(inputs) && Object.hasOwn(inputs, name);
}

export function readersOf(flow: FlowFile, name: string): Reader[] {
  const params = new Set(paramNames(flow));
  const readers: Reader[] = [];
  for (const node of flow.nodes) {
    mapTemplates(node, (text, field) => {
      if ((!text.includes(name) && !text.includes("variables")) || isHidden(node, field, name)) return text;
      const all = mentionsIn(text, params);
      const own = all.filter(
        ({ path: [root, member = name] }) => root === name || (root === "variables" && member === name),
      );
      const plain = plainReferences(text, params, name).length === own.length;
      if (own.length > 0) readers.push({ node, field, plain, alone: all.length === 1 });
      return text;
    });
  }
  return readers;
}
