import { HooklineError } from "../../value/error";

/**
 * Throws the store's own error out of one of better-auth's. That library and Drizzle each wrap it, and Drizzle quotes
 * the query's parameters, such as a session's token.
 */
export function throwUnwrapped(error: unknown): never {
  for (let cause = error; cause instanceof Error; cause = cause.cause) if (cause instanceof HooklineError) throw cause;
  throw error;
}
