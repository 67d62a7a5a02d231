import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

/** A request that finds them all busy waits for one, and that counts towards its time. */
const MOST_CONNECTIONS = 8000;

export interface Reply {
  /** 0 if the request failed, and `text` then says why. */
  status: number;
  text: string;
  /** From when the request was due, so that a server which stalls cannot put off the requests that would show it. */
  ms: number;
}

/** Posts `body` at a fixed rate, however slowly it is answered, until `end` settles. It gives every reply. */
export async function steadily(url: string, body: string, perSecond: number, end: Promise<unknown>): Promise<Reply[]> {
  const agent = new Agent({ keepAlive: true, maxSockets: MOST_CONNECTIONS, maxFreeSockets: MOST_CONNECTIONS });
  const { hostname: host, port, pathname: path } = new URL(url);
  const bytes = Buffer.from(body);
  const options = { agent, host, port, path, method: "POST", headers: { "content-type": "application/json" } };
  const post = (due: number): Promise<Reply> =>
    new Promise((resolve) => {
      const done = (status: number, text: string): void => resolve({ status, text, ms: performance.now() - due });
      request(options, (response) => {
        let text = "";
        response.on("data", (chunk) => (text += chunk)).on("end", () => done(response.statusCode ?? 0, text));
      })
        .on("error", (error) => done(0, error.message))
        .end(bytes);
    });

  let isOver = false;
  const ended = end.finally(() => (isOver = true));
  const replies: Promise<Reply>[] = [];
  const sending = async (): Promise<void> => {
    for (let due = performance.now(); !isOver; await sleep(1))
      for (const now = performance.now(); due <= now; due += 1000 / perSecond) replies.push(post(due));
  };
  await Promise.all([sending(), ended]);
  return Promise.all(replies).finally(() => agent.destroy());
}

/** The time within which this share of the replies came. */
export function within(replies: Reply[], share: number): number {
  const times = replies.map(({ ms }) => ms).sort((a, b) => a - b);
  return Math.round(times[Math.ceil(times.length * share) - 1] as number);
}

export function requireAll(replies: Reply[], isRight: (reply: Reply) => boolean): void {
  const wrong = replies.filter((reply) => !isRight(reply));
  if (wrong[0]) throw new Error(`${wrong.length} wrong answers, such as ${wrong[0].status} ${wrong[0].text}`);
}
