import type { Space } from "../sql/session";
import type { Database } from "./database";

/** Free pages up to this many are left for new runs to fill, which is cheaper than moving others into them. */
const SPARE_PAGES = 256;
/** Or this share of the file, which is more than retention frees at a time when it holds the data at its cap. */
const SPARE_SHARE = 1 / 16;
const PAGES_AT_A_TIME = 64;

export function sqliteSpace({ $client: client }: Database): Space {
  const count = (name: string): number => client.pragma(name, { simple: true }) as number;

  async function giveBack(): Promise<number> {
    const spare = Math.max(SPARE_PAGES, Math.floor(count("page_count") * SPARE_SHARE));
    const surplus = Math.min(PAGES_AT_A_TIME, count("freelist_count") - spare);
    if (surplus > 0) client.pragma(`incremental_vacuum(${surplus})`);
    return Math.max(0, surplus);
  }

  return {
    used: async () => (count("page_count") - count("freelist_count")) * count("page_size"),
    freed: async () => void (await giveBack()),
    freedBetween: async () => void (await giveBack()),
    tidy: giveBack,
    checkpoint: async () => void client.pragma("wal_checkpoint(PASSIVE)"),
  };
}
