// biome-ignore-all lint/suspicious/noTemplateCurlyInString: an expression holds a template literal
import { expect, test } from "vitest";
import { atOnce } from "../../value/work";
import { hidingTyped } from "./hide";

const hideTyped = (flow) => atOnce(hidingTyped(flow));

/** In a setting, «this» is what must be masked, and nothing else may be. */
const CASES = [
  ["http", { url: "https://«KEY»@h.test/a@b?«no-name-here»&a=<<x>>&pin=«123»&page=2#«fragment»" }],
  ["http", { url: "https://h.test/hooks/«a1b2c3d4e5f6g7h8»/send", proxy: "ann:«p@ss»@proxy.test:80" }],
  ["http", { auth: { type: "basic", username: "«abc»" } }],
  ["http", { auth: { type: "apiKey", name: "X-Amz-Content-Sha256", value: "«your pass phrase»" } }],
  ["http", { headers: [{ key: "Authorization", value: "Bearer <<secrets.A>>" }] }],
  ["http", { headers: [{ key: "X", value: "<<= h['a-long-member'] + ['«in-a-list»'] + `«template»${a}`>>" }] }],
  ["http", { body: { type: "graphql", query: 'query Orders { everything(k: "«abcdefgh»") { something } }' } }],
  [
    "http",
    { body: { type: "json", content: '{"a_long_name": ["«a \\" quote»", 1, "short", true], "b": {"key": "«k1»"}}' } },
  ],
  [
    "http",
    { body: { type: "multipart", fields: [{ key: "attachment", value: "«abcdefgh»", type: "text/markdown" }] } },
  ],
  ["database", { connection: { type: "postgres", url: "postgres://ann:«p/a#s?s»@db/shop?sslpassword=«x»" } }],
  ["mcp", { server: { url: "https://h.test/mcp?u=«abcdefgh»" }, tool: "search_everything", args: { key: "«abc»" } }],
  ["agent", { model: "model-3-5-20241022", prompt: "Answer politely.", body: { user: "«abcdefgh»" } }],
  ["code", { source: 'const password = "«hunter2»"; return "an ordinary text";' }],
  ["http", { url: "https://h.test/?session_token=«abc»&page_token=abc&appkey=«abc»" }],
  ["respond", { body: { type: "json", content: '{"said": "an ordinary text"}' } }],
];

test.each(CASES)("a %s node hides what it must of %j", (type, marked) => {
  const [config, masked] = ["$1", "********"].map((by) => JSON.parse(JSON.stringify(marked).replace(/«(.*?)»/g, by)));
  const { flow } = hideTyped({ format: "hookline/1", name: "a", nodes: [{ id: "n", type, config }], edges: [] });
  expect(flow.nodes[0].config).toEqual(masked);
});

test("a value is followed through the names that pass it on", () => {
  const nodes = [
    { id: "own", type: "set", config: { values: { a: "<<first>>", b: "<<unsent>>" } } },
    { id: "n", type: "http", config: { url: "<<base>>/x", auth: { type: "bearer", token: "<<own.a>>" } } },
  ];
  const variables = { first: "abc", unsent: "an ordinary text", base: "https://ann:pw@h.test/v1" };
  const { flow } = hideTyped({ format: "hookline/1", name: "a", nodes, edges: [], variables });
  expect(flow.variables).toEqual({ ...variables, first: "********", base: "https://ann:********@h.test/v1" });
});
