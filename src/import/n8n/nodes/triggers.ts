import { toText, tryParseJson } from "../../../value/json";
import type { Value } from "../../../value/value";
import { together } from "../joins";
import { helper, Js, literal, record, sure } from "../js";
import { fixed, namesIn } from "../parameter";
import type { Converter, Step } from "../step";
import { exclude, firstOf, itemsOf, Packing, type Stream, single, through } from "../stream";
import { listOf, type N8nNode, objectOf, refuse, type Workflow } from "../workflow";
import { type Content, replyOf } from "./respond";
import { cronOf } from "./schedule";

const NONE = new Map<string, Js>();
const SUB_WORKFLOW = "executeWorkflowTrigger";

export function isTrigger({ type }: N8nNode): boolean {
  return /trigger$|^(webhook|start|cron|interval|emailReadImap)$/i.test(type);
}

/** n8n's own, unless its server was told otherwise, which an export does not say. */
export const USUAL_ZONE = "America/New_York";

export function zoneOf({ settings }: Workflow): string | undefined {
  const zone = toText(settings.timezone);
  return zone === "" || zone === "DEFAULT" ? undefined : zone;
}

/** The item that stands for the request that the node `id` got. */
export function requestItem(id: string, parts: string[]): Js {
  const members = parts.map((part): [string, Js] => {
    if (part === "params") return [part, record([])];
    const member = (key: string): Js => new Js(`${id}.${part}`, { solid: part !== "body" }).at(key);
    if (part === "body") return [part, sure(`(${id}.body ?? {})`).with({ member })];
    return [
      part,
      sure(`${id}.${part}`, "object").with({
        member: (key) => member(key).with(part === "headers" ? { type: "string" } : {}),
      }),
    ];
  });
  return record(members);
}

/** What the caller gets of the items of the last node to run. */
export function answersOf({ type, parameters }: N8nNode): "first" | "all" | undefined {
  if (type === SUB_WORKFLOW) return "all";
  if (type !== "webhook" || parameters.responseMode !== "lastNode") return undefined;
  return parameters.responseData === "allEntries" ? "all" : "first";
}

function statusOf({ parameters, options }: Step): Value | undefined {
  const { responseCode, customCode } = objectOf(objectOf(options.responseCode).values);
  return responseCode === "customCode" ? customCode : (responseCode ?? parameters.responseCode);
}

const webhook: Converter = (step, nothing) => {
  const { parameters, options } = step;
  const auth: string = fixed(parameters.authentication, "none");
  const mode: string = fixed(parameters.responseMode, "onReceived");
  if (auth !== "none" && auth !== "basicAuth") refuse(`Hookline's webhooks have no auth like n8n's ${auth}.`);
  if (/(^|\/):/.test(toText(parameters.path))) refuse("Its path has parameters, and a flow's address has none.");
  if (mode === "streaming") refuse("It streams its answer.");
  const odd = [
    "ipWhitelist",
    "ignoreBots",
    "onlyRunIf",
    "binaryData",
    "responsePropertyName",
    "responseContentType",
  ].find((key) => options[key]);
  if (odd) refuse(`Hookline's webhooks have nothing like its option ${odd}.`);

  const methods = namesIn(parameters.httpMethod ?? (parameters.multipleMethods ? "GET,POST" : "GET"));
  const [username, password] = ["user", "password"].map((part) => step.secret("httpBasicAuth", part));
  let left: Stream = step.add(nothing, "webhook", {
    auth: auth === "none" ? { type: "none" } : { type: "basic", username, password },
    methods,
    cors: namesIn(options.allowedOrigins ?? "*"),
    timeout: mode === "onReceived" ? undefined : 300,
  });
  step.note(`Callers of /webhook/${toText(parameters.path)} must use this flow's address.`);
  if (mode !== "onReceived")
    step.note("A run that ends with nothing to answer gives 204, and one that fails gives Hookline's own 500.");
  left = single(left, { json: requestItem(step.id, ["headers", "params", "query", "body"]), paired: NONE });
  if (mode === "onReceived") {
    const text = options.responseData ? { text: literal(fixed(options.responseData, "")) } : undefined;
    const content = options.noResponseBody
      ? undefined
      : (text ?? { json: literal({ message: "Workflow was started" }) });
    left = step.add(
      left,
      "respond",
      replyOf(statusOf(step), options.responseHeaders, content, step.site(left)),
      "Received",
    );
  }
  if (methods.length === 1) return [left];
  const cases = methods.map((port) => ({
    port,
    when: [{ left: sure(`${step.id}.method`), op: "equals", right: port }],
  }));
  const { node } = step.add(left, "branch", { cases }, "By method");
  return methods.map((method) => through(left, node.id, method));
};

const manual: Converter = (step, nothing) => [
  single(step.add(nothing, "webhook", {}), { json: record([]), paired: NONE }),
];

const schedule: Converter = (step, nothing) => {
  const left = step.add(nothing, "schedule", { cron: cronOf(step.parameters), overlap: true });
  const json = helper("tick", new Js(`new Date(${step.id}.time)`), zoneOf(step.survey.workflow) ?? USUAL_ZONE);
  return [single(left, { json: json.with({ solid: true }), paired: NONE })];
};

/** A sub-workflow takes a list as `items`, and answers with one. */
const called: Converter = (step, nothing) => {
  const { inputSource, workflowInputs, jsonExample } = step.parameters;
  const left = step.add(nothing, "webhook", {
    params: [{ name: "items", type: "array", required: true }],
    timeout: 300,
  });
  const names =
    inputSource === "jsonExample"
      ? Object.keys(objectOf(tryParseJson(fixed(jsonExample, "{}"))))
      : listOf(objectOf(workflowInputs).values).map((each) => fixed(objectOf(each).name, ""));
  const list =
    step.version < 1.1 || inputSource === "passthrough" ? sure("items") : helper("declared", sure("items"), names);
  return [new Packing(NONE, []).stream(left, list, false)];
};

/** Nodes that came with no trigger get their items from the request. */
const pasted: Converter = (step, nothing) => {
  const left = step.add(nothing, "webhook", {});
  step.note("These nodes came with no trigger. They get the request's body as their items.");
  return [new Packing(NONE, []).stream(left, helper("items", new Js(`${step.id}.body`)), true)];
};

export const NO_TRIGGER = "noTrigger";

export const TRIGGERS: Record<string, Converter> = {
  webhook,
  manualTrigger: manual,
  start: manual,
  scheduleTrigger: schedule,
  [SUB_WORKFLOW]: called,
  [NO_TRIGGER]: pasted,
};

/** Answers with the items of the last node to run. `ends` are in the order in which n8n reaches them. */
export function answerWithLast(step: Step, ends: Stream[]): void {
  const { responseData } = step.parameters;
  const answer = (end: Stream): void => {
    const all = step.survey.answers === "all";
    const stream = all ? end : step.filled(end);
    if (responseData === "firstEntryBinary") refuse("It answers with the last node's file.");
    const content: Content =
      responseData === "noData" ? undefined : { json: all ? itemsOf(stream) : firstOf(stream).json };
    step.add(
      stream,
      "respond",
      replyOf(statusOf(step), step.options.responseHeaders, content, step.site(stream)),
      "Answer",
    );
  };
  if (ends.every((end, i) => ends.slice(0, i).every((other) => exclude(end, other)))) {
    for (const end of ends) answer(end);
    return;
  }
  const packing = new Packing(NONE, []);
  const { met, lists } = together(step, ends, packing);
  answer(packing.stream(met, sure(`([${lists.join(", ")}].findLast(list => list.length > 0) ?? [])`), true));
}
