import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, test, vi } from "vitest";
import { makeFlow, reply } from "./support/flows";
import { placesHolding } from "./support/kept";
import { productForFile, publish } from "./support/suite";
import { addKey, addTeam } from "./support/teams";

const { product, upstream } = productForFile();
const BOUND = "canary-bound-secret";
const html = (body, headers = {}) => ({ body, headers: { "content-type": "text/html", ...headers } });
const refused = await upstream(undefined, { host: "127.0.0.2" });
const LONG = Array.from({ length: 40 }, (_, i) => `Line ${i} 😀😀😀`).join("\n");
const PAGES = {
  "/moved": { status: 302, headers: { location: "/docs/café" } },
  "/docs/caf%C3%A9": html(
    gzipSync(iconv.encode('<meta charset="koi8-r"><title>Чай</title><nav>Menu</nav><p><a href="b">Ещё</a>', "koi8-r")),
    { "content-encoding": "gzip" },
  ),
  "/long": { body: LONG, headers: { "content-type": "text/plain" } },
  "/data": { body: '{"id": 9007199254740993}' },
  "/deep": html(`${"<div><x-a>".repeat(50_000)}At the bottom`),
  "/out": { status: 302, headers: { location: refused.url } },
  "/loop": { status: 302, headers: { location: "/loop" } },
  "/photo": { body: "png", headers: { "content-type": "image/png" } },
  "/disguised": html(Buffer.from([0x89, 0, 0, 1])),
  "/bomb": html(gzipSync(Buffer.alloc(11 * 2 ** 20, "a")), { "content-encoding": "gzip" }),
};
const site = await upstream(({ url }) => PAGES[url] ?? { status: 404 });
const server = await product.serve();
const { api } = server;
const run = (tool, args, by = server) => by.api.tools.run.mutate({ name: `builtin-${tool}`, args });
const call = (tool, args) => ({ type: "call", config: { target: `builtin-${tool}`, args } });
const own = (name, tool, args) => ({
  format: "hookline/1",
  kind: "tool",
  name,
  node: { type: "builtin", config: { tool, args } },
});

test("a flow calls them with no set-up, on a server and without one", async () => {
  const flow = makeFlow("sums", {
    sum: call("calculator", { expression: "9223372036854775807 + 0.1 + 0.2" }),
    far: call("convert_units", { value: "<<sum.result.result>>", from: "km", to: "m" }),
    day: call("format_date", { date: 1700000000, timezone: "Asia/Tokyo", format: "D MMM", locale: "" }),
    now: call("current_time", {}),
    out: reply("[<<far.result.value>>, <<day.result.formatted>>, <<now.result.timezone>>]"),
  });
  await publish(server, flow);
  const expected = '[9223372036854775807300,"15 Nov","UTC"]';
  expect((await server.call("sums")).text.replace(/, /g, ",")).toBe(expected);
  expect((await product.command(["run", product.file(flow)])).out.replace(/\n\s*|(?<=,) /g, "")).toBe(expected);
});

test("no file can take a built-in tool's name, or name its node in a flow", async () => {
  const files = [
    own("builtin-calculator", "calculator", {}),
    own("my-sum", "calculator", {}),
    own("sum", "calculator", { expresion: "1" }),
    makeFlow("sum", { sum: own("", "calculator", {}).node }),
  ];
  const { out } = await product.command(["check", ...files.map((file) => product.file(file))]);
  expect(out).toMatch(
    /name of a built-in tool.*name must start.*Did you mean "expression".*Unknown node type "builtin"/s,
  );
});

