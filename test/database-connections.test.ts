import { afterAll, describe, expect, test } from "vitest";
import { makeCertificates } from "./support/certificates";
import { missingDatabase } from "./support/databases";
import { values } from "./support/flows";
import { placesHolding } from "./support/kept";
import { API_KEY, ON_POSTGRES } from "./support/product";
import { missing } from "./support/programs";
import { startShop } from "./support/shop";
import { productForFile } from "./support/suite";
import { trying } from "./support/trying";

const PASSWORD = `canary p@ss:/?#%41 "'\\é<<x>>`;

const { product } = productForFile();
const absent = missingDatabase("postgres") || missing("openssl");
const certificates = absent ? undefined : makeCertificates(product.folder());
const [server, postgres] = await Promise.all([product.serve(), absent ? undefined : startShop(PASSWORD, certificates)]);
afterAll(() => postgres?.close());
const { prepare, run } = trying(server);
const { credentials, databases } = server.api;
const put = (name, target, more) => databases.put.mutate({ name, target, ...more });
const tried = (connection) => databases.test.mutate({ connection });
const listed = async (name) => (await credentials.list.query()).databases.find((each) => each.name === name);
const database = (connection, config) => ({ type: "database", config: { connection, ...config } });

function command(input, ...args) {
  const { child, exited } = product.spawn(["databases", ...args], {
    HOOKLINE_URL: server.url,
    HOOKLINE_API_KEY: API_KEY,
  });
  child.stdin.end(input);
  return exited;
}

test.each([
  ["postgres", "postgres://ann:canary@a/b?c#d@db.test/shop", { host: "db.test:5432", user: "ann", database: "shop" }],
  [
    "postgres",
    "postgres://db.test/shop?user=ann&password=x@canary",
    { host: "db.test:5432", user: "ann", database: "shop" },
  ],
  ["mysql", "mysql://ann:canary%40@[::1]:3307", { host: "[::1]:3307", user: "ann" }],
  ["redis", "rediss://:canary@db.test/2", { host: "db.test:6379", db: "2", ssl: {} }],
  ["redis", "redis://canary@db.test", { host: "db.test:6379" }],
  ["mongodb", "mongodb://ann:pw@a.test,b.test:1/?proxyPassword=canary", { host: "a.test:27017,b.test:1", user: "ann" }],
])("of the %s URL %s, only where it points can be read", async (type, url, shown) => {
  await put("shown", { type, url }, { replace: true });
  expect(await listed("shown")).toEqual({
    name: "shown",
    type,
    byUrl: true,
    hasPassword: true,
    shown,
    updatedAt: expect.any(Number),
  });
});

