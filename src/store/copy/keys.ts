import { maxBy } from "lodash-es";
import { LONGEST_IN_CLUSTER } from "../../flow/rules";
import type { Source } from "./source";
import type { Table } from "./tables";

/** The columns of the table's unique indexes, quoted. */
function keyColumns({ db }: Source, { name }: Table): string[] {
  const query = `select distinct '"' || part.name || '"'
    from pragma_index_list(?) as list, pragma_index_info(list.name) as part where list."unique"`;
  return db.prepare<[string], string>(query).pluck().all(name);
}

/**
 * SQLite keeps half of a surrogate pair as bytes that are not UTF-8, and reads them as U+FFFD. Keys are made what they
 * read as, so that both sides sort them alike, and one that would then equal another gets a number. Like the source's
 * migrations, this is never committed.
 */
export function mendKeys(source: Source, table: Table): void {
  source.db.function("as_read", (text) => text);
  for (const column of keyColumns(source, table)) {
    const broken = `instr(cast(${column} as blob), x'ED') and ${column} != as_read(${column})`;
    source.db.exec(`update or ignore "${table.name}" set ${column} = as_read(${column}) where ${broken};
      update "${table.name}" set ${column} = as_read(${column}) || ' ' || rowid where ${broken}`);
  }
}

/** Names the table's longest key, since PostgreSQL does not say which one it cannot index. */
export function tooLong(source: Source, table: Table): Error {
  const longest = keyColumns(source, table).map((column) => {
    const query = `select cast(${column} as text) from "${table.name}" order by octet_length(${column}) desc limit 1`;
    return source.db.prepare<[], string | null>(query).pluck().get() ?? "";
  });
  const start = JSON.stringify(maxBy(longest, "length")?.slice(0, 40));
  const fix = `On the old server, delete it or shorten it to ${LONGEST_IN_CLUSTER} characters`;
  return new Error(`the name in "${table.name}" that starts with ${start} is too long for PostgreSQL. ${fix}`);
}
