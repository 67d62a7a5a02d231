import { expect, test } from "vitest";
import { renameNode } from "../src/flow/rename";
import { get, makeFlow, pairs, reply, script } from "./support/flows";
import { startMcpServer } from "./support/mcp-server";
import { resultsIn, scripted, toolOf, wants } from "./support/model";
import { ON_POSTGRES } from "./support/product";
import { productForFile, publish } from "./support/suite";
import { addTeam } from "./support/teams";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();
const env = { HOOKLINE_SECRET_LLM: "canary-model-key", HOOKLINE_SECRET_CRM: "canary-crm-key" };
const LONG_NAME = `get_${"very_".repeat(14)}much`;
const scripts = {};
const held = {};

const agent = (name, turns, more) => {
  scripts[name] = turns;
  const auth = { type: "bearer", token: "<<secrets.LLM>>" };
  const config = { url: `${model.url}/v1/`, model: name, auth, prompt: '<<start.body.message ?? "Hi">>' };
  return { type: "agent", config: { ...config, tools: ["find_order", "send_mail"], retry: { delay: 0 }, ...more } };
};
const flowOf = (name, turns, more, options) =>
  makeFlow(name, { bot: agent(name, turns, more), reply: reply("<<bot.text>>") }, options);
const asked = (name) => model.seen.filter(({ json }) => json?.model === name);
const listed = ({ steps }) =>
  steps
    .filter(({ task }) => task)
    .map(({ node, status }) => `${node} ${status}`)
    .sort();
const stepOf = ({ steps }, id) => steps.find(({ node }) => node === id);
const sent = (path) => shop.paths().filter((each) => each === path).length;
const order = (id) => wants("find_order", { id });
const mail = (to) => wants("send_mail", { to });

async function converse(name, turns, more) {
  await publish(server, flowOf(name, turns, more));
  const answer = await server.call(name);
  return { answer, run: await answer.run(), requests: asked(name).map(({ json }) => json) };
}

const model = await upstream(scripted(scripts));
const shop = await upstream(async ({ url, headers }) => {
  await held[url]?.opened;
  if (url === "/orders/404") return { status: 404, body: {} };
  return { body: { path: url, echo: headers["x-key"], ...(url === "/orders/999" && { long: "x".repeat(5000) }) } };
});
const needs = (name, type) => ({ params: [{ name, type, required: true }] });
const tools = [
  toolOf("find_order", get(`${shop.url}/orders/{id}`, { headers: pairs({ "X-Key": "<<secrets.CRM>>" }) }), {
    ...needs("id", "integer"),
    description: "Finds an order",
  }),
  toolOf("send_mail", get(`${shop.url}/mail/{to}`, { method: "POST" }), { ...needs("to"), displayName: "Mailer" }),
  toolOf(LONG_NAME, script("function main({ list }) { return list.length; }"), needs("list", "array")),
  toolOf("drop_orders", get(`${shop.url}/drop`, { method: "DELETE" })),
];
let server = await product.serve(tools, { env });

test("calls tools at once, keeps digits, lists each as a step, and shows the model no secret", async () => {
  held["/orders/9007199254740993"] = gate();
  const turns = [[wants("find_order", '{"id":9007199254740993}'), mail("ann")], "Done: <<secrets.CRM>>"];
  const more = { instructions: "Be brief.", temperature: 0.2, maxTokens: 50, body: { seed: 7 } };
  const talk = converse("shop", turns, more);
  await expect.poll(() => sent("/mail/ann")).toBe(1);
  held["/orders/9007199254740993"].open();
  const { answer, run, requests } = await talk;

  expect(answer.json()).toBe("Done: <<secrets.CRM>>");
  expect(asked("shop")[0]).toMatchObject({
    url: "/v1/chat/completions",
    headers: { authorization: "Bearer canary-model-key", "content-type": "application/json" },
    json: { temperature: 0.2, max_tokens: 50, seed: 7 },
  });
  expect(requests[0].messages).toEqual([
    { role: "system", content: "Be brief." },
    { role: "user", content: "Hi" },
  ]);
  expect(requests[0].tools[0].function).toMatchObject({
    name: "find_order",
    description: "Finds an order",
    parameters: { type: "object", properties: { id: { type: "integer" } }, required: ["id"] },
  });
  expect(JSON.parse(resultsIn(requests[1])[0])).toEqual({ path: "/orders/9007199254740993", echo: expect.any(String) });
  expect(asked("shop")[1].text + JSON.stringify(run)).not.toContain("canary");
  expect(listed(run)).toEqual(["bot/1 succeeded", "bot/1.1 succeeded", "bot/1.2 succeeded", "bot/2 succeeded"]);
  expect(stepOf(run, "bot/1.2")).toMatchObject({
    task: { tool: "send_mail", title: "Mailer", args: { to: "ann" } },
    output: { result: { path: "/mail/ann" } },
    ms: expect.any(Number),
  });
  expect(stepOf(run, "bot").output).toMatchObject({ turns: 2, usage: { input: 20, output: 4, total: 24 } });
});

