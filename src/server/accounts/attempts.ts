import type { Memos, Shared } from "../../store/shared";

/** So many failures within so long. */
export interface Allowance {
  key: string;
  most: number;
  ms: number;
}

/** The milliseconds until the allowance has room, given the times of its attempts. */
function waitOf({ most, ms }: Allowance, now: number, times: number[] = []): number {
  return Math.max(0, (times.at(-most) ?? now - ms) + ms - now);
}

/** Counts wrong passwords, on all servers together. */
export class Attempts {
  private readonly times: Memos<number[]>;

  constructor(shared: Shared) {
    this.times = shared.memos("attempts");
  }

  /**
   * Counts an attempt against each allowance before it is judged, so that many at once gain nothing. If one is used
   * up, it counts nothing, and gives the seconds until all have room again.
   */
  async take(allowances: Allowance[], now: number): Promise<number> {
    // A look first, so that those who are refused anyway take no room from others, not even for a moment.
    const waits = allowances.map(async (each) => waitOf(each, now, await this.times.get(each.key)));
    let wait = Math.max(0, ...(await Promise.all(waits)));
    for (const [i, each] of allowances.entries()) {
      if (wait > 0) break;
      await this.times.update(each.key, each.ms, (times = []) => {
        wait = waitOf(each, now, times);
        return wait > 0 ? undefined : [...times, now].slice(-each.most);
      });
      if (wait > 0) await this.giveBack(allowances.slice(0, i), now);
    }
    return Math.ceil(wait / 1000);
  }

  /** Takes back what was counted at `time`, since the password was right. */
  async giveBack(allowances: Allowance[], time: number): Promise<void> {
    for (const { key, ms } of allowances) {
      await this.times.update(key, ms, (times = []) =>
        times.includes(time) ? times.filter((_, i) => i !== times.indexOf(time)) : undefined,
      );
    }
  }
}
