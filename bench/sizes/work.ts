import { type Hookline, UPSTREAM } from "../servers";
import { answer, byCommand, type Case, flow, item, type Node, post, TOKEN, type Trial, times } from "./case";

const EACH = { port: "each" };
const ITEMS = "<<start.body.items>>";
const SUM = "items.reduce((sum, { qty, price }) => sum + qty * price, 0)";

/** The flow is sent `{count, items}`, and answers with `expected`. */
function onItems(name: string, most: number, nodes: Node[], expected = (count: number): unknown => count): Case {
  return {
    name,
    most,
    unit: "items",
    files: [flow(nodes)],
    prepare: (count, { hooks }) => [
      post(`${hooks}main`, JSON.stringify({ count, items: times(count, item) }), { authorization: `Bearer ${TOKEN}` }),
      JSON.stringify(expected(count)),
    ],
  };
}

function looped(body: Node[], collect: string): Node[] {
  const [[id, type, config], ...rest] = body as [Node, ...Node[]];
  return [["each", "loop", { items: ITEMS, collect }], [id, type, config, EACH], ...rest];
}

/** The last turn must collect its item's id. */
function loop(name: string, most: number, body: Node[], collect: string): Case {
  return onItems(
    `loop: ${name}`,
    most,
    [...looped(body, collect), answer("<<each.results[-1]>>", "each")],
    (n) => n - 1,
  );
}

function code(language: string, source: string): Node {
  return ["work", "code", { language, source, inputs: { items: ITEMS } }];
}

function query(name: string, connection: object): Case {
  const rows = `with recursive t(n) as (select 1 union all select n + 1 from t where n < <<start.body.count>>)
    select n, 'Customer ' || n as name, n * 1.5 as total, 'gold' as tier from t`;
  const find: Node = ["find", "database", { connection, query: rows, maxRows: 1000 }];
  return { ...onItems(name, 1000, [find, answer("<<find.rows[-1].n>>")]), unit: "rows" };
}

function convert(id: string, value: string, from: string, to: string): Node {
  return [id, "convert", { value, from, to }];
}

function echoed(more: object): Node {
  return ["get", "http", { method: "POST", url: `${UPSTREAM}/echo`, body: { type: "json", content: ITEMS }, ...more }];
}

/** A run whose loop is done, and whose last node has failed or waits. */
async function stopped(count: number, { hooks }: Hookline): Promise<{ id: string; text: string }> {
  const body = JSON.stringify({ items: times(count, item) });
  const response = await fetch(`${hooks}main`, { method: "POST", body });
  return { id: response.headers.get("x-hookline-run") as string, text: await response.text() };
}

async function until(holds: () => boolean): Promise<true> {
  while (!holds()) await new Promise((done) => setTimeout(done, 2));
  return true;
}

const COPY: Node = ["copy", "set", { values: { id: "<<each.item.id>>" } }];
const CALL: Node = [
  "crm",
  "http",
  { method: "POST", url: `${UPSTREAM}/crm`, body: { type: "json", content: "<<each.item>>" } },
];
const CALLING = loop("HTTP", 1000, [CALL], "<<crm.body.data.user.id>>");
const CHILD = flow([answer("<<start.body.id>>")], {}, { name: "child" });
const CALLER = loop(
  "called flow",
  1000,
  [["sub", "call", { target: "child", args: { id: "<<each.item.id>>" } }]],
  "<<sub.result>>",
);
const SETTING = loop("set", 100_000, [COPY], "<<copy.id>>");
const PAGES = { type: "cursor", path: "next", param: "after", items: "items" };
const ROW = { type: "object", required: ["id"], properties: { id: { type: "integer" }, sku: { pattern: "^K-" } } };

