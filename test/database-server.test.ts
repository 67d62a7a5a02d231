import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { KINDS } from "./support/database-kinds";
import { missingDatabase } from "./support/databases";
import { makeFlow, reply } from "./support/flows";
import { ON_POSTGRES } from "./support/product";
import { databasesForFile, failure } from "./support/queries";
import { productForFile } from "./support/suite";

const { product } = productForFile();
const { start, on } = databasesForFile();
const flowOf = (name, connection, query, more = {}) =>
  makeFlow(name, { db: { type: "database", config: { connection, query, ...more } }, reply: reply("<<db.rows>>") });
const builtIn = { type: "sqlite" };

test.skipIf(ON_POSTGRES)("the built-in database outlasts a crash, and is in a backup", async () => {
  const add =
    "create table if not exists seen (n); insert into seen values (<<= start.body.n * 2 >>); select n from seen";
  const first = await product.serve([flowOf("add", builtIn, add, { write: true })]);
  const reply = await first.call("add", { n: 1 });
  expect((await reply.run()).steps[1].request).toMatchObject({
    database: "sqlite",
    statements: [{}, { query: "insert into seen values (?)", values: [2] }, {}],
  });
  const second = await first.restart();
  await second.call("add", { n: 2 });
  const data = join(product.folder(), "copy");
  expect((await product.command(["backup", data, "--data", second.data])).code).toBe(0);
  await second.call("add", { n: 3 });
  expect((await second.stop("SIGTERM")).code).toBe(0);
  expect(KINDS.sqlite.processes(second.pid)).toBe(0);

  const restored = await product.serve([], { data });
  expect((await restored.call("add", { n: 4 })).json()).toEqual([{ n: 2 }, { n: 4 }, { n: 8 }]);
});

test("an expression is bound as its value, and one in a comment is not run", async () => {
  const query = `select <<= 2n ** 53n + 1n >> as big, '<<= "it" + "'s" >>' as text, <<= undefined >> as none
    where 3 in (<<= [1, 2].map((n) => n + 1) >>) -- <<= start.body.a.b >>
    limit <<= (4 >> 1) >>`;
  const { out } = await product.command(["run", product.file(flowOf("sums", builtIn, query))]);
  expect(out.replace(/\s/g, "")).toBe(`[{"big":9007199254740993,"text":"it's","none":null}]`);
});

test("`run` starts with an empty built-in database", async () => {
  const file = product.file(flowOf("once", builtIn, "create table t (n); select 1 as n", { write: true }));
  for (const _ of [1, 2]) expect(JSON.parse((await product.command(["run", file])).out)).toEqual([{ n: 1 }]);
});

test.each([
  ["postgres", Buffer.from("R\0\0\0\x08\0\0\0\x63")],
  ["mysql", Buffer.from("\x01\0\0\0\x0a")],
])("%s: a server that talks nonsense fails the node and no more", async (type, greeting) => {
  const server = createServer((socket) =>
    socket
      .on("error", () => undefined)
      .end(greeting)
      .resume(),
  ).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  expect(await failure(on({ type, host: "127.0.0.1", port: server.address().port }).read("select 1"))).toMatch(
    /^database/,
  );
});

describe.skipIf(missingDatabase("postgres"))("postgres", () => {
  // A cluster's own connection does follow these variables.
  test.skipIf(ON_POSTGRES)("the environment has no say in a connection, and the next host is tried", async () => {
    const database = await start("postgres");
    await on(database.target).write("create table items (name text)");
    await KINDS.postgres.addUser(database, "from-elsewhere");
    const HOME = product.folder({ ".pgpass": "*:*:*:*:from-elsewhere" });
    chmodSync(join(HOME, ".pgpass"), 0o600);
    const env = {
      HOME,
      PGPASSWORD: "from-elsewhere",
      PGUSER: "guest",
      PGDATABASE: "template1",
      PGSSLMODE: "require",
      PGOPTIONS: "-c search_path=other",
      PGREPLICATION: "true",
    };
    const { port } = database;
    const query = "select current_user as me, current_database() as db, current_schema() as schema";
    const server = await product.serve(
      [
        flowOf("plain", { type: "postgres", url: `postgres://127.0.0.2:${port},127.0.0.1:${port}` }, query),
        flowOf("guest", { ...database.target, user: "guest" }, query),
      ],
      { env: { ...env, HOOKLINE_ALLOW_HOSTS: "127.0.0.1,127.0.0.2" } },
    );
    expect((await server.call("plain")).json()).toEqual([{ me: "postgres", db: "postgres", schema: "public" }]);
    expect((await (await server.call("guest")).run()).error.message).toMatch(/asks for a password/);
  });
});
