import { gzipSync } from "node:zlib";
import { type Hookline, UPSTREAM } from "../servers";
import {
  answer,
  byCommand,
  type Case,
  fill,
  flow,
  item,
  type Node,
  post,
  SECRETS,
  TOKEN,
  type Trial,
  WITH_KEY,
} from "./case";

const BYTES = { most: 16e6, least: 1000, unit: "bytes" };

const wrap = (members: string): string => `{"id":7,"data":[${members}]}`;
const records = (bytes: number): string => wrap(fill(bytes, (n) => JSON.stringify(item(n))));

const SHAPES: Record<string, (bytes: number) => string> = {
  records,
  wide: (bytes) => `{"id":7,${fill(bytes, (n) => `"key${n}":${n}`)}}`,
  deep: (bytes) => wrap(fill(bytes, (n) => `${'{"a":['.repeat(90)}${n}${"]}".repeat(90)}`)),
  "one string": (bytes) =>
    wrap(JSON.stringify(fill(bytes * 0.9, (n) => `Line ${n} of a "long" text, and so on`, "\n"))),
  "non-ASCII": (bytes) => wrap(fill(bytes, (n) => `{"名前":"顧客 ${n} 😀","город":"Санкт-Петербург"}`)),
  "big numbers": (bytes) => wrap(fill(bytes, (n) => `${9_007_199_254_740_993n + BigInt(n)}1`)),
};

/** Picks a field, sends the body on, and answers with both and with what the upstream counted. */
function relay(type: string, content: string): Node[] {
  return [
    ["send", "http", { method: "POST", url: `${UPSTREAM}/count`, body: { type, content } }],
    answer(`[<<start.body.id?>>,<<send.body>>,<<start.body>>]`),
  ];
}

function relayed(body: string): string {
  return `[7,"${Buffer.byteLength(body)}",${body}]`;
}

const PICK = [answer("<<start.body.id>>")];
const RELAY = relay("json", "<<start.body>>");
const GUARDED = { auth: { type: "token", token: TOKEN } };
const WITH_TOKEN = { authorization: `Bearer ${TOKEN}` };
const ECHO_TOOL = {
  format: "hookline/1",
  kind: "tool",
  name: "main",
  params: [
    { name: "id", type: "integer" },
    { name: "data", type: "array" },
  ],
  node: {
    type: "http",
    config: { method: "POST", url: `${UPSTREAM}/echo`, body: { type: "json", content: "<<data>>" } },
  },
};

function byWebhook(name: string, nodes: Node[], make: (bytes: number) => Parameters<typeof sent>[1]): Case {
  return { ...BYTES, name, files: [flow(nodes)], prepare: (size, server) => sent(server, make(size)) };
}

function sent(
  { hooks }: Hookline,
  [body, expected, headers]: [body: string | Buffer | FormData, expected: string, headers?: object],
): Trial {
  return [post(`${hooks}main`, body, headers), expected];
}

function relayOf(body: string, headers?: object): Parameters<typeof sent>[1] {
  return [body, relayed(body), headers];
}

/** A test run as the editor makes it: started, awaited and read. */
async function testRun(body: string, { api, storedRuns }: Hookline): Promise<Trial> {
  const { id, revision } = (await api.flows.list.query())[0] as { id: string; revision: number };
  const call = async (): Promise<unknown> => {
    const before = storedRuns();
    const { runId } = await api.runs.test.mutate({ id, revision, request: { body } });
    while (storedRuns() === before && storedRuns("failed") === 0) await new Promise((done) => setTimeout(done, 2));
    return (await api.runs.get.query({ id: runId as string })).steps.at(-1)?.output?.body;
  };
  return [call, relayed(body)];
}

/** The ways in other than a webhook, for one shape of body. */
function otherWaysIn(shape: string): Case[] {
  const make = SHAPES[shape] as (bytes: number) => string;
  const files = [flow(RELAY)];
  const counting = [flow([RELAY[0] as Node, answer("<<send.body>>")])];
  return [
    {
      ...BYTES,
      name: `test run and runs.get: ${shape}`,
      files,
      prepare: (size, server) => testRun(make(size), server),
    },
    {
      ...BYTES,
      name: `/mcp: ${shape}`,
      files: [ECHO_TOOL],
      prepare(size, { url }) {
        const data = `[${make(size)}]`;
        const params = `{"name":"main","arguments":{"id":7,"data":${data}}}`;
        const call = post(
          `${url}/mcp/main`,
          `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`,
          WITH_KEY,
        );
        return [async () => JSON.parse(await call()).result.content[0].text, data];
      },
    },
    {
      ...BYTES,
      name: `hookline run: ${shape}`,
      files: counting,
      prepare(size) {
        const body = make(size);
        return [byCommand(counting, body), `"${Buffer.byteLength(body)}"\n`];
      },
    },
  ];
}

export const BODIES: Case[] = [
  byWebhook("JSON records: pick", PICK, (size) => [records(size), "7"]),
  ...Object.entries(SHAPES).map(([name, make]) =>
    byWebhook(`JSON ${name}: relay`, RELAY, (size) => relayOf(make(size))),
  ),
  ...(["records", "one string"] as const).map(
    (name): Case => ({
      ...byWebhook(`JSON ${name}: relay, 100 secrets`, RELAY, (size) =>
        relayOf(SHAPES[name]?.(size) ?? "", WITH_TOKEN),
      ),
      files: [flow(RELAY, GUARDED)],
      hasSecrets: true,
    }),
  ),
  {
    ...byWebhook("JSON records that hold one of 100 secrets: relay", RELAY, (size) =>
      relayOf(records(size).replace("[", `["${SECRETS.HOOKLINE_SECRET_KEY_0}",`)),
    ),
    hasSecrets: true,
  },
  byWebhook("gzip: pick", PICK, (size) => [gzipSync(records(size)), "7", { "content-encoding": "gzip" }]),
  byWebhook("form: pick", PICK, (size) => [
    `id=7&${fill(size, (n) => `field${n}=caf%C3%A9+${n}`, "&")}`,
    '"7"',
    { "content-type": "application/x-www-form-urlencoded" },
  ]),
  byWebhook("text: relay", relay("text", "<<start.body>>"), (size) => {
    const text = fill(size, (n) => `Line ${n} of a log`, "\n");
    return [text, `[null,"${text.length}",${JSON.stringify(text)}]`, { "content-type": "text/plain" }];
  }),
  byWebhook(
    "multipart: pass on",
    [relay("file", "<<start.body.file>>")[0] as Node, answer("<<send.body>>")],
    (size) => {
      const form = new FormData();
      form.set("file", new Blob([Buffer.alloc(size, 7)]), "scan.pdf");
      return [form, `"${size}"`];
    },
  ),
  ...(["records", "wide", "one string", "big numbers"] as const).flatMap((shape) => otherWaysIn(shape)),
  {
    ...BYTES,
    name: "/tools: echo",
    files: [ECHO_TOOL],
    prepare(size, { url }) {
      const body = records(size);
      return [post(`${url}/tools/main/main`, body, WITH_KEY), body.slice(body.indexOf("["), -1)];
    },
  },
  {
    most: 60e6,
    least: 1000,
    unit: "bytes",
    name: "file: down and up",
    files: [
      flow([
        ["down", "http", { url: `${UPSTREAM}/file/<<start.body>>` }],
        relay("file", "<<down.body>>")[0] as Node,
        answer("<<send.body>>"),
      ]),
    ],
    prepare: (size, server) => sent(server, [String(size), `"${size}"`]),
  },
];
