import { resolve } from "node:path";
import { countBy } from "lodash-es";
import type { CompileOptions } from "../flow/compile";
import type { FlowFile } from "../flow/file";
import { createLog } from "../server/log";
import { startServer } from "../server/server";
import { readSettings } from "../server/settings";
import { holdsAnother } from "../store/copy/left-behind";
import { HooklineError } from "../value/error";
import { checkFile, jsonFilesIn } from "./files";
import { type ExitCode, print, tell } from "./output";
import { runUntil, stopSignal } from "./stop";

export interface ServeOptions {
  port: number;
  host: string;
  data: string;
  flows?: string;
}

function readFlows(folder: string, options: CompileOptions): FlowFile[] {
  const files = jsonFilesIn(folder).map((path) => checkFile(path, options));
  const pathByName = new Map<string, string>();
  const flows = files.flatMap(({ path, lines, good }) => {
    for (const line of lines) tell(line);
    if (!good) return [];
    const twin = pathByName.get(good.flow.name);
    pathByName.set(good.flow.name, path);
    if (twin) tell(`${path}: name: ${twin} is also called "${good.flow.name}".`);
    return twin ? [] : [good.flow];
  });
  if (flows.length < files.length) throw new HooklineError("bad_request", "Nothing was published.");
  return flows;
}

export async function serve({ port, host, data, flows: folder }: ServeOptions): Promise<ExitCode> {
  const settings = readSettings(process.env);
  const stopped = stopSignal();
  let published: FlowFile[] = [];
  const flows = (options: CompileOptions): FlowFile[] =>
    (published = folder === undefined ? [] : readFlows(folder, options));
  const running = await startServer({
    port,
    host,
    data: resolve(data),
    flows,
    settings,
    log: createLog(settings.logLevel),
  });

  const { app } = running;
  const counts = Object.entries(countBy(published, ({ kind }) => kind ?? "flow")).sort();
  const words = counts.map(([kind, count]) => `${count} ${kind}${count === 1 ? "" : "s"}`);
  if (words.length > 0) tell(`Published ${words.join(" and ")} from ${folder}.`);
  if (app.postgres && app.setupToken && holdsAnother(data, app.mainTeam.id)) {
    const fix = `To bring it along, stop this server and run: hookline copy-to-postgres --data ${data}`;
    tell(`${data} holds a SQLite installation, which is not used while HOOKLINE_DATABASE_URL is set. ${fix}`);
  }
  print(`Hookline is running at ${app.baseUrl}`);
  if (app.setupToken)
    print(`\nOpen this link to make the owner account:\n\n  ${app.baseUrl}/setup?token=${app.setupToken}\n`);

  return runUntil(stopped, running);
}
