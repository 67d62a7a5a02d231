import type { StepResult } from "../../engine/step";
import type { CodeOutcome } from "../../sandbox/job";
import type { Runner, RunnerArguments } from "../runner";
import { type CodeCall, type code, needsOsSandbox } from "./definition";
import { permitInputs } from "./permit";

async function inOsSandbox({ config, step, context, services }: RunnerArguments<CodeCall>): Promise<CodeOutcome> {
  const { teamId, flowId } = context;
  // A file among the inputs can be read once a commit has kept it.
  await step.sending({ once: false });
  const stop = new AbortController();
  step.onCancel(() => stop.abort());
  const report = (lines: string[]): void => step.report(lines);
  return services.osSandbox.run(config, { teamId, flowId, signal: stop.signal, spool: step.spool, report });
}

function toResult({ result = null, json, artifacts = [], error, logs }: CodeOutcome): StepResult {
  if (error) return { output: {}, error, logs };
  const derived = json ? ({ key: "result", format: "json", text: json } as const) : undefined;
  return { output: { result, artifacts }, logs, derived };
}

export const run: Runner<typeof code> = (args) => {
  const { config, step, context, services } = args;
  permitInputs(config.inputs, config.secrets, context.secrets);
  const outcome = needsOsSandbox(config)
    ? inOsSandbox(args)
    : services.jsSandbox.run(config, { flowId: context.flowId, onCancel: (abort) => step.onCancel(abort) });
  return outcome.then(toResult);
};
