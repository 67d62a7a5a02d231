import { primaryKey } from "drizzle-orm/pg-core";
import { bytes, table, text, whole } from "./columns";

export const files = table("files", {
  id: text().primaryKey(),
  /** Null while it is written or deleted, when it counts as absent. */
  size: whole(),
  writtenAt: whole("written_at").notNull(),
});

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
