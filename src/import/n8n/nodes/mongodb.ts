import { toPath } from "lodash-es";
import type { Value } from "../../../value/value";
import { type Action, forEachItem, onlyFirst } from "../each";
import type { Site } from "../expression";
import { fieldsOf, Js, otherwise, record, sure } from "../js";
import { parsedJson } from "../json";
import { evaluate, fixed, namesIn } from "../parameter";
import type { Converter, Step } from "../step";
import { type Settings, Text } from "../template";
import { refuse } from "../workflow";
import { query } from "./database";
import { nested } from "./set";

/** Hookline takes operators only from what is typed in the node. */
function typed(value: Value, site: Site): Js {
  const js = parsedJson(evaluate(value, site));
  return js.known.fields || js.known.elements ? js : refuse("Its query is put together in a run.");
}

/** The fields of an item that are written. */
function documentOf({ parameters, options }: Step, { item }: Site, names: string[]): Map<string, Js> {
  const dates = namesIn(options.dateFields);
  return new Map(
    [...namesIn(parameters.fields), ...names].map((name) => {
      if (dates.includes(name)) refuse("It turns fields into dates.");
      const path = options.useDotNotation ? toPath(name) : [name];
      return [
        name,
        otherwise(
          path.reduce((owner, key) => owner.at(key), item.json),
          null,
        ),
      ];
    }),
  );
}

function actionOf(step: Step, operation: string, site: Site): Action {
  const { parameters, options, id } = step;
  const collection = new Text(evaluate(parameters.collection ?? "", site));
  const run = (settings: Settings, one?: Js): Action =>
    query(step, "mongodb", { collection, ...settings }, one ? { one } : { list: sure(`${id}.rows`) });
  const optional = (value: Value | undefined): Js | undefined => (value ? typed(value, site) : undefined);
  if (!/^(=?\[\s*\])?$/.test(String(parameters.queryParameters ?? ""))) refuse("Its query has parameters.");
  switch (operation) {
    case "find":
      if (fixed<number>(options.skip, 0) > 0) refuse("It skips documents.");
      return run({
        filter: typed(parameters.query ?? "{}", site),
        projection: optional(options.projection),
        sort: optional(options.sort),
        limit: fixed<number>(options.limit, 0) || undefined,
      });
    case "aggregate":
      return run({ action: "aggregate", pipeline: typed(parameters.query ?? "", site) });
    case "delete":
      return run(
        { action: "delete", filter: typed(parameters.query ?? "{}", site), write: true },
        fieldsOf({ deletedCount: sure(`${id}.rowCount`) }),
      );
    case "insert": {
      const fields = documentOf(step, site, []);
      const documents =
        (options.useDotNotation ? nested(fields) : record(fields)) ?? refuse("Its fields lie within lists.");
      const stored = new Js(`${id}.rows[0]._id`);
      return run(
        { action: "insert", documents, write: true },
        record([...(documents.known.fields ?? []), ["_id", stored], ["id", stored]]),
      );
    }
    case "update":
    case "findOneAndUpdate": {
      const key = fixed<string>(parameters.updateKey, "id").trim();
      const fields = documentOf(step, site, [key]);
      fields.delete("_id");
      const filter = record([[key, site.item.json.at(key).with({ solid: true })]]);
      const settings = {
        action: "update",
        filter,
        update: { $set: record(fields) },
        one: true,
        upsert: parameters.upsert === true,
        write: true,
      };
      return run(settings, record(fields));
    }
    default:
      return refuse(`Its operation is ${operation}.`);
  }
}

export const mongoDb: Converter = (step, input) => {
  const operation: string = fixed(step.parameters.operation, "find");
  const once = step.version < 1.1 && /^(find|aggregate|delete)$/.test(operation);
  return forEachItem(step, once ? onlyFirst(step, input) : input, (site) => actionOf(step, operation, site));
};
