import { toStepError } from "../../engine/result";
import { LONG_TEXT } from "../../engine/step";
import { messageOf } from "../../value/error";
import { FILE_KEY } from "../../value/file";
import { restoreFiles } from "../../value/files";
import { parseJson, stringifyJson, TooDeepError } from "../../value/json";
import { resultTooDeep, resultTooLarge } from "../errors";
import type { CodeJob, CodeOutcome, ResultLimits } from "../job";
import { Pool } from "./pool";
import type { Reply } from "./task";

export type Script = Pick<CodeJob, "source" | "inputs" | "timeout" | "timezone"> & {
  limits: Pick<CodeJob["limits"], "memoryMb" | "outputKb">;
};

export interface ScriptHost {
  flowId: string;
  onCancel?(abort: () => void): void;
}

/** Runs plain JavaScript in QuickJS. */
export class JsSandbox {
  private readonly pool = new Pool();

  constructor(private readonly resultLimits: ResultLimits) {}

  run({ source, inputs, timeout, timezone, limits }: Script, host: ScriptHost): Promise<CodeOutcome> {
    const input = stringifyJson(inputs);
    const task = { ticket: 0, source, input, timeout, timezone, memoryMb: limits.memoryMb, outputKb: limits.outputKb };
    const read = ({ json, error, logs = [] }: Reply): CodeOutcome => {
      if (!json) return { error, logs };
      const { maxReplyBytes, maxJsonDepth } = this.resultLimits;
      if (Buffer.byteLength(json) > maxReplyBytes) return { error: toStepError(resultTooLarge(maxReplyBytes)), logs };
      try {
        const result = parseJson(json, maxJsonDepth);
        if (json.includes(FILE_KEY)) return { result: restoreFiles(result, inputs), logs };
        return json.length > LONG_TEXT ? { result, json, logs } : { result, logs };
      } catch (fault) {
        if (fault instanceof TooDeepError) return { error: toStepError(resultTooDeep(fault)), logs };
        return { error: { code: "code_error", message: `The result cannot be used: ${messageOf(fault)}.` }, logs };
      }
    };
    return new Promise((resolve) => {
      // First, since it throws if the run is cancelled already.
      host.onCancel?.(() => this.pool.cancel(job));
      const job = this.pool.submit(task, host.flowId, (reply) => resolve(read(reply)));
    });
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
