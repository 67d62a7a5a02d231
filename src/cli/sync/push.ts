import { inBatches } from "../../flow/batches";
import { formatProblem, isError, type Problem } from "../../flow/problem";
import { HooklineError } from "../../value/error";
import { stringifyJson } from "../../value/json";
import { ask } from "../client";
import { EXIT, type ExitCode, print, tell } from "../output";
import { fetchDrafts, type RemoteFlow } from "./drafts";
import { type Folder, type LocalFlow, readFolder, writeSynced } from "./folder";

export interface PushOptions {
  publish?: boolean;
  note?: string;
  force?: boolean;
}

interface Pair {
  local: LocalFlow;
  remote?: RemoteFlow;
}

/** Each file with its flow on the server: the one of its name, or else the one that has been renamed from that. */
async function pairUp({ flows, synced }: Folder): Promise<Pair[]> {
  const drafts = await fetchDrafts(({ id, name }) => flows.has(name) || flows.has(synced[id]?.name ?? ""));
  const renamed = new Map(
    [...drafts].flatMap(([name, remote]) => (flows.has(name) ? [] : [[synced[remote.id]?.name, remote] as const])),
  );
  return [...flows].map(([name, local]) => ({ local, remote: drafts.get(name) ?? renamed.get(name) }));
}

/** Why this file must not be pushed, if so. */
function objections({ local, remote }: Pair, problems: Problem[], { synced }: Folder, options: PushOptions): string[] {
  const { path, hash } = local;
  const before = remote && synced[remote.id];
  if (remote && remote.hash !== hash && remote.hash !== before?.hash && !options.force) {
    const why = before ? "was changed since this folder last had it" : "differs, and this folder has never had it";
    return [`${path}: The server's ${remote.flow.name} ${why}. Pull it first, or overwrite it with --force.`];
  }
  // A draft is saved whatever its problems, but for its name.
  const blocking = problems.filter(
    (each) => isError(each) && (options.publish || (!each.node && each.field[0] === "name")),
  );
  return blocking.map((problem) => `${path}: ${formatProblem(problem)}`);
}

/** The revision guards against an edit that is made while this runs. */
async function save(
  { local: { flow, hash }, remote }: Pair,
  { synced }: Folder,
): Promise<{ id: string; revision: number }> {
  if (remote?.hash === hash) return remote;
  if (remote && !remote.isLive && remote.hash !== synced[remote.id]?.hash) {
    const note = "The draft before a forced push";
    const { kept } = await ask((api) => api.versions.keep.mutate({ id: remote.id, flow: remote.flow, note }));
    tell(`The draft of ${remote.flow.name} that is overwritten is kept as ${kept}.`);
  }
  const saved = await ask(async (api) =>
    remote
      ? { id: remote.id, ...(await api.flows.save.mutate({ id: remote.id, revision: remote.revision, flow })) }
      : api.flows.create.mutate({ flow }),
  );
  print(`${remote ? "updated" : "created"} ${flow.name}`);
  return saved;
}

/** Makes each file the draft of its flow. Nothing is sent if any would overwrite work that this folder has not seen. */
export async function push(path: string, options: PushOptions): Promise<ExitCode> {
  const folder = readFolder(path);
  const pairs = await pairUp(folder);
  const refusals = [...folder.faults];
  for (const some of inBatches(pairs, ({ local }) => stringifyJson(local.flow).length)) {
    const found = await ask((api) => api.files.checkAll.mutate({ flows: some.map(({ local }) => local.flow) }));
    refusals.push(...some.flatMap((pair, i) => objections(pair, found[i] ?? [], folder, options)));
  }
  for (const line of refusals) tell(line);
  if (refusals.length > 0) throw new HooklineError("bad_request", "Nothing was pushed.");
  if (pairs.length === 0) throw new HooklineError("bad_request", `${path} holds no .json file.`);

  let exit: ExitCode = EXIT.done;
  try {
    for (const pair of pairs) {
      const { local, remote } = pair;
      const { name } = local.flow;
      const { id, revision } = await save(pair, folder);
      folder.synced[id] = { name, hash: local.hash };
      if (!options.publish) continue;
      const { published } = revision === remote?.revision ? remote : await ask((api) => api.flows.get.query({ id }));
      // Tests are no change to a live run, so they may be new, and fail, where nothing else is.
      if (published && !published.changed && !local.flow.tests?.length) continue;
      const { version, problems } = await ask((api) => api.flows.publish.mutate({ id, revision, note: options.note }));
      for (const problem of problems ?? []) tell(`${local.path}: ${formatProblem(problem)}`);
      if (problems) exit = EXIT.failed;
      if (problems) print(`not published ${name}`);
      else if (version !== published?.version) print(`published ${name} v${version}`);
    }
  } finally {
    writeSynced(path, folder.synced);
  }
  return exit;
}
