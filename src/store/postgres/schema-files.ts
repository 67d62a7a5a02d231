import { sql } from "drizzle-orm";
import { index, primaryKey } from "drizzle-orm/pg-core";
import { bytes, table, text, whole } from "./columns";

export const files = table(
  "files",
  {
    id: text().primaryKey(),
    /** Null while it is written or deleted, when it counts as absent. */
    size: whole(),
    /** When it was last written to, until a run keeps it. */
    looseAt: whole("loose_at"),
  },
  (own) => [index("files_loose").on(own.looseAt).where(sql`${own.looseAt} is not null`)],
);

export const fileChunks = table(
  "file_chunks",
  {
    fileId: text("file_id")
      .notNull()
      .references(() => files.id, { onDelete: "cascade" }),
    /** Where in the file it begins. */
    start: whole().notNull(),
    data: bytes().notNull(),
  },
  (own) => [primaryKey({ columns: [own.fileId, own.start] })],
);
