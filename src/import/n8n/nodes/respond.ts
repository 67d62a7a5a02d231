import type { Value } from "../../../value/value";
import type { Site } from "../expression";
import { helper, type Js, literal, record } from "../js";
import { parsedJson } from "../json";
import { evaluate, fixed } from "../parameter";
import type { Converter } from "../step";
import { itemsOf } from "../stream";
import { JsonText, type Settings, type Text } from "../template";
import { objectOf, refuse } from "../workflow";
import { fileIn, pairsIn, rowsOf, textBody } from "./http-message";
import { nested } from "./set";

export type Content = { json: Js } | { text: Js } | { file: Text } | { location: Js } | undefined;

/** The settings of a `respond` node. `headers` is n8n's collection of them. */
export function replyOf(status: Value | undefined, headers: Value | undefined, content: Content, site: Site): Settings {
  const pairs = pairsIn(objectOf(headers).entries, site);
  const named = pairs.find(([key]) => key.toLowerCase() === "content-type")?.[1];
  const type = named ?? literal("text/html; charset=utf-8");
  let body: Settings | undefined;
  if (content && "location" in content) pairs.push(["Location", content.location]);
  else if (content && "json" in content) body = { type: "json", content: new JsonText(content.json) };
  else if (content && "file" in content) body = { type: "file", content: content.file };
  else if (content) {
    body = textBody(content.text, type);
    if (!named)
      pairs.push(["Content-Type", content.text.known.type === "string" ? type : helper("typeFor", content.text)]);
  }
  return {
    status: status ? evaluate(status, site) : undefined,
    headers: pairs.length > 0 ? rowsOf(pairs) : undefined,
    body,
  };
}

export const respond: Converter = (step, given) => {
  const { parameters, options, version } = step;
  if (version === 1.3 || parameters.enableResponseOutput) {
    if (step.node.outgoing.some(({ output }) => output === 1)) refuse("Its response is an output of its own.");
  }
  const input = step.filled(given);
  const site = step.site(input);
  const kind: string = fixed(parameters.respondWith, "firstIncomingItem");
  const keyed = (json: Js): Content => {
    const fields = new Map([[fixed(options.responseKey, ""), json]]);
    return { json: options.responseKey ? (nested(fields) ?? helper("edit", record([]), record(fields))) : json };
  };
  const contentOf = (): Content => {
    const typed = parameters.responseBody;
    switch (kind) {
      case "firstIncomingItem":
        return keyed(site.item.json);
      case "allIncomingItems":
        return keyed(itemsOf(input));
      case "json":
        return typed === "" ? undefined : { json: parsedJson(evaluate(typed ?? '{"myField": "value"}', site)) };
      case "text":
        return { text: evaluate(typed ?? "", site) };
      case "binary":
        return { file: fileIn(site, parameters.inputFieldName) };
      case "redirect":
        return { location: evaluate(parameters.redirectURL ?? "", site) };
      default:
        return kind === "noData" ? undefined : refuse(`It responds with a ${kind}.`);
    }
  };
  const status = options.responseCode ?? (kind === "redirect" ? 307 : undefined);
  return [step.add(input, "respond", replyOf(status, options.responseHeaders, contentOf(), site))];
};
