import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { fromRoot } from "../../src/root";

// What version 0.1.0 left in its data folder, and what its API had answered just before.

const read = (name) => readFileSync(fromRoot(`test/support/released/${name}`), "utf8");

export const RELEASED = JSON.parse(read("facts.json"));

/** Each is `{ path, input, answer }`. */
export const ANSWERS = read("answers.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** A server needs these, or it would delete most of it for its age. */
export const KEEP_ALL = {
  HOOKLINE_KEEP_DAYS: "36500",
  HOOKLINE_KEEP_FAILED_DAYS: "36500",
  HOOKLINE_KEEP_AUDIT_DAYS: "36500",
};

/** Makes `folder` that data folder, and then runs `more` in its database. */
export function restoreReleased(folder, more = "") {
  mkdirSync(join(folder, "files"), { recursive: true });
  for (const [id, bytes] of Object.entries(RELEASED.files)) writeFileSync(join(folder, "files", id), bytes, "base64");
  writeFileSync(join(folder, "encryption.key"), `${RELEASED.encryptionKey}\n`);
  new Sqlite(join(folder, "hookline.db")).exec(`${read("hookline.sql")} pragma journal_mode = WAL; ${more}`).close();
  return folder;
}
