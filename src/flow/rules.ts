import { isBuiltinName } from "../nodes/builtin/tools";
import type { Declared } from "../nodes/define";
import { suggest } from "../value/suggest";
import { NAME, NAME_RULE } from "./file";
import { SECRETS } from "./names";
import type { Outline, OutlineNode } from "./outline";
import type { Report } from "./problem";
import { concurrency } from "./writes";

/** A name that a reference can start with. */
export const REFERABLE = /^[\p{L}_][\p{L}\p{M}\p{N}_-]*$/u;
export const REFERABLE_RULE =
  "A name must start with a letter, and hold only letters, digits, underscores and hyphens.";

/** The rules that span a flow: its trigger, its wiring, and who owns which name. */
export function checkRules(outline: Outline, report: Report): void {
  const { name, kind = "flow", onFailure, nodes } = outline.flow;
  const isBuiltin = isBuiltinName(name) && nodes.some(({ type }) => type === "builtin");
  if (!NAME.test(name) && !isBuiltin) report({ field: ["name"], message: `A ${kind}'s name must ${NAME_RULE}.` });
  if (onFailure !== undefined && !NAME.test(onFailure))
    report({ field: ["onFailure"], message: "This is not a flow's name." });
  checkWiring(outline, report);
  checkSharedNames(outline, report);
  for (const node of outline.nodes) checkOwnNames(node, report);
  checkWrites(outline, report);
}

/** A cluster keeps these names in PostgreSQL's indexes, whose entries hold about 2,700 bytes. */
export const LONGEST_IN_CLUSTER = 500;
export const TOO_LONG_FOR_CLUSTER = `In a cluster, a name has at most ${LONGEST_IN_CLUSTER} characters.`;

export function checkForCluster({ nodes }: Outline, report: Report): void {
  const message = TOO_LONG_FOR_CLUSTER;
  for (const { id, definition, config } of nodes) {
    if (id.length > LONGEST_IN_CLUSTER) report({ node: id, field: [], message });
    for (const name of (config && definition?.keeps?.(config)) ?? [])
      if (name.length > LONGEST_IN_CLUSTER) report({ node: id, field: ["state", name], message });
  }
}

function checkWiring({ nodes, graph, trigger }: Outline, report: Report): void {
  const cycle = graph.findCycle()?.map((index) => nodes[index]?.id);
  if (cycle)
    report({ node: cycle[0], field: [], message: `The edges form a cycle: ${[...cycle, cycle[0]].join(" → ")}.` });
  if (!trigger) {
    report({ field: ["nodes"], message: "A flow needs a trigger. Add a webhook or a schedule." });
    return;
  }
  const reached = graph.downstream(trigger.index);
  for (const { id, index, definition } of nodes) {
    if (index === trigger.index || reached.has(index)) continue;
    if (definition?.trigger)
      report({ node: id, field: [], message: `A flow has one trigger, and it is ${trigger.id}.` });
    else {
      const message = `No edge leads here from ${trigger.id}, so this node never runs.`;
      report({ severity: "warning", node: id, field: [], message });
    }
  }
}

function checkSharedNames({ flow, byId, trigger, params }: Outline, report: Report): void {
  const owners = new Map([...byId.keys()].map((id) => [id, "a node"]));
  if (byId.has(SECRETS)) report({ node: SECRETS, field: [], message: `The name "${SECRETS}" is reserved.` });
  owners.set(SECRETS, "the secrets");
  const claim = (owner: string, { name, field }: Declared, node?: string): void => {
    if (!REFERABLE.test(name)) report({ node, field, message: REFERABLE_RULE });
    else if (owners.has(name))
      report({ node, field, message: `"${name}" is already the name of ${owners.get(name)}.` });
    else owners.set(name, owner);
  };
  for (const [i, { name }] of params.entries()) claim("a param", { name, field: ["params", i, "name"] }, trigger?.id);
  for (const name of Object.keys(flow.variables ?? {})) claim("a variable", { name, field: ["variables", name] });
}

function checkOwnNames({ id, definition, config, declared }: OutlineNode, report: Report): void {
  const taken = new Set(["error", ...Object.keys(definition?.gives ?? {})]);
  for (const { name, field } of declared) {
    if (!REFERABLE.test(name)) report({ node: id, field, message: REFERABLE_RULE });
    else if (taken.has(name)) {
      const other = `${id}${name[0]?.toUpperCase()}${name.slice(1)}`;
      report({
        node: id,
        field,
        message: `This node already gives "${name}". Choose another name, such as "${other}".`,
      });
    }
    taken.add(name);
  }
  for (const name of Object.keys(config?.inputs ?? {})) {
    if (!REFERABLE.test(name)) report({ node: id, field: ["inputs", name], message: REFERABLE_RULE });
  }
}

function checkWrites({ flow, graph, nodes, byId, loops, writers }: Outline, report: Report): void {
  const known = Object.keys(flow.variables ?? {});
  const atOnce = graph.order.length === nodes.length ? concurrency(graph) : () => false;
  // Seen from outside a loop, all that its body does is done by the loop.
  const placeOf = ({ id, index }: OutlineNode): number[] =>
    [...(loops[index] ?? []), id].map((each) => byId.get(each)?.index ?? 0);
  const areRivals = (a: number[], b: number[]): boolean => {
    const depth = a.findIndex((index, i) => index !== b[i]);
    return atOnce((a[depth] ?? a.at(-1)) as number, (b[depth] ?? b.at(-1)) as number);
  };
  for (const [name, writes] of writers) {
    const places = writes.map(({ node }) => placeOf(node));
    for (const [i, { node, field }] of writes.entries()) {
      const rival = writes[places.findIndex((other, j) => j < i && areRivals(other, places[i] as number[]))];
      const concurrent = loops[node.index]
        ?.map((id) => byId.get(id))
        .find((loop) => loop?.config && loop.definition?.body?.concurrent(loop.config));
      if (concurrent) {
        report({
          node: node.id,
          field,
          message: `The turns of ${concurrent.id} run at once, so none may write "${name}". Use its collect.`,
        });
      } else if (!known.includes(name)) {
        const message = `There is no variable "${name}". Add it to the flow's variables.${suggest(name, known)}`;
        report({ node: node.id, field, message });
      } else if (rival) {
        const message = `${rival.node.id} also writes "${name}", and both can run at once. Put one after the other.`;
        report({ node: node.id, field, message });
      }
    }
  }
}
