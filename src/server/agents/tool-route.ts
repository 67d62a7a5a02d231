import { requireArguments } from "../../flow/unknown-args";
import { receive } from "../../nodes/webhook/receive";
import type { ErrorCode } from "../../value/error";
import { FileValue } from "../../value/file";
import { parseForm } from "../../value/form";
import { requireRole } from "../accounts/caller";
import { RUN_HEADER } from "../hooks/answer";
import { type Answer, fileAnswer, jsonAnswer } from "../respond";
import { callTool } from "./call-tool";
import type { AgentRequest } from "./request";

const NO_BODY = Buffer.alloc(0);
/** Any other failure is 502. With 422, the same arguments would fail again. */
const FAILURES: Partial<Record<ErrorCode, number>> = {
  bad_request: 400,
  missing_value: 422,
  bad_value: 422,
  read_only: 422,
  timeout: 504,
};

/** `POST /tools/<team>/<name>`. */
export async function answerToolCall(request: AgentRequest): Promise<Answer> {
  const { app, intake, visit, caller, name } = request;
  requireRole(caller, "editor");
  // What can be refused on its address is refused before its body is taken in.
  app.library.card(caller.team.id, name);
  intake.requireRoom();
  const content = await intake.content(visit);
  requireArguments(content.value);
  const query = parseForm(/\?(.*)/s.exec(visit.incoming.url ?? "")?.[1] ?? "");
  // A tool gets no headers: they hold the caller's key, and the tool may be another team's.
  const sent = { method: "POST", query, headers: {}, body: NO_BODY };
  const outcome = await callTool(request, name, (plan) => receive(plan, sent, content), "http");
  const headers = [RUN_HEADER, outcome.run];
  if ("error" in outcome) return jsonAnswer(FAILURES[outcome.error.code] ?? 502, { error: outcome.error }, ...headers);
  const { result } = outcome;
  return result instanceof FileValue
    ? fileAnswer(result, app.services.files, ...headers)
    : jsonAnswer(200, result, ...headers);
}
