import type { Compiled } from "../../flow/compile";
import { leavesIn } from "../../flow/credentials/places";
import type { FlowFile } from "../../flow/file";
import type { Problem } from "../../flow/problem";
import { MASK } from "../../value/mask";
import { getPath } from "../../value/path";
import type { Value } from "../../value/value";

/** Leaves out the problems of settings that hold a mask, which may be all that breaks their syntax or their type. */
export function withoutMaskProblems(compiled: Compiled, flow: FlowFile): Compiled {
  const isMasked = ({ node, field }: Problem): boolean => {
    const holder = node === undefined ? (flow as Value) : flow.nodes.find(({ id }) => id === node)?.config;
    return field.length > 0 && leavesIn(getPath(holder ?? null, field), []).some(({ text }) => text.includes(MASK));
  };
  return { ...compiled, problems: compiled.problems.filter((each) => !isMasked(each)) };
}
