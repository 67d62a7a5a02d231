import type { Secret } from "../../engine/secrets";
import { compileFlow } from "../../flow/compile";
import type { Credentials } from "../../flow/names";
import { formatProblem, isError } from "../../flow/problem";
import { placeInFile } from "../../flow/tool";
import { moveCredentials, reportCredentials } from "../../import/credentials/move";
import type { ImportNote } from "../../import/imported";
import { readSources, type Source, takesBaseUrl } from "../../import/read";
import { type FileReport, type Need, placeholdersIn, reportOn } from "../../import/report";
import { type SettledFile, settleNames } from "../../import/settle";
import { withoutSchemas } from "../../import/without-schemas";
import type { FlowText } from "../../store/flows";
import { HooklineError } from "../../value/error";
import { toFlowText } from "../catalog";

// The work of an import, which is done on a thread of its own. All that goes in and out is plain data.

export interface Reading {
  sources: Source[];
  baseUrl?: string;
}

export interface Choices {
  /** Places in the preview's list. By default, all. */
  only?: number[];
  publish: boolean;
  moveCredentials: boolean;
}

/** What the team has. */
export interface Holdings extends Required<Credentials> {
  secrets: Secret[];
  names: string[];
  maxNodes: number;
  inCluster: boolean;
}

export interface Prepared {
  files: { text: FlowText; report: FileReport; publish: boolean }[];
  secrets: Secret[];
  notes: ImportNote[];
}

const LONGEST_TITLE = 200;

async function preview({ sources, baseUrl }: Reading) {
  const documents = await readSources(sources, baseUrl);
  const formats = [...new Set(documents.map(({ format }) => format))];
  const files = documents
    .flatMap((each) => each.files)
    .map(({ flow, source, group, copied, withheld = {} }) => ({
      kind: flow.kind ?? ("flow" as const),
      name: flow.name,
      title: flow.displayName?.slice(0, LONGEST_TITLE),
      source,
      group,
      placeholders: placeholdersIn(flow).length,
      credentials: reportCredentials({ flow, copied }).length + Object.keys(withheld).length,
    }));
  return { formats, takesBaseUrl: formats.some(takesBaseUrl), files };
}

async function prepare({
  sources,
  baseUrl,
  only,
  held,
  ...choices
}: Reading & Choices & { held: Holdings }): Promise<Prepared> {
  const documents = await readSources(sources, baseUrl);
  const all = documents.flatMap((each) => each.files);
  const picked = new Set(only ? only.map((place) => all[place]) : all);
  if (picked.has(undefined))
    throw new HooklineError("bad_request", `only: There are ${all.length} to pick from, counted from 0.`);
  const settled = settleNames(
    documents.map(({ files }) => files.filter((file) => picked.has(file))),
    held.names,
  );
  const moved = choices.moveCredentials
    ? moveCredentials(settled, held.secrets)
    : { flows: settled.map((file) => ({ flow: file.flow, credentials: reportCredentials(file) })), secrets: [] };

  const secrets = [...held.secrets, ...moved.secrets];
  const known: Record<Need["kind"], Set<string>> = {
    secret: new Set(secrets.map(({ name }) => name)),
    connection: new Set(held.connections),
    database: new Set(held.databases?.map(({ name }) => name)),
    "MCP server": new Set(held.mcpServers),
    "flow or tool": new Set([...held.names, ...settled.map(({ flow }) => flow.name)]),
  };
  const exists = ({ kind, name }: Need): boolean => known[kind].has(name);
  const files = moved.flows.map(({ flow, credentials }, i) => {
    const report = reportOn({ ...(settled[i] as SettledFile), flow }, credentials, exists, held);
    if (!report.hasErrors && report.needs.length === 0 && report.met.length > 0) {
      // Only the team's own lists tell whether a secret may go where it is sent.
      const errors = compileFlow(withoutSchemas(flow), { ...held, secrets }).problems.filter(isError);
      report.problems.push(...errors.map((each) => formatProblem(placeInFile(flow, each))));
      report.hasErrors = errors.length > 0;
    }
    for (const { kind, name } of report.met) {
      if (kind !== "flow or tool" && !credentials.some(({ secret }) => secret === name))
        report.notes.push({ message: `It uses your ${kind} ${name}. Check that this is the one that is meant.` });
    }
    // Saved tests have to pass before a publish, and an import runs nothing.
    const isReady = flow.kind === "tool" && !report.hasErrors && report.needs.length === 0 && !flow.tests?.length;
    return { text: toFlowText(flow), report, publish: choices.publish && isReady };
  });
  return { files, secrets: moved.secrets, notes: documents.flatMap(({ notes }) => notes) };
}

export const JOBS = { preview, prepare };
export type Jobs = typeof JOBS;
