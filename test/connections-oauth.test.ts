import { afterAll, expect, test } from "vitest";
import { get } from "./support/flows";
import { placesHolding } from "./support/kept";
import { CLIENT, startOAuthServer } from "./support/oauth-server";
import { signInOwner, throughProvider } from "./support/owner";
import { productForFile } from "./support/suite";
import { inTurn, trying } from "./support/trying";

const { product, upstream } = productForFile();
let server = await product.serve();
const { prepare, send } = trying(server);
const owner = await signInOwner(server);
const CALLBACK = `${server.url}/api/oauth/callback`;
const provider = await startOAuthServer(CALLBACK);
afterAll(provider.close);
const API = `${provider.url}/api`;

const statusOf = async (name) =>
  (await server.api.credentials.list.query()).connections.find((each) => each.name === name).status;

/** Stores a connection and presses Connect. Gives the provider's page. */
async function begin(name, more = {}) {
  const auth = { ...provider.auth, ...more };
  await server.api.credentials.putConnection.mutate({ name, hosts: ["127.0.0.1"], auth, replace: true });
  return new URL((await owner.api.credentials.connect.mutate({ name, origin: server.url })).url);
}

/** Comes back from the provider, and gives what the settings page is told. */
async function finish(url, cookie = owner.cookie) {
  const response = await fetch(url, { headers: { cookie }, redirect: "manual" });
  return Object.fromEntries(new URL(response.headers.get("location"), server.url).searchParams);
}

const connect = async (name) => finish(await throughProvider(await begin(name)));

test("a connection works once a person has signed in, and no token can be read", async () => {
  const page = await begin("crm");
  expect(page.searchParams.get("code_challenge_method")).toBe("S256");
  expect((await send(API, { auth: "crm" })).error.message).toContain("Connect");
  expect(await finish(await throughProvider(page))).toEqual({ connected: "crm" });
  const run = await send(API, { auth: "crm" });
  expect([run.status, await statusOf("crm")]).toEqual(["succeeded", "connected"]);
  const shown = JSON.stringify([page, run, await server.api.credentials.list.query(), server.output]);
  for (const secret of [provider.tokens.at(-1), CLIENT.clientSecret])
    expect([shown.includes(secret), await placesHolding(server, secret)]).toEqual([false, []]);
});

test("a sign-in needs its own state and the person who began it, and works once", async () => {
  const back = await throughProvider(await begin("strict"));
  const wrong = new URL(back);
  wrong.searchParams.set("state", "wrong");
  const failed = { failed: expect.any(String) };
  expect([await finish(wrong), await finish(back, ""), await statusOf("strict")]).toEqual([
    failed,
    failed,
    "not_connected",
  ]);
  expect([await finish(back), await finish(back)]).toEqual([{ connected: "strict" }, failed]);
  await expect(server.api.credentials.connect.mutate({ name: "strict", origin: server.url })).rejects.toThrow("person");
});

test("a connection that is saved anew keeps no sign-in, finished or begun", async () => {
  await connect("moved");
  const { url } = await owner.api.credentials.connect.mutate({ name: "moved", origin: server.url });
  const back = await throughProvider(url);
  await begin("moved");
  expect([await finish(back), await statusOf("moved")]).toEqual([{ failed: expect.any(String) }, "not_connected"]);
});

test("concurrent runs refresh once", async () => {
  await connect("busy");
  const call = await prepare({ node: get(API, { auth: "busy" }) });
  await call();
  await provider.revokeLastToken();
  provider.grants.length = 0;
  await call();
  const runs = await Promise.all(Array.from({ length: 8 }, () => call()));
  expect([runs.filter(({ error }) => error), provider.grants]).toEqual([[], ["refresh_token"]]);
});

test("a refused refresh asks for a new sign-in, and does not show the token that the provider quotes", async () => {
  const granted = { body: { access_token: "an-access-token", refresh_token: "canary-refresh", expires_in: 0.001 } };
  const refused = { error: "invalid_grant", error_description: "Not valid: canary-refresh" };
  const tokens = await upstream(inTurn(granted, { status: 400, body: refused }));
  const page = await begin("lapsed", { tokenUrl: tokens.url });
  await finish(`${CALLBACK}?code=1&state=${page.searchParams.get("state")}`);
  const { error } = await send(API, { auth: "lapsed" });
  expect([error.message, await statusOf("lapsed")]).toEqual([expect.stringContaining("Connect"), "expired"]);
  expect(error.message).not.toContain("canary");
});

test("a rotated refresh token is on disk before its access token is used", async () => {
  await connect("rotating");
  const call = await prepare({ node: get(API, { auth: "rotating" }) });
  const spoil = async () => {
    await call();
    await provider.revokeLastToken();
    await call();
  };
  await spoil();
  const deadly = await upstream(inTurn(() => void server.stop(), {}));
  const { flow } = await prepare({ node: get(deadly.url, { auth: "rotating" }) });
  await server.call(flow).catch(() => undefined);
  await expect.poll(() => deadly.seen.length).toBe(1);
  server = await server.restart();
  // The provider ends the whole grant if the spent refresh token comes again.
  await spoil();
  expect([(await call()).error, provider.grants.slice(-2)]).toEqual([undefined, ["refresh_token", "refresh_token"]]);
});
