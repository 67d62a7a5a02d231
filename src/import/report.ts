import { partition, uniqBy } from "lodash-es";
import { type CompileOptions, compileFlow } from "../flow/compile";
import { withoutCredentials } from "../flow/credentials/spot";
import type { FlowFile } from "../flow/file";
import type { Plan } from "../flow/plan";
import { formatProblem, isError } from "../flow/problem";
import { placeInFile } from "../flow/tool";
import { isBuiltin } from "../flow/tool-name";
import { toText } from "../value/json";
import type { CredentialReport } from "./credentials/move";
import type { ImportNote } from "./imported";
import type { SettledFile } from "./settle";
import { withoutSchemas } from "./without-schemas";

/** Something that a flow names, and does not hold. */
export interface Need {
  kind: "secret" | "connection" | "database" | "MCP server" | "flow or tool";
  name: string;
}

export interface Placeholder {
  node: string;
  was: string;
  reason: string;
}

/** What there is to say of one flow or tool that was made. */
export interface FileReport extends Pick<SettledFile, "source" | "wanted"> {
  kind: "flow" | "tool";
  name: string;
  placeholders: Placeholder[];
  notes: ImportNote[];
  /** What checking it finds, besides its placeholders. */
  problems: string[];
  hasErrors: boolean;
  credentials: CredentialReport[];
  /** What has still to be added. */
  needs: Need[];
  /** What it names, and is there already. */
  met: Need[];
}

export function placeholdersIn({ nodes }: FlowFile): Placeholder[] {
  return nodes
    .filter(({ type }) => type === "placeholder")
    .map(({ id, config }) => ({
      node: id,
      was: toText(config.was),
      reason: withoutCredentials(toText(config.reason)),
    }));
}

function needsOf(flow: FlowFile, plan: Plan | undefined): Need[] {
  const named = (kind: Need["kind"], names: (string | undefined)[]): Need[] =>
    names.flatMap((name) => (name && !isBuiltin(name) ? { kind, name } : []));
  const needs = (plan?.nodes ?? []).flatMap(({ slots, uses, definition: { type } }) => {
    const secrets = slots.flatMap(({ slot }) => slot.bindings).filter(({ source }) => source === "secret");
    return [
      ...named(
        "secret",
        secrets.map(({ name }) => name),
      ),
      ...named(type === "database" ? type : type === "mcp" ? "MCP server" : "connection", [uses?.connection]),
      ...named("flow or tool", [uses?.flow, ...(uses?.tools ?? [])]),
    ];
  });
  return uniqBy([...needs, ...named("flow or tool", [flow.onFailure])], ({ kind, name }) => `${kind} ${name}`);
}

export function reportOn(
  { flow, source, wanted, asGiven, notes }: SettledFile,
  credentials: CredentialReport[],
  exists: (need: Need) => boolean,
  { maxNodes, inCluster }: CompileOptions = {},
): FileReport {
  // An importer writes only usable schemas, and compiling a thousand would take most of the time.
  const { problems, draft } = compileFlow(asGiven ? flow : withoutSchemas(flow), { maxNodes, inCluster });
  const placeholders = placeholdersIn(flow);
  const marked = new Set<string | undefined>(placeholders.map(({ node }) => node));
  const others = problems.filter((each) => !(marked.has(each.node) && isError(each) && each.field.length === 0));
  const [met, needs] = partition(needsOf(flow, draft), exists);
  return {
    kind: flow.kind ?? "flow",
    name: flow.name,
    source: withoutCredentials(source),
    wanted,
    placeholders,
    notes: notes.map((note) => ({ ...note, message: withoutCredentials(note.message) })),
    problems: others.map((each) => withoutCredentials(formatProblem(placeInFile(flow, each)))),
    hasErrors: problems.some(isError),
    credentials,
    needs,
    met,
  };
}
