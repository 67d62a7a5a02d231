import { copyFileSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type FlowNode, FORMAT } from "../src/flow/file";
import { fromRoot } from "../src/root";
import { scratch, UPSTREAM } from "./servers";

/** A node that follows the one before it, or with `after`, that node, by `port`. */
export type Next = FlowNode & { after?: string; port?: string };

export function answerWith(content: string, after?: string): Next {
  return { id: "answer", type: "respond", config: { body: { type: "json", content } }, after };
}

export function slowCall(ms: number): Next {
  return { id: "slow", type: "http", config: { url: `${UPSTREAM}/slow/${ms}` } };
}

/** A folder with `echo`, and for each line of nodes a flow that begins with an open webhook. */
export function writeLines(lines: Record<string, Next[]>): string {
  const folder = mkdtempSync(join(scratch, "lines-"));
  copyFileSync(fromRoot("bench/flows/echo.json"), join(folder, "echo.json"));
  for (const [name, line] of Object.entries(lines)) {
    const start = { id: "start", type: "webhook", config: { auth: { type: "none" }, timeout: 300 } };
    const nodes = [start, ...line.map(({ id, type, config }) => ({ id, type, config }))];
    const edges = line.map(({ id, after, port }, i) => ({ from: after ?? nodes[i]?.id, port, to: id }));
    writeFileSync(join(folder, `${name}.json`), JSON.stringify({ format: FORMAT, name, nodes, edges }));
  }
  return folder;
}
