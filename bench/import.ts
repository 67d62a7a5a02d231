import { mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "lodash-es";
import type { Value } from "../src/value/value";
import { collection, workflow } from "./exports";
import { timed } from "./load";
import { hookline } from "./many/table";
import { scratch } from "./servers";
import { tangled } from "./tangled";

interface Case {
  format: string;
  /** What the sizes count. Each makes a file, unless it is `inOneFile`. */
  of: string;
  sizes: number[];
  inOneFile?: boolean;
  make(size: number): Value;
}

const CASES: Case[] = [
  { format: "openapi", of: "operations", sizes: [200, 2000], make: tangled },
  { format: "postman", of: "requests", sizes: [200, 2000], make: collection },
  { format: "n8n", of: "workflows", sizes: [100, 1000], make: (size) => range(size).map((n) => workflow(10, `w${n}`)) },
  { format: "n8n", of: "nodes", sizes: [50, 500], inOneFile: true, make: workflow },
];

/** The whole `hookline import` command, on generated documents. */
export async function importing(): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  for (const { format, of, sizes, inOneFile, make } of CASES) {
    for (const size of sizes) {
      const text = JSON.stringify(make(size));
      const folder = mkdtempSync(join(scratch, "import-"));
      const [file, out] = [join(folder, "document.json"), join(folder, "out")];
      writeFileSync(file, text);
      const written = (): number[] => readdirSync(out).map((name) => statSync(join(out, name)).size);
      const run = (): Promise<number> => hookline(["import", format, file, "--out", out]).then(() => written().length);
      const ms = await timed(run, inOneFile ? 1 : size);
      rows[`${format}, ${size} ${of}`] = {
        "document, MB": Math.round(text.length / 1e4) / 100,
        seconds: Math.round(ms / 10) / 100,
        "largest file, KB": Math.round(Math.max(...written()) / 1000),
      };
    }
  }
  console.table(rows);
}
