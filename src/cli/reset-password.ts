import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hashPassword, password } from "../server/accounts/people";
import { readSettings } from "../server/settings";
import { DATABASE_FILE } from "../store/backup";
import { openSqliteStore } from "../store/sqlite/store";
import type { Store } from "../store/store";
import { HooklineError, messageOf } from "../value/error";
import { readText } from "./files";
import { EXIT, type ExitCode, print, tell } from "./output";

function typedPassword(): string {
  const { data, error } = password.safeParse(readText("-").replace(/\r?\n$/, ""));
  if (error) throw new HooklineError("bad_request", `That password cannot be used. ${error.issues[0]?.message}`);
  return data;
}

/** It opens the database without the folder's lock, since the server may be running. */
async function openStore(data: string): Promise<Store> {
  const { databaseUrl } = readSettings(process.env);
  if (databaseUrl) return (await import("../store/postgres/open")).connect(databaseUrl, tell);
  const path = join(data, DATABASE_FILE);
  if (!existsSync(path))
    throw new HooklineError("not_found", `${data} is not a Hookline data folder. Name the right one with --data.`);
  return openSqliteStore(path, tell).catch((error) => {
    throw new HooklineError("unavailable", `Cannot open the database ${path}: ${messageOf(error)}.`);
  });
}

export async function resetPassword(
  typed: string,
  { data, stdin }: { data: string; stdin?: boolean },
): Promise<ExitCode> {
  const email = typed.trim().toLowerCase();
  const chosen = stdin ? typedPassword() : randomBytes(12).toString("hex");
  const hash = await hashPassword(chosen);
  const store = await openStore(data);
  try {
    const id = await store.accounts.setPassword(email, hash);
    if (!id) throw new HooklineError("not_found", `There is no account with the email ${email}.`);
    if (!stdin) print(chosen);
    tell(`${email} has a new password, and is signed out everywhere.`);
    const entry = { actor: "hookline reset-password", email: "", action: "reset", kind: "password", name: email };
    for (const { team } of await store.accounts.memberships(id))
      await store.audit.append({ ...entry, teamId: team.id, at: Date.now(), subjectId: null, detail: null, run: null });
  } finally {
    await store.close();
  }
  return EXIT.done;
}
