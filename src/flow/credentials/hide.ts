import { cloneDeep, uniq } from "lodash-es";
import { mentionsIn } from "../../template/mentions";
import { toText } from "../../value/json";
import { MASK } from "../../value/mask";
import { getPath, type Path } from "../../value/path";
import { setOwn, type Value, type ValueObject } from "../../value/value";
import type { Work } from "../../value/work";
import { paramNames } from "../declarations";
import { groupInMap } from "../edit";
import type { FlowFile, FlowNode } from "../file";
import { isAuthSecret, leavesIn, type Text } from "./places";
import { isCredentialName } from "./spot";
import { type Form, type Hidden, hidingIn, Risk, type Typed } from "./typed";

// Which of a flow's texts are sent, directly or by way of a name, and the flow with masks for what they hold.

/** `names` are those by which a template reads it. `x.*` stands for all of `x`. */
type Place = Text & Typed & { names: string[]; hidden?: Hidden };

// These match a setting's path, joined with dots.
/** They describe or name something, and hold no value. */
const NO_VALUE = [
  /^(schema|outputs|pagination|model|target|tools?|ports|packages|tls\.(ca|cert)|connection\.ssl)(\.|$)/,
  /^(auth|auth\.(header|name)|connection|server|body\.type|cases\.\d+\.port|(server\.)?headers\.\d+\.key)$/,
];
const ROW_DETAIL = /^(params|body\.fields)\.\d+\.(key|style|type|filename)$/;
const CREDENTIAL = /^auth\.(token|password|secret|value|clientSecret)$/;
const SENT = /^(params|headers|server\.headers|body|args|original)(\.|$)/;
const FORMS: [Form, RegExp][] = [
  ["url", /^(url|server\.url|auth\.tokenUrl|registry)$/],
  ["address", /^(connection\.url|proxy)$/],
  ["body", /^body\.content$/],
  ["graphql", /^body\.query$/],
];
const PLAIN_HEADER = /^(content-type|accept(-\w+)?|user-agent)$/i;

function sentAs(name: string): Risk {
  return PLAIN_HEADER.test(name) ? Risk.none : isCredentialName(name) ? Risk.credential : Risk.sent;
}

function namesOf({ id, type }: FlowNode, [setting, key]: Path): string[] {
  if (type === "set") return [String(key), `${setting === "values" ? id : setting}.*`];
  // What a node is given may come out in its result.
  return setting === "inputs" ? [String(key), id] : /^(value|items|collect)$/.test(String(setting)) ? [id] : [];
}

function placesIn(flow: FlowFile, node: FlowNode, params: ReadonlySet<string>): Place[] {
  return leavesIn(node.config, []).flatMap((leaf): Place | [] => {
    const { path, name } = leaf;
    const setting = path.join(".");
    if (NO_VALUE.some((pattern) => pattern.test(setting))) return [];
    if (node.type === "webhook" && path[0] === "params") {
      const param = getPath(node.config, path.slice(0, 2)) as ValueObject;
      if (path[2] !== "default" || param.type === "enum") return [];
      const own = toText(param.name);
      const named = path.length === 3 ? own : name;
      // A tool sends its params even where no template names them.
      return { ...leaf, name: named, risk: flow.kind ? sentAs(named) : Risk.none, names: [own, `${node.id}.*`] };
    }
    const place: Place = { ...leaf, params, risk: Risk.none, names: namesOf(node, path) };
    if (CREDENTIAL.test(setting) || isAuthSecret(node, path)) return { ...place, risk: Risk.credential };
    // A reply goes to the flow's own caller.
    if (node.type === "respond" || ROW_DETAIL.test(setting)) return place;
    const [form] = FORMS.find(([, pattern]) => pattern.test(setting)) ?? [];
    return form || SENT.test(setting) ? { ...place, form, risk: sentAs(name) } : place;
  });
}

/** Gives each place its `hidden`. One that a sent text reads is sent too, and so is what that reads. */
function* follow(places: Place[], params: ReadonlySet<string>): Work<void> {
  const byName = groupInMap(
    places.flatMap((place) => place.names.map((name) => ({ name, place }))),
    ({ name }) => name,
  );
  const due = [...places];
  for (const place of due) {
    place.hidden = yield* hidingIn(place);
    for (const { source, risk } of place.hidden.reads) {
      const names = mentionsIn(source, params).flatMap(({ path }) => (path.length > 1 ? path : [...path, `${path}.*`]));
      for (const { name, place: read } of names.flatMap((each) => byName.get(String(each)) ?? [])) {
        const raised = name === read.names[0] && (risk === Risk.credential || isCredentialName(read.name));
        const now = raised ? Risk.credential : Risk.sent;
        if (now > read.risk) due.push(Object.assign(read, { risk: now }));
      }
      yield;
    }
  }
}

/** Changes `holder` itself. */
function put(holder: Value, { path, text }: Text, shown: string): void {
  if (shown !== text) setOwn(getPath(holder, path.slice(0, -1)) as ValueObject, String(path.at(-1)), shown);
}

/**
 * The flow with masks for the typed values that could be credentials, and those values. `echoes` is given them, and
 * gives what masks them in the other settings. Pins, the sample and tests are data, and are left as they are.
 */
export function* hidingTyped(
  whole: FlowFile,
  echoes?: (values: string[]) => Work<{ setting(text: string): string }>,
): Work<{ flow: FlowFile; values: string[] }> {
  const params = new Set(paramNames(whole));
  const nodes = whole.nodes.map((node) => ({ ...node, config: cloneDeep(node.config) }));
  const flow = { ...whole, nodes, variables: cloneDeep(whole.variables), notes: cloneDeep(whole.notes) };
  const places: Place[] = [
    ...nodes.flatMap((node, i) =>
      placesIn(flow, node, params).map((each) => ({ ...each, path: ["nodes", i, "config", ...each.path] })),
    ),
    ...Object.entries(flow.variables ?? {}).flatMap(([name, value]) =>
      leavesIn(value, ["variables", name], name).map((each) => ({
        ...each,
        risk: Risk.none,
        names: [name, "variables.*"],
      })),
    ),
    ...(flow.notes ?? []).map(({ text }, i) => ({
      path: ["notes", i, "text"],
      name: "",
      text,
      risk: Risk.none,
      names: [],
    })),
  ];
  yield* follow(places, params);
  const values = uniq(places.flatMap(({ hidden }) => hidden?.values ?? [])).filter((each) => each !== MASK);
  const censor = echoes && (yield* echoes(values));
  for (const place of places) {
    const { text } = place.hidden as Hidden;
    put(flow as Value, place, censor ? censor.setting(text) : text);
    yield;
  }
  return { flow, values };
}

/** A longer body is masked as a whole, since to take it apart would hold the server up. */
const LONGEST_TEXT = 65_536;

/** A recorded request with a mask for each value that could have been typed, for when it is not known which were. */
export function* hidingSent(request: ValueObject): Work<ValueObject> {
  const shown = cloneDeep(request);
  for (const leaf of leavesIn(shown, [])) {
    const setting = leaf.path.join(".");
    if (!/^(url|query|headers|body)(\.|$)/.test(setting) || /^(headers|body)\.\d+\.key$/.test(setting)) continue;
    const isLong = leaf.text.length > LONGEST_TEXT;
    put(shown, leaf, isLong ? MASK : (yield* hidingIn({ ...leaf, risk: sentAs(leaf.name) })).text);
  }
  return shown;
}
