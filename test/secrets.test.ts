import { expect, test } from "vitest";
import { get, makeFlow, pairs, post, reply } from "./support/flows";
import { keptBy } from "./support/kept";
import { productForFile } from "./support/suite";

const { product, upstream } = productForFile();
const KEY = "canary key/+&=é-41c7";
const env = { HOOKLINE_SECRET_KEY: KEY };

/** All that the server shows or keeps, by place. */
async function everything(server) {
  const { api, output } = server;
  const [flows, { runs }] = [await api.flows.list.query(), await api.runs.list.query()];
  const each = runs.flatMap(({ id }) => [api.runs.get.query({ id }), api.runs.flow.query({ id })]);
  const answers = await Promise.all([
    ...each,
    ...flows.map(({ id }) => api.flows.get.query({ id })),
    api.account.me.query(),
  ]);
  return [
    ["API", JSON.stringify([flows, runs, answers])],
    ["logs", output.out + output.err],
    ...(await keptBy(server)),
  ];
}

async function leaks(server, secrets) {
  const spellings = secrets.flatMap((text) => [text, encodeURIComponent(text), Buffer.from(text).toString("base64")]);
  return (await everything(server)).flatMap(([place, text]) =>
    spellings.filter((spelling) => text.includes(spelling)).map((spelling) => `${place}: ${spelling}`),
  );
}

test("a secret is sent, and is kept nowhere even when it is echoed in a failure", async () => {
  const api = await upstream(({ url, text }) => ({
    status: 400,
    body: { url, text, [KEY]: Buffer.from(KEY).toString("base64") },
  }));
  const node = post(`${api.url}/<<secrets.KEY>>?k=<<secrets.KEY>>`, '["<<secrets.KEY>>"]', {
    headers: pairs({ "X-Key": "<<secrets.KEY>>" }),
  });
  const flow = makeFlow("echoed", { node });
  const server = await product.serve([flow], { env });
  expect((await (await server.call("echoed")).run()).error.code).toBe("http_status");
  expect(JSON.parse(api.seen[0].text)).toEqual([KEY]);
  expect(await leaks(server, [KEY])).toEqual([]);

  const { out, err, code } = await product.command(["run", product.file(flow), "--json"], env);
  expect(code).toBe(1);
  expect(out + err).not.toContain("41c7");
});

test("an error that quotes a long secret shows no part of it", async () => {
  const long = `canary-${"0123456789abcdef".repeat(12)}`;
  const api = await upstream(({ headers }) => ({ body: { key: headers["x-key"] } }));
  const node = get(api.url, {
    headers: pairs({ "X-Key": "<<secrets.LONG>>" }),
    outputs: [{ name: "n", path: "key", type: "number" }],
  });
  const server = await product.serve([makeFlow("quoted", { node })], { env: { HOOKLINE_SECRET_LONG: long } });
  expect((await (await server.call("quoted")).run()).error.code).toBe("bad_value");
  expect(await leaks(server, [long.slice(0, 20)])).toEqual([]);
});

test("a token in the query is not kept", async () => {
  const server = await product.serve(
    [
      makeFlow(
        "queried",
        { reply: reply("<<start.query>>") },
        { hook: { auth: { type: "token", token: "<<secrets.KEY>>" } } },
      ),
    ],
    { env },
  );
  expect((await server.call(`queried?${new URLSearchParams({ token: KEY })}`)).json()).toEqual({ token: KEY });
  expect(await leaks(server, [KEY])).toEqual([]);
});

test("credentials and secret outputs reach later nodes after a crash, and are kept nowhere", async () => {
  const [bearer, cookie, session, token] = ["bearer", "cookie", "session", "token"].map(
    (name) => `canary-${name}-9d2e`,
  );
  const api = await upstream(({ url }) => {
    if (url === "/login") return { headers: { "set-cookie": `sid=${session}; HttpOnly` }, body: { token, key: KEY } };
    return api.seen.length > 2 && { body: {} };
  });
  const steps = {
    login: get(`${api.url}/login`, { outputs: [{ name: "token", path: "token", secret: true }] }),
    stall: get(`${api.url}/stall`),
    use: post(
      `${api.url}/use`,
      "[<<start.headers.authorization>>, <<start.headers.cookie>>, <<login.cookies.sid>>, <<login.token>>, <<login.body.key>>]",
    ),
  };
  const server = await product.serve([makeFlow("login", steps)], { env });
  const { id } = await server.call(
    "login",
    {},
    { headers: { authorization: `Bearer ${bearer}`, cookie: `a=${cookie}` } },
  );
  await expect.poll(api.paths).toContain("/stall");
  const all = [bearer, cookie, session, token, KEY];
  expect(await leaks(server, all)).toEqual([]);

  const back = await server.restart();
  expect((await back.ended(id)).status).toBe("succeeded");
  expect(JSON.parse(api.seen.at(-1).text)).toEqual([`Bearer ${bearer}`, `a=${cookie}`, session, token, KEY]);
  expect(await leaks(back, all)).toEqual([]);
});

test("a Basic header that is passed on is masked where the reply repeats it", async () => {
  const api = await upstream(({ headers }) => ({ body: { headers } }));
  const node = get(api.url, { headers: pairs({ Authorization: "<<start.headers.authorization>>" }) });
  const hook = { auth: { type: "basic", username: "shop", password: "<<secrets.KEY>>" } };
  const server = await product.serve([makeFlow("relay", { node }, { hook })], { env });
  const proof = Buffer.from(`shop:${KEY}`).toString("base64");
  await (await server.call("relay", {}, { headers: { authorization: `Basic ${proof}` } })).run();
  expect(api.seen[0].headers.authorization).toBe(`Basic ${proof}`);
  expect(await leaks(server, [KEY, proof])).toEqual([]);
});
