import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeFlow, reply } from "./support/flows";
import { ON_POSTGRES } from "./support/product";
import { productForFile } from "./support/suite";

const { product, upstream } = productForFile();
const echo = makeFlow("echo", { reply: reply("<<start.body.n>>") });
const broken = makeFlow("broken", { answer: reply("<<strat.body>>"), api: { type: "http", config: { ulr: "" } } });
const file = product.file(echo);
const server = await product.serve([echo]);
const env = { HOOKLINE_URL: server.url };
const hookline = (...args) => product.command(args, env);

/** Exit 2, and one line on stderr alone. */
function expectRefusal({ code, out, err }, text) {
  expect({ code, out, lines: err.trimEnd().split("\n") }).toEqual({
    code: 2,
    out: "",
    lines: [expect.stringContaining(text)],
  });
}

describe("run", () => {
  test("prints the reply alone", async () => {
    expect(await hookline("run", file, "--input", '{"n":9007199254740993}')).toEqual({
      code: 0,
      out: "9007199254740993\n",
      err: "",
    });
  });

  test("reads files with a BOM and CRLF", async () => {
    const windows = (value) => product.file(`\ufeff${JSON.stringify(value, null, 2).replaceAll("\n", "\r\n")}`);
    expect(await hookline("run", windows(echo), "--input", `@${windows({ n: "é" })}`)).toMatchObject({
      code: 0,
      out: '"é"\n',
    });
  });

  test("exits 1 for a failed run, which --json prints", async () => {
    const { code, out, err } = await hookline("run", file, "--input", "{}", "--json");
    expect([code, err]).toEqual([1, expect.stringContaining("start.body.n")]);
    const steps = [
      { node: "start", status: "succeeded", output: { body: {} }, logs: [] },
      { node: "reply", status: "failed" },
    ];
    expect(JSON.parse(out)).toMatchObject({
      flow: "echo",
      mode: "test",
      status: "failed",
      error: { node: "reply", code: "missing_value" },
      steps,
    });
  });

  test.each([
    ["broken input", ["run", file, "--input", "{"], "JSON"],
    ["an absent file", ["run", join(product.root, "absent.json")], "absent.json"],
    ["a file that is not JSON", ["run", product.file("{\n  nope")], "line 2"],
    ["no file", ["run"], "file"],
  ])("refuses %s", async (_, args, text) => expectRefusal(await hookline(...args), text));
});

test("check prints every problem with its file, node and field", async () => {
  expect(await hookline("check", file)).toMatchObject({ code: 0, out: "" });
  const { code, out } = await hookline("check", file, product.file(broken, "broken.json"));
  expect(code).toBe(2);
  expect(out).toMatch(/broken\.json.*answer.*body.*strat.*start/);
  expect(out).toMatch(/broken\.json.*api.*ulr.*url/);
});

describe("runs", () => {
  test("lists runs, newest first, and shows one", async () => {
    const [good, bad] = [await server.call("echo", '{"n":9007199254740993}'), await server.call("echo")];
    expect((await hookline("runs", "list")).out).toMatch(new RegExp(`${bad.id}.*failed.*\n${good.id}.*succeeded`));
    expect(JSON.parse((await hookline("runs", "list", "--status", "failed", "--json")).out)).toMatchObject([
      { id: bad.id },
    ]);
    const { out } = await hookline("runs", "show", good.id);
    expect(JSON.parse(out)).toMatchObject({ id: good.id, flow: "echo", mode: "live", status: "succeeded" });
    expect(out).toContain('"n": 9007199254740993');
  });

  test("refuses an unknown run, a wrong key and a server that is not Hookline", async () => {
    expectRefusal(await hookline("runs", "show", "nope"), "nope");
    expectRefusal(await product.command(["runs", "list"], { ...env, HOOKLINE_API_KEY: "wrong" }), "HOOKLINE_API_KEY");
    const { url } = await upstream(() => ({ status: 502, body: "Bad gateway" }));
    expectRefusal(await product.command(["runs", "list"], { HOOKLINE_URL: url }), url);
  });
});

describe("serve", () => {
  const serve = ({ port = 0, data = product.folder(), more = [], env }) =>
    product.command(["serve", "--port", `${port}`, "--data", data, ...more], env);

  test("--flows publishes all or nothing, and leaves other flows alone", async () => {
    const first = await product.serve([echo]);
    await first.stop();
    const folder = product.folder({ "good.json": makeFlow("good", {}), "broken.json": broken });
    expect(await serve({ data: first.data, more: ["--flows", folder] })).toMatchObject({
      code: 2,
      out: "",
      err: expect.stringContaining("broken.json"),
    });
    const back = await first.restart([makeFlow("added", {})]);
    const answers = await Promise.all(["echo", "added", "good"].map((name) => back.call(name, { n: 1 })));
    expect(answers.map(({ status }) => status)).toEqual([200, 202, 404]);
    expect((await fetch(`${back.url}/healthz`)).status).toBe(200);
  });

  test.each([
    ["a port in use", { port: new URL(server.url).port }, "in use"],
    ["a port that is no number", { port: "http" }, "--port"],
    ["a data folder that is a file", { data: file }, file],
    ["a data folder that cannot be made", { data: join(file, "data") }, file],
    ["a damaged database", { data: product.folder({ "hookline.db": "not a database ".repeat(99) }) }, "hookline.db"],
    ...(ON_POSTGRES ? [] : [["a folder that another server uses", { data: server.data }, "Another Hookline server"]]),
    ...Object.entries({
      HOOKLINE_ENCRYPTION_KEY: "abc",
      HOOKLINE_ALLOW_HOSTS: "http://a/",
      HOOKLINE_PUBLIC_URL: "example.com",
      HOOKLINE_MAX_BODY_MB: "lots",
    }).map(([name, value]) => [`a bad ${name}`, { env: { [name]: value } }, name]),
  ])("refuses %s in one line", async (_, options, text) => expectRefusal(await serve(options), text));
});
