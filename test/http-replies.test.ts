import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { get, reply } from "./support/flows";
import { gzipPadded } from "./support/gzip";
import { halfWritten } from "./support/kept";
import { productForFile } from "./support/suite";
import { trying, typed } from "./support/trying";

const { product, upstream } = productForFile();
const server = await product.serve([], { env: { HOOKLINE_MAX_REPLY_MB: "1" } });
const { send, run } = trying(server);
const JSON_TYPE = "application/json";
const hex = (text) => Buffer.from(text, "hex");
const read = async (answer, config) =>
  send((await upstream(typeof answer === "function" ? answer : () => answer)).url, config);
const packed = (encoding, body, type = JSON_TYPE) => typed(type, body, { "content-encoding": encoding });

describe("compression", () => {
  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate", deflateRawSync],
    ["br", brotliCompressSync],
    ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
    ["identity", String],
  ])("%s is undone", async (encoding, pack) => {
    expect((await read(packed(encoding, pack('{"a":"é"}')))).output.body).toEqual({ a: "é" });
  });

  const big = Buffer.alloc(2 ** 23, "a");
  test.each([
    ["plain text", typed("text/plain", big)],
    ["a plain file", typed("image/png", big)],
    ["gzipped text", packed("gzip", gzipSync(big), "text/plain")],
    ["a gzipped file", packed("gzip", gzipSync(big), "image/png")],
    ["a layer between two compressions", packed("gzip, gzip", gzipPadded("{}", big.length))],
  ])("%s past the limit is too large", async (_, answer) => expect((await read(answer)).code).toBe("too_large"));

  test.each([["{}"], [gzipSync("[1, 2, 3]").subarray(0, 15)]])("broken gzip is a bad response", async (body) => {
    expect((await read(packed("gzip", body))).code).toBe("bad_response");
  });
});

test.each([
  ["GBK", typed("text/plain; charset=GBK", hex("d6d0cec4")), "中文"],
  ["Shift_JIS JSON", typed(`${JSON_TYPE}; charset="Shift_JIS"`, hex("5b2293fa967b225d")), ["日本"]],
  ["windows-1252", typed("text/html; charset=windows-1252", hex("80e9")), "€é"],
  ["UTF-16 with a big-endian BOM", typed(`${JSON_TYPE}; charset=utf-16`, hex("feff005b0031005d")), [1]],
  ["JSON with a BOM", typed(JSON_TYPE, "\uFEFF[1]"), [1]],
  ["JSON labelled HTML", typed("text/html", ' {"a":1}'), { a: 1 }],
  ["JSON labelled bytes", typed("application/octet-stream", "[1]"), [1]],
  ["a +json type", typed("application/problem+json", "1"), 1],
  ["a number labelled text", typed("text/plain", "007"), "007"],
  ["text that only starts like JSON", typed("text/plain", "[info] up"), "[info] up"],
  ["an empty 200", typed(JSON_TYPE, ""), null],
  ["an empty file", typed("image/png", ""), null],
  ["an empty gzip reply", packed("gzip", ""), null],
  ["a 204", { status: 204 }, null],
  ["a 304", { status: 304 }, null],
])("%s is read", async (_, answer, body) => {
  expect(await read(answer)).toMatchObject({ status: "succeeded", output: { body } });
});

test.each([["103", (response) => response.writeEarlyHints({ link: "</a>; rel=preload" })]])(
  "an interim %s is passed over",
  async (_, interim) => {
    const { error, output } = await read((_seen, response) => interim(response) ?? { body: [1] });
    expect([error, output.body]).toEqual([undefined, [1]]);
  },
);

test("broken JSON is a bad response, unless the status already says that it failed", async () => {
  expect((await read({ body: "{oops" })).code).toBe("bad_response");
  expect(await read({ status: 502, body: "<html>" })).toMatchObject({ code: "http_status", output: { status: 502 } });
});

test("later nodes get cookies, headers and exact numbers", async () => {
  const headers = { "Set-Cookie": ["a=1; Path=/", "b=x=y"], "X-Twice": ["1", "2"] };
  const api = await upstream(() => ({ headers, body: "[9007199254740993,0.10000000000000000001]" }));
  const out = reply("[<<node.cookies>>,<<node.headers.x-twice>>,<<node.body>>]");
  const { answer } = await run({ node: get(api.url), out });
  expect(answer.text).toBe('[{"a":"1","b":"x=y"},"1, 2",[9007199254740993,0.10000000000000000001]]');
});

