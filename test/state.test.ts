import { expect, test } from "vitest";
import { get, makeFlow, reply, values } from "./support/flows";
import { finished, gates } from "./support/runs";
import { productForFile, publish } from "./support/suite";

const { product, upstream } = productForFile();
const server = await product.serve([], { env: { HOOKLINE_SECRET_KEY: "team-secret-value" } });

const keep = (state) => values({}, { state });
const stateOf = async ({ api }, id, mode = "live") =>
  Object.fromEntries((await api.insights.state.query({ id, mode })).map(({ key, value }) => [key, value]));
const CHAT = { hook: { chat: true } };
const say = async (name, message, chatId?, to = server) => {
  const answer = await to.call(name, { message, chatId });
  return { ...answer, chatId: answer.headers.get("x-hookline-chat") };
};

test("state is committed with its step, and a run keeps the state that it began with through kill -9", async () => {
  const api = await upstream(() => api.seen.length !== 2 && { body: {} });
  const own = await product.serve();
  const steps = { was: values({ n: "<<state.n?>>" }), keep: keep({ n: "<<start.body.n>>" }), api: get(api.url) };
  const id = await publish(own, makeFlow("sync", { ...steps, reply: reply('["<<was.n>>", "<<state.n>>"]') }));
  await own.call("sync", { n: "a" });
  own.call("sync", { n: "b" }).catch(() => undefined);
  await expect.poll(() => api.seen.length).toBe(2);
  expect(await stateOf(own, id)).toEqual({ n: "b" });
  const back = await own.restart();
  const [cut] = (await back.api.runs.list.query()).runs;
  expect(JSON.parse((await finished(back, cut.id)).steps.at(-1).output.body)).toEqual(["a", "b"]);
  expect((await back.call("sync", { n: "c" })).json()).toEqual(["b", "c"]);
});

test("test and live state are apart, keep their digits, and can be edited", async () => {
  const steps = {
    was: values({ n: "<<state.n?>>" }),
    keep: keep({ n: "<<start.body.n>>" }),
    reply: reply("[<<was.n>>]"),
  };
  const id = await publish(server, makeFlow("apart", steps));
  await server.call("apart", '{"n": 9007199254740993}');
  const { runId } = await server.api.runs.test.mutate({ id, revision: 1, request: { body: '{"n": 2}' } });
  expect((await finished(server, runId)).steps[1].output).toEqual({});
  expect(await stateOf(server, id, "test")).toEqual({ n: 2 });
  expect((await server.call("apart", { n: 3 })).text).toBe("[9007199254740993]");
  await server.api.insights.setState.mutate({ id, mode: "live", key: "n", value: 0 });
  expect((await server.call("apart", { n: 4 })).text).toBe("[0]");
  await server.api.insights.setState.mutate({ id, mode: "live", key: "n" });
  expect([await stateOf(server, id), await stateOf(server, id, "test")]).toEqual([{}, { n: 2 }]);
});

test.each([
  ["state", "state.", {}],
  ["variables", "variables.", { ...CHAT, variables: { token: "", key: "" } }],
])("a secret in %s is real to later runs, and masked in them", async (kind, prefix, more) => {
  const api = await upstream(() => ({ body: { token: `login-token-${api.seen.length}-x` } }));
  const steps = {
    use: get(`${api.url}/?t=<<${prefix}token?>>&k=<<${prefix}key?>>`, {
      outputs: [{ name: "token", path: "token", secret: true }],
    }),
    keep: values({}, { [kind]: { token: "<<use.token>>", key: "<<secrets.KEY>>" } }),
    reply: reply("1"),
  };
  const id = await publish(server, makeFlow(`secret_${kind}`, steps, more));
  await say(`secret_${kind}`, "", "c");
  const second = await say(`secret_${kind}`, "", "c");
  expect(api.paths()[1]).toBe("/?t=login-token-1-x&k=team-secret-value");
  expect(JSON.stringify([await second.run(), await stateOf(server, id)])).not.toMatch(/login-token|team-secret/);
});

test("a chat has its id, its last ten messages and its own variables, also after a restart", async () => {
  const steps = {
    was: values({ last: "<<variables.last>>" }, { variables: { last: "<<start.body.message>>" } }),
    note: get(`${(await upstream()).url}/?item=<<responseChatItemId>>&chat=<<chatId>>`),
    seen: values({ histories: "<<histories>>", chat: "<<chatId>>", item: "<<responseChatItemId>>" }),
    reply: { type: "respond", config: { body: { type: "text", content: "after <<was.last>>" } } },
  };
  const own = await product.serve([makeFlow("talk", steps, { ...CHAT, variables: { last: "nothing" } })]);
  const { chatId, text } = await say("talk", "m0", undefined, own);
  for (let i = 1; i < 6; i++) await say("talk", `m${i}`, chatId, own);
  const back = await own.restart();
  const [other, last] = [await say("talk", "hi", undefined, back), await say("talk", "m6", chatId, back)];
  expect([text, other.text, last.text, last.chatId]).toEqual(["after nothing", "after nothing", "after m5", chatId]);
  const histories = [1, 2, 3, 4, 5].flatMap((i) => [
    { role: "user", content: `m${i}` },
    { role: "assistant", content: `after m${i - 1}` },
  ]);
  expect((await last.run()).steps[3].output).toEqual({ histories, chat: chatId, item: expect.any(String) });
  for (const body of [{}, { message: 1 }, { message: "", chatId: "a b" }])
    expect((await back.call("talk", body)).status).toBe(400);
});

test("messages to one chat run in order, and chats side by side", async () => {
  const { behave, open } = gates();
  const api = await upstream(behave);
  const steps = { api: get(`${api.url}/<<start.body.message>>`), seen: values({ histories: "<<histories>>" }) };
  await publish(server, makeFlow("ordered", steps, CHAT));
  await say("ordered", "a1", "a");
  const second = await say("ordered", "a2", "a");
  await say("ordered", "b1", "b");
  await expect.poll(() => api.paths().sort()).toEqual(["/a1", "/b1"]);
  open("/a1", "/a2", "/b1");
  expect((await finished(server, second.id)).steps[2].output.histories).toEqual([{ role: "user", content: "a1" }]);
});

test("the retry of a message takes its place in the chat", async () => {
  const api = await upstream(() => ({ status: api.seen.length === 1 ? 500 : 200 }));
  await publish(server, makeFlow("again", { api: get(api.url), reply: reply("<<histories>>") }, CHAT));
  const failed = await say("again", "one", "c");
  await finished(server, (await server.api.runs.retry.mutate({ id: failed.id })).id);
  expect((await say("again", "two", "c")).json()).toEqual([
    { role: "user", content: "one" },
    { role: "assistant", content: "[]" },
  ]);
});
