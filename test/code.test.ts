import { describe, expect, test } from "vitest";
import { get, makeFlow, pairs, post, reply, script, values } from "./support/flows";
import { placesHolding } from "./support/kept";
import { productForFile, statuses } from "./support/suite";
import { trying } from "./support/trying";

const { product, upstream } = productForFile();
const server = await product.serve([], { env: { TZ: "Asia/Tokyo" } });
const { prepare, run } = trying(server);
const { credentials, runs } = server.api;
const inputs = { x: "<<start.body.x?>>" };
const result = reply("<<node.result>>");

describe("a code node", () => {
  test("gets its inputs, and gives its result, its outputs and its logs", async () => {
    const source = "async function main({ x, gone = 'default' }) { console.log('got', x); return { n: x + 2n, gone } }";
    const outputs = [{ name: "n", path: "n" }];
    const node = script(source, { inputs: { ...inputs, gone: "<<start.body.gone?>>" }, outputs });
    const { answer, step } = await run(
      { node, reply: reply("[<<node.result>>,<<node.n>>]") },
      '{"x":9007199254740993}',
    );
    expect(answer.text).toBe('[{"n":9007199254740995,"gone":"default"},9007199254740995]');
    expect(step.logs).toEqual(["got 9007199254740993n"]);
  });

  test("stores a long result whole, with its digits", async () => {
    const node = script("const main = () => Array.from({ length: 5000 }, (_, n) => ({ n, big: 2n ** 64n }))");
    const { output } = await run({ node });
    expect(output.result).toHaveLength(5000);
    expect([output.result[4999].n, String(output.result[4999].big)]).toEqual([4999, "18446744073709551616"]);
  });

  test("gives null for nothing, and is not in the server's time zone", async () => {
    expect((await run({ node: script("function main() {}") })).output).toEqual({ result: null, artifacts: [] });
    const node = script("const main = () => new Date(0).getHours()");
    expect((await run({ node })).output.result).toBe(0);
    expect((await run({ node }, {}, { timezone: "Europe/Paris" })).output.result).toBe(1);
  });

  test("leaves by its error port, with the line", async () => {
    const node = script("function main() {\n  throw new Error('no');\n}");
    const wires = [
      ["start", "node"],
      ["node", "reply", "error"],
    ];
    const { answer } = await run({ node, reply: reply("<<node.error>>") }, {}, { wires });
    expect(answer.json()).toEqual({ code: "code_error", message: "Error at line 2: no", line: 2 });
  });

  test("that spins is stored and acknowledged meanwhile, and stops when its run is cancelled", async () => {
    const node = script("function main({ x }) { while (x); return 1 }", { inputs, timeout: 600 });
    for (const steps of [{ node }, { early: reply("1"), node }]) {
      const { flow } = await prepare(steps);
      const { id } = await server.call(flow, { x: true });
      await expect.poll(async () => (await runs.get.query({ id })).status).toBe("running");
      await runs.cancel.mutate({ id });
      expect(statuses(await server.ended(id)).node).toBe("cancelled");
    }
  });

  test("is run again after a crash", async () => {
    const api = await upstream();
    const node = script("const main = () => new Promise((done) => setTimeout(done, 500, 7))");
    const first = await product.serve([makeFlow("slow", { node, tell: get(`${api.url}/<<= node.result * 6 >>`) })]);
    const { id } = await first.call("slow");
    expect((await (await first.restart()).ended(id)).status).toBe("succeeded");
    expect(api.paths()).toContain("/42");
  });

  test("runs from the command line, where a fault in it is a warning first", async () => {
    const file = (source) => product.file(makeFlow("f", { node: script(source, { inputs }), reply: result }), "f.json");
    const good = await product.command(["run", file("const main = ({ x }) => x * 2"), "--input", '{"x":21}']);
    expect(good).toEqual({ code: 0, out: "42\n", err: "" });
    const bad = await product.command(["run", file("function main() {\n  1 +\n}")]);
    expect([bad.code, bad.err]).toEqual([
      1,
      expect.stringMatching(/Unexpected token, at line 3.*code_error: SyntaxError at line 3/s),
    ]);
  });
});

