import { once } from "node:events";
import { createServer } from "node:net";
import { beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Guard } from "../src/net/guard";
import { makeCertificates } from "./support/certificates";
import { KINDS } from "./support/database-kinds";
import { missingDatabase } from "./support/databases";
import { EXPLORING } from "./support/exploring";
import { makeFlow } from "./support/flows";
import { API_KEY, ON_POSTGRES } from "./support/product";
import { missing } from "./support/programs";
import { databasesForFile, failure } from "./support/queries";
import { startRelay } from "./support/relay";
import { productForFile, publish, runsOf } from "./support/suite";

const { start, node, net, databases } = databasesForFile();
const hasty = databasesForFile({ idleMs: 50 });
const { product } = productForFile();
const PASSWORD = `p@ss: w/ö#r'd?"\\%[]&`;
const AWKWARD = `'"\\; -- <<x>> {{x}} $1 ? \r\n é😀`;

const certificates = missing("openssl") ? undefined : makeCertificates(product.folder());
let hookline = await product.serve();
await hookline.api.credentials.putSecret.mutate({ name: "BOUND", value: "bound-elsewhere", hosts: ["other.test"] });
let flows = 0;

/** Publishes a flow of one database node, and gives its name. */
async function published(config) {
  const name = `flow${flows++}`;
  await publish(hookline, makeFlow(name, { db: { type: "database", config } }));
  return name;
}

