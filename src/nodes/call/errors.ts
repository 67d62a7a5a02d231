import type { StepError } from "../../engine/step";
import type { ErrorCode } from "../../value/error";

/** Said in place of the messages that name a host, an address or a part of the server. */
const VAGUE: Partial<Record<ErrorCode, string>> = {
  network: "Its service could not be reached.",
  timeout: "It took too long.",
  blocked: "The server does not let it make this connection.",
  bad_response: "Its service's reply could not be used.",
  pagination: "Its service's pages did not come to an end.",
  no_sandbox: "The server has no sandbox for its code.",
  internal: "It failed unexpectedly.",
};

/** Whether an error that can be about an argument is about the tool's own settings instead. */
const ABOUT_SETTINGS = /connection|no MCP server|secrets\.|^The (URL|proxy|auth)\b|:\/\//;
/** The words of a built-in tool or an MCP server on an argument, which may well be an address. */
const ABOUT_ARGUMENT = /^The (param "|MCP server refused the request: )/;

function wordsFor({ code, message }: StepError): string {
  if (code === "http_status")
    return `Its service answered ${/answered (\d{3})/.exec(message)?.[1] ?? "with an error"}.`;
  const isValue = code === "bad_value" || code === "missing_value";
  const own = message.replace(WHOSE, "");
  if (isValue && ABOUT_SETTINGS.test(own) && !ABOUT_ARGUMENT.test(own))
    return "One of its settings is missing or wrong.";
  return VAGUE[code] ?? message;
}

/** A tool's error, for a caller who is not to know where the tool connects to. */
export function withoutConnection(error: StepError): StepError {
  return { code: error.code, message: wordsFor(error) };
}

export const NOT_PASSED_ON = "It calls a tool of a third team, which has not shared that with the caller.";

/** The start of a message that says whose error it is. */
export const WHOSE = /^In the (flow|tool) [^:]+: /;

/** A tool's error, for another team, which is not to learn what else the owner has. */
export function withoutNames({ code, message }: StepError): StepError {
  if (code === "not_found") return { code, message: "It calls a flow or tool that is missing." };
  const own = message.replace(WHOSE, "");
  if (code === "forbidden" && own !== NOT_PASSED_ON)
    return { code, message: "It calls a flow or tool that is disabled, or that it may not call." };
  return { code, message: own.replace(/^\S+(?= refused its args\.)/, "What it calls") };
}

/** The error of a called flow or tool, as its caller's. It is said once, however deep the calls go. */
export function failureIn(place: string, { code, message, host }: StepError): StepError {
  return { code, message: WHOSE.test(message) ? message : `In the ${place}: ${message}`, ...(host && { host }) };
}
