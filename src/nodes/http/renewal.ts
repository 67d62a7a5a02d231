import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { deadlineIn } from "../../net/exchange";
import type { Shared } from "../../store/shared";
import { HooklineError } from "../../value/error";
import type { TokenContext } from "./connection";
import type { Token } from "./oauth";
import { patiently } from "./patience";

/** Where one token is kept for all processes, and how to get its successor. */
export interface Keeper {
  key: string;
  load(): Promise<Token | undefined>;
  /** Asks the provider. It comes after `load`. */
  request(context: TokenContext): Promise<Token>;
  save(token: Token): Promise<void>;
}

/** A token request is shared, and a refresh that is cut off can lose its token, so it outlasts an impatient step. */
const LEAST_SECONDS = 30;
/** A process that freezes or dies while it renews a token holds up the others for this long. */
const LEASE_MS = 8000;
const BEAT_MS = 1000;
const LOOK_MS = 100;
/** A lease also runs out while the database is away. This lets its holder store what it got meanwhile. */
const GRACE_MS = 2000;
const UNFINISHED_MS = 86_400_000;

/** Runs `work` unless another has the lease on `key`. `holds` prolongs the lease, and says whether it is still ours. */
async function withLease<T>(
  shared: Shared,
  key: string,
  work: (holds: () => Promise<boolean>) => Promise<T | undefined>,
): Promise<T | undefined> {
  const leases = shared.memos<string>("token leases");
  const id = randomUUID();
  if (!(await patiently(() => leases.update(key, LEASE_MS, (holder = id) => (holder === id ? id : undefined)))))
    return undefined;
  const holds = (): Promise<boolean> => leases.update(key, LEASE_MS, (holder) => (holder === id ? id : undefined));
  const beat = setInterval(() => holds().catch(() => undefined), BEAT_MS);
  try {
    return await work(holds);
  } finally {
    clearInterval(beat);
    await leases.update(key, LEASE_MS, (holder) => (holder === id ? null : undefined)).catch(() => undefined);
  }
}

/** Gives the kept token if that is usable, and else a new one, for which one process at a time asks. */
export async function renew(
  shared: Shared,
  keeper: Keeper,
  isUsable: (token: Token) => Promise<boolean>,
  context: TokenContext,
): Promise<Token> {
  const { key } = keeper;
  const unfinished = shared.memos<true>("token requests");
  const seconds = Math.max(context.deadline.seconds, LEAST_SECONDS);
  const kept = async (): Promise<Token | undefined> => {
    const token = await patiently(keeper.load);
    return token && (await isUsable(token)) ? token : undefined;
  };

  async function request(holds: () => Promise<boolean>): Promise<Token | undefined> {
    if (await patiently(() => unfinished.get(key))) await sleep(GRACE_MS);
    const other = await kept();
    if (other) return other;
    await patiently(() => unfinished.set(key, true, UNFINISHED_MS));
    // After a freeze, the refresh token that was loaded may be spent.
    if (!(await patiently(holds))) return undefined;
    try {
      const token = await keeper.request({ ...context, deadline: deadlineIn(seconds) });
      // The old refresh token may be spent, so nothing goes on until the new one is on disk.
      await patiently(() => keeper.save(token));
      return token;
    } finally {
      await unfinished.delete(key).catch(() => undefined);
    }
  }

  for (const { at } = deadlineIn(seconds); ; await sleep(LOOK_MS)) {
    const token = (await kept()) ?? (await withLease(shared, key, request));
    if (token) return token;
    if (performance.now() > at) throw noToken(seconds);
  }
}

export function noToken(seconds: number): HooklineError {
  return new HooklineError("timeout", `No OAuth2 token came within ${seconds} s.`);
}
