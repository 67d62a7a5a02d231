import { expect, test } from "vitest";
import { partsOf } from "../src/flow/tool";
import { inputSchemaOf } from "../src/flow/tool-card";
import { placesHolding } from "./support/kept";
import { startMcpServer } from "./support/mcp-server";
import { ISSUE, plainTool } from "./support/mcp-tools.js";
import { signInOwner } from "./support/owner";
import { API_KEY } from "./support/product";
import { productForFile } from "./support/suite";

const { product, upstream } = productForFile();
const server = await product.serve();
const { api } = server;
const TOKEN = "canary-mcp-token";

async function connect(name, tools) {
  const remote = await startMcpServer(upstream, { token: TOKEN });
  if (tools) remote.state.tools = tools;
  await api.mcp.put.mutate({ name, server: { url: `${remote.url}/mcp`, token: TOKEN } });
  const take = (...chosen) =>
    api.mcp.take.mutate({ server: name, tools: chosen.map((tool) => (tool.tool ? tool : { tool })) });
  const review = async () => (await api.mcp.review.mutate({ server: name })).tools;
  return { ...remote, take, review };
}

async function edit(id, change, publish = true) {
  const { draft, revision } = await api.flows.get.query({ id });
  change(draft);
  await api.flows.save.mutate({ id, revision, flow: draft });
  if (publish) await api.flows.publish.mutate({ id, revision: revision + 1 });
}

test("a stored server's credentials cannot be read, nor kept for another address", async () => {
  const url = "https://mcp.example.com/s/canary0123456789abcdefghij/mcp?key=canary-query";
  const headers = { "X-API-Key": "canary-header" };
  await api.mcp.put.mutate({ name: "hidden", server: { url, token: TOKEN, headers } });
  const { mcpServers } = await api.credentials.list.query();
  expect(mcpServers).toMatchObject([{ name: "hidden", given: ["X-API-Key", "Authorization"] }]);
  expect(JSON.stringify(mcpServers)).not.toContain("canary");
  expect(await placesHolding(server, "canary")).toEqual([]);

  const other = await startMcpServer(upstream);
  const moved = { name: "hidden", server: { url: `${other.url}/mcp` } };
  await expect(api.mcp.put.mutate(moved)).rejects.toThrow("already an MCP server called hidden");
  await api.mcp.put.mutate({ ...moved, replace: true });
  await api.mcp.test.mutate({ server: "hidden" });
  expect(JSON.stringify(other.seen.map((each) => [each.url, each.headers]))).not.toContain("canary");
  await api.credentials.delete.mutate({ kind: "mcp", name: "hidden" });
});

test.each([
  [{ url: "mcp.example.com" }, "Enter the server's URL"],
  [{ url: "https://a:b@mcp.example.com" }, "cannot hold a password"],
  [{ url: "https://mcp.example.com", headers: { Host: "a" } }, "belongs to the protocol"],
  [{ url: "https://mcp.example.com", token: "a\nb" }, "line break"],
  [{ url: "https://mcp.example.com", command: "a" }, "not both"],
  [{ command: "node" }, "not allowed"],
])("%j is refused", async (form, message) => {
  await expect(api.mcp.put.mutate({ name: "bad", server: form })).rejects.toThrow(message);
});

test("chosen tools join the library, typed, under free names, and the server's text is no template", async () => {
  const remote = await connect("tracker", [ISSUE, plainTool("create.issue"), plainTool("3 <<a>>", `Use ${TOKEN}`)]);
  await expect(remote.take("create-isue")).rejects.toThrow(/no tool "create-isue".*create-issue/);
  const taken = await remote.take("create-issue", "create.issue", "3 <<a>>");
  expect(taken.map(({ name, unpublished }) => unpublished ?? name)).toEqual([
    "create_issue",
    "tracker_create_issue",
    "tool_3_a",
  ]);
  expect(await remote.take("create-issue")).toEqual([]);

  const card = await api.tools.get.query({ name: "create_issue" });
  expect(card).toMatchObject({ displayName: ISSUE.title, description: ISSUE.description, category: "tracker" });
  expect(inputSchemaOf(card.params)).toEqual({
    type: "object",
    required: ["title"],
    properties: {
      title: ISSUE.inputSchema.properties.title,
      priority: { type: "string", enum: ["low", "high"], default: "low" },
      due_date: { type: "string", format: "date" },
      secrets2: { type: "boolean" },
      labels: { type: "array", items: { type: "object", properties: { name: { type: "string" }, parent: {} } } },
    },
  });
  expect((await api.tools.get.query({ name: "tool_3_a" })).description).not.toContain("canary");

  const run = (name, args) => api.tools.run.mutate({ name, args });
  await expect(run("create_issue", { title: "a", priority: "top" })).rejects.toThrow('"priority"');
  await expect(run("create_issue", { title: "a", labels: [{ name: 1 }] })).rejects.toThrow(/"labels".*0.name must be/);
  expect(remote.asked("tools/call")).toEqual([]);
  expect((await run("create_issue", { title: "<<runId>>", due_date: "2030-01-31", secrets2: true })).result).toEqual({
    title: "<<runId>>",
    priority: "low",
    "due date": "2030-01-31",
    secrets: true,
  });
  await run("tool_3_a");
  expect(remote.asked("tools/call").at(-1).text).toContain('"name":"3 <<a>>"');

  const uses = (await api.credentials.uses.query()).filter(({ kind }) => kind === "mcp");
  expect(uses.map(({ name, flow }) => `${name} ${flow}`)).toContain("tracker create_issue");
  const { entries } = await api.audit.list.query({});
  expect(entries.map(({ action, kind, name }) => `${action} ${kind} ${name}`)).toEqual(
    expect.arrayContaining(["created mcp tracker", "created tool create_issue", "published tool create_issue"]),
  );
});

