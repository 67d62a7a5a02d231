import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { get, pairs, reply, values } from "../../test/support/flows";
import { incoming, memoryEngine, vault } from "../../test/support/unit-engine";
import { jsonText, planOf } from "../../test/support/unit-flows";
import { readBody, receive } from "../nodes/webhook/receive";
import { parseJson, stringifyJson } from "../value/json";
import { MASK } from "../value/mask";
import { encodeStep, readSteps, unsealSteps } from "./codec";
import { Masker } from "./masker";

const SECRET = "Zq7Kx9Wv3Tn";
const URL = "https://api.test/";
const secrets = { KEY: SECRET };

describe("a stored request", () => {
  // The key makes the run one whose real data is kept.
  async function store(raw, type = "application/json", more = {}) {
    const plan = planOf({ copy: values({ n: 1 }) });
    const headers = { "content-type": type, ...more };
    const request = { method: "POST", query: {}, headers };
    const trigger = receive(plan, request, await readBody(request, Buffer.from(raw), 200));
    const { start, commits } = memoryEngine(plan, { secrets });
    await start({}, { trigger, dedupe: "key" }).until();
    const [shown, real] = [readSteps(commits), unsealSteps(commits, vault).steps].map(([step]) => step.output);
    return { stored: JSON.stringify(commits), shown, real };
  }

  test("keeps long bodies beside the journal, each whole, and masks them like any other", async () => {
    const long = (word) => ({ text: `${word} é😀 `.repeat(10_000) });
    const replies = [long("one"), long("two"), long(`(${SECRET})`)];
    const queue = [...replies];
    const wires = ["a", "b", "c"].map((id) => ["start", id]);
    const plan = planOf({ a: get(URL), b: get(URL), c: get(URL) }, { wires });
    const { start, commits } = memoryEngine(plan, { secrets, request: async () => incoming(queue.shift()) });
    await start({}, { dedupe: "key" }).until();
    const bodies = (steps) => steps.filter(({ output }) => output?.status).map(({ output }) => output.body);
    expect(bodies(unsealSteps(commits, vault).steps)).toEqual(replies);
    expect(bodies(readSteps(commits))).toEqual([long("one"), long("two"), long("(********)")]);
    expect(commits.map(({ steps }) => steps).join()).not.toContain("one é");
    expect(commits.map(({ steps, texts }) => `${steps}${texts}`).join()).not.toContain(SECRET);
  });

  const laced = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(jsonText, fc.constantFrom(`"${SECRET}"`, `"a ${SECRET}"`, `"\\u005a${SECRET.slice(1)}"`, `"${MASK}"`)),
      fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items}]`),
      fc
        .array(fc.tuple(fc.constantFrom("a", "0", "length", "__proto__", SECRET, MASK), tie("value")), { maxLength: 3 })
        .map((members) => `{${members.map(([key, value]) => `"${key}": ${value}`)}}`),
    ),
  })).value;

  test("holds no secret, and unseals to exactly what came", () =>
    fc.assert(
      fc.asyncProperty(laced, async (raw) => {
        const { stored, real } = await store(raw);
        expect(stored).not.toContain(SECRET.slice(1));
        expect([real.raw, stringifyJson(real.body)]).toEqual([raw, stringifyJson(parseJson(raw))]);
      }),
    ));

  test.each([
    ["application/json", '{ "note": "only-once" }', { note: "only-once" }],
    ["application/x-www-form-urlencoded", "note=only-once", { note: "only-once" }],
    ["text/plain", "only-once", "only-once"],
  ])("keeps a body of %s once", async (type, raw, body) => {
    const { stored, shown } = await store(raw, type);
    expect(stored.match(/only-once/g)).toHaveLength(1);
    expect(shown).toMatchObject({ raw, body });
  });

  test("hides credential headers, short ones too, and their values elsewhere", async () => {
    const headers = { authorization: "Bearer caller-token", cookie: "s=tiny" };
    const { stored, shown, real } = await store('["caller-token"]', undefined, headers);
    expect(stored).not.toMatch(/caller-token|tiny/);
    expect(shown).toMatchObject({ headers: { authorization: MASK, cookie: MASK }, body: [MASK] });
    expect(real).toMatchObject({ headers, body: ["caller-token"] });
  });
});

describe("a stored run", () => {
  test("keeps a long body that was sent beside the journal, masked", async () => {
    const long = 'é "line"\n'.repeat(5000);
    const api = get(URL, { method: "POST", body: { type: "text", content: "<<long>><<secrets.KEY>>" } });
    const request = async () => incoming({ long });
    const { start, commits } = memoryEngine(planOf({ api }, { variables: { long } }), { secrets, request });
    await start().until();
    expect(commits.map(({ steps }) => steps).join()).not.toContain("é");
    for (const whole of [true, false])
      expect(readSteps(commits, whole).find((line) => line.request).request.body).toBe(long + MASK);
    expect(readSteps(commits).at(-1).output.body).toEqual({ long });
  });

  test("keeps a long text that a node made beside the journal, unless it holds a secret", async () => {
    const long = 'a "line"\n'.repeat(5000);
    const steps = { plain: values({ n: 1, text: "<<long>>" }), mixed: values({ text: "<<long>><<secrets.KEY>>" }) };
    const { start, commits } = memoryEngine(planOf(steps, { variables: { long } }), { secrets });
    await start({}, { dedupe: "key" }).until();
    expect(Buffer.concat(commits.flatMap(({ texts }) => texts ?? [])).toString()).toBe(long);
    const outputs = (lines) => lines.slice(1).map(({ output }) => output);
    for (const whole of [true, false])
      expect(outputs(readSteps(commits, whole))).toEqual([{ n: 1, text: long }, { text: long + MASK }]);
    expect(outputs(unsealSteps(commits, vault).steps)).toEqual([{ n: 1, text: long }, { text: long + SECRET }]);
  });

  test.each(["text", `of-${SECRET}`])("keeps a long output named %s in its place, and masks its name", (name) => {
    const output = { [name]: "word ".repeat(10_000), n: 1 };
    const extras = { patches: [], files: [] };
    const line = encodeStep({ node: "a", status: "succeeded", output }, new Masker([SECRET]), 0, 0, extras);
    expect(line).not.toContain(SECRET);
    const [shown] = readSteps([{ steps: `[${line}]`, texts: extras.text }]);
    expect(stringifyJson(shown.output)).toBe(stringifyJson(output).replace(SECRET, MASK));
  });

  test.each(["\0", "\ud800"])("keeps a long text with %j in the journal, where it is escaped", (odd) => {
    const text = odd + "word ".repeat(10_000);
    const step = { node: "a", status: "succeeded", output: { text }, request: { body: text } };
    expect(JSON.parse(encodeStep(step, Masker.none, 0, 0, { patches: [], files: [] }))).toEqual(step);
  });

  test("holds no secret in a request, a reply, a variable or an error", async () => {
    const steps = {
      keep: values({}, { variables: { key: "<<secrets.KEY>>" } }),
      api: get(`${URL}?key=<<key>>`, { outputs: [{ name: "n", path: "echo", type: "number" }] }),
    };
    const request = async ({ path }) => incoming({ echo: path });
    const { start, commits } = memoryEngine(planOf(steps, { variables: { key: "" } }), { secrets, request });
    await start().until();
    expect(commits.at(-1).end.error).toContain(MASK);
    expect(JSON.stringify(commits)).not.toContain(SECRET);
  });

  test.each([
    `https://api.test/hook/${SECRET}`,
    `https://api.test?key=${SECRET}`,
    `https://api.test:443/hook/${SECRET}`,
    `https://API.test/hook/${SECRET}`,
    `https://user:password@api.test/hook/${SECRET}`,
  ])("does not give away the secret URL %s", async (url) => {
    const options = { secrets: { HOOK: url }, request: async () => incoming({}) };
    const { start, commits } = memoryEngine(planOf({ api: get("<<secrets.HOOK>>") }), options);
    await start().until();
    expect(JSON.stringify(commits)).not.toContain(SECRET);
  });

  test("masks a secret output from then on, yet later nodes get it, even after a crash", async () => {
    const plan = planOf({
      login: get(URL, { outputs: [{ name: "token", path: "token", secret: true }] }),
      api: get(URL, { headers: pairs({ "X-Token": "<<login.token>>" }) }),
      out: reply("<<api.body.token>>"),
    });
    const request = vi.fn(async () => incoming({ token: SECRET }));
    const first = memoryEngine(plan, { request });
    await first.start().until();
    request.mockClear();
    const second = memoryEngine(plan, { request });
    const { answer } = await second.resume(first.commits.slice(0, 2));

    expect(request.mock.calls).toEqual([[expect.objectContaining({ headers: expect.arrayContaining([SECRET]) })]]);
    expect(answer.body).toBe(`"${SECRET}"`);
    expect(JSON.stringify([first.commits, second.commits])).not.toContain(SECRET);
  });

  test("masks the short parts of a secret output where they came from", async () => {
    const login = get(URL, { outputs: [{ name: "login", path: "login", secret: true }] });
    const request = async () => incoming({ login: { password: "hunter2" } });
    const { start, commits } = memoryEngine(planOf({ login }), { request });
    await start().until();
    expect(JSON.stringify(commits)).not.toContain("hunter2");
  });

  test("holds no cookie that was set or sent", async () => {
    const plan = planOf({
      login: get(URL),
      api: get(URL, { headers: pairs({ Cookie: "s=<<login.cookies.s>>" }) }),
      out: reply("1", { headers: pairs({ "Set-Cookie": "s=<<login.cookies.s>>" }) }),
    });
    const request = async () => incoming({}, 200, { "set-cookie": "s=ti.ny; Path=/" });
    const { start, commits } = memoryEngine(plan, { request });
    expect((await start().until()).answer.headers[0].value).toBe("s=ti.ny");
    expect(JSON.stringify(commits)).not.toContain("ti.ny");
  });
});

