import { Cron } from "croner";
import { LRUCache } from "lru-cache";

/** When a schedule is due. Times are milliseconds since 1970. */
export interface Timetable {
  /** The first time after `time`, if there is one. */
  after(time: number): number | undefined;
  /** The last time that is after `since` and not after `now`. */
  lastBetween(since: number, now: number): number | undefined;
}

/** One takes 80 KB, so a server with thousands of schedules cannot keep one for each. */
const crons = new LRUCache<string, Cron>({ max: 100 });

function cronOf(pattern: string, timezone: string): Cron {
  const key = JSON.stringify([pattern, timezone]);
  // With no * or step in its time of day, a time that the clocks skip comes right after the gap, and one that they repeat comes once.
  const cron = crons.get(key) ?? new Cron(pattern.trim(), { timezone, fixedTimeRule: "no-wildcard" });
  crons.set(key, cron);
  return cron;
}

/** Throws for a pattern or a time zone that cannot be used. */
export function createTimetable(pattern: string, timezone = "UTC"): Timetable {
  if (pattern.includes(":")) throw new Error("it must have five or six fields");
  cronOf(pattern, timezone).nextRun();
  /** No time is due between these two, so a schedule that is asked again and again needs no `Cron`. */
  let [asked, next] = [0, 0];
  const after = (time: number): number | undefined => {
    if (time >= asked && time < next) return next;
    const found = cronOf(pattern, timezone).nextRun(new Date(time))?.getTime();
    if (found !== undefined) [asked, next] = [time, found];
    return found;
  };
  return {
    after,
    lastBetween(since, now) {
      const isDue = (from: number): boolean => (after(from) ?? Number.POSITIVE_INFINITY) <= now;
      if (!isDue(since)) return undefined;
      // By halving, since a schedule may have missed millions of times.
      let [low, high] = [since, now];
      while (high - low > 500) {
        const middle = Math.floor((low + high) / 2);
        if (isDue(middle)) low = middle;
        else high = middle;
      }
      return after(low);
    },
  };
}