test("a refresh shows what changed there, and keeps a builder's edits unless told otherwise", async () => {
  const tool = (name, description, properties) => ({ name, description, inputSchema: { type: "object", properties } });
  const before = { a: { type: "string" }, b: { type: "string" } };
  const names = ["kept", "replaced", "drafted", "gone", "deleted"];
  const remote = await connect(
    "shop",
    [...names, "unwanted"].map((name) => tool(name, "Old", before)),
  );
  const [kept, replaced, drafted, , deleted] = await remote.take(...names);
  const describe = (draft) => Object.assign(draft, { description: "Mine" });
  await edit(kept.id, (draft) => Object.assign(partsOf(describe(draft)).own.config, { timeout: 5 }));
  await edit(replaced.id, describe);
  await edit(drafted.id, (draft) => Object.assign(draft, { category: "Unfinished" }), false);
  await api.flows.delete.mutate({ id: deleted.id });

  const after = { a: { type: "integer" }, c: { type: "boolean" } };
  remote.state.tools = ["kept", "replaced", "drafted", "deleted", "unwanted", "fresh"].map((name) =>
    tool(name, "New", after),
  );
  const reviewed = await remote.review();
  expect(reviewed.map(({ tool, state }) => `${tool} ${state}`).join(", ")).toBe(
    "kept changed, replaced changed, drafted changed, deleted available, unwanted available, fresh new, gone removed",
  );
  expect(reviewed[0]).toMatchObject({
    changes: ["changed the description", "changed the param a", "added the param c", "removed the param b"],
    clashes: ["the description"],
  });

  expect(await remote.take("kept", { tool: "replaced", overwrite: true }, "drafted")).toMatchObject([
    { kept: ["the description"] },
    { kept: [] },
    { unpublished: expect.stringContaining("other changes") },
  ]);
  const live = async ({ id }) => (await api.flows.get.query({ id })).live;
  expect((await Promise.all([kept, replaced, drafted].map(live))).map((each) => each.description)).toEqual([
    "Mine",
    "New",
    "Old",
  ]);
  const { input, own } = partsOf(await live(kept));
  expect(input.config.params.map(({ name, type }) => `${name} ${type}`)).toEqual(["a integer", "c boolean"]);
  expect(own.config).toEqual({ server: "shop", tool: "kept", args: { a: "<<a>>", c: "<<c>>" }, timeout: 5 });
  expect((await remote.review()).filter(({ state }) => state === "changed" || state === "new")).toEqual([]);

  remote.state.endless = true;
  expect((await api.mcp.review.mutate({ server: "shop" })).error.code).toBe("too_large");
});

test("two teams with the same server have a session each, and neither knows the other's name for it", async () => {
  const remote = await connect("ours");
  await api.mcp.test.mutate({ server: "ours" });
  const owner = await signInOwner(server);
  await owner.api.teams.create.mutate({ slug: "sales", name: "Sales" });
  const sales = server.client({ cookie: owner.cookie, "x-hookline-team": "sales" });
  await expect(sales.mcp.test.mutate({ server: "ours" })).rejects.toThrow('no MCP server "ours"');
  await sales.mcp.test.mutate({ server: { url: `${remote.url}/mcp`, token: TOKEN } });
  expect(remote.sessions.size).toBe(2);
});

test("the command line connects Hookline to Hookline", async () => {
  await (await connect("inner", [{ ...ISSUE, name: "relayed" }])).take("relayed");
  const command = (args, input) => {
    const { child, exited } = product.spawn(["mcp", ...args], { HOOKLINE_URL: server.url });
    child.stdin.end(input);
    return exited;
  };
  const own = JSON.stringify({ url: `${server.url}/mcp/main`, token: API_KEY });
  expect((await command(["set", "own"], own)).code).toBe(0);
  expect(await command(["add", "own", "relayed"])).toMatchObject({ code: 0, out: "added own_relayed\n" });
  const [tools, list] = await Promise.all([command(["tools", "own"]), command(["list"])]);
  expect(tools.out).toMatch(/relayed +current +own_relayed/);
  expect(list.out).toMatch(/own +http:\S+\/mcp\/main +own_relayed/);
  const { result } = await api.tools.run.mutate({ name: "own_relayed", args: { title: "Twice" } });
  expect(result).toEqual({ title: "Twice", priority: "low" });
});
