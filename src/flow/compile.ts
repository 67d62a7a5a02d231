import { isEqual } from "lodash-es";
import type { NodeDefinition } from "../nodes/define";
import { definitions } from "../nodes/definitions";
import { HooklineError } from "../value/error";
import { type CompiledNode, compileNode } from "./compile-node";
import type { FlowFile } from "./file";
import { assignRegions } from "./loops";
import { type Credentials, NodeNames } from "./names";
import { checkReadsOfOff, offPort, placeholderFor } from "./off";
import { type Outline, outlineFlow } from "./outline";
import { pinProblems } from "./pins";
import type { Plan, PlanNode } from "./plan";
import { formatProblem, isError, type Problem, type Report } from "./problem";
import { checkForCluster, checkRules } from "./rules";
import { isSameWork } from "./same-work";
import { createClock } from "./system";
import { compileTool, TOOL_TYPES } from "./tool";

export const DEFAULT_MAX_NODES = 2000;

export interface CompileOptions extends Credentials {
  maxNodes?: number;
  inCluster?: boolean;
  /** The node types that the flow may use. */
  types?: ReadonlyMap<string, NodeDefinition>;
}

export interface Compiled {
  problems: Problem[];
  /** Present unless a problem is an error. */
  plan?: Plan;
  /** For the editor: the nodes whose settings could be read, whatever is wrong elsewhere. */
  draft?: Plan;
  /** For the editor: the names that each node can see. */
  names: Map<string, NodeNames>;
}

/** What a later compile can take over. */
interface Work {
  options: CompileOptions;
  outline: Outline;
  /** By the node's settings as read, which stay the same object while they are not edited. */
  nodes: Map<unknown, CompiledNode>;
}

const works = new WeakMap<Compiled, Work>();

/**
 * Checks a flow and compiles it, in one pass. The editor, `hookline check` and the server all call this. Given what the
 * flow compiled to `before` an edit, it takes over all that the edit did not touch.
 */
export function compileFlow(flow: FlowFile, options: CompileOptions = {}, before?: Compiled): Compiled {
  if (flow.kind !== "tool") return compileNodes(flow, options, before);
  return compileTool(flow, (whole) => compileNodes(whole, { ...options, types: TOOL_TYPES }));
}

function compileNodes(flow: FlowFile, options: CompileOptions, before?: Compiled): Compiled {
  const { maxNodes = DEFAULT_MAX_NODES, types = definitions } = options;
  const earlier = before && works.get(before)?.options === options ? works.get(before) : undefined;
  if (before && earlier && isSameWork(earlier.outline.flow, flow)) return before;
  const problems: Problem[] = [];
  const names = new Map<string, NodeNames>();
  const off = new Set<string | undefined>(flow.nodes.filter(({ disabled }) => disabled).map(({ id }) => id));
  // A fault in the settings of a node that is switched off stops nothing.
  const report: Report = (problem) =>
    problems.push({
      severity: "error",
      ...problem,
      ...(off.has(problem.node) && problem.field.length > 0 && { severity: "warning" }),
    });
  if (flow.nodes.length > maxNodes) {
    report({ field: ["nodes"], message: `The flow has ${flow.nodes.length} nodes, and the limit is ${maxNodes}.` });
    return { problems, names };
  }

  const outline = outlineFlow(flow, types, report, earlier?.outline);
  checkRules(outline, report);
  if (options.inCluster) checkForCluster(outline, report);
  const work: Work = { options, outline, nodes: new Map() };
  const reusable = earlier && readAlike(earlier.outline, outline) ? earlier.nodes : undefined;
  const nodes = outline.nodes.flatMap((node): PlanNode | [] => {
    const { id, index, config } = node;
    const visible = new NodeNames(outline, node, options);
    names.set(id, visible);
    const compiled = compileNode(node, visible, reusable?.get(config));
    const loops = outline.loops[index] ?? [];
    if (!compiled) return placeholderFor(node, loops) ?? [];
    work.nodes.set(config, compiled);
    for (const problem of compiled.problems) report({ node: id, ...problem });
    return {
      id,
      index,
      place: index,
      loops,
      ...compiled.parts,
      ...(node.off && { off: offPort(node), uses: undefined }),
    };
  });
  for (const node of nodes) if (!node.off) node.pin = flow.nodes[node.index]?.pin;
  checkReadsOfOff(outline, nodes, report);
  const draft = assemble(outline, nodes, report);
  problems.push(...pinProblems(flow, draft, "warning"));
  const compiled = {
    problems: before && isEqual(problems, before.problems) ? before.problems : problems,
    names,
    draft,
    plan: problems.some(isError) ? undefined : draft,
  };
  works.set(compiled, work);
  return compiled;
}

/** What any template may depend on without looking a name up: the time zone, and the names that single braces can hold. */
function readAlike(a: Outline, b: Outline): boolean {
  const paramsOf = ({ params }: Outline): string[] => params.map(({ name }) => name);
  return a.flow.timezone === b.flow.timezone && isEqual(paramsOf(a), paramsOf(b));
}

/** The plan of a flow that must have no error. */
export function planFlow(flow: FlowFile, options?: CompileOptions): Plan {
  const { plan, problems } = compileFlow(flow, options);
  if (plan) return plan;
  throw new HooklineError("bad_request", problems.filter(isError).map(formatProblem).join("\n"));
}

/** Notes what each node and each loop's body writes, and gives whether any node writes state. */
function noteWrites({ nodes, loops }: Outline, byId: Plan["byId"]): boolean {
  let keepsAny = false;
  for (const { id, index, definition, config } of nodes.filter(({ off }) => !off)) {
    const variables = (config && definition?.writes?.(config).map(({ name }) => name)) ?? [];
    const state = (config && definition?.keeps?.(config)) ?? [];
    keepsAny ||= state.length > 0;
    for (const node of [...(loops[index] ?? []), id].flatMap((each) => byId.get(each) ?? [])) {
      if (variables.length > 0)
        node.writes = { ...node.writes, variables: [...(node.writes?.variables ?? []), ...variables] };
      if (state.length > 0) node.writes = { ...node.writes, state: [...(node.writes?.state ?? []), ...state] };
    }
  }
  return keepsAny;
}

function assemble(outline: Outline, nodes: PlanNode[], report: Report): Plan | undefined {
  const { flow, graph, params } = outline;
  const { name, variables = {}, concurrency, onFailure } = flow;
  let clock = createClock(undefined);
  try {
    clock = createClock(flow.timezone);
  } catch {
    report({ field: ["timezone"], message: `Unknown time zone "${flow.timezone}". Use a name such as Europe/Paris.` });
  }
  const trigger = nodes.find(({ definition }) => definition.trigger);
  const answers = nodes.some(({ definition, off }) => definition.answers && !off);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const readsState = nodes.some(({ slots }) =>
    slots.some(({ slot }) => slot.bindings.some((each) => each.source === "system" && each.name === "state")),
  );
  const usesState = noteWrites(outline, byId) || readsState;
  const isChat =
    (outline.trigger?.config && outline.trigger.definition?.trigger?.isChat?.(outline.trigger.config)) ?? false;
  const written = new Set(outline.writers.keys());
  const top = assignRegions(nodes, graph);
  return (
    trigger && {
      name,
      isTool: flow.kind === "tool",
      nodes,
      byId,
      graph,
      top,
      trigger,
      params,
      variables,
      timezone: flow.timezone,
      clock,
      answers,
      written,
      isChat,
      usesState,
      concurrency,
      onFailure,
    }
  );
}
