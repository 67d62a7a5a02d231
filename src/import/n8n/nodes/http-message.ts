import { toText } from "../../../value/json";
import type { Value, ValueObject } from "../../../value/value";
import type { Site } from "../expression";
import { helper, Js, literal, record } from "../js";
import { parsedJson } from "../json";
import { evaluate, fixed } from "../parameter";
import { FILE } from "../stream";
import { JsonText, type Settings, Text } from "../template";
import { listOf, objectOf, refuse } from "../workflow";
import { nested } from "./set";

export type Pairs = [string, Js][];

export const rowsOf = (pairs: Pairs): Settings[] =>
  pairs.map(([key, value]) => ({ key: new Text(literal(key)), value: new Text(value) }));

/** Rows of a query or a form. n8n writes an object as `k[a]`, and a list as `k[0]`, `k[]` or `k`, as `arrays` says. */
export function nestedRowsOf(pairs: Pairs, arrays = "indices"): Settings[] {
  return pairs.flatMap(([key, value]): Settings[] => {
    const { type } = value.known;
    const [row] = rowsOf([[key, value]]) as [Settings];
    if (type && type !== "array" && type !== "object") return [row];
    if (arrays === "indices") return [{ ...row, style: "brackets" }];
    const [isList, listKey] = [`Array.isArray(${value})`, arrays === "brackets" ? `${key}[]` : key];
    return [
      ...rowsOf([[listKey, new Js(`(${isList} ? ${value} : null)`)]]),
      { ...row, value: new Text(new Js(`(${isList} ? null : ${value})`)), style: "brackets" },
    ];
  });
}

export function pairsIn(entries: Value | undefined, site: Site): Pairs {
  const named = listOf(entries)
    .map(objectOf)
    .filter(({ name }) => name);
  return named.map(({ name, value }) => [fixed(name, ""), evaluate(value ?? "", site)]);
}

export function fileIn({ item }: Site, name: Value | undefined): Text {
  const file = item.paired.get(FILE + fixed(name, "data")) ?? item.paired.get(FILE);
  return new Text(file?.with({ solid: true }) ?? refuse("It sends a file that no HTTP Request before it gives."));
}

/** A body of text, into which values go as they are. */
export function textBody(js: Js, type: Js | undefined): Settings {
  const named = type ? toText(type.known.constant ?? refuse("Its Content-Type is an expression.")) : "";
  if (/json/i.test(named)) return { type: "json", content: new JsonText(parsedJson(js)) };
  // Hookline would escape each value for such a type, unless there is only one.
  return { type: "text", content: new Text(/html|xml|form/i.test(named) ? js.with({ parts: undefined }) : js) };
}

/**
 * Hookline encodes each value for its place in a URL. That suits a plain value in the path or the query, and one that
 * the workflow encoded itself. With any other, the URL is put together as a whole, as n8n does it.
 */
export function urlOf(js: Js): Text {
  const { parts } = js.known;
  const inHost = (i: number): boolean => i > 0 && !/^(\*|[^/]*\/\/[^/?]+)[/?]/.test(outline(i));
  const outline = (end: number): string =>
    (parts ?? [])
      .slice(0, end)
      .map((part) => (typeof part === "string" ? part : "*"))
      .join("");
  const fits = parts?.every(
    (part, i) => typeof part === "string" || ((i === 0 || part.known.encoded || part.known.plain) && !inHost(i)),
  );
  const decoded = parts?.map((part, i) => (typeof part === "string" || i === 0 ? part : (part.known.encoded ?? part)));
  return new Text(js.with({ parts: fits ? decoded : undefined }));
}

/** The query or the headers, which are rows or a JSON object. */
export function listed(parameters: ValueObject, what: "Query" | "Headers", site: Site): Pairs {
  if (!parameters[`send${what}`]) return [];
  if (fixed<string>(parameters[`specify${what}`], "keypair") === "keypair")
    return pairsIn(objectOf(parameters[what === "Query" ? "queryParameters" : "headerParameters"]).parameters, site);
  const { fields } = parsedJson(evaluate(parameters[`json${what}`] ?? "", site)).known;
  const flat = fields && [...fields.values()].every(({ known }) => !known.fields && !known.elements);
  return flat ? [...fields] : refuse(`The names in its ${what.toLowerCase()} are only known in a run.`);
}

/** `isForm` holds if a header says so, which makes a form of what was typed as JSON. */
export function bodyOf(parameters: ValueObject, version: number, site: Site, isForm: boolean): Settings {
  const type: string = fixed(parameters.contentType, "json");
  const how: string = fixed(parameters.specifyBody, "keypair");
  const entries = listOf(objectOf(parameters.bodyParameters).parameters).map(objectOf);
  if (type === "binaryData") return { type: "file", content: fileIn(site, parameters.inputDataFieldName) };
  if (type === "raw")
    return textBody(evaluate(parameters.body ?? "", site), evaluate(parameters.rawContentType ?? "", site));
  if (type === "multipart-form-data") {
    const fields = entries.flatMap((entry) =>
      entry.parameterType === "formBinaryData"
        ? { key: new Text(literal(fixed(entry.name, ""))), value: fileIn(site, entry.inputDataFieldName) }
        : rowsOf(pairsIn([entry], site)),
    );
    return { type: "multipart", fields };
  }
  if (type === "form-urlencoded") {
    const typed = (): Pairs =>
      [...new URLSearchParams(fixed(parameters.body, ""))].map(([key, value]) => [key, literal(value)]);
    return { type: "form", fields: nestedRowsOf([...new Map(how === "string" ? typed() : pairsIn(entries, site))]) };
  }
  const content =
    how === "json" ? parsedJson(evaluate(parameters.jsonBody ?? "", site)) : typedIn(entries, version, site);
  if (!isForm) return { type: "json", content: new JsonText(content) };
  const fields = content.known.fields ?? refuse("It sends JSON as a form whose names are only known in a run.");
  return { type: "form", fields: nestedRowsOf([...fields]) };
}

/** The object of a JSON body's rows. Even one with no name is sent. */
function typedIn(entries: ValueObject[], version: number, site: Site): Js {
  const fields = new Map(entries.map(({ name, value }) => [fixed<string>(name, ""), evaluate(value ?? "", site)]));
  return version < 4 ? record(fields) : (nested(fields) ?? helper("edit", record([]), record(fields)));
}
