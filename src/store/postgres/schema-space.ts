import { sql } from "drizzle-orm";
import { index } from "drizzle-orm/pg-core";
import { table, whole } from "./columns";

/** How many bytes the runs hold whose keys are from `start` on and below `stop`. */
export const runSpans = table(
  "run_spans",
  {
    start: whole().notNull(),
    stop: whole().primaryKey(),
    bytes: whole().notNull(),
    /** When it was weighed, if its runs may have grown since. */
    unsettledAt: whole("unsettled_at"),
  },
  (own) => [index("run_spans_unsettled").on(own.unsettledAt).where(sql`${own.unsettledAt} is not null`)],
);
