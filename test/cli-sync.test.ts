import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { fromRoot } from "../src/root";
import { get, makeFlow, pairs, reply } from "./support/flows";
import { productForFile } from "./support/suite";

const { product } = productForFile();
const answering = (name, text) => makeFlow(name, { reply: reply(JSON.stringify(text)) });
const textOf = (flow) => JSON.parse(flow.nodes[1].config.body.content);
const read = (folder, file) => JSON.parse(readFileSync(join(folder, file), "utf8"));
const write = (folder, file, flow) => writeFileSync(join(folder, file), JSON.stringify(flow));

async function serve(flows, options?) {
  const server = await product.serve(flows, options);
  const find = async (name) => {
    const { id } = (await server.api.flows.list.query()).find((each) => each.name === name);
    return server.api.flows.get.query({ id });
  };
  const edit = async (name, flow) => {
    const { id, revision } = await find(name);
    await server.api.flows.save.mutate({ id, revision, flow });
  };
  const says = async (name) => textOf((await find(name)).draft);
  return { ...server, find, edit, says, cli: (...args) => product.command(args, { HOOKLINE_URL: server.url }) };
}

test("flows too large for one call are all pulled, and all checked", async () => {
  const names = ["a", "b", "c", "d", "e"];
  const large = (name) => ({ ...answering(name, name), description: name.repeat(200_000) });
  const [server, folder] = [await serve(names.map(large)), product.folder()];
  expect((await server.cli("pull", folder)).out).toBe(names.map((name) => `created ${folder}/${name}.json\n`).join(""));
  write(folder, "d.json", answering("d", "<<nothing>>"));
  const { code, err } = await server.cli("push", folder, "--publish");
  expect([code, err.match(/\w+\.json/g)]).toEqual([2, ["d.json"]]);
});

test("flows move between servers through a folder, byte for byte", async () => {
  const exact = makeFlow("exact", { reply: reply("<<n>>") }, { variables: { n: "BIG" } });
  const [staging, live] = await Promise.all([serve([answering("Orders", "A")]), serve([])]);
  await staging.api.flows.create.mutate({ flow: answering("orders", "a") });
  const source = product.folder({
    "x.json": `\ufeff${JSON.stringify(exact).replace('"BIG"', "9007199254740993")}\r\n`,
  });
  expect(await staging.cli("push", source)).toEqual({ code: 0, out: "created exact\n", err: "" });

  const folder = join(product.folder(), "new");
  expect((await staging.cli("pull", folder)).code).toBe(0);
  expect(readdirSync(folder).sort()).toEqual([".hookline-sync.json", "Orders.json", "exact.json", "orders-2.json"]);
  expect((await live.cli("push", folder, "--publish", "--note", "First")).out).toContain("published orders v1\n");
  expect((await live.call("exact")).text).toBe("9007199254740993");

  await staging.edit("orders", answering("orders", "b"));
  expect((await staging.cli("pull", folder)).out).toBe(`updated ${join(folder, "orders-2.json")}\n`);
  expect((await live.cli("push", folder, "--publish")).out).toBe("updated orders\npublished orders v2\n");
  expect(await live.cli("push", folder, "--publish")).toEqual({ code: 0, out: "", err: "" });
  const copy = product.folder();
  await live.cli("pull", copy);
  for (const file of ["exact.json", "orders-2.json"])
    expect(readFileSync(join(copy, file), "utf8")).toBe(readFileSync(join(folder, file), "utf8"));
});

