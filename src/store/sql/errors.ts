import { DrizzleQueryError } from "drizzle-orm";
import { HooklineError } from "../../value/error";

/** The driver's own error. Drizzle's quotes the query's parameters, which must reach no log. */
export function causeOf(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}

export function unavailable(): HooklineError {
  return new HooklineError("unavailable", "The database is not available. Try again shortly.");
}

export function refused(): HooklineError {
  return new HooklineError("conflict", "Another run was started for the same thing.");
}

export function lost(): HooklineError {
  return new HooklineError("gone", "Another server has taken the run over.");
}