describe("a text that grows in a loop", () => {
  const steps = {
    each: { type: "loop", config: { items: "<<start.body>>" } },
    add: { type: "set", config: { variables: { all: "<<all>><<each.item>>" } } },
  };
  const wires = [
    ["start", "each"],
    ["each", "add", "each"],
  ];
  const plan = planOf(steps, { wires, variables: { all: "" } });
  const written = (lines) => lines.flatMap(({ node, variables }) => (node === "add" && variables?.all) || []);
  const start = "x".repeat(300);

  test("is read whole, and a secret in it is masked however the turns cut it", () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(SECRET, `%5a${SECRET.slice(1)}`),
        fc.integer({ min: 1, max: 11 }),
        async (secret, cut) => {
          const items = [start, "a", "", secret.slice(0, cut), secret.slice(cut), "b"];
          const { commits, ...engine } = memoryEngine(plan, { secrets });
          await engine.start(items, { dedupe: "key" }).until();
          const real = items.map((_, turn) => items.slice(0, turn + 1).join(""));
          expect(written(unsealSteps(commits, vault).steps)).toEqual(real);
          expect(written(readSteps(commits))).toEqual(real.map((text) => text.replace(secret, MASK)));
          expect(commits.map(({ steps, texts }) => steps + (texts ?? "")).join()).not.toContain(secret);
        },
      ),
      { numRuns: 40 },
    ));

  test("takes little room, yet counts whole towards the run's limit, also after a crash", async () => {
    const items = Array(600).fill("0123456789");
    const engineFor = () => memoryEngine(plan, { secrets, maxRunBytes: 1.6e6 });
    const [first, second] = [engineFor(), engineFor()];
    const { error } = await first.start(items).until();
    expect(error.code).toBe("too_large");
    expect(first.commits.map(({ steps }) => steps).join().length).toBeLessThan(150_000);
    expect(written(readSteps(first.commits))).toEqual(
      items.slice(0, error.turn[0]).map((item, turn) => item.repeat(turn + 1)),
    );
    const again = await second.resume(first.commits.slice(0, -1));
    expect(Math.abs(again.error.turn[0] - error.turn[0])).toBeLessThan(3);
  });
});
