import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { fromRoot } from "../../root";
import { codeOf, HooklineError, messageOf } from "../../value/error";
import { DATABASE_FILE, KEY_FILE } from "../backup";
import { lockFolder } from "../folder";
import { FINGERPRINT, Vault } from "../vault";

/** A data folder that nothing else can change, with its tables as this version has them. */
export interface Source {
  folder: string;
  db: Sqlite.Database;
  close(): void;
}

/** The migrations are never committed, so the version that wrote the folder can still open it. */
function migrateForNow(db: Sqlite.Database): void {
  db.exec("begin immediate");
  const migrations = readMigrationFiles({ migrationsFolder: fromRoot("drizzle/sqlite") });
  const applied = db.prepare("select count(*) from __drizzle_migrations").pluck().get() as number;
  if (applied > migrations.length) throw new Error("a newer version of Hookline wrote it");
  for (const statement of migrations.slice(applied).flatMap(({ sql }) => sql)) db.exec(statement);
}

function checkKey({ folder, db }: Source, given: string | undefined): void {
  const path = join(folder, KEY_FILE);
  const own = existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
  const fingerprint = db.prepare("select value from settings where key = ?").pluck().get(FINGERPRINT);
  const fits = (key: string | undefined): boolean =>
    !!key && new Vault(Buffer.from(key, "hex")).fingerprint === fingerprint;
  if (fits(given ?? own)) return;
  const cause = given ? "another key than HOOKLINE_ENCRYPTION_KEY" : "a key that is not in it";
  const key = fits(own) ? `the one in ${path}` : "the one that its server had";
  throw new HooklineError(
    "conflict",
    `The data in ${folder} was written with ${cause}. The cluster must have the same key: set HOOKLINE_ENCRYPTION_KEY to ${key}.`,
  );
}

/** `key` is that of the environment, if it has one. */
export function openSource(folder: string, key: string | undefined): Source {
  const path = join(folder, DATABASE_FILE);
  if (!existsSync(path))
    throw new HooklineError("bad_request", `${folder} holds no Hookline data. Name its folder with --data.`);
  const opened: Sqlite.Database[] = [];
  const close = (): void => {
    for (const each of opened.reverse()) each.close();
  };
  try {
    opened.push(lockFolder(folder));
    const db = new Sqlite(path);
    opened.push(db);
    migrateForNow(db);
    const source = { folder, db, close };
    checkKey(source, key);
    return source;
  } catch (error) {
    close();
    if (error instanceof HooklineError) throw error;
    const busy = `Another copy or a Hookline server is using ${folder}. Stop it first, so that no run is missed.`;
    throw codeOf(error) === "SQLITE_BUSY"
      ? new HooklineError("conflict", busy)
      : new HooklineError("unavailable", `Cannot open the database ${path}: ${messageOf(error)}.`);
  }
}

/** The text of a flow or a tool that is being edited, is live, or has runs to finish. */
export interface FlowInUse {
  team: string;
  name: string;
  kind: string;
  use: string;
  text: string;
}

export function flowsInUse({ db }: Source): Iterable<FlowInUse> {
  const query = `select teams.slug as team, flows.name, flows.kind, used.use, used.text
    from (
      select id as flow_id, 1 as place, 'draft' as use, draft as text from flows
      union all select flow_id, 2, 'live', text from versions where id in (select published_id from flows)
      union all select flow_id, 3, 'unfinished runs', text from versions where id in
        (select version_id from runs where status != 'succeeded' and ms is null)
    ) as used join flows on flows.id = used.flow_id join teams on teams.id = flows.team_id
    order by teams.slug, flows.name, used.place`;
  return db.prepare<[], FlowInUse>(query).iterate();
}
