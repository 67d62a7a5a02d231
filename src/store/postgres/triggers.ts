import { createHash } from "node:crypto";
import type { Client } from "pg";
import { SCHEMA } from "./columns";

/** For each table: the column that names a thing in it, and those columns whose update is a change. */
const WATCHED = {
  flows: { name: "published_name", columns: ["published_id", "published_name", "token", "disabled"] },
  credentials: { name: "name", columns: ["version"] },
  tool_shares: { name: "tool_id", columns: ["access"] },
  settings: { name: "key", columns: ["value"] },
  teams: { name: "id", columns: ["name"] },
  api_keys: { name: "id", columns: ["role"] },
  members: { name: "user_id", columns: ["role"] },
  // Only the end of a session takes access away.
  sessions: { name: "user_id", columns: [], events: "delete" },
};

export type Source = keyof typeof WATCHED;

const NOTE = `${SCHEMA}.note_change`;

// The lock is held until the commit can be seen, so whoever sees a number has seen all below it. The triggers are
// deferred, so it is taken within the commit itself, where no frozen server can keep it.
const FUNCTION = `create function ${NOTE}() returns trigger language plpgsql as $$
  declare
    thing jsonb;
  begin
    foreach thing in array array[to_jsonb(old), to_jsonb(new)] loop
      continue when thing ->> tg_argv[0] is null;
      perform pg_advisory_xact_lock(hashtextextended('hookline changes', 0));
      insert into ${SCHEMA}.changes (source, team_id, kind, name)
        values (tg_table_name, coalesce(thing ->> 'team_id', ''), coalesce(thing ->> 'kind', ''), thing ->> tg_argv[0])
        on conflict (source, team_id, kind, name) do update set number = excluded.number;
    end loop;
    return null;
  end $$`;

function triggersOn(table: string, watched: { name: string; columns: string[]; events?: string }): string[] {
  const { name, columns, events = "insert or delete" } = watched;
  const trigger = (title: string, on: string, when: string): string =>
    `create constraint trigger ${title} after ${on} on ${SCHEMA}.${table} initially deferred
      for each row when (${when}) execute function ${NOTE}('${name}')`;
  const differs = columns.map((column) => `old.${column} is distinct from new.${column}`).join(" or ");
  return [trigger("note_row", events, "true"), ...(differs ? [trigger("note_update", "update", differs)] : [])];
}

/**
 * Makes the database note each change in the transaction that makes it, whoever that is. Drizzle's migrations know no
 * triggers. These are written only if they differ from those in place, since that locks their tables.
 */
export async function installTriggers(client: Client): Promise<void> {
  const triggers = Object.entries(WATCHED).flatMap(([table, watched]) => triggersOn(table, watched));
  const script = [`drop function if exists ${NOTE} cascade`, FUNCTION, ...triggers].join(";\n");
  const hash = createHash("sha256").update(script).digest("hex");
  const { rows } = await client.query("select obj_description(to_regproc($1), 'pg_proc') as hash", [NOTE]);
  // Statements that are sent together are one transaction.
  if (rows[0].hash !== hash) await client.query(`${script}; comment on function ${NOTE} is '${hash}'`);
}
