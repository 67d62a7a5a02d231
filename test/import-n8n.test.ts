import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { importN8n } from "../src/import/n8n/n8n";
import { fromRoot } from "../src/root";
import { missingDatabase, startDatabase } from "./support/databases";
import { expectSound, placeholdersOf } from "./support/imports";
import { answerAll, answerJson, code, get, hook, node, post, set, split, workflow } from "./support/n8n/build";
import { mock, observe, withMock } from "./support/n8n/observe";
import { record } from "./support/n8n/record";
import { DATABASE_WORKFLOWS, WORKFLOWS } from "./support/n8n/workflows";
import { productForFile, publish } from "./support/suite";

const RECORDED = fromRoot("test/support/n8n/recorded.json");
const SECRETS = { postgres: "POSTGRES_URL", mysql: "MY_SQL_URL", redis: "REDIS_URL", mongodb: "MONGO_DB_URL" };

const { product, upstream } = productForFile();
const api = await upstream(mock);
const types = Object.keys(DATABASE_WORKFLOWS).filter((type) => !missingDatabase(type));
const databases = await Promise.all(types.map((type) => startDatabase(type)));
afterAll(() => Promise.all(databases.map((each) => each.close())));
const cases = [...WORKFLOWS, ...types.map((type) => DATABASE_WORKFLOWS[type])];

// With the address of an n8n, what it does is recorded again.
if (process.env.N8N)
  writeFileSync(RECORDED, `${JSON.stringify(await record(process.env.N8N, cases, api, databases), null, 2)}\n`);
const recorded = JSON.parse(readFileSync(RECORDED, "utf8"));

const flows = expectSound(
  importN8n(
    withMock(
      cases.map(([workflow]) => workflow),
      api,
    ),
  ),
).files.map(({ flow }) => flow);
const env = Object.fromEntries(types.map((type, i) => [`HOOKLINE_SECRET_${SECRETS[type]}`, databases[i].url]));
const server = await product.serve(flows, { env });

test("no node of these workflows is a placeholder", () => {
  expect(flows.flatMap(placeholdersOf)).toEqual([]);
});

describe.each(cases.map(([{ name }, bodies]) => [name, bodies]).filter(([, bodies]) => bodies.length > 0))(
  "%s",
  (name, bodies) => {
    test.each(bodies.map((body, i) => [JSON.stringify(body), body, i]))(
      "does what n8n did with %s",
      async (_, body, i) => {
        let run: { error?: unknown } = {};
        const seen = await observe(`${server.url}/hooks/main/${name}`, body, api, async ({ headers }) => {
          run = await server.ended(headers.get("x-hookline-run"));
        });
        expect(seen, JSON.stringify(run.error)).toEqual(recorded[name][i]);
      },
    );
  },
);

const converted = (...args) => importN8n(withMock(workflow(...args), api)).files[0].flow;

test("long integers keep their digits", async () => {
  const nodes = {
    Webhook: hook(),
    Shape: set({ "id:number": "={{ $json.body.id }}", all: "={{ $json.body }}" }),
    Reply: answerJson("={{ $json }}"),
  };
  await publish(server, converted("digits", nodes, "Webhook > Shape > Reply"));
  const { text } = await server.call("digits", '{"id":9007199254740993}');
  expect(text).toBe('{"id":9007199254740993,"all":"{\\"id\\":9007199254740993}"}');
});

test("items find those that they came from, however many nodes and filters lie between", async () => {
  const names = Array.from({ length: 8 }, (_, n) => `N${n}`);
  const nodes = {
    Webhook: hook(),
    Split: split("body.list"),
    ...Object.fromEntries(names.map((name) => [name, set({ v: "={{ $json.v }}+" })])),
    Drop: code("return $input.all().slice(1).reverse();"),
    Early: set({ v: "={{ $('N0').item.json.v }}" }),
    Get: get("/far"),
    Late: set({ v: `=${[...names.slice(1), "Early"].map((name) => `{{ $('${name}').item.json.v }}`).join(" ")}` }),
    Reply: answerAll(),
  };
  const flow = converted("far", nodes, Object.keys(nodes).join(" > "));
  expect(JSON.stringify(flow).match(/N1: /g).length).toBeLessThan(5);
  await publish(server, flow);
  const answer = await server.call("far", { list: [{ v: "a" }, { v: "b" }, { v: "c" }] });
  const trail = (v) => ({ v: [2, 3, 4, 5, 6, 7, 8, 1].map((n) => v + "+".repeat(n)).join(" ") });
  expect(answer.json()).toEqual([trail("c"), trail("b")]);
});

test("a line of Code nodes whose items are traced grows no faster than its length", async () => {
  const line = (length) => {
    const turn = code("return $input.all().reverse();");
    const nodes = {
      Webhook: hook(),
      Split: split("body.list"),
      ...Object.fromEntries(Array.from({ length }, (_, n) => [`C${n}`, turn])),
      Late: set({ v: "={{ $('Split').item.json.v }}" }),
      Reply: answerAll(),
    };
    return converted("line", nodes, Object.keys(nodes).join(" > "));
  };
  expect(JSON.stringify(line(40)).length).toBeLessThan(2.1 * JSON.stringify(line(20)).length);
  await publish(server, line(3));
  expect((await server.call("line", { list: [{ v: "a" }, { v: "b" }] })).json()).toEqual([{ v: "b" }, { v: "a" }]);
});

test("a Wait is resumed at $execution.resumeUrl, and gives that request", async () => {
  const nodes = {
    Webhook: hook(),
    Reply: answerJson('={"url": "{{ $execution.resumeUrl }}"}'),
    Approval: node("wait", 1.1, { resume: "webhook", httpMethod: "POST" }),
    Tell: get("/approved/{{ $json.body.by }}"),
  };
  await publish(server, converted("approval", nodes, "Webhook > Reply > Approval > Tell"));
  const answer = await server.call("approval");
  await fetch(answer.json().url, { method: "POST", body: '{"by":"ann"}' });
  await answer.run();
  expect(api.paths()).toContain("/approved/ann");
});

test("a schedule's item is the time in the workflow's zone", async () => {
  const nodes = {
    Daily: node("scheduleTrigger", 1.2),
    Tell: post("/tick", { at: "={{ $json.timestamp }}", zone: "={{ $json.Timezone }}" }),
  };
  await product.command(["run", product.file(converted("daily", nodes, "Daily > Tell"))]);
  expect(JSON.parse(api.seen.at(-1).text)).toEqual({
    at: expect.stringMatching(/^\d{4}-.*\+09:00$/),
    zone: "Asia/Tokyo (UTC+09:00)",
  });
});
