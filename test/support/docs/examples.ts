import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, vi } from "vitest";
import { fromRoot } from "../../../src/root";
import { get, makeFlow, post, reply, values } from "../flows";
import { signIn } from "../owner";
import { clusterOn, createDatabase, ENCRYPTION_KEY } from "../postgres";
import { API_KEY } from "../product";
import { restoreReleased } from "../released";
import { publish, runsOf, statuses } from "../suite";
import { addPerson, addTeam } from "../teams";
import { makeTool, param } from "../tools";
import { file, node, notRun, runBy, script, serving, source, transcript } from "./entries";
import { OPENAPI } from "./internet";
import { example } from "./world";

const SANDBOX = { needs: ["bubblewrap", "Python", "prlimit"] };
const BENCHMARK = notRun("Benchmarks take minutes, and need a quiet machine.");
const DOCKER = notRun("CI has no Docker engine.");
const SQLITE = { type: "sqlite" };
const PING = makeFlow("ping", { answer: reply("true") });
const ORDER_ID = "65f1c0ffee0ddba11ad0beef";

/** A value's form: each member of an object, the first of an array, and the type of the rest. */
const shapeOf = (value) => {
  if (Array.isArray(value)) return expect.arrayContaining(value.slice(0, 1).map(shapeOf));
  if (typeof value !== "object") return expect.any(value.constructor);
  return expect.objectContaining(Object.fromEntries(Object.entries(value).map(([key, each]) => [key, shapeOf(each)])));
};

const storeDatabase = async (world, name, type) =>
  world.server.api.databases.put.mutate({ name, target: (await world.database(type)).target, replace: true });

const newDatabase = async (world) => createDatabase((await world.database("postgres")).url);

async function fillShop({ world }) {
  await storeDatabase(world, "shop", "postgres");
  const query = `drop table if exists orders; create table orders (id int, customer int, total numeric, status text);
    insert into orders values (1, 7, 19.99, 'paid'), (2, 8, 5, 'paid')`;
  await world.query("shop", { query, write: true });
}

const billing = (tier) =>
  makeFlow("orders", { bill: post("https://billing.example.com/invoices", `{"tier": "${tier}"}`) });
const callTool = async ({ world }, name, args) => {
  const init = { method: "POST", headers: { authorization: `Bearer ${API_KEY}` }, body: JSON.stringify(args) };
  return (await fetch(`${world.server.url}/tools/main/${name}`, init)).json();
};
const fetchFrom = (desk, path) =>
  fetch(desk.env.HOOKLINE_URL + path, { headers: { authorization: `Bearer ${API_KEY}` } });

async function overMcp(url, headers, use) {
  const client = new Client({ name: "reader", version: "1.0.0" });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return use(client).finally(() => client.close());
}

/** The last line printed is a tool's path. */
const FROM_OPENAPI = script(
  async ({ out }, desk) => {
    const ran = await desk.run(`hookline run ${out.trim().split("\n").at(-1)} --input '{"code": "AB123"}'`);
    expect(JSON.parse(ran.out)).toEqual({ parcel: { state: "delivered" } });
  },
  { before: (desk) => desk.write("openapi.json", OPENAPI) },
);

