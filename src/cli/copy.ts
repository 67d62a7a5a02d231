import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { builtInUsers } from "../nodes/database/built-in";
import { fromFlowText } from "../server/catalog";
import { readSettings } from "../server/settings";
import { KEY_FILE, TEAM_DATABASES } from "../store/backup";
import { type Copied, copyToPostgres } from "../store/copy/copy";
import { flowsInUse, openSource, type Source } from "../store/copy/source";
import { HooklineError } from "../value/error";
import { EXIT, type ExitCode, print, printable, table, tell } from "./output";

function builtInUses(source: Source): string[][] {
  const found = new Map<string, { nodes: Set<string>; uses: Set<string>; head: string[] }>();
  for (const { team, name, kind, use, text } of flowsInUse(source)) {
    const nodes = text.includes("sqlite") ? builtInUsers(fromFlowText(text)) : [];
    if (nodes.length === 0) continue;
    const entry = found.get(`${team}/${name}`) ?? { head: [team, kind, name], nodes: new Set(), uses: new Set() };
    found.set(`${team}/${name}`, entry);
    entry.uses.add(use);
    for (const node of nodes) entry.nodes.add(node);
  }
  return [...found.values()].map(({ head, nodes, uses }) => [...head, [...nodes].join(", "), [...uses].join(", ")]);
}

function checkBuiltIn(source: Source, force: boolean): void {
  const uses = builtInUses(source);
  if (uses.length === 0) return;
  print("These use the built-in sqlite database, and will fail there in a cluster:\n");
  print(`${printable(table([["TEAM", "KIND", "NAME", "NODES", "IN"], ...uses]))}\n`);
  if (force) return;
  const fix =
    "Move them and their data to a PostgreSQL or MySQL connection first, or pass --force to copy them as they are.";
  throw new HooklineError("conflict", `Nothing was copied. ${fix}`);
}

function report({ rows, files }: Copied, folder: string, keyIsSet: boolean): void {
  const counts = [...rows].map(([name, count]) => [name, String(count)]);
  print(table([["TABLE", "ROWS"], ...counts]));
  const total = [...rows.values()].reduce((sum, count) => sum + count, 0);
  const inFiles = `${files.count} ${files.count === 1 ? "file" : "files"} (${files.bytes} bytes)`;
  print(`\nCopied and verified ${total} rows and ${inFiles}.`);
  if (files.lost > 0) tell(`Files that runs name, and that were already missing from the folder: ${files.lost}.`);
  const builtIn = join(folder, TEAM_DATABASES);
  if (existsSync(builtIn)) tell(`The built-in databases in ${builtIn} were not copied.`);
  const key = keyIsSet ? "the key that it has here" : `the key in ${join(folder, KEY_FILE)}`;
  tell(`
Next:
1. On every server, set HOOKLINE_DATABASE_URL as it is here, and HOOKLINE_ENCRYPTION_KEY to ${key}.
2. Give them the old server's other settings, and start them. Unfinished runs go on there.
3. ${folder} is unchanged. Start no SQLite server on it meanwhile, which would repeat those runs and every schedule.`);
}

export async function copy({ data, force = false }: { data: string; force?: boolean }): Promise<ExitCode> {
  const { databaseUrl, encryptionKey } = readSettings(process.env);
  if (!databaseUrl)
    throw new HooklineError("bad_request", "Set HOOKLINE_DATABASE_URL to the PostgreSQL database to copy into.");
  const source = openSource(resolve(data), encryptionKey);
  try {
    checkBuiltIn(source, force);
    report(await copyToPostgres(source, databaseUrl, tell), source.folder, !!encryptionKey);
  } finally {
    source.close();
  }
  return EXIT.done;
}
