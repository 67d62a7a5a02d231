import { range } from "lodash-es";
import { type FlowFile, FORMAT } from "../../src/flow/file";
import type { ValueObject } from "../../src/value/value";

/** Builds a flow from the webhook `start` on. Whatever the shape, it answers with the `n` that it is sent. */
class Builder {
  readonly flow: FlowFile;

  constructor(name: string) {
    const start = { id: "start", type: "webhook", config: { auth: { type: "none" }, mcp: true } };
    this.flow = { format: FORMAT, name, nodes: [start], edges: [] };
  }

  /** Each of `after` is a node's id, or that, a colon and a port. Gives the new node's id. */
  add(type: string, config: ValueObject, ...after: string[]): string {
    const to = `n${this.flow.nodes.length}`;
    this.flow.nodes.push({ id: to, type, config });
    for (const [from = "", port] of after.map((each) => each.split(":"))) this.flow.edges.push({ from, port, to });
    return to;
  }

  /** A node that passes on the `n` of `source`. */
  pass(source: string, ...after: string[]): string {
    return this.add("set", { values: { n: read(source) } }, ...after);
  }
}

function read(node: string): string {
  return node === "start" ? "<<start.body.n>>" : `<<${node}.n>>`;
}

/** Each adds about `size` nodes, and gives the last. */
export const SHAPES = {
  chain: (flow, size) => range(size).reduce((last) => flow.pass(last, last), "start"),

  fan(flow, size) {
    const blades = range(Math.max(1, size - 1)).map(() => flow.pass("start", "start"));
    return flow.add("set", { values: { n: read(blades[0] as string), all: blades.map(read) } }, ...blades);
  },

  /** Both sides of each branch write one variable, so the check must prove that no two writers run at once. */
  diamonds(flow, size) {
    flow.flow.variables = { side: "" };
    return range(Math.max(1, size >> 2)).reduce((last) => {
      const when = [{ left: read(last), op: "gt", right: 0 }];
      const fork = flow.add("branch", { cases: [{ port: "yes", when }] }, last);
      const sides = ["yes", "else"].map((side) => flow.add("set", { variables: { side } }, `${fork}:${side}`));
      return flow.pass(last, ...sides);
    }, "start");
  },

  /** One nest of three loops after another. */
  loops: (flow, size) =>
    range(Math.max(1, Math.floor(size / 5))).reduce((last) => {
      const outer = flow.add("loop", { items: [1, 2] }, last);
      const middle = flow.add("loop", { items: [1, 2] }, `${outer}:each`);
      const inner = flow.add("loop", { items: [1, 2] }, `${middle}:each`);
      flow.pass(last, `${inner}:each`);
      return flow.pass(last, outer);
    }, "start"),

  /** A chain in which each node reads ten of those before it. */
  references(flow, size) {
    const ids = ["start"];
    for (const i of range(size)) {
      const text = range(10).map((tenth) => read(ids[Math.floor((i * tenth) / 10)] as string));
      const last = ids[i] as string;
      ids.push(flow.add("set", { values: { n: read(last), text: text.join(" ") } }, last));
    }
    return ids.at(-1) as string;
  },
} satisfies Record<string, (flow: Builder, size: number) => string>;

export function shaped(shape: keyof typeof SHAPES, nodes: number, name = `${shape}_${nodes}`): FlowFile {
  const builder = new Builder(name);
  const last = SHAPES[shape](builder, nodes - 2);
  builder.add("respond", { body: { type: "json", content: read(last) } }, last);
  return builder.flow;
}
