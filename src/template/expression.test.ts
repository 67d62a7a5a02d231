import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { get, pairs, reply, script, values } from "../../test/support/flows";
import { errorsOf, flowOf, planOf } from "../../test/support/unit-flows";
import { renameNode } from "../flow/rename";
import { inputsOf } from "./expression";
import { parseTemplate } from "./parse";

const sources = (template) => parseTemplate(template).map((part) => part.source ?? part.text);

describe("an expression ends at the first >> that follows a complete one", () => {
  test.each([
    ["a<<= 1 >>b>>", ["a", " 1 ", "b>>"]],
    ["<<= 8 >> 1 >>", [" 8 ", " 1 >>"]],
    ["<<=(8 >> 1)>>", ["(8 >> 1)"]],
    ["<<= a ? 8 >> 1 : 0 >>", [" a ? 8 >> 1 : 0 "]],
    ["<p id=<<= '>>' + `>>` + />>/.source >>>", ["<p id=", " '>>' + `>>` + />>/.source ", ">"]],
    ["<<= {a: {b: 1}} >><<= 1 // why >>", [" {a: {b: 1}} ", " 1 // why "]],
    ["x <<= 2;", ["x <<= 2;"]],
  ])("%s", (template, expected) => expect(sources(template)).toEqual(expected));

  test("whatever strings it holds and whatever text is around it", () => {
    const text = fc.string({ unit: fc.constantFrom(..."'\"`\\/)]} \n", ">>", "<<=", "*/"), maxLength: 12 });
    fc.assert(
      fc.property(text, text, (inside, after) => {
        const source = ` [${JSON.stringify(inside)}] `;
        expect(parseTemplate(`<<=${source}>>${after}`)[0]).toMatchObject({ source, fault: undefined });
      }),
    );
  });
});

describe("the check", () => {
  const options = { variables: { rate: 2 }, hook: { params: [{ name: "id", type: "string" }] } };
  const secrets = [
    { name: "KEY", hosts: [] },
    { name: "BOUND", hosts: ["a.test"] },
  ];
  const errors = (expression) =>
    errorsOf(flowOf({ node: values({ v: `<<= ${expression} >>` }), later: values({ a: 1 }) }, options), {
      secrets,
    }).join();

  test.each([
    "start.body.list.map((item, i) => item.n * rate + i).concat(id, variables.rate, state.x)",
    "(({ later, a = rate }) => { const b = a; function f() { return f && b } return later })({})",
    "_.sum([Math.PI, secrets.KEY.length]) + crypto.randomUUID() + { nope: 1 }.nope",
    "Object.keys(start).concat(start[id], start?.['body'])",
  ])("passes %s", (expression) => expect(errors(expression)).toBe(""));

  test.each([
    ["strat.body", 'Unknown name "strat". Did you mean "start"?'],
    ["[1].map((n) => n * rat)", 'Unknown name "rat"'],
    ["[(n) => n, n]", 'Unknown name "n"'],
    ["({ nope })", 'Unknown name "nope"'],
    ["(nope = 1)", 'Unknown name "nope"'],
    ["fetch('x')", 'Unknown name "fetch"'],
    ["start?.bdy.x", 'gives no "bdy"'],
    ["later.a", "not upstream"],
    ["variables.nope", 'no variable "nope"'],
    ["Object.values(secrets)", "Name one secret"],
    ["secrets.NOPE", 'no secret "NOPE"'],
    ["btoa(secrets.BOUND)", "never reaches code"],
    ["1 +", "no JavaScript expression"],
    ["1) + (2", "no JavaScript expression"],
    ["", "no JavaScript expression"],
  ])("refuses %s", (expression, words) => expect(errors(expression)).toContain(words));

  test("follows secrets and run data through an expression", () => {
    const check = (node, more) => errorsOf(flowOf({ node }, more), { secrets }).join();
    expect(check(reply("<<= secrets.KEY.trim() >>"))).toContain("is a secret");
    const headers = pairs({ key: "<<secrets.KEY>>" });
    expect(check(get("<<= start.body.url.trim() >>", { headers }))).toContain("run data");
    expect(
      check(get("https://a.test", { inputs: { k: "<<secrets.BOUND>>" }, headers: pairs({ k: "<<= k.trim() >>" }) })),
    ).toContain("never reaches code");
    expect(check(values({}), { hook: { auth: { type: "token", token: "<<= 'a' >>" } } })).toContain(
      "cannot hold an expression",
    );
  });
});

test("an expression is given what it reads, and no more", () => {
  const body = { a: { n: 1, other: 2 }, list: [{ b: 1 }], whole: { c: 1 }, big: "…" };
  const v =
    "<<= [start.body.a.n, start.body.list[0].b, start.body.list.length, start.body.whole.hasOwnProperty('c'), start.body.no.x, secrets.KEY] >>";
  const [expression] = planOf({ node: values({ v }) }).nodes[1].expressions.settings;
  const scope = { read: (source) => (source === "secret" ? "key" : { body, headers: {} }) };
  expect(inputsOf(expression, scope)).toEqual({
    start: { body: { a: { n: 1 }, list: { 0: { b: body.list[0].b }, length: body.list.length }, whole: body.whole } },
    secrets: { KEY: "key" },
  });
});

test("renaming a node rewrites expressions, and leaves code alone", () => {
  const source = "function main() { return '<<crm.body>>' }";
  const inputs = { v: "<<= [crm.body.crm, { crm }, (crm) => crm, 'crm', resumeUrl.crm] >> <<resumeUrl.crm>>" };
  const { nodes } = renameNode(flowOf({ crm: get("https://a.test"), node: script(source, { inputs }) }), "crm", "shop");
  expect(nodes[2].config).toEqual({
    source,
    inputs: { v: "<<= [shop.body.crm, { crm: shop }, (crm) => crm, 'crm', resumeUrl.shop] >> <<resumeUrl.shop>>" },
  });
});

test.each(["L.length = 1", "L.length--", "[L[5]] = [1]", "({ a: L[5] } = { a: 1 })", "delete L[0]"])(
  "an expression that changes a list, as in %s, is given the list itself",
  (change) => {
    const v = `<<= (${change}, L.length) >>`.replaceAll("L", "start.body");
    const [expression] = planOf({ node: values({ v }) }).nodes[1].expressions.settings;
    expect(inputsOf(expression, { read: () => ({ body: [1, 2] }) })).toEqual({ start: { body: [1, 2] } });
  },
);