describe("responseType", () => {
  test.each([
    ["text", typed(JSON_TYPE, "[1]"), "[1]"],
    ["json", typed("image/png", '"a"'), "a"],
    ["file", typed(JSON_TYPE, "[1]"), { type: JSON_TYPE, size: 3 }],
    ["file", { status: 204 }, null],
  ])("%s overrides the label", async (responseType, answer, body) => {
    expect((await read(answer, { responseType })).output).toMatchObject({ body });
  });

  const xml = (body) => read(typed("text/xml", body), { responseType: "xml" });
  test.each([
    ["entities", "<a>&lt;&#233;&#x1F600;&amp;lt;</a>", "<é😀&lt;"],
    ["thousands of entities", `<a>${"&amp;&#233;".repeat(3000)}</a>`, "&é".repeat(3000)],
    ["CDATA", "<a><![CDATA[<b>&amp;]]></a>", "<b>&amp;"],
    ["attributes", '<a id="007">x</a>', { "@id": "007", $text: "x" }],
    ["big numbers", "<a><n>9007199254740993</n><n>1.10</n></a>", { n: ["9007199254740993", "1.10"] }],
    ["its own charset", Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>', "latin1"), "é"],
  ])("XML with %s", async (_, body, a) => {
    const { error, output } = await xml(body);
    expect([error, output.body]).toEqual([undefined, { a }]);
  });

  test("broken XML is a bad response", async () => expect((await xml("<a><b></a>")).code).toBe("bad_response"));

  test("an external entity is not fetched", async () => {
    const other = await upstream();
    await xml(`<!DOCTYPE a [<!ENTITY x SYSTEM "${other.url}">]><a>&x;</a>`);
    expect(other.seen).toEqual([]);
  });
});

describe("checks", () => {
  const schema = { type: "object", required: ["id"], properties: { id: { type: "integer" } } };
  test.each([
    ['{"id":9007199254740993}', undefined],
    ['{"id":"1"}', "schema"],
    ["{}", "schema"],
    ["", "schema"],
  ])("the schema on %j gives %s", async (body, code) => expect((await read({ body }, { schema })).code).toBe(code));

  test.each([
    [{ body: { ok: true, id: 1 } }, undefined],
    [{ body: { ok: false } }, "unexpected"],
    [{ status: 500, body: { ok: false } }, "http_status"],
  ])("expect on %j gives %s", async (answer, code) => {
    const config = {
      expect: [{ left: "<<node.body.ok>>", op: "equals", right: true }],
      outputs: [{ name: "id", path: "id" }],
    };
    expect(await read(answer, config)).toMatchObject({ code, output: { body: answer.body } });
  });
});

describe.each([
  ["text", { "content-type": JSON_TYPE }, "[1"],
  ["a file", { "content-type": "image/png" }, hex("8900")],
  ["gzip", { "content-type": "image/png", "content-encoding": "gzip" }, gzipSync(hex("8900"), { level: 0 })],
])("%s that never ends", (_, headers, start) => {
  const noneHalfWritten = () => expect.poll(() => halfWritten(server)).toEqual([]);

  test.each([[{}], [{ "content-length": 999 }]])("is a network error when it is cut, with %j", async (length) => {
    const cut = (_seen, response) =>
      void response.writeHead(200, { ...headers, ...length }).write(start, () => response.destroy());
    const { code, output } = await read(cut);
    expect([code, output.body]).toEqual(["network", undefined]);
    await noneHalfWritten();
  });

  test("times out while it drips, and its connection is closed", async () => {
    const api = await upstream((_seen, response) => {
      const timer = setInterval(() => response.write(start), 30);
      response.writeHead(200, headers).on("close", () => clearInterval(timer));
    });
    expect((await send(api.url, { timeout: 0.5 })).code).toBe("timeout");
    await expect.poll(() => api.seen[0].socket.destroyed).toBe(true);
    await noneHalfWritten();
  });
});
