import { readFileSync } from "node:fs";

/** How many files and sockets this process may have open. Only Linux tells, and elsewhere it is taken to be no limit. */
export function mostOpenFiles(): number {
  try {
    return Number(/^Max open files +(\d+)/m.exec(readFileSync("/proc/self/limits", "utf8"))?.[1] ?? "Infinity");
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

/** A run under way may hold its caller's connection and one of its own, and callers must still be able to hear 503. */
export function mostRuns(): number {
  return Math.floor(mostOpenFiles() / 4);
}

/** What callers may have of them, so that no run which was taken fails for want of a socket or a file. */
export function mostConnections(maxRuns: number): number {
  return Math.floor(mostOpenFiles() * 0.8) - Math.min(maxRuns, mostRuns());
}
