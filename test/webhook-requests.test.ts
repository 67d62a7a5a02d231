import { once } from "node:events";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { range } from "lodash-es";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { makeFlow, reply } from "./support/flows";
import { productForFile, runsOf } from "./support/suite";

const { product } = productForFile();
const params = [
  { name: "id", type: "integer", required: true },
  { name: "rush", type: "boolean", default: false },
  { name: "size", type: "enum", options: ["s", "m"] },
];
const server = await product.serve([
  makeFlow("echo", { reply: reply("<<start.body>>") }),
  makeFlow("parts", { reply: reply("[<<start.method>>, <<start.query>>, <<start.headers.x-a>>, <<start.raw?>>]") }),
  makeFlow(
    "typed",
    { reply: reply('{"id":<<id>>,"rush":<<rush>>,"size":<<size>>,"rest":<<DYNAMIC_INPUT_KEY>>}') },
    { hook: { params } },
  ),
  makeFlow("told", {}),
  makeFlow("strict", {}, { hook: { methods: ["POST", "PUT"] } }),
]);
const send = (type, body, more = {}) => server.call("echo", body, { headers: { "content-type": type, ...more } });
const JSON_TYPE = "application/json";
const FORM = "application/x-www-form-urlencoded";
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

describe("bodies", () => {
  test("long JSON, which is read in pieces, is answered, shown and refused as short JSON is", async () => {
    const rows = Array.from({ length: 30_000 }, (_, n) => ({ n, text: `"é😀\\],${n}`, more: [null] }));
    const body = JSON.stringify({ rows });
    const answer = await send(JSON_TYPE, body.replace("{", '{"id":9007199254740993,'));
    expect(answer.text.replace('"id":9007199254740993,', "") === body).toBe(true);
    const [start, end] = (await answer.run()).steps;
    expect(String(start.output.body.id)).toBe("9007199254740993");
    expect(JSON.stringify({ rows: start.output.body.rows }) === body && end.output.body === answer.text).toBe(true);

    const refused = await send(JSON_TYPE, `${body.slice(0, -2)},\n]}`);
    expect([refused.status, refused.json().error.message]).toEqual([400, expect.stringContaining("line 2, column 1")]);
  });

  test.each([
    ["JSON", JSON_TYPE, '{"a":[1,"é"]}', { a: [1, "é"] }],
    ["a JSON scalar", JSON_TYPE, "false", false],
    ["a +json type", "application/vnd.api+json", '"a"', "a"],
    ["JSON with a BOM", JSON_TYPE, '\ufeff{"a":1}', { a: 1 }],
    ["UTF-16 that only its BOM declares", "text/csv", Buffer.from("\ufeffa\té", "utf16le"), "a\té"],
    ["UTF-16", `${JSON_TYPE}; charset=utf-16le`, Buffer.from('\ufeff{"a":"é"}', "utf16le"), { a: "é" }],
    ["Latin-1", "text/plain; charset=ISO-8859-1", Buffer.from("café", "latin1"), "café"],
    ["a form", FORM, "a=1&a=2&b=x+%C3%A9", { a: ["1", "2"], b: "x é" }],
    ["a form in Latin-1", `${FORM}; charset=iso-8859-1`, "a=caf%E9", { a: "café" }],
    ["JSON labelled as a form", FORM, '{"a":"b=c&d"}', { a: "b=c&d" }],
    ["JSON labelled as text", "text/plain", "[1]", [1]],
    ["text that spells a number", "text/plain", "12", "12"],
    ["text that is nearly JSON", "text/plain", '{"a":', '{"a":'],
    ["text that looks like a reference", "text/plain", "<<runId>>", "<<runId>>"],
    ["nothing", JSON_TYPE, "", null],
  ])("reads %s", async (_, type, body, expected) => {
    expect((await send(type, body)).json()).toEqual(expected);
  });

  test("reads gzip", async () => {
    expect((await send(JSON_TYPE, gzipSync("[1]"), { "content-encoding": "gzip" })).json()).toEqual([1]);
  });

  test("keeps a key named __proto__ as data", async () => {
    expect((await send(JSON_TYPE, '{"__proto__":{"a":1}}')).text).toBe('{"__proto__":{"a":1}}');
  });

  test("gives the method, the query, the headers and the raw text", async () => {
    const answer = await server.call("parts?q=1&q=2&r=a+b", '{ "a" : 1.0 }', {
      method: "PUT",
      headers: { "X-A": "b" },
    });
    expect(answer.json()).toEqual(["PUT", { q: ["1", "2"], r: "a b" }, "b", '{ "a" : 1.0 }']);
  });

  test("takes JSON nested 200 deep", async () => {
    const answer = await send(JSON_TYPE, nested(200));
    expect(answer.text).toBe(nested(200));
    expect((await answer.run()).status).toBe("succeeded");
  });

  test.each([
    ["broken JSON", '{"a":', {}, 400],
    ["JSON nested 201 deep", nested(201), {}, 400],
    ["broken gzip", "[1]", { "content-encoding": "gzip" }, 400],
    ["more than 16 MB", Buffer.alloc(2 ** 24 + 1, " "), {}, 413],
    ["gzip that grows past 16 MB", gzipSync(Buffer.alloc(2 ** 24 + 1, " ")), { "content-encoding": "gzip" }, 413],
  ])("refuses %s and starts no run", async (_, body, headers, status) => {
    const answer = await server.call("strict", body, { headers });
    expect(answer.status).toBe(status);
    expect(answer.json()).toEqual({ error: { code: expect.any(String), message: expect.any(String) } });
    expect(await runsOf(server, "strict")).toEqual([]);
  });
});

