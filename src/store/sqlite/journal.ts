import type Sqlite from "better-sqlite3";
import { isInline } from "../sql/inline";
import type { FlatCommit } from "./messages";

/** Writes a commit's steps, and its run's start or end. It is the hot path, and so goes straight to the driver. */
export function journalWriter(client: Sqlite.Database): (commit: FlatCommit) => void {
  const insertRun = client.prepare(
    `insert into runs (key, token, flow_id, version_id, mode, started_at, status, ms, error, steps, sealed)
      values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  const endRun = client.prepare("update runs set status = ?, ms = ?, error = ?, wake_at = null where key = ?");
  const append = client.prepare("insert into commits (run_key, seq, steps, sealed, texts) values (?, ?, ?, ?, ?)");

  return (commit) => {
    const { key, seq, steps, sealed, texts, status, ms, error, token, flowId, versionId, mode, startedAt } = commit;
    const inline = isInline(commit);
    if (seq === 0)
      insertRun.run(
        key,
        token,
        flowId,
        versionId,
        mode,
        startedAt,
        status,
        ms,
        error,
        inline ? steps : null,
        inline ? sealed : null,
      );
    else if (status !== "running") endRun.run(status, ms, error, key);
    if (!inline) append.run(key, seq, steps, sealed, texts);
  };
}