export const WORK: Case[] = [
  SETTING,
  { ...SETTING, name: "loop: set, 100 secrets", hasSecrets: true },
  {
    ...SETTING,
    name: "hookline run: loop",
    prepare: (count) => [byCommand(SETTING.files, JSON.stringify({ items: times(count, item) })), `${count - 1}\n`],
  },
  onItems(
    "loop: nested, 10 turns in each",
    10_000,
    [
      ...looped([["inner", "loop", { items: times(10, Number), collect: "<<copy.id>>" }]], "<<inner.results>>"),
      ["copy", "set", COPY[2], EACH],
      answer("<<each.results[-1][9]>>", "each"),
    ],
    (count) => count - 1,
  ),
  CALLING,
  loop(
    "JavaScript",
    10_000,
    [["work", "code", { source: "const main = ({ item }) => item.id", inputs: { item: "<<each.item>>" } }]],
    "<<work.result>>",
  ),
  loop(
    "Python",
    100,
    [
      [
        "work",
        "code",
        { language: "python", source: 'def main(item):\n    return item["id"]', inputs: { item: "<<each.item>>" } },
      ],
    ],
    "<<work.result>>",
  ),
  loop("expression", 10_000, [["copy", "set", { values: { id: "<<= each.item.id * 1 >>" } }]], "<<copy.id>>"),
  loop(
    "expression on the list",
    10_000,
    [["copy", "set", { values: { id: "<<= start.body.items.length - 1 >>" } }]],
    "<<copy.id>>",
  ),
  {
    ...onItems("loop: a text that grows", 5000, [], (count) => times(count, (n) => `${n},`).join("")),
    files: [
      flow(
        [...looped([["add", "set", { variables: { all: "<<all>><<each.index>>," } }]], "0"), answer("<<all>>", "each")],
        {},
        { variables: { all: "" } },
      ),
    ],
  },
  loop("state", 100_000, [["keep", "set", { state: { last: "<<each.item.id>>" } }]], "<<state.last>>"),
  { ...CALLER, files: [...CALLER.files, CHILD] },
  {
    ...onItems(
      "pages of 20 items",
      1000,
      [
        ["get", "http", { url: `${UPSTREAM}/pages/<<start.body.count>>`, pagination: PAGES }],
        answer("<<get.body.length>>"),
      ],
      (count) => count * 20,
    ),
    unit: "pages",
  },
  query("PostgreSQL", { type: "postgres", url: "<<secrets.POSTGRES>>" }),
  query("SQLite", { type: "sqlite" }),
  onItems(
    "JavaScript: sum",
    100_000,
    [code("javascript", `const main = ({ items }) => ${SUM}`), answer("<<work.result>>")],
    (count) => count * 3,
  ),
  onItems("expression: sum", 100_000, [answer(`<<= start.body.${SUM} >>`)], (count) => count * 3),
  onItems("JavaScript: map", 100_000, [
    code("javascript", "const main = ({ items }) => items.map((item) => ({ ...item, seen: true }))"),
    answer("<<work.result.length>>"),
  ]),
  onItems("Python: map", 100_000, [
    code("python", 'def main(items):\n    return [{**item, "seen": True} for item in items]'),
    answer("<<work.result.length>>"),
  ]),
  onItems("convert: to CSV and back", 100_000, [
    convert("table", ITEMS, "json", "csv"),
    convert("back", "<<table.result>>", "csv", "json"),
    answer("<<back.result.length>>"),
  ]),
  onItems("convert: to base64, a file and back", 100_000, [
    convert("coded", ITEMS, "json", "base64"),
    convert("saved", "<<coded.result>>", "base64", "file"),
    convert("back", "<<saved.result>>", "file", "json"),
    answer("<<back.result.length>>"),
  ]),
  onItems(
    "XML reply",
    100_000,
    [
      ["get", "http", { url: `${UPSTREAM}/xml/<<start.body.count>>`, responseType: "xml" }],
      answer("<<get.body.list.count>>"),
    ],
    String,
  ),
  onItems("JSONPath: filter and descent", 100_000, [
    echoed({
      outputs: [
        { name: "cheap", path: "$[?@.price < 2].id" },
        { name: "skus", path: "$..sku" },
      ],
    }),
    answer("<<get.skus.length>>"),
  ]),
  onItems("schema", 100_000, [echoed({ schema: { type: "array", items: ROW } }), answer("<<get.body.length>>")]),
  {
    name: "chat",
    most: 500,
    unit: "messages",
    files: [flow([answer("<<histories.length>>")], { chat: true })],
    prepare: (count, { hooks }): Trial => [
      async () => {
        const say = post(
          `${hooks}main`,
          JSON.stringify({ chatId: crypto.randomUUID(), message: "Hello. ".repeat(200) }),
        );
        for (let n = 1; n < count; n++) await say();
        return say();
      },
      String(Math.min(10, (count - 1) * 2)),
    ],
  },
  {
    name: "run, and runs.get",
    most: 100_000,
    unit: "steps",
    files: SETTING.files,
    prepare: (count, server) => [
      async () => (await server.api.runs.get.query({ id: (await stopped(count, server)).id })).steps.length,
      count + 3,
    ],
  },
  {
    name: "run, fail and retry",
    most: 100_000,
    unit: "steps",
    files: [flow([...looped([COPY], "<<copy.id>>"), answer("<<start.body.absent>>", "each")])],
    prepare: (count, server) => [
      async () => {
        const before = server.storedRuns("failed");
        await server.api.runs.retry.mutate({ id: (await stopped(count, server)).id });
        return until(() => server.storedRuns("failed") === before + 2);
      },
      true,
    ],
  },
  {
    name: "run, wait and resume",
    most: 100_000,
    unit: "steps",
    files: [
      flow([
        ...looped([COPY], "<<copy.id>>"),
        answer("<<resumeUrl.hold>>", "each"),
        ["hold", "wait", { callback: true }],
      ]),
    ],
    prepare: (count, server) => [
      async () => {
        const before = server.storedRuns();
        const { text } = await stopped(count, server);
        await until(() => server.storedRuns("waiting") > 0);
        await post(JSON.parse(text), "{}")();
        return until(() => server.storedRuns() > before);
      },
      true,
    ],
  },
];
