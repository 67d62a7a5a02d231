import { ERROR } from "./file";

export interface Link {
  from: number;
  port: string;
  to: number;
}

/** A flow's nodes, by their index in the file, and the links between them. */
export class Graph {
  readonly outgoing: Link[][];
  readonly incoming: Link[][];
  /** Every node after all that are upstream of it. Nodes in or behind a cycle are left out. */
  readonly order: number[];
  /** The nodes that no link leads to. */
  readonly roots: number[];
  /** For each node a row of `width` words, with one bit for each node upstream of it. */
  private readonly upstream: Int32Array;
  private readonly width: number;
  private readonly skipped = new Map<number, Set<number>>();

  constructor(size: number, links: Link[]) {
    this.outgoing = Array.from({ length: size }, () => []);
    this.incoming = Array.from({ length: size }, () => []);
    for (const link of links) {
      this.outgoing[link.from]?.push(link);
      this.incoming[link.to]?.push(link);
    }
    this.width = Math.ceil(size / 32);
    this.upstream = new Int32Array(size * this.width);
    const waiting = this.incoming.map((each) => each.length);
    this.roots = waiting.flatMap((count, node) => (count === 0 ? [node] : []));
    this.order = [...this.roots];
    for (const node of this.order) {
      for (const { to } of this.outgoing[node] ?? []) {
        this.inherit(node, to);
        waiting[to] = (waiting[to] as number) - 1;
        if (waiting[to] === 0) this.order.push(to);
      }
    }
  }

  hasLinkFrom(node: number, port: string): boolean {
    return this.outgoing[node]?.some((link) => link.port === port) ?? false;
  }

  isUpstream(candidate: number, node: number): boolean {
    return ((this.upstream[node * this.width + (candidate >> 5)] as number) & (1 << (candidate & 31))) !== 0;
  }

  /** The nodes that can be reached from `node`, through one of its ports or through any. */
  downstream(node: number, port?: string): Set<number> {
    const first = (this.outgoing[node] ?? []).filter((link) => port === undefined || link.port === port);
    const reached = new Set(first.map((link) => link.to));
    for (const each of reached) for (const { to } of this.outgoing[each] ?? []) reached.add(to);
    return reached;
  }

  /** The nodes downstream of `node` to which no path from its error port leads. */
  skippedByFailure(node: number): Set<number> {
    let skipped = this.skipped.get(node);
    if (!skipped) {
      skipped = this.downstream(node);
      for (const handler of this.downstream(node, ERROR)) skipped.delete(handler);
      this.skipped.set(node, skipped);
    }
    return skipped;
  }

  /** The nodes of one cycle, in order, if there is any. */
  findCycle(): number[] | undefined {
    const ordered = new Set(this.order);
    // Every node that is left over has a link from another that is, so walking backwards must come round.
    const trail = new Set<number>();
    let node = this.incoming.findIndex((_, index) => !ordered.has(index));
    if (node < 0) return undefined;
    while (!trail.has(node)) {
      trail.add(node);
      node = this.incoming[node]?.find(({ from }) => !ordered.has(from))?.from as number;
    }
    const backwards = [...trail];
    return [node, ...backwards.slice(backwards.indexOf(node) + 1).reverse()];
  }

  /** Notes that `from`, and all that is upstream of it, is upstream of `to`. */
  private inherit(from: number, to: number): void {
    const { upstream, width } = this;
    for (let word = 0; word < width; word++) {
      const own = word === from >> 5 ? 1 << (from & 31) : 0;
      (upstream[to * width + word] as number) |= (upstream[from * width + word] as number) | own;
    }
  }
}