test("neither side overwrites work that it has not seen", async () => {
  const server = await serve([answering("a", "first"), answering("b", "first")]);
  const stranger = product.folder({ "a.json": answering("a", "other") });
  expect(await server.cli("push", stranger)).toMatchObject({ code: 2, err: expect.stringContaining("never had it") });

  const folder = product.folder();
  await server.cli("pull", folder);
  write(folder, "a.json", answering("a", "mine"));
  write(folder, "b.json", answering("b", "mine"));
  await server.edit("b", answering("b", "theirs"));
  expect(await server.cli("push", folder)).toMatchObject({
    code: 2,
    out: "",
    err: expect.stringMatching(/b\.json.*was changed/),
  });
  expect([await server.says("a"), await server.says("b")]).toEqual(["first", "theirs"]);
  expect(await server.cli("pull", folder)).toMatchObject({
    code: 2,
    out: "",
    err: expect.stringMatching(/a\.json has edits.*\n.*b\.json was left/),
  });
  expect(["a.json", "b.json"].map((file) => textOf(read(folder, file)))).toEqual(["mine", "mine"]);

  expect(await server.cli("push", folder, "--force")).toMatchObject({
    code: 0,
    err: "The draft of b that is overwritten is kept as k1.\n",
  });
  const { id } = (await server.api.flows.list.query()).find(({ name }) => name === "b");
  expect(textOf((await server.api.versions.get.query({ id, version: "k1" })).flow)).toBe("theirs");
  expect([await server.says("a"), await server.says("b")]).toEqual(["mine", "mine"]);
  expect((await server.cli("pull", stranger, "--force")).code).toBe(0);
  expect(textOf(read(stranger, "a.json"))).toBe("mine");

  renameSync(join(folder, "a.json"), join(folder, "any name.JSON"));
  await server.edit("a", answering("renamed", "mine"));
  expect((await server.cli("push", folder)).code).toBe(2);
  expect((await server.cli("pull", folder)).code).toBe(0);
  expect(read(folder, "any name.JSON").name).toBe("renamed");
});

test("one bad file stops a whole push or pull, and is named", async () => {
  const server = await serve([]);
  const good = answering("good", 1);
  const needy = makeFlow("needy", { api: get("https://a.test", { headers: pairs({ key: "<<secrets.KEY>>" }) }) });
  const refusal = (words) => ({ code: 2, out: "", err: expect.stringMatching(words) });
  const beside = (file, content) => product.folder({ "good.json": good, [file]: content });
  const outcomes = await Promise.all([
    server.cli("push", beside("x.json", needy), "--publish"),
    server.cli("push", beside("x.json", good)),
    server.cli("push", beside("x.json", answering("no name", 1))),
    server.cli("pull", beside("x.json", "<<<<<<< HEAD")),
    server.cli("push", beside(".hookline-sync.json", "<<<<<<< HEAD")),
    server.cli("push", product.folder()),
  ]);
  expect(outcomes).toEqual(
    [
      /x\.json.*no secret "KEY"/,
      /also called "good"/,
      /x\.json: name/,
      /x\.json.*line 1/,
      /sync\.json cannot be read/,
      /no \.json file/,
    ].map(refusal),
  );
  expect(await server.api.flows.list.query()).toEqual([]);
  expect((await server.cli("push", beside("x.json", needy))).out).toBe("created good\ncreated needy\n");
});

describe("the JSON Schema", async () => {
  const schema = JSON.parse((await product.command(["schema"])).out);
  const fits = addFormats(new Ajv({ strictTypes: false, validateFormats: false })).compile(schema);

  test("is the same from a server, and fits every flow of the project", async () => {
    expect(await (await fetch(`${(await serve([])).url}/flow.schema.json`)).json()).toEqual(schema);
    for (const folder of ["examples", "bench/flows"].map(fromRoot)) {
      for (const file of readdirSync(folder))
        expect([file, fits(read(folder, file)), fits.errors]).toEqual([file, true, null]);
    }
  });

  test("can be named in a file", async () => {
    const flow = { $schema: "./flow.schema.json", ...answering("a", 1) };
    expect([fits(flow), (await product.command(["check", product.file(flow, "a.json")])).code]).toEqual([true, 0]);
  });

  test.each([
    { type: "htp" },
    get("https://a.test", { timeot: 1 }),
    get("https://a.test", { timeout: "1" }),
    get("https://a.test", { method: "FETCH" }),
    get("https://a.test", { auth: { type: "bearer", tokn: "" } }),
    { type: "set", config: { values: [] } },
    { type: "database", config: { connection: { type: "oracle" } } },
  ])("refuses %j", (node) => expect(fits(makeFlow("a", { node }))).toBe(false));
});
