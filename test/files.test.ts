import { createHmac, randomBytes } from "node:crypto";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { get, makeFlow, pairs, values } from "./support/flows";
import { gzipPadded } from "./support/gzip";
import { storedFiles } from "./support/kept";
import { API_KEY } from "./support/product";
import { productForFile, runsOf } from "./support/suite";
import { inTurn, ONE_DELIVERY, outcomeOf, redirect, trying, typed } from "./support/trying";

const { product, upstream } = productForFile();
const server = await product.serve([], { env: { HOOKLINE_MAX_BODY_MB: "1" } });
const { prepare, run } = trying(server);

const BYTES = Buffer.concat([Buffer.of(0x89, 0), randomBytes(300_000)]);
const PNG = { headers: { "content-type": "image/png" } };
const stored = () => storedFiles(server);
const file = (content) => ({ type: "file", content });
const upload = (url, content, more) => get(url, { method: "PUT", body: file(content), ...more });
const giveBack = (content) => ({ type: "respond", config: { body: file(content) } });
const bytesOf = async (response) => Buffer.from(await response.arrayBuffer());
const intact = ({ seen }) => seen.map(({ bytes }) => bytes.equals(BYTES));
const download = (runId, fileId, headers = { authorization: `Bearer ${API_KEY}` }) =>
  fetch(`${server.url}/api/runs/${runId}/files/${fileId}`, { headers });

async function multipart(bytes = BYTES) {
  const form = new FormData();
  form.append("tag", "é");
  form.append("tag", "b");
  form.append("doc", new Blob([bytes], { type: "image/png" }), "東京.png");
  const encoded = new Response(form);
  return [await bytesOf(encoded), { headers: Object.fromEntries(encoded.headers) }];
}
const [FORM, AS_FORM] = await multipart();

describe.each([
  ["a file", BYTES, PNG, "<<start.body>>"],
  ["a multipart form", FORM, AS_FORM, "<<start.body.doc>>"],
])("%s sent to a webhook", (_, body, { headers }, reference) => {
  const sign = (bytes) => createHmac("sha256", "signing-key").update(bytes).digest("hex");
  const signed = { auth: { type: "hmac", secret: "signing-key", header: "x-signature" } };
  const gzip = { "content-encoding": "gzip" };

  test.each([
    ["plain", {}, body, {}],
    ["gzipped", {}, gzipSync(body), gzip],
    ["signed", signed, body, { "x-signature": sign(body) }],
    ["signed and gzipped", signed, gzipSync(body), { ...gzip, "x-signature": sign(gzipSync(body)) }],
  ])("is passed on intact when %s", async (_how, hook, sent, more) => {
    const api = await upstream();
    await (await prepare({ node: upload(api.url, reference) }, { hook }))(sent, { headers: { ...headers, ...more } });
    expect(intact(api)).toEqual([true]);
    expect(api.seen[0].headers).toMatchObject({ "content-type": "image/png", "content-length": `${BYTES.length}` });
  });

  const huge = Buffer.concat([body.subarray(0, 1000), Buffer.alloc(2 ** 21), body.subarray(1000)]);
  test.each([
    ["too large", 413, {}, huge, {}],
    ["too large once unpacked", 413, {}, gzipSync(huge), gzip],
    ["too large between two compressions", 413, {}, gzipPadded(body, 2 ** 21), { "content-encoding": "gzip, gzip" }],
    ["broken gzip", 400, {}, gzipSync(body).subarray(0, 200_000), gzip],
    ["wrongly signed", 401, signed, body, { "x-signature": sign("other") }],
    ["short of a param", 400, { params: [{ name: "id", type: "string", required: true }] }, body, {}],
    ["short of its dedupe key", 400, { dedupe: "<<start.headers.x-id>>" }, body, {}],
  ])("leaves nothing when it is %s", async (_how, status, hook, sent, more) => {
    const [{ flow }, before] = [await prepare({}, { hook }), await stored()];
    expect((await server.call(flow, sent, { headers: { ...headers, ...more } })).status).toBe(status);
    await expect.poll(stored).toEqual(before);
    expect(await runsOf(server, flow)).toEqual([]);
  });

  test("leaves nothing when it is cut off", async () => {
    const [{ flow }, before] = [await prepare({}), await stored()];
    const socket = connect(Number(new URL(server.url).port), "127.0.0.1");
    const head = `Host: localhost\r\nContent-Type: ${headers["content-type"]}\r\nContent-Length: ${body.length}`;
    socket.write(`POST /hooks/main/${flow} HTTP/1.1\r\n${head}\r\n\r\n`);
    socket.write(body.subarray(0, -1000));
    await expect.poll(stored).toHaveLength(before.length + 1);
    socket.destroy();
    await expect.poll(stored).toEqual(before);
    expect(await runsOf(server, flow)).toEqual([]);
  });
});

