import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type CompileOptions, compileFlow } from "../flow/compile";
import type { FlowFile } from "../flow/file";
import { upTo } from "../flow/part";
import type { Plan } from "../flow/plan";
import { formatProblem, type Problem } from "../flow/problem";
import { readFlow } from "../flow/read";
import { placeInFile } from "../flow/tool";
import { isBuiltinName } from "../nodes/builtin/tools";
import type { Settings } from "../server/settings";
import { codeOf, HooklineError, messageOf } from "../value/error";

const CAUSES: Record<string, string> = {
  ENOENT: "it does not exist",
  EISDIR: "it is a folder",
  ENOTDIR: "it is not a folder",
  EACCES: "permission denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8",
};

export function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new HooklineError("bad_request", `Cannot read ${path}: ${CAUSES[codeOf(error) ?? ""] ?? messageOf(error)}.`);
  }
}

/** `-` is standard input. */
export function readText(path: string): string {
  return reading(path, () => new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path === "-" ? 0 : path)));
}

/** Hidden files are left out: editors and macOS keep their own copies under such names. */
export function jsonFilesIn(folder: string): string[] {
  const names = reading(folder, () => readdirSync(folder)).filter((name) => /^[^.].*\.json$/i.test(name));
  return names.sort().map((name) => join(folder, name));
}

export interface CheckedFile {
  path: string;
  /** One line for each problem, starting with the file's path. */
  lines: string[];
  /** Present unless a problem is an error. */
  good?: { flow: FlowFile; plan: Plan };
}

/** With no server to ask, the secrets are those of the environment, and any connection's name passes. */
export function offlineOptions({ secrets, limits, databaseUrl }: Settings): CompileOptions {
  return {
    secrets: secrets.map(({ name, hosts }) => ({ name, hosts })),
    maxNodes: limits.maxNodes,
    inCluster: !!databaseUrl,
  };
}

/** With `to`, only the part of a flow that this node needs is checked. */
export function checkFile(path: string, options: CompileOptions, to?: string): CheckedFile {
  let text: string;
  try {
    text = readText(path);
  } catch (error) {
    return { path, lines: [messageOf(error)] };
  }
  const { flow: whole, problems: faults } = readFlow(text);
  const lineOf = (problem: Problem): string => `${path}: ${formatProblem(problem)}`;
  if (!whole) return { path, lines: faults.map(lineOf) };
  if (isBuiltinName(whole.name)) return { path, lines: [`${path}: name: This is the name of a built-in tool.`] };
  const flow = to === undefined || whole.kind ? whole : upTo(whole, to);
  const { plan, problems } = compileFlow(flow, options);
  return { path, lines: problems.map((each) => lineOf(placeInFile(flow, each))), good: plan && { flow, plan } };
}
