import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { flows } from "./schema";

// Runs have no foreign keys, which every insert would pay for. Their data comes last, so that a list never reads it.

export const runs = sqliteTable(
  "runs",
  {
    key: integer().primaryKey(),
    token: text().notNull(),
    flowId: text("flow_id").notNull(),
    versionId: integer("version_id").notNull(),
    mode: text({ enum: ["test", "live"] }).notNull(),
    status: text({ enum: ["queued", "running", "waiting", "succeeded", "failed", "cancelled"] }).notNull(),
    startedAt: integer("started_at").notNull(),
    ms: integer(),
    recoveries: integer().notNull().default(0),
    retryOf: text("retry_of"),
    /** For a retry, the first run of its line, whose idempotency keys it shares. */
    origin: text(),
    /** When a waiting run is next to be looked at. A failed one has it until its failure is reported. */
    wakeAt: integer("wake_at"),
    /** It counts towards its flow's limit. */
    limited: integer(),
    chat: text(),
    parentKey: integer("parent_key"),
    meta: text(),
    error: text(),
    /** Commit 0, if it is short: most runs are then one row. */
    steps: text(),
    sealed: text(),
    /** In a cluster, the server that has it in memory, or that ended it. */
    owner: text(),
    /** Counts the times that it was taken up. Only whoever took it last can commit. */
    epoch: integer().notNull().default(0),
  },
  (table) => [
    index("runs_flow").on(table.flowId),
    // Partial, so that the commonest run, a live one that succeeds at once, is in none of them.
    index("runs_status").on(table.status, table.flowId).where(sql`${table.status} != 'succeeded'`),
    index("runs_tests").on(table.flowId).where(sql`${table.mode} = 'test'`),
    index("runs_wake").on(table.wakeAt).where(sql`${table.wakeAt} is not null`),
    index("runs_owner").on(table.owner).where(sql`${table.owner} is not null and ${table.ms} is null`),
    index("runs_origin").on(table.origin).where(sql`${table.origin} is not null`),
    index("runs_chat").on(table.flowId, table.chat).where(sql`${table.chat} is not null and ${table.ms} is null`),
  ],
);

export const commits = sqliteTable(
  "commits",
  {
    runKey: integer("run_key").notNull(),
    seq: integer().notNull(),
    steps: text().notNull(),
    sealed: text(),
    texts: blob({ mode: "buffer" }),
  },
  (table) => [primaryKey({ columns: [table.runKey, table.seq] })],
);

export const deliveries = sqliteTable(
  "deliveries",
  {
    flowId: text("flow_id").notNull(),
    /** A hash of the dedupe key. */
    dedupe: text().notNull(),
    runKey: integer("run_key").notNull(),
    token: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.flowId, table.dedupe] }), index("deliveries_run").on(table.runKey)],
);

/** Which runs name a file. A retry or a cached reply shares it with an earlier run, so it goes with the last of them. */
export const runFiles = sqliteTable(
  "run_files",
  { runKey: integer("run_key").notNull(), fileId: text("file_id").notNull(), size: integer().notNull() },
  (table) => [primaryKey({ columns: [table.runKey, table.fileId] }), index("run_files_file").on(table.fileId)],
);

export const signals = sqliteTable(
  "signals",
  { id: integer().primaryKey(), origin: text().notNull(), address: text().notNull(), payload: text().notNull() },
  (table) => [uniqueIndex("signals_address").on(table.origin, table.address), index("signals_origin").on(table.origin)],
);

export const states = sqliteTable(
  "states",
  {
    flowId: text("flow_id")
      .notNull()
      .references(() => flows.id, { onDelete: "cascade" }),
    mode: text({ enum: ["test", "live"] }).notNull(),
    key: text().notNull(),
    updatedAt: integer("updated_at").notNull(),
    shown: text().notNull(),
    sealed: text().notNull(),
    files: text(),
  },
  (table) => [
    primaryKey({ columns: [table.flowId, table.mode, table.key] }),
    index("states_files").on(table.files).where(sql`${table.files} is not null`),
  ],
);

export const chats = sqliteTable(
  "chats",
  {
    flowId: text("flow_id")
      .notNull()
      .references(() => flows.id, { onDelete: "cascade" }),
    /** As in `runs`: the mode and the chat's id. */
    chat: text().notNull(),
    updatedAt: integer("updated_at").notNull(),
    sealed: text().notNull(),
    files: text(),
  },
  (table) => [
    primaryKey({ columns: [table.flowId, table.chat] }),
    index("chats_updated").on(table.updatedAt),
    index("chats_files").on(table.files).where(sql`${table.files} is not null`),
  ],
);
