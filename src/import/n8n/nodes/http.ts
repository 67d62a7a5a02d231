import { clamp } from "lodash-es";
import { getOwn, type ValueObject } from "../../../value/value";
import { type Action, forEachItem, type Yield } from "../each";
import type { Site } from "../expression";
import { fieldsOf, helper, Js, literal, record, sure } from "../js";
import { evaluate, fixed } from "../parameter";
import type { Converter, Step } from "../step";
import { FILE } from "../stream";
import { type Setting, Text } from "../template";
import { objectOf, refuse } from "../workflow";
import { bodyOf, listed, nestedRowsOf, type Pairs, pairsIn, rowsOf, urlOf } from "./http-message";
import { upgraded } from "./http-old";

const LONGEST_TIMEOUT = 300;
const TEXT_TYPES = "application/json,text/html,application/xhtml+xml,application/xml,text/*;q=0.9";
const ACCEPTS: Record<string, string> = { json: "application/json,text/*;q=0.99", text: `${TEXT_TYPES}, */*;q=0.1` };

function authOf(step: Step, { authentication, genericAuthType, nodeCredentialType }: ValueObject): Setting {
  if (fixed<string>(authentication, "none") === "none") return undefined;
  const predefined = authentication === "predefinedCredentialType";
  const kind: string = fixed(predefined ? nodeCredentialType : genericAuthType, "");
  const secret = (part?: string): Js => step.secret(kind, part);
  if (kind === "httpBasicAuth") return { type: "basic", username: secret("user"), password: secret("password") };
  if (kind === "httpBearerAuth") return { type: "bearer", token: secret() };
  if (kind === "httpHeaderAuth" || kind === "httpQueryAuth")
    return {
      type: "apiKey",
      in: kind === "httpQueryAuth" ? "query" : "header",
      name: secret("name"),
      value: secret("value"),
    };
  if (kind === "" || (!predefined && kind !== "oAuth2Api" && kind !== "httpCustomAuth"))
    refuse(`Hookline has no auth like n8n's ${kind || "unnamed one"}.`);
  step.note(`Add the connection ${step.credential(kind)}, which signs in as n8n's ${kind} credential did.`);
  return step.credential(kind);
}

function retryOf(step: Step): Setting {
  const { retryOnFail, maxTries, waitBetweenTries } = step.node.raw;
  if (retryOnFail !== true) return undefined;
  step.note(
    "Hookline tries again only after a failure that may pass, such as a 503, and only for the item that failed.",
  );
  return {
    attempts: clamp(fixed<number>(maxTries, 3) || 3, 2, 5),
    delay: clamp(fixed<number>(waitBetweenTries, 1000) || 1000, 0, 5000) / 1000,
  };
}

function itemsFrom(step: Step, response: ValueObject, { item }: Site): Yield {
  const format: string = fixed(response.responseFormat, "autodetect");
  const key: string = fixed(response.outputPropertyName, "data");
  const body = new Js(`${step.id}.body`);
  const files: Yield["files"] = /file|autodetect/.test(format) ? [[FILE + key, body]] : [];
  const read =
    format === "autodetect" ? helper("detected", body, new Js(`${step.id}.headers`).at("content-type")) : body;
  if (response.fullResponse) {
    const reply = new Js(read === body ? step.id : `({ ...${step.id}, body: ${read} })`);
    return { one: helper("response", reply, ...(key === "data" ? [] : [key])), files };
  }
  if (format === "file") return { one: item.json, files };
  if (format === "text") return { one: record([[key, body]]) };
  if (response.whole) return { one: body };
  return { list: helper("items", read, ...(step.wanted(FILE) && format !== "json" ? [item.json] : [])), files };
}

