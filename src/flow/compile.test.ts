import { describe, expect, test } from "vitest";
import { get, pairs, reply, values } from "../../test/support/flows";
import { errorsOf, flowOf } from "../../test/support/unit-flows";
import { compileFlow } from "./compile";

const URL = "https://api.test";
const reads = (x) => values({ x });
const crm = get(URL, { outputs: [{ name: "tier", path: "tier" }] });
const wired = (text) => ({ wires: text.split(" ").map((wire) => wire.split(">")) });
const withParams = (...params) => ({ hook: { params } });

test.each([
  ["a bad flow name", {}, { name: "my-flow" }, /^name: /],
  ["a bad node id", { "1a": reads(1) }, {}, /^node 1a: /],
  ["an unknown type", { a: { type: "htp" } }, {}, /Did you mean "http"/],
  ["an unknown setting", { a: get(URL, { timout: 1 }) }, {}, /"timout".*"timeout"/],
  ["an unknown setting in a row", { a: get(URL, { params: [{ key: "a", val: 1 }] }) }, {}, /params\[0\].*"value"/],
  ["too long a timeout", { a: get(URL, { timeout: 301 }) }, {}, /timeout: .*300/],
  ["an unknown time zone", {}, { timezone: "Mars/Base" }, /^timezone: /],
  ["a second trigger", { b: { type: "webhook" } }, { wires: [] }, /one trigger/],
  ["an edge to nowhere", { crm }, wired("start>cmr"), /edges\[0\].to: .*"crm"/],
  ["an unknown port", { a: crm, b: crm }, wired("start>a a>b>eror"), /Did you mean "error"/],
  ["an error port on the trigger", { crm }, wired("start>crm>error"), /no port "error"/],
  ["an edge to the trigger", { crm }, wired("start>crm crm>start"), /edges\[1\]/],
  ["a cycle", { a: crm, b: crm, c: crm }, wired("start>a a>b b>c c>a"), /a → b → c → a/],
  ["an edge to its own node", { a: crm }, wired("start>a a>a"), /a → a/],
  ["an unknown name", { crm, a: reads("<<cmr.tier>>") }, {}, /^node a, values.x: .*Did you mean "crm"/],
  ["an unknown optional name", { a: reads("<<nothing?>>") }, {}, /Unknown name/],
  ["an unknown fallback", { a: reads("<<runId ?? nothing>>") }, {}, /Unknown name/],
  ["an inherited name", { a: reads("<<constructor>>") }, {}, /Unknown name/],
  ["an unknown output", { crm, a: reads("<<crm.teir>>") }, {}, /Did you mean "tier"/],
  ["an unknown part of an error", { crm, a: reads("<<crm.error.mesage>>") }, {}, /Did you mean "message"/],
  ["a later node", { a: reads("<<crm.tier>>"), crm }, {}, /not upstream/],
  ["a node in another branch", { crm, a: reads("<<crm.tier>>") }, wired("start>crm start>a"), /not upstream/],
  ["a node that reads itself", { a: reads("<<a.x>>") }, {}, /its own/],
  ["another node's input", { a: values({}, { inputs: { mine: 1 } }), b: reads("<<mine>>") }, {}, /Unknown name/],
  ["a param named as a node", { crm }, withParams({ name: "crm" }), /already the name of a node/],
  ["a variable named as a node", { crm }, { variables: { crm: 1 } }, /already the name of a node/],
  ["a variable named as a param", {}, { ...withParams({ name: "a" }), variables: { a: 1 } }, /name of a param/],
  ["an enum with no options", {}, withParams({ name: "a", type: "enum" }), /params\[0\].options/],
  ["a default of another type", {}, withParams({ name: "a", type: "integer", default: 1.5 }), /params\[0\].default/],
  [
    "a default that nests too deep",
    {},
    withParams({ name: "a", type: "array", default: "[".repeat(201) + "]".repeat(201) }),
    /params\[0\].default/,
  ],
  [
    "a write to an unknown variable",
    { a: values({}, { variables: { cont: 1 } }) },
    { variables: { count: 0 } },
    /"count"/,
  ],
])("refuses %s", (_, steps, options, message) => {
  expect(errorsOf(flowOf(steps, options))).toEqual([expect.stringMatching(message)]);
});

