import { LRUCache } from "lru-cache";

export interface SystemVariable {
  description: string;
  /** May be absent with no `?`. */
  optional?: boolean;
  /** A caller can decide its value. */
  runData?: boolean;
}

export const SYSTEM_VARIABLES = {
  appId: { description: "The id of this flow" },
  runId: { description: "The id of this run" },
  cTime: { description: "The time now, as YYYY-MM-DD HH:mm:ss in the flow's time zone" },
  variables: { description: "All flow variables, as an object" },
  state: { description: "What the flow keeps between runs", runData: true },
  baseUrl: { description: "The address of this server" },
  DYNAMIC_INPUT_KEY: { description: "The inputs that the caller passed and no param declares", runData: true },
  histories: { description: "A chat's earlier messages; empty outside chats", runData: true },
  chatId: { description: "A chat's id; absent outside chats", optional: true, runData: true },
  responseChatItemId: { description: "The id of a chat's reply; absent outside chats", optional: true },
} satisfies Record<string, SystemVariable>;

export type SystemName = keyof typeof SYSTEM_VARIABLES;

/** Each takes a long time to make, and much memory outside the heap. Swedish dates are written in the form that we want. */
const formats = new LRUCache<string, Intl.DateTimeFormat>({
  max: 500,
  memoMethod: (timeZone) => new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" }),
});

/** Formats times as `YYYY-MM-DD HH:mm:ss`. Throws a RangeError for an unknown time zone. */
export function createClock(timeZone: string | undefined): (time: number) => string {
  if (timeZone === undefined) return (time) => new Date(time).toISOString().slice(0, 19).replace("T", " ");
  const format = formats.memo(timeZone);
  return (time) => format.format(time);
}