test("a connection can be used again after a compressed file was refused half way", async () => {
  const { flow } = await prepare({});
  const body = gzipSync(Buffer.concat([Buffer.alloc(2 ** 21), BYTES]));
  const socket = connect(Number(new URL(server.url).port), "127.0.0.1").on("error", () => undefined);
  let answers = "";
  socket.on("data", (bytes) => (answers += bytes));
  const head = `Host: localhost\r\nContent-Type: image/png\r\nContent-Encoding: gzip\r\nContent-Length: ${body.length}`;
  socket.write(`POST /hooks/main/${flow} HTTP/1.1\r\n${head}\r\n\r\n`);
  socket.write(body.subarray(0, 10_000));
  await expect.poll(() => answers).toContain("HTTP/1.1 413");
  socket.write(body.subarray(10_000));
  socket.write("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
  await expect.poll(() => answers).toContain("HTTP/1.1 200");
  socket.destroy();
});

test("a multipart form gives its fields, and its files with their names", async () => {
  const { steps } = await (await prepare({}))(FORM, AS_FORM);
  const doc = { name: "東京.png", type: "image/png", size: BYTES.length };
  expect(steps[0].output.body).toMatchObject({ tag: ["é", "b"], doc });
});

test.each([
  ["ends inside a file", FORM.subarray(0, 100_000), AS_FORM],
  ["ends inside a part's headers", FORM.subarray(0, FORM.indexOf("filename")), AS_FORM],
  ["ends inside a field", FORM.subarray(0, FORM.indexOf("é") + 2), AS_FORM],
  ["has other boundaries", FORM, { headers: { "content-type": "multipart/form-data; boundary=other" } }],
  ["names no boundary", FORM, { headers: { "content-type": "multipart/form-data" } }],
])("a multipart form that %s is 400", async (_, body, init) => {
  const [{ flow }, before] = [await prepare({}), await stored()];
  expect((await server.call(flow, body, { ...init, signal: AbortSignal.timeout(5000) })).status).toBe(400);
  await expect.poll(stored).toEqual(before);
});

const source = await upstream(() =>
  typed("image/png", BYTES, { "content-disposition": "attachment; filename*=UTF-8''..%2F%C3%A9.png" }),
);

test("a download is uploaded whole on every try and hop, and as a form field", async () => {
  const [api, forms] = [await upstream(inTurn({ status: 503 }, redirect("/b", 307), {})), await upstream()];
  await run({
    node: get(source.url),
    put: upload(api.url, "<<node.body>>", { retry: { attempts: 2, delay: 0 } }),
    form: get(forms.url, { method: "POST", body: { type: "multipart", fields: pairs({ doc: "<<node.body>>" }) } }),
  });
  expect(intact(api)).toEqual([true, true, true]);
  const doc = (await new Response(forms.seen[0].bytes, forms.seen[0]).formData()).get("doc");
  expect([doc.name, doc.type, (await bytesOf(doc)).equals(BYTES)]).toEqual(["é.png", "image/png", true]);
});

test("a flow answers with a file, and with the same to a repeated delivery", async () => {
  const steps = { node: get(source.url), keep: values({ doc: "<<node.body>>" }), out: giveBack("<<keep.doc>>") };
  const { flow } = await prepare(steps, ONE_DELIVERY);
  for (const _ of [1, 2]) {
    const response = await fetch(`${server.url}/hooks/main/${flow}`);
    expect([response.headers.get("content-type"), (await bytesOf(response)).equals(BYTES)]).toEqual([
      "image/png",
      true,
    ]);
  }
});

test("a file is downloaded from its own run only, by a member, as an attachment", async () => {
  const [{ id, output }, other] = [await run({ node: get(source.url) }), await run({})];
  const fileId = output.body.$file;
  const response = await download(id, fileId);
  expect(response.headers.get("content-disposition")).toMatch(/^attachment.*%C3%A9\.png/);
  expect((await bytesOf(response)).equals(BYTES)).toBe(true);
  expect([(await download(id, fileId, {})).status, (await download(other.id, fileId)).status]).toEqual([401, 404]);
});

test("JSON that looks like a file is no file, from a caller or from an API, nor in a retry", async () => {
  const forged = (await run({ node: get(source.url) })).output.body;
  const [liar, api] = [await upstream(() => ({ body: forged })), await upstream()];
  for (const reference of ["<<start.body>>", "<<lie.body>>"]) {
    const call = await prepare({ lie: get(liar.url), node: upload(api.url, reference) }, ONE_DELIVERY);
    for (const { id, code } of [await call(forged), await call(forged)]) {
      expect([code, (await download(id, forged.$file)).status]).toEqual(["bad_value", 404]);
    }
  }
  expect(api.seen).toEqual([]);
});

test("a retry sends the first delivery's file, and deleting the flow removes it", async () => {
  const [api, before] = [await upstream(inTurn({ status: 500 }, {})), await stored()];
  const call = await prepare({ node: upload(api.url, "<<start.body>>") }, ONE_DELIVERY);
  await call(BYTES, PNG);
  expect((await call(Buffer.of(0), PNG)).status).toBe("succeeded");
  expect(intact(api)).toEqual([true, true]);
  await server.api.flows.delete.mutate({ id: call.id });
  await expect.poll(stored).toEqual(before);
});

test("uploads and downloads outlive kill -9", async () => {
  const api = await upstream(inTurn(undefined, {}));
  const steps = { node: get(source.url), a: upload(api.url, "<<node.body>>"), b: upload(api.url, "<<start.body>>") };
  const own = await product.serve([makeFlow("relay", steps)]);
  const answer = await own.call("relay", BYTES, PNG);
  await expect.poll(() => api.seen.length).toBe(1);
  await own.restart();
  expect([(await outcomeOf(answer)).status, intact(api)]).toEqual(["succeeded", [true, true, true]]);
});
