import { expect, test } from "vitest";
import { formatFlow } from "../src/flow/file";
import { get, makeFlow, pairs, post, reply, script, values } from "./support/flows";
import { productForFile, publish } from "./support/suite";
import { addKey } from "./support/teams";

const { product, upstream } = productForFile();
const server = await product.serve();
const viewer = await addKey(server, "viewer");
const echo = await upstream(({ url, headers, body }) => ({ body: { url, headers, sent: String(body) } }));

/** No name and no shape gives these away. */
const TYPED = /canary[a-z]*|90817263|pw9/g;
const leaksIn = (seen) => [...new Set(JSON.stringify(seen).match(TYPED))].sort();

async function streamOf({ headers }, id) {
  const input = encodeURIComponent(JSON.stringify({ id }));
  return (await fetch(`${server.url}/api/trpc/runs.watch?input=${input}`, { headers })).text();
}

/** All that the API tells of the team's flows and runs. */
async function seenBy(who) {
  const { flows, versions, runs, tools, insights } = who.api;
  const ids = (await flows.list.query({ kind: "all" })).map(({ id }) => id);
  const listed = await runs.list.query();
  const headers = { ...who.headers, "content-type": "application/json", accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  return Promise.all([
    listed,
    flows.getAll.query({ ids }),
    tools.callable.query(),
    tools.get.query({ name: "lookup" }).catch(() => "deleted"),
    fetch(`${server.url}/openapi/main.json`, { headers }).then((answer) => answer.json()),
    fetch(`${server.url}/mcp/main`, { method: "POST", headers, body }).then((answer) => answer.json()),
    ...ids.flatMap((id) => [
      flows.get.query({ id }),
      versions.get.query({ id, version: 1 }),
      versions.diff.query({ id, from: 1, to: "draft" }),
      insights.state.query({ id, mode: "live" }),
    ]),
    ...listed.runs.flatMap(({ id }) => [runs.get.query({ id }), runs.flow.query({ id }), streamOf(who, id)]),
  ]);
}

test("a viewer gets no typed value that a flow sends, from the flow or from its runs", async () => {
  const tool = await publish(server, {
    format: "hookline/1",
    kind: "tool",
    name: "lookup",
    params: [{ name: "tenant", default: "canarydefault" }],
    node: get(`${echo.url}/find?t=canarytool&u=<<tenant>>`),
  });
  await publish(server, makeFlow("inner", { out: reply('{"got": <<start.body>>}') }));
  const steps = {
    own: values({ hidden: "canaryset", label: "Shown as it is" }),
    send: post(
      `${echo.url}/v1/orders?k=canaryurl&limit=10`,
      '{"shop": "canarybody", "code": 90817263, "password": "pw9", "who": <<start.body.who>>, "via": <<own.hidden>>}',
      {
        params: pairs({ q: "canaryquery a/b", v: "<<tenant>>", f: '<<start.body.no ?? "canaryfallback">>' }),
        headers: pairs({
          "X-Odd": "canaryheader",
          "X-Sum": '<<= "canaryexpression" + 1 >>',
          Accept: "application/json",
        }),
        outputs: [{ name: "address", path: "url" }],
      },
    ),
    form: get(echo.url, { method: "POST", body: { type: "form", fields: pairs({ s: "canaryform" }) } }),
    tool: { type: "call", config: { target: "lookup" } },
    flow: { type: "call", config: { target: "inner", args: { a: "canaryargument" } } },
    keep: values({}, { state: { last: "<<send.address>>" } }),
    fail: script("function main({ url }) { console.log(url); throw new Error(url); }", {
      inputs: { url: "<<send.address>>" },
    }),
  };
  const file = makeFlow("orders", steps, { variables: { tenant: "canaryvariable", greeting: "Good morning" } });
  const id = await publish(server, file);
  const run = await (await server.call("orders", { who: "Ann Example" })).run();
  expect(run.error).toMatchObject({ node: "fail", message: expect.stringContaining("canaryurl") });

  // The next version has other values, while the state, a pin and a test keep the old ones.
  const { test: recorded } = await server.api.replay.record.query({ run: run.id });
  const later = JSON.parse(JSON.stringify(file).replaceAll("canaryurl", "canarylater"));
  later.nodes[2].pin = { output: run.steps.find(({ node }) => node === "send").output };
  later.nodes[2].pin.output.body.sent = "";
  await server.api.flows.save.mutate({ id, revision: 1, flow: { ...later, tests: [recorded] } });
  await server.api.flows.publish.mutate({ id, revision: 2 });

  expect(leaksIn(await seenBy(server))).toHaveLength(15);
  // The service repeats the short password, which is masked only where it is sent.
  const withoutEcho = (seen) => JSON.stringify(seen).replace(/(sent\\*":\\*"\{[^}]*)pw9/g, "$1");
  expect(leaksIn(withoutEcho(await seenBy(viewer)))).toEqual([]);

  const { draft } = await viewer.api.flows.get.query({ id });
  expect(draft.variables).toEqual({ tenant: "********", greeting: "Good morning" });
  expect(draft.nodes[1].config.values).toEqual({ hidden: "********", label: "Shown as it is" });
  expect(draft.nodes[2].config).toMatchObject({
    url: `${echo.url}/v1/orders?k=********&limit=10`,
    params: pairs({ q: "********", v: "<<tenant>>", f: '<<start.body.no ?? "********">>' }),
    headers: pairs({ "X-Odd": "********", "X-Sum": '<<= "********" + 1 >>', Accept: "application/json" }),
    body: {
      content:
        '{"shop": "********", "code": "********", "password": "********", "who": <<start.body.who>>, "via": <<own.hidden>>}',
    },
  });
  const problems = await viewer.api.files.check.mutate({ flow: JSON.parse(formatFlow(draft)) });
  expect(problems.filter(({ severity }) => severity === "error")).toEqual([]);
  const sent = (await viewer.api.runs.get.query({ id: run.id })).steps.find(({ node }) => node === "send").request;
  expect(sent.body).toContain("Ann Example");

  const found = async ({ api }, text) => (await api.runs.list.query({ flowId: id, text })).runs.length;
  expect([await found(server, "k=canaryu"), await found(viewer, "k=canaryu"), await found(viewer, "ann ex")]).toEqual([
    1, 0, 1,
  ]);

  await server.api.flows.delete.mutate({ id: tool });
  const called = (await viewer.api.runs.get.query({ id: run.id })).steps.find(({ node }) => node === "tool");
  expect(called.request.url).toBe(`${echo.url}/find?t=********&u=********`);
  expect(leaksIn(called.calls ?? [])).toEqual([]);
});

test("a viewer's copy is not saved over the values that it hides, but an author's own stars are", async () => {
  const source = (more) => `function main() { const password = "hunter2"; return "${more}"; }`;
  const made = (more) => makeFlow("copied", { send: get(`${echo.url}/?k=canaryurl&n=1`), work: script(source(more)) });
  const { id } = await server.api.flows.create.mutate({ flow: made("") });
  const { draft } = await viewer.api.flows.get.query({ id });
  draft.nodes[1].config.url += "0";
  await expect(server.api.flows.save.mutate({ id, revision: 1, flow: draft })).rejects.toThrow(
    "read as a viewer: nodes.send.url has ********",
  );
  await server.api.flows.save.mutate({ id, revision: 1, flow: made("********") });
  const { nodes } = (await server.api.flows.get.query({ id })).draft;
  expect([nodes[1].config.url, nodes[2].config.source]).toEqual([`${echo.url}/?k=canaryurl&n=1`, source("********")]);
});

test("a viewer's search ends a page after long runs, and the next page misses none", async () => {
  await publish(server, makeFlow("bulky", { out: reply("1") }));
  const ids = [];
  for (const size of [1, 4_100_000, 1])
    ids.unshift((await (await server.call("bulky", { a: "found me", b: " ".repeat(size) })).run()).id);
  const first = await viewer.api.runs.list.query({ flow: "bulky", text: "found me" });
  const second = await viewer.api.runs.list.query({ flow: "bulky", text: "found me", cursor: first.nextCursor });
  expect([first, second].map(({ runs }) => runs.map(({ id }) => id))).toEqual([ids.slice(0, 2), ids.slice(2)]);
  expect(second.nextCursor).toBeUndefined();
});