/** For each section of the manual, an entry for each of its blocks. A page's blocks run in order, at one desk. */
export const EXAMPLES = {
  "README.md": [runBy({ ".ci/start.spec.ts": '"start"', ".ci/run": "npm test" }), transcript()],

  "docs/agent.md": [
    node(
      { message: "Where is order 7?" },
      ({ output, steps }, { world }) => {
        expect(output).toMatchObject({ text: "Order 7 is on its way.", turns: 2 });
        expect(steps.find(({ node }) => node === "support/1.2").output.result).toEqual({ result: 42, exact: true });
        expect(world.internet.sentTo("api.openai.com")[0].headers.authorization).toBe("Bearer model-key-0123");
      },
      {
        before: async ({ world }) => {
          await world.secret("OPENAI_KEY", "model-key-0123");
          const code = { type: "code", config: { source: "function main({ id }) { return { id }; }" } };
          await publish(world.server, makeTool("lookup_order", code, { params: [param("id", "integer")] }));
        },
      },
    ),
  ],

  "docs/audit.md": [
    script(
      ({ out }, desk) => {
        expect(out).toMatch(/published.*audited/);
        expect(out).not.toContain("created");
        expect(desk.read("audit.csv")).toMatch(/created,flow,audited/);
      },
      { before: ({ world }) => publish(world.server, makeFlow("audited", {})) },
    ),
  ],
  "docs/audit.md#export": [
    script(({ out }) => expect(JSON.parse(out)[0]).toMatchObject({ kind: "secret", name: "AUDITED" }), {
      before: ({ world }) => world.secret("AUDITED", "audited-0123"),
    }),
  ],

  "docs/builtin-tools.md": [transcript()],
  "docs/builtin-tools.md#search-engines": [
    script(
      ({ out }, { world }) => {
        expect(out).toBe("Results: 1\n");
        expect(world.internet.sentTo("api.search.brave.com")[0].headers["x-subscription-token"]).toBe("brave-0123");
      },
      { before: ({ env }) => Object.assign(env, { BRAVE_KEY: "brave-0123" }) },
    ),
  ],
  "docs/builtin-tools.md#in-a-tool-of-your-own": [
    file(async ({ name }, desk) => {
      expect(await callTool(desk, name, { topic: "retries" })).toMatchObject([{ title: "Retries" }]);
      const [{ url }] = desk.world.internet.sentTo("search.example.com");
      expect(url).toContain("q=site%3Adocs.example.com+retries");
    }),
  ],

  "docs/cluster.md#setting-up": [
    serving(
      async (shell, desk) => {
        const joined = await desk.world.product.serve([PING], { env: clusterOn(desk.env.DATABASE_URL) });
        await joined.stop();
        await expect.poll(async () => (await fetchFrom(desk, "/hooks/main/ping")).text()).toBe("true");
        process.kill(-shell.pid, "SIGKILL");
      },
      {
        needs: ["PostgreSQL"],
        before: async ({ env, world }) =>
          Object.assign(env, { DATABASE_URL: await newDatabase(world), KEY: ENCRYPTION_KEY }),
      },
    ),
  ],
  "docs/cluster.md#with-docker": [DOCKER],
  "docs/cluster.md#workers": [
    source(
      "sh",
      async (text, desk) => {
        const shell = desk.spawn(text);
        await vi.waitUntil(() => "code" in shell || shell.out, 50_000);
        expect(shell.out, shell.err).toMatch(/worker/i);
        process.kill(-shell.pid, "SIGKILL");
      },
      { needs: ["PostgreSQL"], before: ({ env }) => Object.assign(env, clusterOn(env.DATABASE_URL)) },
    ),
  ],
  "docs/cluster.md#moving-from-sqlite": [
    transcript({
      needs: ["PostgreSQL"],
      before: async (desk) => {
        const noBuiltIn = `update versions set text = replace(text, 'sqlite', 'postgres');
          update flows set draft = replace(draft, 'sqlite', 'postgres')`;
        restoreReleased(desk.path("hookline-data"), noBuiltIn);
        desk.env.HOOKLINE_ENCRYPTION_KEY = "";
        desk.env.NEW_DATABASE_URL = await newDatabase(desk.world);
      },
    }),
  ],
  "docs/cluster.md#backups": [
    script(
      async (_shell, { env, world }) => {
        const restored = await world.product.serve([], { env: clusterOn(env.EMPTY_DATABASE_URL) });
        expect(await runsOf(restored, "ping")).toMatchObject([{ status: "succeeded" }]);
        expect((await restored.call("ping")).text).toBe("true");
        await restored.stop();
      },
      {
        needs: ["PostgreSQL", "pg_dump"],
        before: async ({ env, world }) => Object.assign(env, { EMPTY_DATABASE_URL: await newDatabase(world) }),
      },
    ),
  ],

  "docs/code.md": [node({ items: [{ price: 2 }, { price: 3 }] }, ({ output }) => expect(output.result).toBe(5))],

  "docs/control.md#branch": [
    source("json", async (branch, { world }) => {
      const wires = [
        ["start", branch.id],
        [branch.id, "large", "large"],
        [branch.id, "small", "else"],
      ];
      const { steps } = await world.step(
        branch,
        { total: 100 },
        { nodes: { large: values({}), small: values({}) }, wires },
      );
      expect(statuses({ steps })).toMatchObject({ large: "succeeded", small: "skipped" });
    }),
  ],

  "docs/convert.md": [
    node({ file: "a,b\n007,2\n" }, ({ output }) => expect(output.result).toEqual([{ a: "007", b: "2" }])),
  ],

  "docs/database-tools.md": [
    file(undefined, { needs: ["PostgreSQL"], before: fillShop }),
    transcript({ needs: ["PostgreSQL"] }),
  ],

  "docs/database.md": [
    node({ id: 7 }, ({ output }) => expect(output.rows).toEqual([{ id: 1, total: 19.99 }]), {
      needs: ["PostgreSQL"],
      before: async (desk) => {
        await fillShop(desk);
        await desk.world.secret("SHOP_DB", (await desk.world.database("postgres")).url);
      },
    }),
  ],
  "docs/database.md#reads-and-writes": [
    source("sql", async (query, { world }) => {
      const setUp = "create table accounts (id int, balance int); insert into accounts values (1, 50), (2, 0)";
      await world.query(SQLITE, { query: setUp, write: true });
      const transfer = { type: "database", config: { connection: SQLITE, query, write: true } };
      const { output } = await world.step(transfer, { sum: 20, from: 1, to: 2 });
      expect(output.rows.map(({ balance }) => balance)).toEqual([30, 20]);
    }),
  ],

  "docs/flows.md#the-flow-file": [file(), transcript()],

  "docs/git.md#pull-and-push": [
    script(
      async (_shell, { production: { api } }) => {
        const [{ id }] = await api.flows.list.query();
        expect((await api.versions.list.query({ id })).entries).toMatchObject([{ note: "Greet by name" }]);
      },
      {
        needs: ["git"],
        before: async (desk) => {
          const { server } = desk.world;
          const staging = await addTeam(server, "staging");
          desk.production = await addTeam(server, "production");
          await publish(staging, example("greeting"));
          Object.assign(desk.env, { STAGING_URL: server.url, STAGING_KEY: staging.key });
          Object.assign(desk.env, { PRODUCTION_URL: server.url, PRODUCTION_KEY: desk.production.key });
          await desk.run("git init && git config user.name Ann && git config user.email ann@example.com");
        },
      },
    ),
  ],

  "docs/import.md#from-the-command-line": [FROM_OPENAPI],
  "docs/import-curl.md": [
    script(
      async ({ out }, desk) => {
        const ran = await desk.run(`hookline run ${out}`);
        expect(JSON.parse(ran.out)).toEqual({ parcel: { state: "delivered" } });
      },
      { before: (desk) => desk.write("command.txt", "curl https://post.example.com/parcels/AB123") },
    ),
  ],
  "docs/import-n8n.md#how-it-is-checked": [notRun("It needs a running n8n. CI uses what it recorded.")],
  "docs/import-openapi.md": [FROM_OPENAPI],

  "docs/install.md#a-package": [
    runBy({ ".ci/install.spec.ts": '"npm", "pack"' }),
    runBy({ ".ci/install.spec.ts": '"npm", "install"' }),
    runBy({ ".ci/install.spec.ts": "git+" }),
  ],
  "docs/install.md#docker": [DOCKER, DOCKER],
  "docs/install.md#behind-a-reverse-proxy": [
    serving(({ out }) => expect(out).toContain("https://hooks.example.com/setup?token=")),
    runBy({ "test/support/nginx.ts": "docs/install.md" }),
  ],
  "docs/install.md#backing-up": [
    script(
      (_shell, desk) => expect(desk.read("../before-upgrade/encryption.key")).toBe(desk.read("data/encryption.key")),
      {
        before: (desk) => {
          desk.write("flows/ping.json", PING);
          return desk.run("hookline push flows --publish");
        },
      },
    ),
    DOCKER,
  ],
  "docs/install.md#upgrading": [
    serving(async (_shell, desk) => expect(await (await fetchFrom(desk, "/hooks/main/ping")).text()).toBe("true")),
  ],

  "docs/mcp.md#connecting-a-server": [
    script(async ({ out }, desk) => {
      expect(out).toMatch(/create-issue.*available/);
      expect(await callTool(desk, "create_issue", { title: "Late" })).toMatchObject({ title: "Late" });
      expect(desk.world.internet.sentTo("mcp.example.com").at(-1).headers.authorization).toBe("Bearer YOUR_TOKEN");
    }),
  ],
  "docs/mcp.md#the-mcp-node": [
    node({ subject: "Late" }, ({ output }) => expect(output.result).toEqual({ title: "Late" })),
    node(
      { subject: "Lost" },
      ({ output }, { world }) => {
        expect(output.result).toEqual({ title: "Lost" });
        const sent = world.internet.sentTo("mcp.example.com").find(({ text }) => text.includes("Lost"));
        expect(sent.headers.authorization).toBe("Bearer tracker-0123");
      },
      { before: ({ world }) => world.secret("TRACKER", "tracker-0123") },
    ),
  ],
  "docs/mcp.md#commands": [
    serving(async (_shell, desk) => expect((await fetchFrom(desk, "/healthz")).status).toBe(200)),
    script(({ out }) => expect(out).toContain("tracker 1.2.0"), {
      before: (desk) => {
        const tools = fromRoot("test/support/mcp-tools.js");
        desk.write("issues/server.js", `import((process.argv[1] = ${JSON.stringify(tools)}));`);
      },
    }),
  ],

  "docs/publishing.md#versions": [
    transcript({
      before: async ({ world: { server } }) => {
        const prices = (rate, wires) => {
          const source = `function main() {\n  return 100 * ${rate};\n}`;
          return makeFlow("prices", { tax: { type: "code", config: { source } } }, { wires });
        };
        const id = await publish(server, prices(2, []));
        const { revision } = await server.api.flows.get.query({ id });
        await server.api.flows.save.mutate({ id, revision, flow: prices(3) });
      },
    }),
  ],

  "docs/redis-mongodb.md#redis": [
    node(
      { id: 7 },
      async (_step, { world }) =>
        expect((await world.query("cache", { action: "get", key: "user:7" })).output.result).toBe('{"id":7}'),
      { needs: ["Redis"], before: ({ world }) => storeDatabase(world, "cache", "redis") },
    ),
  ],
  "docs/redis-mongodb.md#mongodb": [
    node(
      { id: ORDER_ID, time: "2030-01-31T09:00:00.000Z" },
      async (_step, { world }) => {
        const { output } = await world.query("sales", { action: "find", collection: "orders" });
        expect(output.rows).toEqual([{ _id: ORDER_ID, paidAt: "2030-01-31T09:00:00.000Z", payments: 1 }]);
      },
      {
        needs: ["MongoDB"],
        before: async ({ world }) => {
          await storeDatabase(world, "sales", "mongodb");
          const documents = { _id: { $oid: ORDER_ID } };
          await world.query("sales", { action: "insert", collection: "orders", documents, write: true });
        },
      },
    ),
  ],

  "docs/runs.md#a-run-as-json": [
    source("json", async (shown, desk) => {
      const { server } = desk.world;
      await publish(server, makeFlow("on_failure", {}));
      await publish(
        server,
        makeFlow("fails", { stock: get("https://shop.example.com/gone") }, { onFailure: "on_failure" }),
      );
      const { id } = await (await server.call("fails")).run();
      expect(JSON.parse((await desk.run(`hookline runs show ${id}`)).out)).toEqual(shapeOf(shown));
    }),
  ],
  "docs/runs.md#when-a-run-fails": [
    source("json", async (shown, { world: { server } }) => {
      const { id } = await vi.waitUntil(async () => (await runsOf(server, "on_failure"))[0], 20_000);
      expect((await server.ended(id)).steps[0].output.body).toEqual(shapeOf(shown));
    }),
  ],

  "docs/sandbox.md#what-the-server-needs": [runBy({ ".ci/run": "bubblewrap" })],
  "docs/sandbox.md#python": [
    source(
      "python",
      async (source, { world }) => {
        const config = { language: "python", source, inputs: { order: "<<order>>" } };
        const { output, logs } = await world.step({ type: "code", config }, { order: { id: 7, total: 50 } });
        expect(output.result).toEqual({ tax: 10 });
        expect(JSON.stringify(logs)).toContain("checking 7");
      },
      SANDBOX,
    ),
  ],
  "docs/sandbox.md#a-command": [node({ text: "hey" }, ({ output }) => expect(output.result).toMatch(/^HEY!/), SANDBOX)],
  "docs/sandbox.md#files": [
    node({}, ({ output }) => expect(output.artifacts).toMatchObject([{ name: "report.csv", size: 7 }]), SANDBOX),
  ],

  "docs/secrets.md#secrets": [
    script(({ out }) => expect(out).toMatch(/CRM_TOKEN.*crm\.example\.com/), {
      before: ({ env }) => Object.assign(env, { CRM_TOKEN: "crm-0123" }),
    }),
  ],
  "docs/secrets.md#databases": [
    script(
      async ({ out }, { world }) => {
        expect(out).toContain("PostgreSQL");
        const { databases } = await world.server.api.credentials.list.query();
        expect(databases).toContainEqual(expect.objectContaining({ name: "sessions", type: "redis" }));
      },
      {
        needs: ["PostgreSQL"],
        before: async ({ env, world }) => Object.assign(env, { DATABASE_URL: (await world.database("postgres")).url }),
      },
    ),
  ],

  "docs/server.md": [
    serving(
      async ({ err }, desk) => {
        expect(err).toContain("Port 8080 is");
        expect(await (await fetchFrom(desk, "/hooks/main/ping")).text()).toBe("true");
      },
      { before: (desk) => desk.write("flows/ping.json", PING) },
    ),
  ],
  "docs/server.md#backup": [
    script(async (_shell, desk) => {
      const restored = await desk.world.product.serve([], { data: desk.path("backups/monday") });
      expect(await runsOf(restored, "ping")).toMatchObject([{ status: "succeeded" }]);
      await restored.stop();
    }),
  ],

  "docs/serving.md#mcp": [
    source("json", async ({ mcpServers: { hookline } }, desk) => {
      const url = desk.world.server.url + new URL(hookline.url).pathname;
      desk.mcp = [url, JSON.parse(JSON.stringify(hookline.headers).replace("YOUR_API_KEY", API_KEY))];
      const { tools } = await overMcp(...desk.mcp, (client) => client.listTools());
      expect(tools.map(({ name }) => name)).toContain("builtin-calculator");
    }),
  ],
  "docs/serving.md#offering-a-flow": [
    source("json", async ({ config }, desk) => {
      await publish(desk.world.server, makeFlow("offered", { answer: reply("[<<order>>]") }, { hook: config }));
      const result = await overMcp(...desk.mcp, (client) =>
        client.callTool({ name: "offered", arguments: { order: 7 } }),
      );
      expect(result.content).toMatchObject([{ text: "[7]" }]);
    }),
  ],
  "docs/serving.md#plain-http": [
    transcript({
      before: async ({ world: { server } }) => {
        const { id } = await server.api.examples.add.mutate({ name: "crm_lookup" });
        const { revision } = await server.api.flows.get.query({ id });
        await server.api.flows.publish.mutate({ id, revision });
      },
    }),
  ],

  "docs/speed.md": [BENCHMARK],
  "docs/speed.md#beside-node-red-and-n8n": [BENCHMARK],

  "docs/teams.md#api-keys": [
    script(async ({ out }, { world: { server } }) => {
      const [ownerLink, , editorLink, key] = out.trim().split("\n");
      for (const link of [ownerLink, editorLink]) expect(link).toContain(`${server.url}/`);
      const me = await server.client({ authorization: `Bearer ${key}` }).account.me.query();
      expect(me).toMatchObject({ role: "editor", team: "sales" });
    }),
  ],
  "docs/teams.md#passwords": [
    script(
      async ({ out }, { world }) =>
        expect(await signIn(world.server, { email: "ann@example.com", password: out.trim() })).toHaveProperty("cookie"),
      {
        before: async (desk) => {
          const { server } = desk.world;
          await desk.world.owner();
          await addPerson(server, "editor", server, "Ann");
          desk.link("hookline-data", server.data);
        },
      },
    ),
  ],

  "docs/tests.md#saved-tests": [
    script(({ out }) => expect(out).toMatch(/^ok +flows\/orders.json: gold customer$/m), {
      before: async (desk) => {
        const { api, key } = await addTeam(desk.world.server, "testing");
        await publish({ api }, billing("gold"));
        const { headers } = await fetch(`${desk.world.server.url}/hooks/testing/orders`, { method: "POST" });
        Object.assign(desk.env, { HOOKLINE_API_KEY: key, RUN_ID: headers.get("x-hookline-run") });
        await vi.waitUntil(async () => (await api.runs.get.query({ id: desk.env.RUN_ID })).ms !== null, 20_000);
      },
    }),
    transcript({
      code: 1,
      before: (desk) => {
        const { tests } = JSON.parse(desk.read("flows/orders.json"));
        desk.write("flows/orders.json", { ...billing("silver"), tests });
      },
    }),
  ],

  "docs/tools.md#the-tool-file": [file(), transcript()],
  "docs/tools.md#calling-a-tool": [
    node({ code: "AB123" }, ({ output }) => expect(output.result).toEqual({ state: "delivered" })),
  ],

  "docs/trying.md#pins": [
    source("json", async ({ id, ...crm }, desk) => {
      desk.write("pinned.json", makeFlow("pinned", { [id]: crm, answer: reply("<<crm.body>>") }));
      expect(JSON.parse((await desk.run("hookline run pinned.json --pins")).out)).toEqual({ tier: "gold" });
      expect(desk.world.internet.sentTo("crm.example.com")).toEqual([]);
    }),
  ],

  "docs/webhooks.md": [
    transcript({
      before: async ({ env, world: { server } }) => {
        const { id } = (await server.api.flows.list.query()).find(({ name }) => name === "greeting");
        env.TOKEN = (await server.api.flows.get.query({ id })).token;
      },
    }),
  ],
};
