import { TIMEOUT } from "../../../nodes/wait/definition";
import { getOwn, type Value } from "../../../value/value";
import type { Site } from "../expression";
import { helper, Js, literal } from "../js";
import { evaluate, fixed } from "../parameter";
import type { Converter } from "../step";
import { constantsOf, single } from "../stream";
import { refuse } from "../workflow";
import { requestItem } from "./triggers";

const SECONDS: Record<string, number> = { seconds: 1, minutes: 60, hours: 3600, days: 86_400 };

function secondsOf(amount: Value, unit: string, site: Site): Js {
  const factor = getOwn(SECONDS, unit) ?? refuse(`It waits for a number of ${unit}.`);
  const js = evaluate(amount, site);
  if (typeof js.known.constant === "number") return literal(js.known.constant * factor);
  return factor === 1 ? js : new Js(`(${js} * ${factor})`);
}

/** It waits once, however many items there are. */
export const wait: Converter = (step, given) => {
  const { parameters, options, version } = step;
  const input = step.filled(given);
  const site = step.site(input);
  const resume: string = fixed(parameters.resume, "timeInterval");
  if (resume === "timeInterval") {
    const [amount, unit] = version < 1.1 ? [1, "hours"] : [5, "seconds"];
    return [
      step.add(input, "wait", { seconds: secondsOf(parameters.amount ?? amount, fixed(parameters.unit, unit), site) }),
    ];
  }
  if (resume === "specificTime") {
    const until = new Js(`new Date(${helper("time", evaluate(parameters.dateTime, site))}).toISOString()`);
    return [step.add(input, "wait", { until })];
  }
  const plain = !parameters.incomingAuthentication && !parameters.responseMode && Object.keys(options).length === 0;
  if (resume !== "webhook" || parameters.httpMethod !== "POST" || !plain || parameters.limitWaitTime)
    refuse(
      `Hookline's wait is resumed by a POST, with no form, auth or answer of its own, and leaves by the port ${TIMEOUT} when its time is up.`,
    );
  const json = requestItem(step.id, ["query", "body"]);
  return [single(step.add(input, "wait", { callback: true }), { json, paired: constantsOf(input) })];
};