test("refuses a flow with no trigger, with one id twice, or with too many nodes", () => {
  const flow = flowOf({ crm });
  expect(errorsOf({ ...flow, nodes: [], edges: [] })).toEqual([expect.stringContaining("needs a trigger")]);
  expect(errorsOf({ ...flow, nodes: [...flow.nodes, flow.nodes[1]] })).toEqual([expect.stringContaining("Two nodes")]);
  expect(errorsOf(flow, { maxNodes: 1 })).toEqual([expect.stringContaining("the limit is 1")]);
});

test.each([
  ["a node far upstream", { crm, a: reads(1), b: reads("<<crm.tier>> <<crm.error.code>> <<start.raw>>") }, {}],
  ["a dedupe key that reads its own node", {}, { hook: { dedupe: "<<start.headers.x-delivery-id>>" } }],
  ["a node named as a system variable", { runId: reads(1), a: reads("<<runId.x>>") }, {}],
  ["a fraction of a second", { a: get(URL, { timeout: 0.25 }) }, {}],
])("accepts %s", (_, steps, options) => expect(compileFlow(flowOf(steps, options)).problems).toEqual([]));

test("reports every problem with its place, and gives no plan", () => {
  const { problems, plan } = compileFlow(flowOf({ a: get(`${URL}/<<one>>`), b: reads(["<<two>>"]) }));
  expect(plan).toBeUndefined();
  expect(problems).toMatchObject([
    { node: "a", field: ["url"], span: { from: 17, to: 24 } },
    { node: "b", field: ["values", "x", 0], span: { from: 0, to: 7 } },
  ]);
});

describe("secrets", () => {
  const options = {
    ...withParams({ name: "host" }),
    variables: { api: URL, scheme: "https", site: { scheme: "https" }, written: URL },
  };
  const check = (node) =>
    errorsOf(flowOf({ write: values({}, { variables: { written: "<<host>>" } }), node }, options), {
      secrets: [
        { name: "KEY", hosts: [] },
        { name: "BASE", hosts: [] },
      ],
    });
  const signed = (url, more = {}) => get(url, { params: pairs({ key: "<<secrets.KEY>>" }), ...more });
  const REFUSED = expect.arrayContaining([expect.stringContaining("is a secret")]);

  test.each([
    reply('"<<secrets.KEY>>"'),
    reply("<<host ?? secrets.KEY>>"),
    reply("1", { headers: pairs({ "X-Key": "<<secrets.KEY>>" }) }),
    reply("<<key>>", { inputs: { key: "<<secrets.KEY>>" } }),
  ])("are refused in the reply $config", (node) => expect(check(node)).toEqual(REFUSED));

  test.each([
    ["<<start.body.url>>"],
    ["https://<<host>>.api.test/"],
    ["https://api.test:<<host>>/"],
    ["<<api>><<host>>"],
    ["<<host ?? api>>/x"],
    ["<<written>>/x"],
    ["<<variables.written>>/x"],
    ["<<DYNAMIC_INPUT_KEY.url>>"],
    ["<<scheme>>://<<host>>/x"],
    ["<<site.scheme>>://<<host>>/x"],
    ["<<base>>/x", { inputs: { base: "https://<<host>>" } }],
    [URL, { headers: pairs({ Host: "<<host>>" }) }],
  ])("are refused where run data decides the host of %s", (url, more) => {
    expect(check(signed(url, more))).toEqual(REFUSED);
  });

  test.each([
    `${URL}/<<host>>`,
    `${URL}?q=<<host>>`,
    "<<api>>/<<host>>",
    "<<variables.api>>/<<host>>",
    "<<secrets.BASE>>/<<host>>",
    "<<baseUrl>>/hooks/main/<<host>>",
  ])("may go to %s", (url) => expect(check(signed(url))).toEqual([]));

  test("must exist, if the names are known", () => {
    const errors = errorsOf(flowOf({ node: signed(URL) }), { secrets: [{ name: "KEYS", hosts: [] }] });
    expect(errors).toEqual([expect.stringContaining('Did you mean "KEYS"')]);
  });
});

test("a cluster refuses the names that its indexes cannot hold", () => {
  const errors = (length, inCluster) => {
    const name = "n".repeat(length);
    return errorsOf(flowOf({ [name]: { type: "set", config: { state: { [name]: 1 } } } }), { inCluster });
  };
  expect([errors(500, true), errors(501, false)]).toEqual([[], []]);
  expect(errors(501, true)).toEqual(Array(2).fill(expect.stringMatching(/at most 500 characters/)));
});
