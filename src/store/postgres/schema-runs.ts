import { sql } from "drizzle-orm";
import { index, primaryKey, uniqueIndex } from "drizzle-orm/pg-core";
import { bytes, serial, table, text, whole } from "./columns";
import { flows } from "./schema";

export const runs = table(
  "runs",
  {
    key: whole().primaryKey(),
    token: text().notNull(),
    flowId: text("flow_id").notNull(),
    versionId: whole("version_id").notNull(),
    mode: text().$type<"test" | "live">().notNull(),
    status: text().$type<"queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled">().notNull(),
    startedAt: whole("started_at").notNull(),
    ms: whole(),
    recoveries: whole().notNull().default(0),
    retryOf: text("retry_of"),
    origin: text(),
    wakeAt: whole("wake_at"),
    limited: whole(),
    chat: text(),
    parentKey: whole("parent_key"),
    meta: text(),
    error: text(),
    steps: text(),
    sealed: text(),
    owner: text(),
    epoch: whole().notNull().default(0),
  },
  (own) => [
    index("runs_flow").on(own.flowId, own.key),
    // Partial, so that the commonest run, a live one that succeeds at once, is in none of them.
    index("runs_status").on(own.status, own.flowId, own.key).where(sql`${own.status} != 'succeeded'`),
    index("runs_tests").on(own.flowId, own.key).where(sql`${own.mode} = 'test'`),
    index("runs_wake").on(own.wakeAt).where(sql`${own.wakeAt} is not null`),
    index("runs_owner").on(own.owner).where(sql`${own.owner} is not null and ${own.ms} is null`),
    index("runs_origin").on(own.origin).where(sql`${own.origin} is not null`),
    index("runs_chat").on(own.flowId, own.chat, own.key).where(sql`${own.chat} is not null and ${own.ms} is null`),
  ],
);

export const commits = table(
  "commits",
  {
    runKey: whole("run_key").notNull(),
    seq: whole().notNull(),
    steps: text().notNull(),
    sealed: text(),
    texts: bytes(),
  },
  (own) => [primaryKey({ columns: [own.runKey, own.seq] })],
);

export const deliveries = table(
  "deliveries",
  {
    flowId: text("flow_id").notNull(),
    dedupe: text().notNull(),
    runKey: whole("run_key").notNull(),
    token: text().notNull(),
  },
  (own) => [primaryKey({ columns: [own.flowId, own.dedupe] }), index("deliveries_run").on(own.runKey)],
);

export const runFiles = table(
  "run_files",
  { runKey: whole("run_key").notNull(), fileId: text("file_id").notNull(), size: whole().notNull() },
  (own) => [primaryKey({ columns: [own.runKey, own.fileId] }), index("run_files_file").on(own.fileId)],
);

export const signals = table(
  "signals",
  { id: serial(), origin: text().notNull(), address: text().notNull(), payload: text().notNull() },
  (own) => [uniqueIndex("signals_address").on(own.origin, own.address), index("signals_origin").on(own.origin)],
);

export const states = table(
  "states",
  {
    flowId: text("flow_id")
      .notNull()
      .references(() => flows.id, { onDelete: "cascade" }),
    mode: text().$type<"test" | "live">().notNull(),
    key: text().notNull(),
    updatedAt: whole("updated_at").notNull(),
    shown: text().notNull(),
    sealed: text().notNull(),
    files: text(),
  },
  (own) => [
    primaryKey({ columns: [own.flowId, own.mode, own.key] }),
    index("states_files").on(own.files).where(sql`${own.files} is not null`),
  ],
);

export const chats = table(
  "chats",
  {
    flowId: text("flow_id")
      .notNull()
      .references(() => flows.id, { onDelete: "cascade" }),
    chat: text().notNull(),
    updatedAt: whole("updated_at").notNull(),
    sealed: text().notNull(),
    files: text(),
  },
  (own) => [
    primaryKey({ columns: [own.flowId, own.chat] }),
    index("chats_updated").on(own.updatedAt),
    index("chats_files").on(own.files).where(sql`${own.files} is not null`),
  ],
);
