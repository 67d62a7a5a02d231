import { afterAll, describe, expect, test } from "vitest";
import { get, makeFlow, post } from "./support/flows";
import { CLIENT, startOAuthServer } from "./support/oauth-server";
import { productForFile } from "./support/suite";
import { inTurn, redirect, sentHeader, trying } from "./support/trying";

const { product, upstream } = productForFile();
const server = await product.serve();
const { send, prepare } = trying(server);
const provider = await startOAuthServer(`${server.url}/unused`);
afterAll(provider.close);
const echo = await upstream(({ url, headers }) => ({ body: { url, headers } }));
const basic = (text) => `Basic ${Buffer.from(text).toString("base64")}`;

test.each([
  [{ type: "bearer", token: "canary-1" }, { headers: { authorization: "Bearer canary-1" } }],
  [{ type: "bearer", token: "Bearer canary-1" }, { headers: { authorization: "Bearer canary-1" } }],
  [{ type: "basic", username: "é", password: "canary:東" }, { headers: { authorization: basic("é:canary:東") } }],
  [{ type: "apiKey", name: "X-Pass", value: "canary-1" }, { headers: { "x-pass": "canary-1" } }],
  [{ type: "apiKey", in: "query", name: "k", value: "canary&=+" }, { url: "/?a=1&k=canary%26%3D%2B" }],
])("%j is sent, and is masked even when it comes back", async (auth, sent) => {
  const { steps } = await send(`${echo.url}/?a=1`, { auth });
  expect(echo.seen.at(-1)).toMatchObject(sent);
  expect(JSON.stringify(steps)).not.toMatch(/canary|Y2FuYXJ5|Basic \w/);
});

test("a login in the URL is Basic auth", async () => {
  const { steps } = await send(echo.url.replace("//", "//me:canary%40:x@"));
  expect(echo.seen.at(-1).headers.authorization).toBe(basic("me:canary@:x"));
  expect(JSON.stringify(steps)).not.toContain("canary");
});

test.each([
  ["a\r\nX-Added: 1", "bad_value"],
  ["", "missing_value"],
])("the token %j sends nothing", async (token, code) => {
  const api = await upstream();
  const outcome = await send(api.url, { auth: { type: "bearer", token: "<<start.body.token>>" } }, { token });
  expect([outcome.code, api.seen]).toEqual([code, []]);
});

test("a 401 says whether the credential was missing, refused or left behind", async () => {
  const locked = await upstream(() => ({ status: 401 }));
  const moved = await upstream(() => redirect(locked.url));
  const auth = { type: "bearer", token: "t" };
  expect((await send(locked.url)).error.message).toMatch(/401.*add one under Auth/);
  expect((await send(locked.url, { auth })).error.message).toMatch(/401.*expired/);
  expect((await send(moved.url, { auth })).error.message).toMatch(/401.*redirect/);
});

describe("OAuth2 client credentials", () => {
  const auth = { type: "oauth2", tokenUrl: `${provider.url}/token`, ...CLIENT };
  const url = `${provider.url}/api`;

  test("concurrent runs share one token, which is never stored and is dropped at a 401", async () => {
    const call = await prepare({ node: get(url, { auth }) });
    const runs = await Promise.all(Array.from({ length: 8 }, () => call()));
    expect([runs.filter(({ error }) => error), provider.grants]).toEqual([[], ["client_credentials"]]);
    expect(runs.flatMap(({ calls }) => calls).filter(({ purpose }) => purpose === "token")).toHaveLength(1);
    expect(JSON.stringify(runs)).not.toContain(provider.tokens[0]);
    await provider.revokeLastToken();
    await call();
    expect([(await call()).status, provider.grants.length]).toEqual(["succeeded", 2]);
  });

  test("a wrong secret gets nobody else's token, and is explained", async () => {
    await send(url, { auth });
    const { error } = await send(url, { auth: { ...auth, clientSecret: "wrong" } });
    expect(error).toMatchObject({ code: "http_status", message: expect.stringMatching(/invalid_client.*secret/) });
  });

  test("a token is renewed once it has run out, and a token request is retried", async () => {
    const granted = (token, seconds) => ({ body: { access_token: token, expires_in: seconds } });
    const tokens = await upstream(inTurn({ status: 503 }, granted("token-a", 0.001), granted("token-b", "3600")));
    const [api, retry] = [await upstream(), { attempts: 2, delay: 0 }];
    const call = await prepare({
      node: get(api.url, { auth: { ...auth, tokenUrl: tokens.url, scope: "a b" }, retry }),
    });
    for (const _ of [1, 2, 3]) await call();
    expect(sentHeader(api, "authorization")).toEqual(["Bearer token-a", "Bearer token-b", "Bearer token-b"]);
    expect(tokens.seen.map(({ text }) => text)).toEqual(Array(3).fill("grant_type=client_credentials&scope=a+b"));
  });

  test.each([
    ["redirects", () => redirect(echo.url, 307), "bad_response"],
    ["gives no token", () => ({ body: {} }), "bad_response"],
    ["never answers", () => undefined, "timeout"],
  ])("nothing is sent if the token URL %s", async (_, behave, code) => {
    const [tokens, before] = [await upstream(behave), echo.seen.length];
    const timeout = code === "timeout" ? 1 : 30;
    const outcome = await send(echo.url, { auth: { ...auth, tokenUrl: tokens.url }, timeout });
    expect([outcome.code, echo.seen.length]).toEqual([code, before]);
  });

  test("a POST goes on after a crash while it waited for its token, but not once it was sent", async () => {
    const tokens = await upstream(inTurn(undefined, { body: { access_token: "a-token" } }));
    const api = await upstream(() => undefined);
    const node = post(api.url, "{}", { auth: { ...auth, tokenUrl: tokens.url } });
    const own = await product.serve([makeFlow("pay", { node })]);
    const { id } = await own.call("pay");
    await expect.poll(() => tokens.seen.length).toBe(1);
    const back = await own.restart();
    await expect.poll(() => api.seen.length).toBe(1);
    expect([(await (await back.restart()).ended(id)).error.code, api.seen.length]).toEqual(["interrupted", 1]);
  });
});