/** Publishes a tool of one database node. `call` gives what its caller gets, and the id of its run. */
async function publishedTool(config, name = `tool${flows++}`) {
  const id = await publish(hookline, { format: "hookline/1", kind: "tool", name, node: { type: "database", config } });
  async function call(args = {}) {
    const response = await fetch(`${hookline.url}/tools/main/${name}`, {
      method: "POST",
      headers: { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" },
      body: JSON.stringify(args),
    });
    return { run: response.headers.get("x-hookline-run"), got: await response.json() };
  }
  return { id, name, call };
}

for (const [type, kind] of Object.entries(KINDS)) {
  describe.skipIf(missingDatabase(type) || !certificates || (ON_POSTGRES && type === "sqlite"))(type, () => {
    const remote = test.skipIf(type === "sqlite");
    const db = {};
    const ask = (config, options?, on = node) => on({ connection: db.target, ...config }, options);
    const add = (name, more?) => ask({ ...kind.add, ...more }, { body: { name } });
    const namesIn = (output) => kind.names(output[type === "redis" ? "result" : "rows"]);
    const names = async (more?) => namesIn(await ask({ ...kind.all, ...more }));
    const running = (parent = process.pid) => kind.running(db, parent);
    const relayed = async () => {
      const relay = await startRelay(db.port);
      onTestFinished(relay.close);
      return { relay, connection: { ...db.target, port: relay.port } };
    };

    beforeAll(async () => {
      // Redis takes either TLS or none on a port.
      Object.assign(db, await start(type, { certificates: type === "redis" ? undefined : certificates }));
      await ask(kind.setUp);
    });
    beforeEach(() => ask(kind.clear));

    test("a value is data, on its way in and in a search", async () => {
      await add(AWKWARD);
      await add("other");
      expect(await names()).toEqual([AWKWARD, "other"]);
      expect(namesIn(await ask(kind.find, { body: { name: AWKWARD } }))).toEqual([AWKWARD]);
    });

    test("without write, nothing is written", async () => {
      await add("kept");
      expect(await failure(add("new", { write: false }))).toMatch(/^read_only/);
      expect(await failure(ask({ ...kind.clear, write: false }))).toMatch(/^read_only/);
      expect(await names()).toEqual(["kept"]);
    });

    test("rows past maxRows fail the node, and rows past a limit are cut", async () => {
      for (const name of "abc") await add(name);
      expect(await failure(names({ maxRows: 2 }))).toMatch(/^too_large: .*maxRows/);
      expect(await ask({ ...kind.all, maxRows: 3 })).toMatchObject({ rowCount: 3, truncated: false });
      expect(await ask({ ...kind.all, limit: 3 })).toMatchObject({ rowCount: 3, truncated: false });
      expect(await ask({ ...kind.all, limit: 2 })).toMatchObject({ rowCount: 2, truncated: true });
      expect(await names({ limit: 2 })).toEqual(["a", "b"]);
    });

    test("a result of too many bytes fails, and the next query does not", async () => {
      await add("x".repeat(300_000));
      expect(await failure(ask(kind.all, { maxReplyBytes: 2 ** 17 }))).toMatch(/^too_large: .*MB/);
      expect(await names()).toHaveLength(1);
    });

    test("the database's error is told, and the next query works", async () => {
      expect(await failure(ask(kind.broken))).toMatch(/^database: .*(absent|arguments)/);
      expect(await names()).toEqual([]);
    });

    test("a timeout stops the query on the server", async () => {
      expect(await failure(ask({ ...kind.slow, timeout: 0.5 }))).toMatch(/^timeout/);
      await expect.poll(running).toBe(0);
    });

    test("a cancel stops the query on the server, and others do not wait for it", async () => {
      // The server has a built-in database of its own.
      if (type === "sqlite")
        await (await hookline.call(await published({ connection: db.target, ...kind.setUp }))).run();
      const flow = await published({ connection: db.target, ...kind.slow, timeout: 120 });
      const slow = await hookline.call(flow);
      await expect.poll(() => running(hookline.pid)).toBe(1);
      const quick = await hookline.call(await published({ connection: db.target, ...kind.all }));
      expect((await quick.run()).status).toBe("succeeded");
      await hookline.api.runs.cancel.mutate({ id: slow.id });
      expect((await slow.run()).status).toBe("cancelled");
      await expect.poll(() => running(hookline.pid)).toBe(0);
    });

    test("it names its version", async () =>
      expect((await databases.test("team", db.target)).version).toMatch(kind.version));

    test("many queries at once share few connections, which close when idle", async () => {
      const { relay, connection } = type === "sqlite" ? { connection: db.target } : await relayed();
      const before = kind.processes?.(process.pid);
      const open = () => relay?.open.size ?? kind.processes(process.pid) - before;
      const query = type === "sqlite" ? { query: "select 1" } : kind.all;
      const all = Array.from({ length: 100 }, () => ask({ ...query, connection, timeout: 60 }, {}, hasty.node));
      await Promise.race(all);
      const early = open();
      await Promise.all(all);
      // A MongoDB client also has a connection that watches the server.
      expect(relay?.most ?? early).toBeLessThanOrEqual(type === "mongodb" ? 30 : 10);
      await expect.poll(open).toBeLessThanOrEqual(0);
    });

    remote("a connection that died while it was idle fails no node", async () => {
      const { relay, connection } = await relayed();
      await add("a", { connection });
      await names({ connection });
      // A write's connection is tried first only once it has been idle for a second.
      const now = performance.now.bind(performance);
      const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 2000);
      onTestFinished(() => clock.mockRestore());
      relay.forget();
      await add("b", { connection });
      expect(await names({ connection })).toEqual(["a", "b"]);
    });

    remote("the guard refuses a host, even one that has open connections or is not needed", async () => {
      await names();
      const several = { type, url: db.url.replace(`:${db.port}`, `$&,127.0.0.2:${db.port}`) };
      expect(await failure(names({ connection: several }))).toMatch(/^blocked: 127\.0\.0\.2/);
      net.setGuard(new Guard([]));
      onTestFinished(() => net.setGuard(new Guard(["127.0.0.1"])));
      for (const host of ["127.0.0.1", "localhost"])
        expect(await failure(names({ connection: { ...db.target, host } }))).toMatch(
          /^blocked: .*HOOKLINE_ALLOW_HOSTS/,
        );
    });

    remote("a password can hold any character, and no run holds it", async () => {
      await kind.addUser(db, PASSWORD);
      const urlWith = (password) => ({ type, url: db.url.replace(/\/\/(\w+@)?/, () => `//guest:${password}@`) });
      const fields = { ...db.target, user: "guest", password: PASSWORD };
      await expect
        .poll(() => failure(databases.test("team", { ...fields, password: "not this" })))
        .toMatch(/^database/);
      for (const connection of [fields, urlWith(PASSWORD), urlWith(encodeURIComponent(PASSWORD))])
        expect(await names({ connection })).toEqual([]);

      const flow = await published({ connection: urlWith(encodeURIComponent(PASSWORD)), ...kind.find });
      const { status, steps } = await (await hookline.call(flow, { name: `<${PASSWORD}>` })).run();
      expect([status, JSON.stringify(steps[1].request)]).toEqual(["succeeded", expect.stringContaining("<********>")]);
      expect(JSON.stringify(steps[1])).not.toMatch(/p(@|%40)ss/);
    });

    test("a tool's caller can explore, and can only read", async () => {
      const { rows, all, find, broken, misused, reads, refused } = EXPLORING[type](db);
      // The server has a built-in database of its own.
      const setUp = async (config, body?) =>
        type === "sqlite"
          ? (await hookline.call(await published({ connection: db.target, ...config }), body)).run()
          : ask(config, { body });
      const text = "<<secrets.BOUND>> {{limit}} {limit}";
      await setUp(type === "sqlite" ? { query: "create table if not exists items (name)", write: true } : kind.clear);
      await setUp(kind.add, { name: text });
      if (type === "sqlite") await setUp({ write: true, query: `insert into items values ${Array(59).fill("('x')")}` });
      else for (let i = 0; i < 59; i++) await add("x");
      if (type !== "sqlite") await hookline.api.databases.put.mutate({ name: `kept_${type}`, target: db.target });
      const connection = type === "sqlite" ? { connection: db.target } : { connection: `kept_${type}`, type };
      const tool = await publishedTool(
        { ...connection, action: "explore", maxRows: 55 },
        type === "sqlite" ? "query" : undefined,
      );
      const explore = async (args) => (await tool.call(args)).got;

      const card = (await hookline.api.tools.callable.query()).find(({ name }) => name === tool.name);
      expect(card.params.at(-1)).toMatchObject({ name: "limit", default: rows });
      expect(JSON.stringify(card)).not.toMatch(/kept_|127\.0/);
      for (const [limit, length] of [
        [undefined, rows],
        [3, 3],
        [1000, 55],
      ])
        expect(await explore({ ...all, limit })).toEqual({
          rows: expect.objectContaining({ length }),
          truncated: true,
        });
      expect(kind.names((await explore(find(text))).rows)).toEqual([text]);
      for (const [args, param] of [...misused, [{ ...all, limit: 0 }, "limit"], [{ action: "drop" }, "action"]])
        expect((await explore(args)).error).toEqual({
          code: "bad_request",
          message: expect.stringContaining(`"${param}"`),
        });
      const { error } = await explore(broken);
      expect(error.message).toMatch(/absent|arguments/);
      expect(error.message).not.toMatch(/\btest\b/);
      for (const args of refused)
        expect.soft((await explore(args)).error?.code, JSON.stringify(args)).toBe("read_only");
      for (const [args, found] of reads) expect(await explore(args)).toEqual({ rows: found, truncated: false });
    });

    remote("a tool's caller learns nothing of its connection from an error, and its owner does", async () => {
      const rude = createServer((socket) => socket.resetAndDestroy()).listen(0, "127.0.0.1");
      onTestFinished(() => void rude.close());
      await once(rude, "listening");
      const { port } = rude.address();
      const faults = [
        [{ ...db.target, port }, `${port}`],
        [{ ...db.target, password: "<<secrets.BOUND>>" }, `${db.port}`],
        [{ ...db.target, user: "guest", password: "not this one" }, /password|denied/i],
      ];
      for (const [connection, cause] of faults) {
        const { id, name, call } = await publishedTool({ connection, ...kind.all });
        const { got, run } = await call();
        const flow = makeFlow(`calls_${name}`, { it: { type: "call", config: { target: name } } });
        const caller = await hookline.api.flows.create.mutate({ flow });
        const tried = await hookline.api.runs.test.mutate({ ...caller, request: {} });
        for (const error of [got.error, (await hookline.ended(tried.runId)).error])
          expect(error.message).toMatch(
            /((not connect|lost the connection) to its database\. [a-z' ]+|make this connection)\.$/i,
          );
        expect((await hookline.ended(run)).steps[1].logs[0]).toMatch(cause);
        const { runId } = await hookline.api.runs.test.mutate({ id, revision: 1, request: {} });
        expect((await hookline.ended(runId)).error.message).toMatch(cause);
      }
    });

    remote("SSL verifies the authority and the name", async () => {
      const { target, url } = type === "redis" ? await start(type, { certificates }) : db;
      const ssl = { ca: certificates.ca };
      expect(await names({ connection: { ...target, ssl } })).toEqual([]);
      expect(await failure(names({ connection: { ...target, ssl: true } }))).toMatch(/^database: .*not trusted/);
      expect(await failure(names({ connection: { type, url: `${url}?ssl=true` } }))).toMatch(
        /^database: .*not trusted/,
      );
      expect(await failure(names({ connection: { ...target, ssl, host: "localhost" } }))).toMatch(/^database: .*name/);
    });

    remote("a secret that is bound to another host is not sent", async () => {
      for (const config of [
        { connection: { ...db.target, password: "<<secrets.BOUND>>" }, ...kind.all },
        { connection: db.target, ...kind.find },
      ]) {
        const { error } = await (await hookline.call(await published(config), { name: "bound-elsewhere" })).run();
        expect(error).toMatchObject({ code: "blocked", message: expect.stringContaining("other.test") });
      }
    });

    // The rule is the node's and not a driver's, so one server and the built-in database show it.
    test.runIf(type === "postgres" || type === "sqlite")(
      "after a crash a read is repeated, and a write is not",
      async () => {
        const [read, write] = [false, true].map((write) =>
          published({ connection: db.target, ...kind.slow, write, timeout: 120 }),
        );
        for (const flow of [read, write]) await hookline.call(await flow);
        await expect.poll(() => running(hookline.pid)).toBe(2);
        const killed = hookline.pid;
        hookline = await hookline.restart();
        const [[repeated], [lost]] = [await runsOf(hookline, await read), await runsOf(hookline, await write)];
        expect((await hookline.ended(lost.id)).error.code).toBe("interrupted");
        expect((await hookline.api.runs.get.query({ id: repeated.id })).status).toBe("running");
        await hookline.api.runs.cancel.mutate({ id: repeated.id });
        if (type === "sqlite") await expect.poll(() => kind.processes(killed)).toBe(0);
      },
    );

    remote("it goes on after the server has restarted, and says so of a write that was under way", async () => {
      const secure = type === "redis" ? {} : { connection: { ...db.target, ssl: { ca: certificates.ca } } };
      await Promise.all([names(), names(secure), ask({ ...kind.clear, ...secure })]);
      await db.stop();
      expect(await failure(names())).toMatch(/^database/);
      await db.start();
      await add("after", secure);
      for (const more of [{}, secure]) expect(await names(more)).toContain("after");
      const write = failure(ask({ ...kind.slow, ...secure, write: true, timeout: 120 }));
      await expect.poll(running).toBe(1);
      await db.stop();
      expect(await write).toMatch(/^database: .*[^.]\. The write may or may not have been made/);
    });
  });
}
