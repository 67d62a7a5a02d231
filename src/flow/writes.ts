import { ERROR } from "./file";
import type { Graph } from "./graph";

/** For each fork upstream of a node, the ports of which one must have been taken for the node to run. */
type Needs = Map<number, Set<string>>;

function portsNeeded(graph: Graph): Needs[] {
  const portCounts = graph.outgoing.map((links) => new Set(links.map(({ port }) => port)).size);
  const needs: Needs[] = [];
  for (const node of graph.order) {
    const ways = (graph.incoming[node] ?? []).map(({ from, port }) => {
      const before = needs[from] as Needs;
      return (portCounts[from] as number) > 1 ? new Map(before).set(from, new Set([port])) : before;
    });
    needs[node] = ways.length === 0 ? new Map() : ways.reduce((a, b) => either(a, b, portCounts));
  }
  return needs;
}

/** A fork of which any port will do is dropped, so that needs do not pile up along a flow. */
function either(a: Needs, b: Needs, portCounts: number[]): Needs {
  if (a === b) return a;
  const common: Needs = new Map();
  for (const [fork, ports] of a) {
    const others = b.get(fork);
    const both = others && new Set([...ports, ...others]);
    if (both && both.size !== portCounts[fork]) common.set(fork, both);
  }
  return common;
}

/** Tells whether two nodes of a graph with no cycle can be under way at once. */
export function concurrency(graph: Graph): (a: number, b: number) => boolean {
  let needs: Needs[] | undefined;
  const excludes = (a: number, b: number): boolean => {
    needs ??= portsNeeded(graph);
    return [...(needs[a] ?? [])].some(([fork, ports]) => {
      const others = needs?.[b]?.get(fork);
      if (others) return ![...ports].some((port) => others.has(port));
      // A failure skips everything downstream that its error port does not lead to.
      return ports.size === 1 && ports.has(ERROR) && graph.skippedByFailure(fork).has(b);
    });
  };
  return (a, b) => !graph.isUpstream(a, b) && !graph.isUpstream(b, a) && !excludes(a, b) && !excludes(b, a);
}
