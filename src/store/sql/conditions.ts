import { sql } from "drizzle-orm";
import { CALLS } from "../audit";

/** Spelt out, because a database uses a partial index only for a condition that it can see. */
export const NO_CALL = sql.raw(`"action" not in (${CALLS.map((action) => `'${action}'`).join(", ")})`);