describe("secrets", () => {
  test("are masked in logs and errors, one of several lines too", async () => {
    await credentials.putSecret.mutate({ name: "PEM", value: "canary-line-one\ncanary-line-two", hosts: [] });
    const node = script("function main({ x }) { console.log('key', x); throw new Error(x) }", {
      inputs: { x: "<<secrets.PEM>>" },
    });
    const { step } = await run({ node });
    expect([step.logs, step.error.message]).toEqual([
      [expect.stringMatching(/^key /)],
      expect.stringContaining("line 1"),
    ]);
    expect(await placesHolding(server, "canary-line")).toEqual([]);
  });

  test("leave no part where a log or an error is cut, and are masked whatever ends their lines", async () => {
    await credentials.putSecret.mutate({ name: "TORN", value: "canary-torn-first\r\ncanary-torn-second", hosts: [] });
    const printing = (body) => ({
      node: script(`function main({ x }) { ${body} }`, { inputs: { x: "<<secrets.TORN>>" }, limits: { outputKb: 1 } }),
    });
    for (const body of [
      "console.log(x)",
      ...[990, 1009, 1013].map((length) => `console.log(" ".repeat(${length}) + x)`),
      ...[3950, 3971].map((length) => `throw new Error(" ".repeat(${length}) + x)`),
    ]) {
      const { step } = await run(printing(body));
      expect(JSON.stringify([step.logs, step.error])).not.toContain("canary");
    }
    expect(await placesHolding(server, "canary-torn")).toEqual([]);
  });

  test("that are bound never reach code: not after the check, nor by a detour", async () => {
    const api = await upstream(({ headers }) => ({ body: { key: headers.key } }));
    const secret = { name: "LATER", value: "canary-bound-later", replace: true };
    await credentials.putSecret.mutate({ ...secret, hosts: [] });
    const echo = get(api.url, { headers: pairs({ key: "<<secrets.LATER>>" }) });
    const flows = await Promise.all([
      prepare({ node: script("const main = () => 1", { inputs: { x: "<<secrets.LATER>>" } }) }),
      prepare({ node: values({ v: "<<= secrets.LATER.length >>" }) }),
      prepare({ echo, node: script("const main = () => 1", { inputs: { x: "<<echo.body>>" } }) }),
      prepare({ echo, node: values({ v: "<<= echo.body.key.length >>" }) }),
    ]);
    const codes = () => Promise.all(flows.map(async (again) => (await again()).code));
    expect(await codes()).toEqual(Array(4).fill(undefined));
    await credentials.putSecret.mutate({ ...secret, hosts: [new URL(api.url).host] });
    expect(await codes()).toEqual(Array(4).fill("blocked"));
  });
});