describe("read_page", () => {
  const read = (path, more) => run("read_page", { url: site.url + path, ...more });

  test("follows redirects, decompresses and decodes, and leaves text as it is", async () => {
    const content = `[Ещё](${site.url}/docs/b)`;
    expect((await read("/moved")).result).toEqual({
      url: `${site.url}/docs/caf%C3%A9`,
      title: "Чай",
      content,
      length: content.length,
      truncated: false,
      next: null,
    });
    const file = product.file(own("data", "read_page", { url: `${site.url}/data` }));
    expect(JSON.parse((await product.command(["run", file])).out).content).toBe(PAGES["/data"].body);
  });

  test("gives a long page in parts that fit together", async () => {
    const parts = [];
    for (let start = 0; start !== null; ) {
      const { result } = await read("/long", { max_length: 121, start });
      expect([result.truncated, result.content.isWellFormed()]).toEqual([result.next !== null, true]);
      parts.push(result.content);
      start = result.next;
    }
    expect([parts.length, parts.join("")]).toEqual([5, LONG]);
  });

  test("reads a deeply nested page", async () => {
    expect((await read("/deep")).result.content).toBe("At the bottom");
  });

  test.each([
    ["/out", {}, "blocked", /127\.0\.0\.2/],
    ["/loop", {}, "bad_response", /more than 10 times\.$/],
    ["/gone", {}, "http_status", /\/gone answered 404 Not Found\.$/],
    ["/photo", {}, "bad_response", /image\/png/],
    ["/disguised", {}, "bad_response", /binary/],
    ["/bomb", {}, "too_large", /10 MB/],
    ["/data", { start: 500 }, "bad_value", /"start"/],
    ["", { max_length: 0 }, "bad_value", /"max_length"/],
    ["", { url: "ftp://127.0.0.1/a" }, "bad_value", /"url"/],
  ])("fails for %s %j", async (path, more, code, message) => {
    expect((await read(path, more)).error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect([refused.seen, site.paths().includes("/")]).toEqual([[], false]);
  });

  test("does not carry a bound secret to another host", async () => {
    await api.credentials.putSecret.mutate({ name: "BOUND", value: BOUND, hosts: ["shop.test"] });
    expect((await read(`/data?k=${BOUND}`)).error.code).toBe("blocked");
    expect(site.paths().join()).not.toContain(BOUND);
  });
});

describe("web_search", async () => {
  const KEYS = { brave: "canary-brave-key", tavily: "canary-tavily-key", serper: "canary-serper-key" };
  const hits = (url, snippet, more) =>
    [1, 2, 3].map((i) => ({ title: `Tea & ${i}`, [url]: `https://a.test/${i}`, [snippet]: "It's <hot>", ...more }));
  let override: unknown;
  const engine = await upstream(
    ({ url }) =>
      override ?? {
        body: {
          brave: {
            type: "search",
            web: { results: hits("url", "description", { description: "It&#x27;s &lt;hot&gt;" }) },
          },
          tavily: { results: hits("url", "content") },
          serper: { organic: hits("link", "snippet") },
          searxng: { results: hits("url", "content"), unresponsive_engines: [["bing", "timeout"]] },
        }[url.split("/")[1]],
      },
  );
  const search = (more, by?) => run("web_search", { query: "tea & milk", num_results: 2, ...more }, by);
  const offered = async () => (await api.tools.callable.query()).find(({ name }) => name === "builtin-web_search");
  const cli = (args, input = "") => {
    const { child, exited } = product.spawn(["engines", ...args], { HOOKLINE_URL: server.url });
    child.stdin.end(input);
    return exited;
  };

  test("is offered once an admin has enabled an engine", async () => {
    expect(await offered()).toBeUndefined();
    expect((await search()).error.message).toMatch(/An admin .* Settings → Search engines/);
    const editor = await addKey(server, "editor");
    await expect(editor.api.engines.put.mutate({ name: "brave", key: KEYS.brave })).rejects.toThrow(/admin/);

    expect(await cli(["set", "brave", "--url", `${engine.url}/brave/`], `${KEYS.brave}\n`)).toMatchObject({ code: 0 });
    expect((await offered()).params.at(-1)).toMatchObject({ name: "engine", options: ["brave"] });
    expect((await search({ engine: "tavily" })).error.message).toMatch(/"engine".*Choose from: brave/);
    expect((await search({ num_results: 21 })).error.message).toMatch(/"num_results"/);
    expect((await search({}, await addTeam(server, "other"))).error.code).toBe("missing_value");
    expect(engine.seen).toEqual([]);
    for (const name of ["tavily", "serper", "searxng"])
      await api.engines.put.mutate({ name, key: KEYS[name], url: `${engine.url}/${name}/search` });
  });

  test.each([
    [
      "brave",
      {
        url: "/brave/res/v1/web/search?q=tea+%26+milk&count=2&result_filter=web&text_decorations=false",
        headers: { "x-subscription-token": KEYS.brave, accept: "application/json" },
      },
    ],
    [
      "tavily",
      {
        url: "/tavily/search",
        headers: { authorization: `Bearer ${KEYS.tavily}` },
        text: '{"query":"tea & milk","max_results":2}',
      },
    ],
    ["serper", { url: "/serper/search", headers: { "x-api-key": KEYS.serper }, text: '{"q":"tea & milk","num":2}' }],
    ["searxng", { method: "GET", url: "/searxng/search?q=tea+%26+milk&format=json" }],
  ])("speaks to %s", async (name, request) => {
    expect((await search({ engine: name })).result).toEqual({
      engine: name,
      results: hits("url", "snippet").slice(0, 2),
    });
    expect(engine.seen.at(-1)).toMatchObject(request);
  });

  test.each([
    ["brave", { body: { type: "search" } }, /^$/],
    [
      "brave",
      { status: 422, body: { error: { code: "SUBSCRIPTION_TOKEN_INVALID", detail: `${KEYS.brave} is invalid.` } } },
      /^Brave answered 422: \S+ is invalid\. An admin can enter its key again/,
    ],
    ["tavily", { status: 432, body: { detail: { error: "Over the plan's limit." } } }, /432: Over the plan's limit\.$/],
    ["tavily", { status: 307, headers: { location: `${site.url}/stolen` } }, /redirect is not followed/],
    ["serper", { status: 400, body: { message: "Not enough credits" } }, /Not enough credits/],
    ["serper", html("<p>Welcome"), /not one of Serper's/],
    ["searxng", { status: 403 }, /search\.formats/],
    ["searxng", { body: { results: [], unresponsive_engines: [["bing", "CAPTCHA"]] } }, /bing: CAPTCHA/],
  ])("reads %s's answer %j", async (name, answer, message) => {
    override = answer;
    const outcome = await search({ engine: name });
    override = undefined;
    expect(outcome.error?.message ?? outcome.result.results.join()).toMatch(message);
    expect(JSON.stringify([outcome, await api.runs.get.query({ id: outcome.run })])).not.toContain("canary");
    expect(site.paths()).not.toContain("/stolen");
  });

  test("an admin changes the default, tests and disables, and no key can be read or sent elsewhere", async () => {
    expect((await search()).result.engine).toBe("brave");
    await cli(["default", "serper"]);
    expect((await search()).result.engine).toBe("serper");
    expect(await cli(["test", "tavily"])).toMatchObject({ code: 0, out: "Results: 3\n" });
    await expect(api.engines.put.mutate({ name: "serper", url: site.url })).rejects.toThrow(/key again/);
    await cli(["disable", "serper"]);
    expect((await cli(["list"])).out).toMatch(/brave +default.*tavily +enabled.*serper +off/s);

    const log = JSON.stringify(await api.audit.list.query({ kind: "engine" }));
    expect(log).toMatch(/disabled.*tested.*made the default.*enabled/);
    expect(log + JSON.stringify(await api.engines.list.query()) + server.output.out + server.output.err).not.toContain(
      "canary",
    );
    expect(await placesHolding(server, KEYS.brave)).toEqual([]);
  });
});

test("a saved test takes the clock and pages from its recording, and works sums out anew", async () => {
  const verdicts = async (tool, args, edited) => {
    await publish(server, own(`own_${tool}`, tool, args));
    const outcome = await api.tools.run.mutate({ name: `own_${tool}` });
    const { test: saved } = await api.replay.record.query({ run: outcome.run });
    const before = site.seen.length;
    const replay = async (next) =>
      (await api.replay.test.mutate({ flow: { ...own(`own_${tool}`, tool, next), tests: [saved] } }))[0];
    const both = [await replay(args), await replay(edited)];
    expect(site.seen).toHaveLength(before);
    return both.map(({ status }) => status);
  };
  expect(await verdicts("current_time", { format: "x" }, { format: "X" })).toEqual(["same", "changed"]);
  expect(await verdicts("read_page", { url: `${site.url}/data` }, { url: `${site.url}/long` })).toEqual([
    "same",
    "changed",
  ]);
  expect(await verdicts("calculator", { expression: "1 + 3" }, { expression: "2 * 2" })).toEqual(["same", "same"]);
});

test("after a crash a search is made again, by an engine that is still there, and the time stays as it was read", async () => {
  const engine = await upstream(() => (engine.seen.length > 1 ? { body: { results: [] } } : undefined));
  await api.engines.put.mutate({ name: "tavily", url: engine.url, key: "another-key", makeDefault: true });
  const steps = { now: call("current_time", {}), find: call("web_search", { query: "<<now.result.iso>>" }) };
  await publish(server, makeFlow("crash", steps));
  const { id } = await server.call("crash");
  await vi.waitUntil(() => engine.seen.length === 1, 20_000);
  expect((await (await server.restart()).ended(id)).status).toBe("succeeded");
  expect(engine.seen[1]).toMatchObject({ text: engine.seen[0].text, headers: { authorization: "Bearer another-key" } });
});