describe.each(["alone", "beside an open request"])("callers that come %s", (company) => {
  const { port } = new URL(server.url);
  const wire = (flow, type, body, length = body.length) =>
    `POST /hooks/main/${flow} HTTP/1.1\r\nHost: a\r\nContent-Type: ${type}\r\nContent-Length: ${length}\r\n\r\n${body}`;
  const open = () =>
    connect(port, "127.0.0.1")
      .on("error", () => undefined)
      .resume();
  const countOf = async (flow) => (await runsOf(server, flow)).length;
  beforeEach(async () => {
    if (company === "alone") return undefined;
    const unfinished = open();
    await new Promise((resolve) => unfinished.write(wire("told", "text/plain", "", 1), resolve));
    return () => unfinished.destroy();
  });

  test("each of a burst gets its own answer, whatever its size", async () => {
    const bodies = range(60).map((n) => `${n} `.repeat([0, 1, 500, 20_000, 100_000][n % 5]));
    const answers = await Promise.all(bodies.map((body) => send("text/plain", body)));
    expect(
      answers.filter(({ status, text }, n) => status !== 200 || text !== JSON.stringify(bodies[n] || null)),
    ).toEqual([]);
  });

  test.each([
    ["nothing", "text/plain", ""],
    ["text", "text/plain", "hi"],
    ["a file", "application/pdf", "%PDF"],
    ["a large file", "application/pdf", "%PDF".repeat(100_000)],
    ["a form", "multipart/form-data; boundary=b", '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--b--'],
  ])("one that sends %s and hangs up starts its run, unless it was cut off", async (_, type, body) => {
    const before = await countOf("told");
    await once(open().end(wire("told", type, body, body.length + 1)), "close");
    await Promise.all(range(20).map(() => once(open().end(wire("told", type, body)), "close")));
    await expect.poll(() => countOf("told")).toBe(before + 20);
  });

  const expectInOrder = async (before, count) => {
    await expect.poll(() => countOf("parts")).toBe(before + count);
    const latest = (await runsOf(server, "parts")).slice(0, count).reverse();
    const runs = await Promise.all(latest.map(({ id }) => server.api.runs.get.query({ id })));
    expect(runs.map(({ steps }) => Number(steps[0].output.query.n))).toEqual(range(count));
  };

  test.each([2, 5, 11])("%i that each bring a connection start their runs in order", async (count) => {
    const before = await countOf("parts");
    process.kill(server.pid, "SIGSTOP");
    try {
      for (const n of range(count))
        await new Promise((resolve) => open().end(wire(`parts?n=${n}`, "text/plain", "hi"), resolve));
    } finally {
      process.kill(server.pid, "SIGCONT");
    }
    await expectInOrder(before, count);
  });

  test("requests that follow each other on one connection start their runs in order", async () => {
    const before = await countOf("parts");
    const socket = open();
    onTestFinished(() => socket.destroy());
    socket.write(
      range(20)
        .map((n) => wire(`parts?n=${n}`, "text/plain", n % 3 ? "hi" : ""))
        .join(""),
    );
    await expectInOrder(before, 20);
  });
});

describe("params", () => {
  test("come from the body, else the query, converted and with their defaults", async () => {
    const answer = await server.call("typed?id=2&size=m", { id: "1", other: 3 });
    expect(answer.json()).toEqual({ id: 1, rush: false, size: "m", rest: { other: 3 } });
    const queried = await server.call("typed?id=9007199254740993&rush=true", null, { method: "GET" });
    expect(queried.text).toBe('{"id":9007199254740993,"rush":true,"rest":{}}');
  });

  test.each([
    [{}, "id"],
    [{ id: "007" }, "id"],
    [{ id: 1.5 }, "id"],
    [{ id: 1, rush: "yes" }, "rush"],
    [{ id: 1, size: "xl" }, "size"],
  ])("%j is 400, naming %s", async (body, name) => {
    const answer = await server.call("typed", body);
    expect([answer.status, answer.id]).toEqual([400, null]);
    expect(answer.json().error.message).toMatch(new RegExp(`\\b${name}\\b`));
  });
});

test("an unknown flow or team is 404, and a wrong method 405", async () => {
  for (const name of ["nope", "../other/echo", "echo/more"]) {
    const answer = await server.call(name);
    expect([answer.status, answer.json().error.code]).toEqual([404, "not_found"]);
  }
  const wrong = await server.call("strict", null, { method: "GET" });
  expect([wrong.status, wrong.headers.get("allow")]).toEqual([405, "POST, PUT"]);
});
