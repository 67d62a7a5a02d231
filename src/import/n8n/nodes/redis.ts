import { getOwn } from "../../../value/value";
import { type Action, forEachItem } from "../each";
import type { Site } from "../expression";
import { attempt, helper, Js, literal, record, sure } from "../js";
import { evaluate, fixed } from "../parameter";
import type { Converter, Step } from "../step";
import { type Setting, Text } from "../template";
import { refuse } from "../workflow";
import { query } from "./database";
import { nested } from "./set";

const READS: Record<string, string[]> = {
  string: ["GET"],
  hash: ["HGETALL"],
  list: ["LRANGE", "0", "-1"],
  sets: ["SMEMBERS"],
};
const COUNT_AND_EXPIRE =
  "local count = redis.call('INCR', KEYS[1]) redis.call('EXPIRE', KEYS[1], ARGV[1]) return count";

function commandOf(step: Step, site: Site): Action {
  const { parameters, options } = step;
  const value = (name: string): Js => evaluate(parameters[name] ?? "", site);
  const result = new Js(`${step.id}.result`);
  const run = (command: Setting[], write: boolean, one?: Js): Action =>
    query(step, "redis", { command, write: write || undefined }, one && { one });
  const named = (js: Js): Js => {
    const fields = new Map([[fixed(parameters.propertyName, "propertyName"), js]]);
    return options.dotNotation === false
      ? record(fields)
      : (nested(fields) ?? helper("edit", record([]), record(fields)));
  };
  const under = (key: Js): Js => sure(`({ [${key}]: ${result} })`);
  const type: string = fixed(parameters.keyType, "automatic");
  const ttl = parameters.expire ? evaluate(parameters.ttl ?? 60, site) : undefined;
  const end = parameters.tail ? "R" : "L";
  const operation: string = fixed(parameters.operation, "info");
  switch (operation) {
    case "get": {
      const [name, ...rest] = getOwn(READS, type) ?? [];
      if (name) return run([name, value("key"), ...rest], false, named(result));
      return query(step, "redis", { action: "get", key: new Text(value("key")) }, { one: named(result) });
    }
    case "set": {
      const given = value("value");
      if (type !== "string" && type !== "automatic") refuse(`It sets a key of the type ${type}.`);
      const checked =
        type === "string" ? new Js(`${given}.toString()`) : helper("strict", helper("required", given), "string");
      return run(
        ["SET", value("key"), given.known.type === "string" ? given : checked, ...(ttl ? [literal("EX"), ttl] : [])],
        true,
      );
    }
    case "incr":
      return run(
        ttl ? ["EVAL", COUNT_AND_EXPIRE, 1, value("key"), ttl] : ["INCR", value("key")],
        true,
        under(value("key")),
      );
    case "delete":
      return run(["DEL", value("key")], true);
    case "publish":
      return run(["PUBLISH", value("channel"), value("messageData")], true);
    case "push":
      return run([`${end}PUSH`, value("list"), value("messageData")], true);
    case "pop":
      return run(
        [`${end}POP`, value("list")],
        true,
        named(new Js(`(${attempt(`JSON.parse(${result})`)} ?? ${result})`)),
      );
    case "llen":
      return run(["LLEN", value("list")], false, under(value("list")));
    case "keys":
      if (parameters.getValues !== false) refuse("It reads the value of every key that it finds.");
      return run(["KEYS", value("keyPattern")], false, record([["keys", result]]));
    default:
      return refuse(`Its operation is ${operation}.`);
  }
}

export const redis: Converter = (step, input) => forEachItem(step, input, (site) => commandOf(step, site));