test("one that could not be used is refused, in words that hold none of it", async () => {
  const refusal = (target, name = "bad") => put(name, { type: "postgres", ...target }).catch(({ message }) => message);
  expect(await refusal({ password: "canary" })).toMatch(/Enter the database's host/);
  expect(await refusal({ url: "mysql://ann:canary@db.test" })).toMatch(/^This is not a URL of PostgreSQL(?!.*canary)/);
  expect(await refusal({ url: "postgres://db.test", host: "other.test" })).toMatch(/not both/);
  expect(await refusal({ host: "db.test", port: "x" })).toMatch(/A port is a number/);
  expect(await refusal({ host: "db.test", pasword: "canary" })).toMatch(/nearest known one is "password"/);
  expect(await refusal({ type: "sqlite" })).toMatch(/target.type/);
  expect(await listed("bad")).toBeUndefined();
  await put("taken", { type: "redis", host: "db.test" });
  expect(await refusal({ host: "db.test" }, "taken")).toBe("There is already a database called taken.");
  await expect(tried("nothing")).rejects.toThrow("There is no stored database called nothing.");
});

test("a stranger can do none of it", async () => {
  const { databases: closed } = server.client();
  const target = { type: "redis", host: "127.0.0.1" };
  for (const [procedure, input] of [
    [closed.put, { name: "x", target }],
    [closed.test, { connection: "taken" }],
    [closed.schema, { connection: { type: "sqlite" } }],
  ])
    await expect(procedure.mutate(input)).rejects.toThrow("Sign in");
});

test.skipIf(ON_POSTGRES)("the built-in database's tables are listed", async () => {
  await run({ node: database({ type: "sqlite" }, { query: "create table notes (body text)", write: true }) });
  expect(await databases.schema.mutate({ connection: { type: "sqlite" } })).toMatchObject({
    tables: [{ name: "notes", columns: [{ name: "body" }] }],
  });
});

describe.skipIf(absent)("on PostgreSQL", () => {
  const login = { ...postgres?.target, user: "ann", password: PASSWORD };
  const whoAmI = { query: "select current_user as name" };

  test("a password of any characters signs in, is in no answer and no file, and outlives a restart", async () => {
    await put("shop", login);
    const call = await prepare({ node: database("shop", whoAmI), echo: values({ said: "<<start.body.said>>" }) });
    const first = await call({ said: `it is ${PASSWORD}` });
    expect(first.output.rows).toEqual([{ name: "ann" }]);
    expect(first.steps.at(-1).output).toEqual({ said: "it is ********" });
    const answers = await Promise.all([credentials.list.query(), credentials.uses.query(), tried("shop")]);
    expect(answers[1]).toEqual([
      { kind: "database", name: "shop", flowId: call.id, flow: call.flow, node: "node", live: true },
    ]);
    expect(answers[2].version).toMatch(/^PostgreSQL \d+/);
    expect([
      JSON.stringify([first, answers, server.output]).match(/canary.*/),
      await placesHolding(server, "canary"),
    ]).toEqual([null, []]);
    await server.restart();
    expect((await call({ said: "" })).output.rows).toEqual([{ name: "ann" }]);
  });

  test("a change keeps no password, and it and a deletion reach a published flow at once", async () => {
    await put("moving", login);
    const call = await prepare({ node: database("moving", whoAmI) });
    expect((await call()).status).toBe("succeeded");
    await put("moving", { type: "postgres", ...(await listed("moving")).shown }, { replace: true });
    expect(await listed("moving")).toMatchObject({ hasPassword: false });
    expect((await call()).code).toBe("database");
    await credentials.delete.mutate({ kind: "database", name: "moving" });
    expect((await call()).code).toBe("missing_value");
  });

  test("a test says what is wrong: the password, the certificate, or a host that is not allowed", async () => {
    expect((await tried({ ...login, password: "canary-wrong" })).error).toMatchObject({
      code: "database",
      message: expect.stringMatching(/^(?!.*canary).*password/),
    });
    expect((await tried({ ...login, ssl: true })).error.message).toMatch(/certificate/);
    expect(await tried({ ...login, ssl: { ca: certificates.ca } })).toEqual({ version: expect.any(String) });
    expect((await tried({ ...login, host: "127.0.0.2" })).error).toMatchObject({ code: "blocked", host: "127.0.0.2" });
  });

  test("tables are listed for a node's own connection only where its flow could use the secret", async () => {
    const putSecret = (name, value, hosts) => credentials.putSecret.mutate({ name, value, hosts });
    await Promise.all([
      putSecret("HERE", PASSWORD, ["127.0.0.1"]),
      putSecret("ELSEWHERE", "canary-other", ["db.test"]),
    ]);
    const tablesOf = (own, more) => databases.schema.mutate({ connection: { ...login, ...own }, ...more });
    expect(
      await tablesOf(
        { host: "<<host>>", password: "<<pass>>" },
        { variables: { host: "127.0.0.1" }, inputs: { pass: "<<secrets.HERE>>" } },
      ),
    ).toMatchObject({ tables: [{ name: "orders", columns: [{ name: "id" }, {}, {}, {}] }] });
    for (const [own, more] of [
      [{ password: "<<secrets.ELSEWHERE>>" }],
      [{ password: "<<pass>>" }, { inputs: { pass: "<<secrets.ELSEWHERE>>" } }],
      [{ password: "", user: "<<secrets.ELSEWHERE>>" }],
    ])
      expect((await tablesOf(own, more)).error.message).toMatch(/bound to/);
    const { error } = await tablesOf({ user: "postgres", password: "", database: "<<secrets.HERE>>" });
    expect(error.message).toMatch(/"\*{8}" does not exist/);
  });

  test("a table is named with its schema only where a query needs that", async () => {
    await run({
      node: database(postgres.target, { query: "create schema old; create table old.orders (id int)", write: true }),
    });
    const { tables } = await databases.schema.mutate({ connection: postgres.target });
    expect(tables.map(({ schema }) => schema)).toEqual(["old", undefined]);
  });

  test("the command line sets, lists, tests and deletes", async () => {
    const url = `postgres://ann:${encodeURIComponent(PASSWORD)}@127.0.0.1:${postgres.port}/postgres`;
    const set = await Promise.all([
      command(`${url}\n`, "set", "by_url"),
      command(JSON.stringify({ ...login, password: "canary-wrong" }), "set", "wrong"),
      command('{"password": "canary', "set", "broken"),
    ]);
    const [list, good, bad] = await Promise.all([
      command("", "list"),
      command("", "test", "by_url"),
      command("", "test", "wrong"),
    ]);
    expect([...set, good, bad].map(({ code }) => code)).toEqual([0, 0, 2, 0, 1]);
    expect(list.out).toMatch(new RegExp(`by_url +postgres +ann@127.0.0.1:${postgres.port}/postgres`));
    expect([good.out, bad.err]).toEqual([expect.stringMatching(/^PostgreSQL/), expect.stringMatching(/password/)]);
    expect(JSON.stringify([set, list, bad])).not.toContain("canary");
    await command("", "delete", "by_url");
    expect(await listed("by_url")).toBeUndefined();
  });
});
