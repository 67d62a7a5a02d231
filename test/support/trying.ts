import { get, makeFlow } from "./flows";
import { publish } from "./suite";

/** Options for a flow whose calls all count as one delivery, so that a call after a failure retries the run. */
export const ONE_DELIVERY = { hook: { dedupe: "<<start.method>>" } };

let count = 0;

/** A finished run, with the answer that its caller got and the step of the node called `node`. */
export async function outcomeOf(answer) {
  const run = await answer.run();
  const step = run.steps.find(({ node }) => node === "node");
  return { ...run, answer, step, output: step?.output, calls: step?.calls, code: run.error?.code };
}

/** Short ways to publish throwaway flows on `server` and run them. */
export function trying(server) {
  /** Gives a function that runs the flow once more. */
  const prepare = async (steps, options) => {
    const flow = `flow${count++}`;
    const id = await publish(server, makeFlow(flow, steps, options));
    return Object.assign(async (...request) => outcomeOf(await server.call(flow, ...request)), { flow, id });
  };
  const run = async (steps, body, options) => (await prepare(steps, options))(body);
  /** Runs one HTTP node. */
  const send = (url, config, body) => run({ node: get(url, config) }, body);
  return { prepare, run, send };
}

/** Replies for an upstream, one after another. The last is given from then on. */
export function inTurn(...replies) {
  return (...args) => {
    const next = replies.length > 1 ? replies.shift() : replies[0];
    return typeof next === "function" ? next(...args) : next;
  };
}

export const redirect = (location, status = 302) => ({ status, headers: { location } });
export const typed = (type, body, headers = {}) => ({ body, headers: { "content-type": type, ...headers } });
export const sentHeader = ({ seen }, name) => seen.map(({ headers }) => headers[name]);