describe("an expression", () => {
  test("is encoded for its place, and undefined is absent", async () => {
    const api = await upstream();
    const body = `{"tags":"<<= start.body.tags.join('>>') >>","n":<<= start.body.n + 1n >>,"gone":<<= start.body.no >>}`;
    const node = post(`${api.url}/<<= path.split("/") >>`, body, {
      inputs: { path: "<<= 'x/' + start.body.tags[1] >>" },
    });
    await run({ node }, '{"tags":["a\\"","b c"],"n":9007199254740993}');
    expect(api.seen).toMatchObject([{ url: "/x/b%20c", text: '{"tags":"a\\">>b c","n":9007199254740994}' }]);
  });

  test("that fails names itself, and nothing is sent", async () => {
    const api = await upstream();
    const { error } = await run({ node: get(`${api.url}/<<= start.body.a.b >>`) });
    expect([error.code, error.message, api.seen]).toEqual([
      "code_error",
      "<<= start.body.a.b >> failed. TypeError: cannot read property 'b' of undefined",
      [],
    ]);
  });

  test("fails only if it is read, so one condition can guard the next", async () => {
    const when = [
      { left: "<<start.body.a>>", op: "notEmpty" },
      { left: "<<= start.body.a.trim() >>", op: "equals", right: "x" },
    ];
    const again = await prepare({ node: { type: "branch", config: { cases: [{ port: "yes", when }] } } });
    expect([(await again({})).step.port, (await again({ a: " x " })).step.port]).toEqual(["else", "yes"]);
  });

  test("finds the outputs of a skipped node absent", async () => {
    const pick = { type: "branch", config: { cases: [{ port: "yes", when: [{ left: 1, op: "equals", right: 2 }] }] } };
    const node = values({ n: "<<= other.n ?? 5 >>", ran: "<<= !!other && other.n >>" });
    const wires = [
      ["start", "pick"],
      ["pick", "other", "yes"],
      ["pick", "node", "else"],
      ["other", "node"],
    ];
    expect((await run({ pick, other: values({ n: 1 }), node }, {}, { wires })).output).toEqual({ n: 5, ran: false });
  });

  test("has a value of its own in each place", async () => {
    const { output } = await run({
      node: values({ a: "<<= crypto.randomUUID() >>", b: "<<= crypto.randomUUID() >>" }),
    });
    expect(output.a).not.toBe(output.b);
  });

  test.each([
    [{ items: "<<= _.range(3) >>", concurrency: 3 }],
    [{ until: [{ left: "<<= inner.n > 3 >>", op: "equals", right: true }] }],
  ])("works in a loop, before it and after each turn: %j", async (config) => {
    const node = { type: "loop", config: { ...config, collect: "<<= inner.n + 1 >>" } };
    const wires = [
      ["start", "node"],
      ["node", "inner", "each"],
    ];
    const { output } = await run({ node, inner: values({ n: "<<= node.index * 2 >>" }) }, {}, { wires });
    expect(output.results).toEqual([1, 3, 5]);
  });

  test("gives a loop the same items after a crash", async () => {
    const api = await upstream(({ url }) => ({ body: { url } }));
    const steps = {
      node: {
        type: "loop",
        config: { items: "<<= _.times(2, crypto.randomUUID) >>", collect: "<<= ask.body.url === '/' + node.item >>" },
      },
      ask: get(`${api.url}/<<node.item>>`),
      rest: { type: "wait", config: { seconds: "<<= node.index / 2 >>" } },
      tell: get(`${api.url}/all/<<= node.results.join() >>`),
    };
    const wires = [
      ["start", "node"],
      ["node", "ask", "each"],
      ["ask", "rest"],
      ["node", "tell"],
    ];
    const first = await product.serve([makeFlow("looping", steps, { wires })]);
    const { id } = await first.call("looping");
    await expect.poll(() => api.seen.length, { timeout: 30_000 }).toBeGreaterThan(1);
    expect((await (await first.restart()).ended(id)).status).toBe("succeeded");
    expect(decodeURIComponent(api.paths().at(-1))).toBe("/all/true,true");
  });

  test("can check a node's own reply and outputs", async () => {
    const api = await upstream(({ url }) => ({ body: { list: url === "/1" ? [1] : [] } }));
    const expected = [{ left: "<<= node.items.length + node.status >>", op: "equals", right: 201 }];
    const again = await prepare({
      node: get(`${api.url}/<<start.body.x>>`, { outputs: [{ name: "items", path: "list" }], expect: expected }),
    });
    expect([(await again({ x: 1 })).code, (await again({ x: 0 })).code]).toEqual([undefined, "unexpected"]);
  });

  test("can be a dedupe key", async () => {
    const again = await prepare({ reply: reply("1") }, { hook: { dedupe: "<<= start.body.id?.toLowerCase() >>" } });
    const [first, second, other] = [await again({ id: "A" }), await again({ id: "a" }), await again({ id: "b" })];
    expect([second.id === first.id, other.id === first.id]).toEqual([true, false]);
    expect((await server.call(again.flow, {})).status).toBe(400);
  });

  test("can say how long to wait", async () => {
    const node = { type: "wait", config: { until: "<<= new Date(Date.now() + 50) >>" } };
    expect((await run({ node, reply: reply("<<= 6 * 7 >>") })).answer.text).toBe("42");
  });
});
