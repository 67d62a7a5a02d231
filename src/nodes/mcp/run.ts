import type { StepResult } from "../../engine/step";
import { HooklineError } from "../../value/error";
import { findFiles } from "../../value/files";
import { formatPath } from "../../value/path";
import type { Runner } from "../runner";
import { readResult } from "./content";
import type { mcp } from "./definition";
import { permitSecrets } from "./permit";

export const run: Runner<typeof mcp> = async ({ config, step, context, services }): Promise<StepResult> => {
  const { server, tool, args, timeout } = config;
  const { teamId } = context;
  const target = services.mcp.targetOf(teamId, server);
  permitSecrets(target, config, context.secrets);
  const [[place] = []] = findFiles(args);
  if (place) {
    const fix = "Convert it to base64 or to text first.";
    throw new HooklineError("bad_value", `The argument ${formatPath(place)} is a file, and MCP carries JSON. ${fix}`);
  }

  const source = services.mcp.sourceOf(teamId, target, (secrets) => step.conceal(secrets));
  await step.sending({ request: { server: typeof server === "string" ? server : server.url, tool, args }, once: true });
  const answer = await source.use({ seconds: timeout, step }, (session, control) => session.call(tool, args, control));
  return readResult(tool, answer, step.spool, services.limits.maxJsonDepth);
};
