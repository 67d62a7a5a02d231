import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Runnable } from "../engine/engine";
import { formatRunId } from "../engine/run-id";
import type { StepResult } from "../engine/step";
import { type RunView, viewRun } from "../engine/view";
import { type FlowFile, FORMAT } from "../flow/file";
import { pinnedIn, pinProblems } from "../flow/pins";
import type { Plan } from "../flow/plan";
import type { App } from "../server/app";
import { toNewFlow } from "../server/catalog";
import { createApp } from "../server/core";
import { unlessRefused } from "../server/drafts";
import { Chores } from "../server/runs/chores";
import { getRun } from "../server/runs/control";
import { POLL_MS, poll } from "../server/runs/poller";
import { readSettings } from "../server/settings";
import { checkPart } from "../server/trials";
import { openDataFolder } from "../store/folder";
import type { RunMeta } from "../store/runs";
import { HooklineError } from "../value/error";
import { FileValue } from "../value/file";
import { stringifyJson } from "../value/json";
import type { Value } from "../value/value";
import { calledFlows } from "./called";
import { checkFile, offlineOptions } from "./files";
import { type InputOptions, triggerFor } from "./input";
import { EXIT, type ExitCode, print, printBytes, tell } from "./output";
import { serverUrl } from "./server-url";

async function viewOf(app: App, id: string): Promise<RunView> {
  const { run, commits } = await getRun(app, app.mainTeam.id, id, 0, "runs");
  return viewRun(run, commits);
}

/** A run needs a stored version. Its plan is adopted, so the version's text is never read. */
async function runnableOf({ store, catalog, vault, mainTeam: { id: teamId } }: App, plan: Plan): Promise<Runnable> {
  const blank = toNewFlow({ format: FORMAT, name: plan.name, nodes: [], edges: [] }, vault);
  // A flow that calls itself is published already.
  const flowId = catalog.byName(teamId, plan.name)?.runnable.flowId ?? blank.id;
  if (flowId === blank.id) await store.flows.create(teamId, blank);
  const version = unlessRefused(await store.flows.snapshot(teamId, flowId, blank.text));
  return catalog.adopt({ teamId, flowId, versionId: version.id, plan });
}

/** Gives up the runs that wait for a callback, since no port is open for one. It gives the node's name. */
async function refuseCallbacks(app: App): Promise<string | undefined> {
  const { runs } = await app.store.history.list(app.mainTeam.id, { status: "waiting", limit: 1000 });
  for (const row of runs) {
    const { steps } = await viewOf(app, formatRunId(row));
    const step = steps.find(({ status, resumeUrl }) => status === "waiting" && resumeUrl);
    if (!step) continue;
    await app.dispatcher.cancel(runs.map(({ key }) => key));
    return step.node;
  }
  return undefined;
}

async function runToEnd(app: App, plan: Plan, trigger: StepResult, meta: RunMeta): Promise<RunView> {
  const handle = app.dispatcher.start(await runnableOf(app, plan), { mode: "test", trigger, meta });
  const ended = handle.until();
  let stuck: string | undefined;
  const chores = new Chores(app).every(POLL_MS, async () => {
    stuck ??= await refuseCallbacks(app);
    return poll(app);
  });
  await ended;
  await chores.stop();
  if (stuck)
    throw new HooklineError(
      "bad_request",
      `The node ${stuck} waits for a callback, which needs a server. Test the flow in the editor.`,
    );
  return viewOf(app, handle.id);
}

interface RunOptions extends InputOptions {
  json?: boolean;
  to?: string;
  pins?: boolean;
}

/** What kind of test the options ask for. A pin is never used, or passed over, without a word. */
function metaOf(flow: FlowFile, plan: Plan, { to, pins = false }: RunOptions): RunMeta {
  if (plan.isTool && to !== undefined)
    throw new HooklineError("bad_request", "A tool is one node, so it takes no --to.");
  const faults = pins ? pinProblems(flow, plan, "error") : [];
  if (faults.length > 0)
    throw new HooklineError("bad_request", "A pin cannot be used. Repair it, or leave out --pins.");
  const part = to === undefined ? undefined : { node: to };
  if (part) checkPart(plan, part, pins);
  const pinned = pinnedIn(flow);
  for (const id of pinned)
    tell(pins ? `The node ${id} is taken from its pin.` : `The node ${id} has a pin, which only --pins uses.`);
  return { part, pins: (pins && pinned.length > 0) || undefined };
}

/** The reply, the tool's result, or the last output of the node that the run ended at. */
function resultOf({ steps, part }: RunView, isTool: boolean): Value | undefined {
  if (!part) return steps.find(({ answered }) => answered)?.output?.[isTool ? "result" : "body"];
  const step = steps.findLast(({ node, status }) => node === part.node && status !== "skipped");
  if (!step) tell(`The run did not reach the node ${part.node}.`);
  return step?.output;
}

/** One run in test mode, on the server's own engine and store, in a folder that is thrown away. */
export async function run(path: string, options: RunOptions): Promise<ExitCode> {
  const settings = readSettings({ ...process.env, HOOKLINE_DATABASE_URL: undefined });
  settings.sandboxes.onInstall = tell;
  const { good, lines } = checkFile(path, offlineOptions(settings), options.to);
  for (const line of lines) tell(line);
  if (!good) return EXIT.badInput;
  const meta = metaOf(good.flow, good.plan, options);
  const runs = good.plan.nodes.filter(({ pin }) => !(pin && meta.pins));
  const called = calledFlows(path, { ...good.plan, nodes: runs }, offlineOptions(settings));

  const place = mkdtempSync(join(tmpdir(), "hookline-run-"));
  process.on("exit", () => rmSync(place, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(EXIT.failed));
  const folder = await openDataFolder(place, undefined, tell);
  const { files } = folder;
  let app: App | undefined;
  let view: RunView;
  try {
    app = await createApp(
      { flows: () => called, settings, log: () => undefined },
      folder,
      settings.publicUrl ?? serverUrl(),
    );
    const trigger = await triggerFor(good.plan, good.flow, options, settings.limits.maxJsonDepth, files.spool());
    view = await runToEnd(app, good.plan, trigger, meta);
  } finally {
    await app?.services.close();
    await folder.close();
  }

  const answer = resultOf(view, good.plan.isTool);
  if (options.json) print(stringifyJson(view, 2));
  else if (answer instanceof FileValue) await printBytes(files.read(answer.id));
  else if (answer !== undefined && answer !== "") print(typeof answer === "string" ? answer : stringifyJson(answer, 2));
  // A step within a node that ends the node is told of as the node's own failure.
  for (const { node, turn, task, error } of view.steps)
    if (error && (!task || task.tolerated)) {
      const which = `${task ? "step" : "node"} ${node}${turn ? ` (index ${turn.join(", ")})` : ""}`;
      tell(`The ${which} failed with ${error.code}: ${error.message}`);
    }
  return view.error ? EXIT.failed : EXIT.done;
}