test("tells the model what was wrong with a call, and sends nothing for it", async () => {
  const before = shop.seen.length;
  const calls = [order("soon"), wants("find_order", ""), wants("find_order", '{"id": 1'), wants("drop_orders")];
  const { answer, requests } = await converse("wrong", [[...calls, order(404), order(999)], "Sorry"], {
    maxResultLength: 300,
  });
  const results = resultsIn(requests[1]);
  expect(results.slice(0, 5).map((text) => JSON.parse(text).error)).toMatchObject([
    { message: expect.stringContaining('"id" must be an integer') },
    { message: expect.stringContaining('"id" is required') },
    { message: expect.stringContaining("not a JSON object") },
    { code: "not_found" },
    { code: "http_status", message: "Its service answered 404." },
  ]);
  expect(results[5]).toMatch(/^.{300}\n\[Cut here/);
  expect([answer.json(), shop.paths().slice(before).sort()]).toEqual(["Sorry", ["/orders/404", "/orders/999"]]);
});

test("a name that the API would refuse is not sent back to it", async () => {
  const calls = ["multi_tool_use.parallel", "", "x".repeat(65)].map((name) => wants(name));
  const { answer, requests } = await converse("invents", [calls, "Oh"]);
  expect([answer.json(), resultsIn(requests[1])[0]]).toEqual([
    "Oh",
    expect.stringContaining("multi_tool_use.parallel"),
  ]);
});

test("a forced choice of tool holds for the first turn, so that the model can answer", async () => {
  const obeys = ({ tool_choice = "auto" }) => (tool_choice === "auto" ? "Found" : [order(1)]);
  for (const [i, tool_choice] of ["required", { type: "function", function: { name: "find_order" } }].entries()) {
    const { answer, requests } = await converse(`forced${i}`, [obeys, obeys], { maxTurns: 2, body: { tool_choice } });
    expect([answer.json(), requests[0].tool_choice]).toEqual(["Found", tool_choice]);
  }
});

test.skipIf(ON_POSTGRES)(
  "calls an MCP server's tools and explores a database, and hears of its arguments but of no connection",
  async () => {
    const remote = await startMcpServer(upstream);
    remote.state.tools.push({ name: "unknown", inputSchema: { type: "object" } });
    await server.api.mcp.put.mutate({ name: "tracker", server: { url: `${remote.url}/mcp` } });
    const taken = ["create-issue", "unknown"].map((tool) => ({ tool, name: tool.replace("-", "_") }));
    await server.api.mcp.take.mutate({ server: "tracker", tools: taken });
    const explore = { type: "database", config: { connection: { type: "sqlite" }, action: "explore" } };
    await publish(server, toolOf("explore", explore));
    await publish(server, toolOf("locate", get(`<<scheme>>://127.0.0.1:${shop.port}/inner`), needs("scheme")));
    await publish(server, toolOf("probe", get(`${shop.url}/probe`), needs("connection", "integer")));
    const calls = [
      wants("create_issue", { title: "Leak", labels: [{ name: "bug" }] }),
      wants("explore", { query: "select 9007199254740993 as n union all select 2", limit: 1 }),
      wants("explore", { query: "create table made (n)" }),
      wants("explore", { query: "select * from absent" }),
      wants("unknown"),
      wants("locate", { scheme: "ftp" }),
      wants("probe", { connection: "x" }),
      wants("builtin-read_page", { url: `ftp://127.0.0.1:${shop.port}/` }),
    ];
    const { run, requests } = await converse("reaches", [calls, "Done"], {
      tools: [...new Set(calls.map((call) => call.function.name))],
    });
    const [issue, rows, ...errors] = resultsIn(requests[1]);
    expect(JSON.parse(issue)).toMatchObject({ title: "Leak", labels: [{ name: "bug" }] });
    expect(rows).toBe('{"rows":[{"n":9007199254740993}],"truncated":true}');
    expect(errors.map((text) => JSON.parse(text).error)).toMatchObject([
      { code: "read_only" },
      { message: expect.stringContaining("absent") },
      { message: expect.stringContaining("Unknown tool") },
      { message: "One of its settings is missing or wrong." },
      { message: expect.stringContaining('"connection" must be an integer') },
      { message: expect.stringContaining('The param "url"') },
    ]);
    expect(stepOf(run, "bot/1.6").error.message).toContain("/inner");
    expect(asked("reaches")[1].text).not.toMatch(new RegExp(`/inner|:${remote.port}|sqlite`));
  },
);

test("a disabled tool is not offered and cannot be called, and the agent is among its users", async () => {
  const id = await publish(server, toolOf("old_tool", get(`${shop.url}/old`)));
  await server.api.tools.setDisabled.mutate({ id, disabled: true });
  const { run, requests } = await converse("hidden", [[wants("old_tool"), wants("shop")], "Oh"], {
    tools: ["old_tool", "shop", "find_order"],
  });
  expect(requests[0].tools.map((tool) => tool.function.name)).toEqual(["find_order"]);
  expect(resultsIn(requests[1])).toEqual([
    expect.stringContaining("old_tool is disabled"),
    expect.stringContaining("No tool called shop"),
  ]);
  expect([sent("/old"), stepOf(run, "bot").logs[0]]).toEqual([0, expect.stringContaining("old_tool was not offered")]);
  expect(JSON.stringify(await server.api.tools.users.query({ id }))).toContain("hidden");
});

test("with no server, it calls built-in tools and the tool files beside it", async () => {
  const turns = [
    [order(5), wants("builtin-calculator", { expression: "6*7" }), order("x")],
    (request) => resultsIn(request).join(),
  ];
  const flow = flowOf("local", turns, { tools: ["find_order", "builtin-calculator"] });
  const folder = product.folder({ "flow.json": flow, "tool.json": tools[0] });
  const { code, out, err } = await product.command(["run", `${folder}/flow.json`], env);
  expect(err).toMatch(/^The step bot\/1\.3 failed with bad_value: .*\n$/);
  expect([code, out]).toEqual([0, expect.stringMatching(/orders\/5.*42/)]);
});

test("copes with what compatible servers send, and passes their reasoning back", async () => {
  const signed = { id: "same", extra_content: { google: { thought_signature: "sig" } } };
  const first = ({ tools: [{ function: offered }] }) => {
    const asObject = { id: "same", index: 1, function: { name: offered.name, arguments: { list: [1, 2] } } };
    const tool_calls = [wants(offered.name, { list: [1] }, signed), asObject, wants(offered.name, '"{\\"list\\":[]}"')];
    return { message: { reasoning_content: "Hm.", annotations: [], tool_calls }, finish_reason: "stop" };
  };
  const parts = [
    { type: "thinking", thinking: [] },
    { type: "text", text: "<think>so</think> One" },
    { type: "text", text: " two" },
  ];
  const { answer, requests } = await converse("quirks", [first, { message: { content: parts, tool_calls: [] } }], {
    tools: [LONG_NAME],
  });
  expect([answer.json(), resultsIn(requests[1])]).toEqual(["One two", ["1", "2", "0"]]);
  expect(requests[0].tools[0].function.parameters.properties.list).toMatchObject({ type: "array", items: {} });
  const { tool_calls, ...rest } = requests[1].messages[1];
  expect(rest).toEqual({ role: "assistant", content: null, reasoning_content: "Hm." });
  expect(tool_calls[0]).toMatchObject(signed);
});

test.each([
  [
    "key",
    { status: 401, body: { error: { message: "Bad key canary-model-key" } } },
    "http_status",
    /401: Bad key \W+$/,
  ],
  ["gemini", { status: 400, body: [{ error: { message: "No such model" } }] }, "http_status", /No such model/],
  ["gateway", { body: { error: { message: "Provider down" } } }, "bad_response", /Provider down/],
  ["other", { body: { hello: 1 } }, "bad_response", /base URL/],
  ["cut", { message: { content: "Once upon" }, finish_reason: "length" }, "too_large", /maxTokens/],
  ["full", { message: { content: "Once upon" }, finish_reason: "model_length" }, "too_large", /tokens/],
  ["broke", { message: { content: "Once upon" }, finish_reason: "error" }, "bad_response", /mid-answer/],
  ["slow", () => undefined, "timeout", /0\.05/],
])("fails clearly: %s", async (name, turn, code, message) => {
  const { run } = await converse(`fails_${name}`, [turn], name === "slow" ? { timeout: 0.05 } : {});
  expect(run.error).toMatchObject({ node: "bot", code, message: expect.stringMatching(message) });
});

test("stops at its cap on turns, and what it stores grows only with the turns", async () => {
  const sizeAt = async (maxTurns) => {
    const { run, requests } = await converse(`cap${maxTurns}`, Array(99).fill([order(999)]), { maxTurns });
    expect(run.error).toMatchObject({ code: "too_large", message: expect.stringContaining("maxTurns") });
    expect([requests.length, listed(run).length]).toEqual([maxTurns, 2 * maxTurns - 1]);
    return JSON.stringify(run).length / (maxTurns - 1);
  };
  expect(await sizeAt(12)).toBeLessThan(await sizeAt(3));
});

test("tries a busy endpoint again, and a retry of the run repeats no finished turn or call", async () => {
  let busy = true;
  const last = () =>
    busy ? { status: 429, headers: { "retry-after": "0" }, body: { error: "Slow down" } } : "At last";
  const { run, requests } = await converse("busy", [[mail("bob"), order("x")], last]);
  expect([run.error.message, requests.length]).toEqual([expect.stringContaining("429: Slow down"), 4]);
  busy = false;
  const again = await server.ended((await server.api.runs.retry.mutate({ id: run.id })).id);
  expect(stepOf(again, "bot").output).toMatchObject({ text: "At last", usage: { total: 24 } });
  expect(again.steps.filter(({ inherited }) => inherited).map(({ node }) => node)).toEqual([
    "start",
    "bot/1",
    "bot/1.1",
    "bot/1.2",
  ]);
  expect([sent("/mail/bob"), asked("busy").length, asked("busy")[4].json]).toEqual([1, 5, requests[3]]);
});

test("its steps are no nodes to a retry on the current version, a node run alone, a replay or statistics", async () => {
  const turns = [[mail("gus")], [order(2)], "Both"];
  const { run } = await converse("mended", turns, { maxTurns: 2 });
  const id = run.flowId;
  const flow = flowOf("mended", turns);
  const { revision } = await server.api.flows.save.mutate({ id, revision: 1, flow });
  await server.api.flows.publish.mutate({ id, revision });
  const again = await server.ended((await server.api.runs.retry.mutate({ id: run.id, onCurrent: true })).id);
  expect(stepOf(again, "bot").output).toMatchObject({ text: "Both", turns: 3 });

  const alone = { node: "reply", sources: { start: again.id, bot: again.id } };
  const tried = await server.ended((await server.api.runs.test.mutate({ id, revision, request: {}, alone })).runId);
  expect([stepOf(tried, "reply").output.body, listed(tried)]).toEqual(['"Both"', []]);
  const renamed = await server.api.flows.save.mutate({ id, revision, flow: renameNode(flow, "bot", "helper") });
  const replayed = await server.api.replay.live.query({ id, revision: renamed.revision });
  expect(replayed.find((each) => each.id === again.id)).toMatchObject({ status: "same" });
  const { nodes } = await server.api.insights.statistics.query({ flowId: id, hours: 1 });
  expect(nodes.map(({ name }) => name).sort()).toEqual(["bot", "reply", "start"]);
  expect([sent("/mail/gus"), sent("/orders/2"), asked("mended").length]).toEqual([1, 1, 3]);
});

test("cancelling stops every call that is under way", async () => {
  for (const path of ["/orders/71", "/mail/never"]) held[path] = gate();
  await publish(server, makeFlow("stop", { bot: agent("stop", [[order(71), mail("never")], "No"]) }));
  const { id } = await server.call("stop");
  await expect.poll(() => sent("/orders/71") + sent("/mail/never")).toBe(2);
  await server.api.runs.cancel.mutate({ id });
  expect(listed(await server.ended(id))).toEqual(["bot/1 succeeded", "bot/1.1 cancelled", "bot/1.2 cancelled"]);
  await expect.poll(() => shop.seen.slice(-2).map(({ socket }) => socket.destroyed)).toEqual([true, true]);
  expect(asked("stop")).toHaveLength(1);
});

test("a chat's earlier messages go along, unless histories says otherwise", async () => {
  const turns = [({ messages }) => messages.map(({ role, content }) => `${role[0]}:${content}`).join("|")];
  const answer = { type: "respond", config: { body: { type: "text", content: "<<bot.text>>" } } };
  for (const [name, histories, expected] of [
    ["recalls", undefined, "u:one|a:u:one|u:two"],
    ["forgets", [], "u:two"],
  ]) {
    const bot = agent(name, turns, { histories, tools: [], body: { tool_choice: "auto" } });
    await publish(server, makeFlow(name, { bot, answer }, { hook: { chat: true } }));
    await server.call(name, { message: "one", chatId: "c" });
    expect((await server.call(name, { message: "two", chatId: "c" })).text).toBe(expected);
    expect(Object.keys(asked(name)[0].json)).toEqual(["model", "messages"]);
  }
});

test("a stored connection signs in, is listed as used, and goes to its own hosts only", async () => {
  const put = (hosts) =>
    server.api.credentials.putConnection.mutate({
      name: "llm",
      hosts,
      auth: { type: "bearer", token: "canary-stored" },
      replace: true,
    });
  await put(["127.0.0.1"]);
  await converse("stored", ["Hello"], { auth: "llm" });
  expect(asked("stored")[0].headers.authorization).toBe("Bearer canary-stored");
  expect(await server.api.credentials.uses.query()).toContainEqual(
    expect.objectContaining({ kind: "connection", name: "llm", flow: "stored", node: "bot", host: "127.0.0.1" }),
  );
  await put(["llm.example.com"]);
  expect([(await (await server.call("stored")).run()).error.code, asked("stored").length]).toEqual(["blocked", 1]);
});

test("a saved test calls neither model nor tool, and notices another prompt", async () => {
  const turns = [[mail("cy")], "Sent"];
  const { run } = await converse("saved", turns);
  const { test: saved } = await server.api.replay.record.query({ run: run.id });
  const replay = async (more) =>
    (await server.api.replay.test.mutate({ flow: { ...flowOf("saved", turns, more), tests: [saved] } }))[0];
  expect(await replay()).toMatchObject({ status: "same" });
  expect(JSON.stringify(await replay({ prompt: "Bye" }))).toContain("Bye");
  expect(JSON.stringify(await replay({ maxTurns: 1 }))).toContain("maxTurns");
  expect([sent("/mail/cy"), asked("saved").length]).toEqual([1, 2]);
});

test("after kill -9 it goes on where it was, in a loop too, and a POST that was under way is interrupted", async () => {
  let crashed = false;
  const stuck = ["/orders/81", "/mail/cut", "/stock"];
  for (const path of stuck) held[path] = gate();
  const north = await addTeam(server, "north");
  await north.api.credentials.putSecret.mutate({ name: "KEY", value: "canary-of-north", hosts: [] });
  const id = await publish(
    north,
    toolOf("stock", get(`${shop.url}/stock`, { headers: pairs({ "X-Key": "<<secrets.KEY>>" }) })),
  );
  await north.api.tools.share.mutate({ id, team: "main", access: "execute" });
  const turns = [({ messages }) => [mail(messages[0].content)], () => (crashed ? "Sent" : undefined)];
  const each = { type: "loop", config: { items: ["dee", "eve"], concurrency: 2, collect: "<<bot.text>>" } };
  const wires = [
    ["start", "each"],
    ["each", "bot", "each"],
  ];
  const flows = [
    makeFlow("thinks", { each, bot: agent("thinks", turns, { prompt: "<<each.item>>" }) }, { wires }),
    makeFlow("reads", {
      bot: agent("reads", [[order(81), mail("fay"), wants("north-stock")], "Read"], {
        tools: ["find_order", "send_mail", "north-stock"],
      }),
    }),
    makeFlow("posts", { bot: agent("posts", [[mail("cut")], "Posted"]) }),
  ];
  for (const flow of flows) await publish(server, flow);
  const [thinks, reads, posts] = await Promise.all(flows.map(async ({ name }) => (await server.call(name)).id));
  await expect.poll(() => [asked("thinks").length, ...stuck.map(sent)]).toEqual([4, 1, 1, 1]);
  await expect.poll(async () => listed(await server.api.runs.get.query({ id: reads }))).toContain("bot/1.2 succeeded");
  await server.stop();
  crashed = true;
  for (const path of stuck) held[path].open();
  server = await server.restart();

  expect(stepOf(await server.ended(thinks), "each").output.results).toEqual(["Sent", "Sent"]);
  expect(stepOf(await server.ended(reads), "bot").output.text).toBe("Read");
  expect((await server.ended(posts)).error).toMatchObject({ node: "bot", code: "interrupted" });
  expect(["/mail/dee", "/mail/eve", "/mail/fay", "/mail/cut", "/orders/81"].map(sent)).toEqual([1, 1, 1, 1, 2]);
  expect(["thinks", "reads", "posts"].map((name) => asked(name).length)).toEqual([6, 2, 1]);
  expect(resultsIn(asked("reads")[1].json)[2]).toContain("/stock");
  expect([sent("/stock"), asked("reads")[1].text.includes("canary")]).toEqual([2, false]);

  const again = await server.ended((await server.api.runs.retry.mutate({ id: posts })).id);
  expect([stepOf(again, "bot").output.text, sent("/mail/cut"), asked("posts").length]).toEqual(["Posted", 2, 2]);
});