function requestOf(step: Step, parameters: ValueObject, site: Site): Action {
  const { version } = step;
  const options = objectOf(parameters.options);
  const response = objectOf(objectOf(options.response).response);
  const format: string = fixed(response.responseFormat, "autodetect");
  if (options.pagination && objectOf(objectOf(options.pagination).pagination).paginationMode !== "off")
    refuse("It goes through pages, by rules that Hookline's pagination does not have.");
  if (parameters.provideSslCertificates) refuse("It sends a client certificate, which the export does not hold.");
  if (response.neverError && step.onError !== "stop") refuse("It both takes any status and goes on after an error.");

  const method: string = fixed(parameters.method, "GET");
  const typed = listed(parameters, "Headers", site);
  const isForm = typed.some(
    ([name, { known }]) =>
      name.toLowerCase() === "content-type" && known.constant === "application/x-www-form-urlencoded",
  );
  const takesBody = !/^(GET|HEAD)$/.test(method);
  const isBlank =
    (parameters.contentType ?? "json") === "json" &&
    parameters.specifyBody !== "json" &&
    pairsIn(objectOf(parameters.bodyParameters).parameters, site).length === 0;
  const body = parameters.sendBody && (takesBody || !isBlank) ? bodyOf(parameters, version, site, isForm) : undefined;
  if (body && !takesBody) refuse(`It sends a body with ${method}.`);
  const query = listed(parameters, "Query", site);
  if (parameters.sendBody && parameters.contentType === "raw")
    typed.push(["Content-Type", evaluate(parameters.rawContentType ?? "", site)]);
  const accept = literal(getOwn(ACCEPTS, format) ?? `${TEXT_TYPES}, image/*;q=0.8, */*;q=0.7`);
  const headers = new Map([["Accept", accept] as Pairs[0], ...typed].map((pair) => [pair[0].toLowerCase(), pair]));

  const { followRedirects = version >= 4, maxRedirects } = objectOf(objectOf(options.redirect).redirect);
  const timeout = fixed<number>(options.timeout, 0) / 1000 || LONGEST_TIMEOUT;
  if (timeout > LONGEST_TIMEOUT)
    step.note(`n8n waited ${timeout} seconds for a reply. Hookline's limit is ${LONGEST_TIMEOUT}.`);
  const batch = objectOf(options.batching).batch;
  const per = batch ? fixed<number>(objectOf(batch).batchInterval, 1000) / 1000 : 0;
  const settings = {
    method: method === "GET" ? undefined : method,
    url: urlOf(evaluate(parameters.url ?? "", site)),
    params:
      query.length > 0
        ? nestedRowsOf(
            version >= 4.3 ? query : [...new Map(query)],
            fixed<string>(options.queryParameterArrays, "indices"),
          )
        : undefined,
    headers: rowsOf([...headers.values()]),
    body,
    auth: authOf(step, parameters),
    timeout: Math.min(timeout, LONGEST_TIMEOUT),
    redirects: followRedirects ? Math.min(fixed(maxRedirects, 21), 20) : 0,
    expect:
      followRedirects || response.neverError ? undefined : [{ left: sure(`${step.id}.status`), op: "lt", right: 300 }],
    responseType: format === "autodetect" ? undefined : format,
    retry: response.neverError ? undefined : retryOf(step),
    rateLimit: per > 0 ? { requests: Math.max(fixed(objectOf(batch).batchSize, 50), 1), per } : undefined,
    proxy: options.proxy ? new Text(evaluate(options.proxy, site)) : undefined,
    tls: options.allowUnauthorizedCerts ? { verify: false } : undefined,
  };
  const [error, status] = [new Js(`${step.id}.error`), new Js(`${step.id}.status`)];
  return {
    type: "http",
    settings,
    gives: itemsFrom(step, response, site),
    error: fieldsOf({ message: error.at("message"), code: error.at("code"), status }),
    neverFails: response.neverError === true,
  };
}

/** n8n sends the requests of all items at once. */
export const httpRequest: Converter = (step, input) => {
  const parameters = step.version < 3 ? upgraded(step.parameters, step.version) : step.parameters;
  return forEachItem(step, input, (site) => requestOf(step, parameters, site), { concurrency: 1000 });
};
