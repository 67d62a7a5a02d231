import { createHash } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hookline } from "../many/table";
import { API_KEY, type Hookline, scratch } from "../servers";

export const TOKEN = "the-token-of-the-benchmark";

export const SECRETS = Object.fromEntries(
  times(100, (n) => [`HOOKLINE_SECRET_KEY_${n}`, createHash("sha256").update(String(n)).digest("base64url")]),
);

/** A node, and the edge into it if that is not from the `next` of the node before. */
export type Node = [id: string, type: string, config: object, edge?: { from?: string; port?: string }];

/** One call, made ready beforehand, and what it must give. */
export type Trial = [call: () => Promise<unknown>, expected: unknown];

export interface Case {
  name: string;
  /** The largest size. The others are a tenth of it, a hundredth, and so on. */
  most: number;
  unit: string;
  /** The smallest size, if it is not 1. */
  least?: number;
  /** The flow or tool `main`, and those that it calls. */
  files: object[];
  /** The team has 100 secrets. */
  hasSecrets?: boolean;
  prepare(size: number, server: Hookline): Trial | Promise<Trial>;
}

export function flow(nodes: Node[], webhook: object = {}, more: object = {}): object {
  const all: Node[] = [["start", "webhook", { auth: { type: "none" }, timeout: 300, ...webhook }], ...nodes];
  return {
    format: "hookline/1",
    name: "main",
    nodes: all.map(([id, type, config]) => ({ id, type, config })),
    edges: nodes.map(([to, , , edge], i) => ({ from: all[i]?.[0], to, ...edge })),
    ...more,
  };
}

export function answer(content: string, from?: string): Node {
  return ["answer", "respond", { body: { type: "json", content } }, from ? { from } : {}];
}

export function post(url: string, body: string | Buffer | FormData, more: object = {}): () => Promise<string> {
  const headers = { ...(!(body instanceof FormData) && { "content-type": "application/json" }), ...more };
  return async () => (await fetch(url, { method: "POST", headers, body: body as BodyInit })).text();
}

/** `hookline run` on the first of `files`, from cold. The server's figures say nothing of it. */
export function byCommand([main]: object[], body: string): () => Promise<string> {
  const folder = mkdtempSync(join(scratch, "run-"));
  const [file, input] = [join(folder, "main.json"), join(folder, "body")];
  writeFileSync(file, JSON.stringify(main));
  writeFileSync(input, body);
  return () => hookline(["run", file, "--input", `@${input}`]);
}

export const WITH_KEY = { authorization: `Bearer ${API_KEY}`, accept: "application/json, text/event-stream" };

export function times<T>(length: number, make: (n: number) => T): T[] {
  return Array.from({ length }, (_, n) => make(n));
}

/** As many pieces as fit in `bytes`. */
export function fill(bytes: number, piece: (n: number) => string, between = ","): string {
  const pieces: string[] = [];
  for (let size = 0; size < bytes; ) {
    const next = piece(pieces.length);
    size += Buffer.byteLength(next) + between.length;
    pieces.push(next);
  }
  return pieces.join(between);
}

export function item(n: number): { id: number; sku: string; title: string; qty: number; price: number } {
  return { id: n, sku: `K-${(n * 7919).toString(36)}`, title: `Item "${n}", 20% off`, qty: 2, price: 1.5 };
}
