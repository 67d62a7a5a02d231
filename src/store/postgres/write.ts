import { unzip } from "lodash-es";
import type { Commit } from "../runs";
import { detailsOf } from "../sql/begin";
import { isInline } from "../sql/inline";
import type { PostgresSession } from "./session";

/**
 * What became of a commit that was not simply written. `again`: this server had written it before. `lost`: another
 * server has the run. `clash`: another run has its key.
 */
export type Outcome = "again" | "lost" | "clash";

const COLUMNS = {
  key: "bigint",
  seq: "bigint",
  epoch: "bigint",
  inline: "boolean",
  steps: "text",
  sealed: "text",
  textsAt: "int",
  textsLength: "int",
  status: "text",
  ms: "bigint",
  error: "text",
  token: "text",
  flowId: "text",
  versionId: "bigint",
  mode: "text",
  startedAt: "bigint",
  owner: "text",
  retryOf: "text",
  origin: "text",
  limited: "bigint",
  chat: "text",
  parentKey: "bigint",
  meta: "text",
};
const NAMES = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
type Cells = Partial<Record<(typeof NAMES)[number], string | number | boolean | null>>;

/** A column travels as one text, which spares escaping it. JSON, base64 and ids never hold this character. */
const SEPARATOR = "\x1e";
const arrays = NAMES.map((name, i) => `string_to_array($${i + 2}, chr(30), '')::${COLUMNS[name]}[]`);

// A later commit passes only if its epoch is the run's. The run's row is locked meanwhile, so whoever takes the run
// over either sees this commit or makes it fail. Writing a commit twice changes nothing.
const APPEND = `
  with batch as (select * from unnest(${arrays}) as batch (${NAMES})),
  begun as (
    insert into runs (key, token, flow_id, version_id, mode, status, started_at, ms, error, owner, retry_of, origin,
      limited, chat, parent_key, meta, steps, sealed)
    select key, token, flowId, versionId, mode, status, startedAt, ms, error, owner, retryOf, origin,
      limited, chat, parentKey, meta, case when inline then steps end, case when inline then sealed end
    from batch where seq = 0
    on conflict (key) do nothing returning key
  ),
  ended as (
    update runs set status = batch.status, ms = batch.ms, error = batch.error,
      wake_at = case when runs.ms is not null then runs.wake_at end
    from batch where batch.seq > 0 and batch.ms is not null and runs.key = batch.key and runs.epoch = batch.epoch
    returning runs.key
  ),
  going as (
    select runs.key from batch join runs on runs.key = batch.key and runs.epoch = batch.epoch
    where batch.seq > 0 and batch.ms is null for no key update of runs
  ),
  passed as (table begun union all table ended union all table going),
  appended as (
    insert into commits (run_key, seq, steps, sealed, texts)
    select key, seq, steps, sealed, substring($1::bytea from textsAt for textsLength)
    from batch where not inline and key in (table passed)
    on conflict do nothing returning run_key
  )`;
const UNUSUAL = `select key, key in (table passed) as passed from batch
  where key not in (table begun union all table appended)`;

// Only a commit that was appended just now writes its state, and of several writes to a name the last is kept. The sort
// sees to it that every run is locked before any name, and the names in the order that `effectWriter` takes them in.
// A flow that has been deleted has no state, and a batch that races the deletion fails and is tried again. The flow is
// not locked against that: several servers' shared locks would overlap without end, and nobody could unpublish it.
const KEEP_STATE = `
  given as (
    select * from unnest(${["bigint", "text", "text", "text", "text"].map((type, i) => `$${NAMES.length + 2 + i}::${type}[]`)})
    with ordinality as given (run_key, name, shown, sealed, files, place)
  ),
  placed as (
    select runs.flow_id, runs.mode, given.* from given
    join runs on runs.key = given.run_key join flows on flows.id = runs.flow_id
    where given.run_key in (table appended)
  ),
  kept as (
    insert into states (flow_id, mode, key, updated_at, shown, sealed, files)
    select distinct on (flow_id, mode, name collate "C") flow_id, mode, name collate "C", $${NAMES.length + 7}::bigint, shown, sealed, files
    from placed order by flow_id, mode, name collate "C", place desc
    on conflict (flow_id, mode, key) do update
    set updated_at = excluded.updated_at, shown = excluded.shown, sealed = excluded.sealed, files = excluded.files
  )`;

const WRITE = { name: "write commits", text: `${APPEND} ${UNUSUAL}` };
const WRITE_WITH_STATE = { name: "write commits and state", text: `${APPEND}, ${KEEP_STATE} ${UNUSUAL}` };

function stateValues(commits: Commit[]): unknown[] {
  const writes = commits.flatMap(({ key, effects }) =>
    Object.entries(effects?.state ?? {}).map(([name, { shown, sealed, files }]) => [key, name, shown, sealed, files]),
  );
  return [...unzip(writes), Date.now()];
}

/**
 * Writes commits of different runs in one statement, but for their effects. It gives the outcomes by key.
 * `withState` has it write their state too, of which there must be some. None may then be its run's first.
 */
export async function writeCommits(
  { client, self }: PostgresSession,
  commits: Commit[],
  withState = false,
): Promise<Map<number, Outcome>> {
  let textsAt = 1;
  const cells = commits.map((commit): Cells => {
    const { key, seq, epoch = 0, steps, sealed, texts, end, row } = commit;
    const status = end?.status ?? (row?.queue ? "queued" : "running");
    const own = { key, seq, epoch, steps, sealed, status, ms: end?.ms, error: end?.error, inline: isInline(commit) };
    if (texts) Object.assign(own, { textsAt, textsLength: texts.length });
    textsAt += texts?.length ?? 0;
    if (!row) return own;
    const { token, flowId, versionId, mode, startedAt, queue } = row;
    const owner = queue?.anywhere ? null : self.id;
    return Object.assign(own, { token, flowId, versionId, mode, startedAt, owner }, detailsOf(row));
  });
  const texts = Buffer.concat(commits.flatMap(({ texts }) => texts ?? []));
  const columns = NAMES.map((name) => cells.map((each) => each[name]).join(SEPARATOR));
  const { rows } = await (withState
    ? client.query(WRITE_WITH_STATE, [texts, ...columns, ...stateValues(commits)])
    : client.query(WRITE, [texts, ...columns]));

  const outcomes = new Map<number, Outcome>();
  for (const { key, passed } of rows) {
    const { seq, row } = commits.find((commit) => commit.key === key) as Commit;
    if (seq > 0) outcomes.set(key, passed ? "again" : "lost");
    else {
      const [run] = (await client.query({ text: "select token, owner, epoch from runs where key = $1" }, [key])).rows;
      // One with no owner counts as lost: another server may have begun it, and brought it as far as a wait.
      const isOwn = run?.epoch === 0 && run.owner === self.id;
      outcomes.set(key, run?.token !== row?.token ? "clash" : isOwn ? "again" : "lost");
    }
  }
  return outcomes;
}
