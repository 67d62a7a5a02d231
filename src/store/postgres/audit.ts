import { nextKey } from "../../engine/run-id";
import type { AuditStore, NewEntry } from "../audit";
import { fold, inStory, NO_SEQUEL, type Sequel } from "../sql/audit";
import type { Postgres } from "./database";
import { Groups } from "./groups";
import type { PostgresSession } from "./session";

const MOST_AT_ONCE = 1000;
const PATIENCE_MS = 3000;
const FIELDS = [
  "key",
  "at",
  "teamId",
  "actor",
  "email",
  "action",
  "kind",
  "name",
  "subjectId",
  "detail",
  "run",
] as const;
const SORT = "team_id, actor, email, action, kind";
const COLUMNS = `key, at, ${SORT}, name, subject_id, detail, run`;

/** One statement, so a server that freezes never holds a tally. They are taken in order, as when pruning. */
const ADD = `with added as (
    insert into audit_entries (${COLUMNS}, last_at, formerly)
    select *, at, $${FIELDS.length + 1}::text
    from unnest(${FIELDS.map((_, i) => `$${i + 1}::${i < 2 ? "bigint" : "text"}[]`)}) as given (${COLUMNS})
    on conflict do nothing returning key, ${SORT}
  ), counted as (
    insert into audit_tallies (${SORT}, count) select ${SORT}, count(*) from added group by ${SORT} order by ${SORT}
    on conflict (${SORT}) do update set count = audit_tallies.count + excluded.count
  ) select key from added`;

/** An entry that may be folded into an earlier one is written alone. */
function groupSize(line: { item: NewEntry }[]): number {
  const end = line.findIndex(({ item }, i) => i === MOST_AT_ONCE || inStory(item));
  return end < 0 ? line.length : Math.max(end, 1);
}

/** Writes entries in the order given. Those that come during one write share the next. */
export class AuditWriter implements Pick<AuditStore, "append"> {
  private lastKey = 0;
  private readonly groups = new Groups<NewEntry>({
    atOnce: 1,
    patienceMs: PATIENCE_MS,
    sizeOf: groupSize,
    write: (entries) => this.write(entries).then(() => []),
  });

  constructor(private readonly postgres: Postgres) {}

  readonly append = (entry: NewEntry): Promise<void> => this.groups.add(entry);

  idle(): Promise<void> {
    return this.groups.idle();
  }

  private write(entries: NewEntry[]): Promise<void> {
    const first = entries[0] as NewEntry;
    if (!inStory(first)) return this.postgres.transaction("none", (session) => this.add(session, entries, NO_SEQUEL));
    return this.postgres.transaction("read committed", async (session) => {
      const sequel = await fold(session, first);
      if (sequel !== "folded") await this.add(session, [first], sequel);
    });
  }

  /** Takes out of `entries` those that it has added. A key can be taken, by whoever had this lane before. */
  private async add({ client, self }: PostgresSession, entries: NewEntry[], sequel: Sequel): Promise<void> {
    this.lastKey = Math.max(this.lastKey, sequel.after);
    while (entries.length > 0) {
      const rows = entries.map((entry) => {
        this.lastKey = nextKey(this.lastKey, entry.at, self.lane);
        return { ...entry, key: this.lastKey };
      });
      const columns = FIELDS.map((field) => rows.map((row) => row[field]));
      const added = await client.query({ name: "audit", text: ADD }, [...columns, sequel.formerly]);
      const keys = new Set(added.rows.map(({ key }) => key));
      entries.splice(0, entries.length, ...rows.filter(({ key }) => !keys.has(key)));
    }
  }
}
