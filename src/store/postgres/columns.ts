import { bigint, customType, pgSchema } from "drizzle-orm/pg-core";

// The tables in this folder mirror those in `../sqlite`, where their comments are. There, every index ends in the
// row's key unasked.

/** A schema of its own, so that the database can hold other things too. */
export const SCHEMA = "hookline";
export const { table } = pgSchema(SCHEMA);

/** It sorts by bytes, as in SQLite, whatever the database's locale. */
const TEXT = 'text collate "C"';

export const text = customType<{ data: string }>({ dataType: () => TEXT });

export const jsonText = customType<{ data: unknown; driverData: string }>({
  dataType: () => TEXT,
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (json) => JSON.parse(json),
});

export const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

/** Milliseconds since 1970. */
export const time = customType<{ data: Date; driverData: number }>({
  dataType: () => "bigint",
  toDriver: (date) => date.getTime(),
  fromDriver: (ms) => new Date(Number(ms)),
});

export const whole = (name = "") => bigint(name, { mode: "number" });

export const serial = () => whole().primaryKey().generatedByDefaultAsIdentity();
