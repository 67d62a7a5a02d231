import { resolve } from "node:path";
import { backUp } from "../store/backup";
import { HooklineError, messageOf } from "../value/error";
import { EXIT, type ExitCode, print, tell } from "./output";

export function backup(folder: string, { data }: { data: string }): ExitCode {
  if (process.env.HOOKLINE_DATABASE_URL?.trim()) {
    const fix = `Back it up with pg_dump, and keep HOOKLINE_ENCRYPTION_KEY too. To copy ${data} instead, unset the variable.`;
    throw new HooklineError("bad_request", `HOOKLINE_DATABASE_URL is set, so the data is in PostgreSQL. ${fix}`);
  }
  const to = resolve(folder);
  try {
    const { hasKey } = backUp(resolve(data), to);
    tell(
      hasKey
        ? "The backup holds the encryption key, so keep it as safe as the server."
        : "To restore it, you will also need HOOKLINE_ENCRYPTION_KEY.",
    );
  } catch (error) {
    throw error instanceof HooklineError
      ? error
      : new HooklineError("unavailable", `The backup failed: ${messageOf(error)}`);
  }
  print(to);
  return EXIT.done;
}
