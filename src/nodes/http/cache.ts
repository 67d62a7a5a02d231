import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { StepResult } from "../../engine/step";
import { findFiles } from "../../value/files";
import { stringifyJson } from "../../value/json";

export type ReplyCache = LRUCache<string, StepResult>;

const MOST_BYTES = 64 * 2 ** 20;

/** In memory alone, so that no unmasked reply is written anywhere. The least recently used go first. */
export function createReplyCache(): ReplyCache {
  return new LRUCache({
    maxSize: MOST_BYTES,
    sizeCalculation: ({ output, derived }) => 1024 + (derived?.text ?? stringifyJson(output)).length,
  });
}

/** The ids of the files that a cached reply names. In a cluster, another server may have removed them since. */
export function filesIn({ output }: StepResult): string[] {
  return findFiles(output).map(([, { id }]) => id);
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(stringifyJson(parts)).digest("hex");
}
