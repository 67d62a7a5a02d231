// Apart from `step.ts`, so that the command line can name these without loading the engine.
export const RUN_STATUSES = ["running", "waiting", "succeeded", "failed", "cancelled"] as const;
