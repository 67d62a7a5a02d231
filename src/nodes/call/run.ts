import type { StepResult } from "../../engine/step";
import { ownerIn } from "../../flow/tool-name";
import type { Path } from "../../value/path";
import type { Value } from "../../value/value";
import type { Reply } from "../respond/definition";
import { resultOf } from "../respond/result";
import type { Runner } from "../runner";
import type { CallArguments } from "../services";
import type { call } from "./definition";
import { failureIn } from "./errors";

/** A called flow that has to wait is most often done within this, so its caller stays in memory for that long. */
const PATIENCE_MS = 2000;

async function inOwnRun({ config, step, context, services }: CallArguments): Promise<StepResult> {
  const { target, args } = config;
  // The child's id is on disk before the child is, so that after a crash it is found rather than started again.
  let isNew = step.memo === undefined;
  const memo = (step.memo ?? [services.runs.newId(), ...((step.earlierMemo ?? []) as string[])]) as [
    string,
    ...string[],
  ];
  const [id, ...earlier] = memo;
  step.remember({ memo, child: id, ...(ownerIn(target) && { abroad: true }), request: { target, args } });
  await step.sending({ once: false });
  // Nothing is started for a run that was cancelled meanwhile. Later, the dispatcher cancels the child with it.
  step.onCancel(() => undefined);
  for (;;) {
    const outcome = await services.runs.call({
      id,
      isNew,
      earlier,
      target,
      args,
      caller: context,
      secrets: step.runSecrets(),
    });
    isNew = false;
    if (outcome) {
      const { answer, error, secrets, isTool } = outcome;
      if (answer && isTool)
        return { output: { result: answer.result as Value }, hidden: answer.hidden as Path[] | undefined, secrets };
      if (answer || !error)
        return { output: { result: resultOf(answer as Reply | undefined, services.limits.maxJsonDepth) }, secrets };
      const place = isTool ? `tool ${target}` : `flow ${target}${error.node ? `, at ${error.node}` : ""}`;
      return { output: {}, error: failureIn(place, error), secrets };
    }
    await step.pause({ signal: id, patience: PATIENCE_MS });
  }
}

export const run: Runner<typeof call> = (args): Promise<StepResult> =>
  // A step that has started a run goes on with that, whatever has been published since.
  (args.step.memo === undefined && args.services.runs.within?.(args)) || inOwnRun(args);
