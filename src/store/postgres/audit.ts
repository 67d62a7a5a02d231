import { nextKey } from "../../engine/run-id";
import type { AuditStore, NewEntry } from "../audit";
import { fold, inStory, NO_SEQUEL, type Sequel } from "../sql/audit";
import type { Postgres } from "./database";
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

interface Group {
  entries: NewEntry[];
  written: Promise<void>;
}

/** Writes entries in the order given. Those that come during one write share the next. */
export class AuditWriter implements Pick<AuditStore, "append"> {
  private lastKey = 0;
  private open?: Group;
  private last = Promise.resolve();

  constructor(private readonly postgres: Postgres) {}

  readonly append = (entry: NewEntry): Promise<void> => {
    if (inStory(entry)) {
      this.open = undefined;
      return this.inTurn(() =>
        this.postgres.transaction("read committed", async (session) => {
          const sequel = await fold(session, entry);
          if (sequel !== "folded") await this.add(session, [entry], sequel);
        }),
      );
    }
    if (!this.open || this.open.entries.length === MOST_AT_ONCE) this.open = this.newGroup();
    this.open.entries.push(entry);
    return this.open.written;
  };

  /** Resolves once all that was appended so far has been written, or has failed. */
  idle(): Promise<void> {
    return this.last.catch(() => undefined);
  }

  private newGroup(): Group {
    const entries: NewEntry[] = [];
    const close = (): void => {
      if (this.open?.entries === entries) this.open = undefined;
    };
    const written = this.inTurn(() => {
      close();
      return this.postgres.transaction("none", (session) => this.add(session, entries, NO_SEQUEL));
    });
    written.catch(close);
    return { entries, written };
  }

  /** While the database is away, those in line fail together, rather than each after a timeout of its own. */
  private inTurn(write: () => Promise<void>): Promise<void> {
    const asked = performance.now();
    const written = this.last.then(write, (error) =>
      performance.now() - asked < PATIENCE_MS ? write() : Promise.reject(error),
    );
    this.last = written;
    return written;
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
