import { randomBytes } from "node:crypto";
import { Engine } from "../engine/engine";
import type { Progress } from "../engine/handle";
import { isUnfinished } from "../engine/step";
import type { CompileOptions } from "../flow/compile";
import type { FlowFile } from "../flow/file";
import { Net } from "../net/net";
import type { RunContext } from "../nodes/runner";
import { runners } from "../nodes/runners";
import { createServices } from "../nodes/services";
import type { DataFolder } from "../store/folder";
import { type Shared, SharedInMemory } from "../store/shared";
import { Keys } from "./accounts/keys";
import { Streams } from "./accounts/streams";
import { loadAllowedHosts } from "./allowed-hosts";
import type { App } from "./app";
import { Audit } from "./audit/audit";
import { FROM_FILES, recordPublished } from "./audit/published";
import { Catalog, toNewFlow } from "./catalog";
import { remember } from "./changes/remember";
import { inOrder } from "./credentials/engine";
import { Keyring } from "./credentials/keyring";
import { checkOptions, clashOf } from "./drafts";
import { Listeners } from "./hooks/listen";
import { resumePath } from "./hooks/resume";
import type { Log } from "./log";
import { Metrics } from "./metrics";
import { createRunServices } from "./runs/calls";
import { Dispatcher } from "./runs/dispatcher";
import type { Settings } from "./settings";
import { Library } from "./tools/library";

export interface CoreOptions {
  /** Gives the flows to publish in `main` first, checked against what that team has stored. */
  flows(options: CompileOptions): FlowFile[];
  settings: Settings;
  log: Log;
}

function noteEnd(
  { metrics, settings, catalog, library, log }: App,
  context: RunContext,
  { status, error }: Progress,
): void {
  if (status === "new" || status === "dropped" || isUnfinished(status)) return;
  const team = catalog.slugOf(context.teamId);
  if (context.mode === "live") metrics.noteEnd(team, context, status);
  library.noteEnd(context, status);
  if (status === "succeeded" && settings.logLevel !== "debug") return;
  // The error's message stays in the run, where it is masked for that run's own secrets.
  const fields = {
    run: context.id,
    team,
    flow: context.plan.name,
    mode: context.mode,
    ms: Date.now() - context.startedAt,
    node: error?.node,
    code: error?.code,
  };
  log(`Run ${status}`, fields, status === "failed" ? "warn" : status === "cancelled" ? "info" : "debug");
}

/** All that runs flows, with no port of its own. The server and `hookline run` are both built on it. */
export async function createApp(
  options: CoreOptions,
  { store, vault, files, path, sandbox, postgres }: DataFolder,
  baseUrl: string,
  listening?: string,
): Promise<App> {
  const { settings } = options;
  const { limits } = settings;
  const cluster = postgres && (await import("./changes/changes"));
  // Read before anything is loaded, so that no change falls between the two.
  const seen = postgres && (await cluster?.lastChange(postgres));
  const mainTeam = await store.accounts.ensureTeam("main");
  const shared: Shared = postgres
    ? new (await import("../store/postgres/shared")).SharedInPostgres(postgres, vault)
    : new SharedInMemory();
  const keyring = new Keyring(store.credentials, vault, shared);
  await keyring.load(mainTeam.id, settings.secrets);

  const flows = options.flows(checkOptions({ keyring, settings }, mainTeam.id));
  const published = await store.flows.publishAll(
    mainTeam.id,
    flows.map((flow) => toNewFlow(flow, vault)),
    { author: FROM_FILES },
  );
  if (typeof published === "string")
    throw await clashOf(store, mainTeam.id, flows.find(({ name }) => name === published) as FlowFile);
  const catalog = new Catalog(store, vault);
  await catalog.load();

  const services = createServices({
    net: new Net(settings.guard, settings.proxies, `${baseUrl}/hooks/`, listening),
    runs: createRunServices(() => app),
    connection: (teamId, name) => keyring.ringOf(teamId).connections.get(name),
    database: (teamId, name) => keyring.ringOf(teamId).databases.get(name)?.target,
    searchEngines: (teamId) => inOrder(keyring.ringOf(teamId).engines),
    mcp: { ...settings.mcp, stored: (teamId, name) => keyring.ringOf(teamId).mcpServers.get(name)?.target },
    shared,
    folder: path,
    sandbox,
    inCluster: !!postgres,
    sandboxes: settings.sandboxes,
    files,
    limits,
  });
  keyring.onRetired = (teamId, old) => services.mcp.retire(teamId, old);
  const engine = new Engine({
    commit: store.runs.commit,
    lastKey: await store.runs.lastKey(),
    lane: postgres?.self.lane,
    isShared: !!postgres,
    secretsOf: keyring.secretsOf,
    maxRunBytes: limits.maxRunBytes,
    resumeUrl: (origin, key) => baseUrl + resumePath(vault, origin, key),
    onProgress(context, progress) {
      noteEnd(app, context, progress);
      app.dispatcher.onProgress(context, progress);
    },
    files,
    vault,
    runners,
    services,
    baseUrl,
  });
  // In a cluster the link that one server prints may be opened on any other.
  const newSetupToken = postgres ? vault.derive(`set-up ${mainTeam.id}`).slice(0, 32) : randomBytes(16).toString("hex");
  const setupToken = (await store.accounts.hasUsers()) ? undefined : newSetupToken;
  const log: Log = (message, ...rest) => options.log(keyring.mask(message), ...rest);
  const app = {
    settings,
    store,
    postgres,
    shared,
    vault,
    engine,
    services,
    keyring,
    catalog,
    mainTeam,
    baseUrl,
    setupToken,
    log,
    metrics: new Metrics(),
  } as App;
  app.dispatcher = new Dispatcher(app);
  app.keys = new Keys(app);
  app.streams = new Streams();
  app.listeners = new Listeners(app);
  app.library = new Library(app);
  app.audit = new Audit(app);
  await recordPublished(app, published);
  await app.library.load();
  await loadAllowedHosts(app);
  app.changes = cluster && new cluster.Changes(app, seen);
  keyring.remember = (change) => remember(app, change);
  return app;
}
