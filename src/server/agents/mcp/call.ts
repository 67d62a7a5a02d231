import { type CallToolResult, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { StepResult } from "../../../engine/step";
import type { Plan } from "../../../flow/plan";
import type { Reply } from "../../../nodes/respond/definition";
import { resultOf } from "../../../nodes/respond/result";
import { receive } from "../../../nodes/webhook/receive";
import { HooklineError } from "../../../value/error";
import { FILE_KEY } from "../../../value/file";
import { findFiles } from "../../../value/files";
import { parseJson, stringifyJson } from "../../../value/json";
import type { Value, ValueObject } from "../../../value/value";
import { subjectOf } from "../../audit/audit";
import type { Route } from "../../catalog";
import { awaitAnswer } from "../../hooks/answer";
import { settingsOf } from "../../hooks/handler";
import { answerFor } from "../../respond";
import { callTool } from "../call-tool";
import type { AgentRequest } from "../request";
import { disguise } from "./exact";
import { fileBlocks, withFiles } from "./files";
import { describeTool } from "./listing";

/** The arguments arrive as the JSON body of a POST would. */
function triggerOf(plan: Plan, args: ValueObject): StepResult {
  const sent = { method: "POST", query: {}, headers: { "content-type": "application/json" }, body: Buffer.alloc(0) };
  const text = stringifyJson(args);
  const source = text.includes(FILE_KEY) && findFiles(args).length > 0 ? undefined : { format: "json" as const, text };
  return receive(plan, sent, { value: args, source });
}

async function toResult(request: AgentRequest, run: string, value: Value, isError: boolean): Promise<CallToolResult> {
  const text = stringifyJson(value);
  const files = text.includes(FILE_KEY) ? await fileBlocks(request, run, value) : [];
  const content = [{ type: "text" as const, text }, ...files];
  return { content, isError, _meta: { "hookline/run": run } };
}

async function runTool(request: AgentRequest, name: string, sent: ValueObject): Promise<CallToolResult> {
  const card = request.app.library.card(request.caller.team.id, name);
  const args = await withFiles(request, card.params, sent);
  const outcome = await callTool(request, name, (plan) => triggerOf(plan, args), "mcp");
  if ("error" in outcome) return toResult(request, outcome.run, { error: outcome.error }, true);
  const result = await toResult(request, outcome.run, outcome.result, false);
  // Most clients round its long numbers, so it is there only where a schema promises it.
  return describeTool(card).outputSchema ? { ...result, structuredContent: disguise(outcome.result) } : result;
}

/** The caller learns what a caller of the flow's webhook would, and no more. */
async function runFlow(request: AgentRequest, route: Route, sent: ValueObject): Promise<CallToolResult> {
  const { app, intake, visit, caller } = request;
  const { teamId, flowId, plan } = route.runnable;
  const trigger = triggerOf(plan, await withFiles(request, plan.params, sent));
  intake.requireRoom();
  const run = app.dispatcher.start(route.runnable, { mode: "live", trigger });
  visit.run = run;
  const event = { action: "ran", subject: subjectOf(plan, flowId), detail: "Over MCP", run: run.id };
  // The entry travels with the run's first commit, so if it is lost the caller hears that the run was.
  app.audit.record(teamId, caller, event).catch(() => undefined);
  const { status, body } = await awaitAnswer(route, run, settingsOf(route).timeout, app.services.files);
  const reply = run.progress.answer as Reply | undefined;
  const value = reply ? resultOf(reply, app.settings.limits.maxJsonDepth) : parseJson((body as string) || "null");
  const result = await toResult(request, run.id, value, (reply?.status ?? status) >= 400);
  if (run.chatId) result.content.push({ type: "text", text: stringifyJson({ chatId: run.chatId }) });
  return result;
}

/** `tools/call`. Whatever a model can put right or should hear of is a result, and only an unknown name is an error. */
export async function call(request: AgentRequest, name: string, args: ValueObject): Promise<CallToolResult> {
  const { app, caller } = request;
  const route = app.catalog.find(`/hooks/${caller.team.slug}/${name}`);
  try {
    return await (route && settingsOf(route).mcp ? runFlow(request, route, args) : runTool(request, name, args));
  } catch (error) {
    if (error instanceof HooklineError && error.code === "not_found")
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, error.message);
    return { content: [{ type: "text", text: answerFor(error, app.log).body as string }], isError: true };
  }
}
