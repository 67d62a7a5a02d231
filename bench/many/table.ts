import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { fromRoot } from "../../src/root";
import { median, timed } from "../load";
import { API_KEY } from "../servers";

/** Work that is done no more than this long is repeated, up to five times. */
const REPEAT_MS = 300;

/** Figures by size, with how many times the one at the largest size is that at the size before. */
export class Growth {
  private readonly rows = new Map<string, [size: string, figure: number][]>();

  add(row: string, size: string, figure: number): void {
    this.rows.set(row, [...(this.rows.get(row) ?? []), [size, figure]]);
  }

  print(): void {
    const rows = [...this.rows].map(([row, cells]) => {
      const [before = 0, last = 0] = cells.slice(-2).map(([, figure]) => figure);
      const rounded = cells.map(([size, figure]) => [size, Number(figure.toFixed(figure < 10 ? 1 : 0))]);
      return [
        row,
        { ...Object.fromEntries(rounded), "last growth": before > 0 ? Number((last / before).toFixed(1)) : "–" },
      ];
    });
    console.table(Object.fromEntries(rows));
  }
}

/** The median time of `work`, which must give `expected` each time. */
export async function usually(work: () => Promise<unknown>, expected: unknown): Promise<number> {
  const times: number[] = [];
  for (const end = performance.now() + REPEAT_MS; times.length < 5 && performance.now() < end; )
    times.push(await timed(work, expected));
  return median(times);
}

/** Runs `hookline`, and gives all that it printed. Throws if it fails. */
export async function hookline(args: string[], url?: string): Promise<string> {
  const env = {
    ...process.env,
    HOOKLINE_ALLOW_HOSTS: "127.0.0.1",
    HOOKLINE_URL: url,
    HOOKLINE_API_KEY: API_KEY,
    ...SECRET,
  };
  const command = [fromRoot("dist/hookline.js"), ...args];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, command, { env, maxBuffer: 2 ** 28 });
  return stdout + stderr;
}

export const SECRET = { HOOKLINE_SECRET_CRM_KEY: "a key of the benchmark's" };

export async function post(url: string, body: unknown): Promise<string> {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await fetch(url, request)).text();
}

export function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
