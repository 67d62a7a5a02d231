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
const WRITE = `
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
  )
  select key, key in (table passed) as passed from batch
  where key not in (table begun union all table appended)`;

/** Writes commits of different runs in one statement, but for their effects. It gives the outcomes by key. */
export async function writeCommits(
  { client, self }: PostgresSession,
  commits: Commit[],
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
  const { rows } = await client.query({ name: "write commits", text: WRITE }, [texts, ...columns]);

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
