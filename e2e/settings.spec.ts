import { get, makeFlow, pairs } from "../test/support/flows";
import { CLIENT, startOAuthServer } from "../test/support/oauth-server";
import { button, card, expect, needs, shot, tab, test } from "./fixtures";

needs();

test("a secret is added, shows where it is used, is rotated and is deleted", async ({ page, app, upstream }) => {
  const api = await upstream();
  const { id } = await app.api.flows.create.mutate({
    flow: makeFlow("shop", { call: get(api.url, { headers: pairs({ "X-Key": "<<secrets.SHOP>>" }) }) }),
  });
  await page.goto(`${app.url}/settings`);
  await expect(page.getByText("No connections yet")).toBeVisible();
  await shot(page, "settings-empty");
  await button(page, "Add secret").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("SHOP");
  await dialog.getByLabel("Value").fill("first-value");
  await button(page, "+ 127.0.0.1").click();
  await dialog.getByRole("button", { name: "Add secret" }).click();
  await expect(page.getByRole("region", { name: "Secrets" })).toContainText(/SHOP.*127\.0\.0\.1.*shop › call/);

  await app.api.flows.publish.mutate({ id, revision: 1 });
  await (await app.call("shop")).run();
  await button(page, "Rotate SHOP").click();
  await expect(dialog.getByLabel("Value")).toHaveValue("");
  await dialog.getByLabel("Value").fill("second-value");
  await button(page, "Save").click();
  await expect(dialog).toBeHidden();
  await (await app.call("shop")).run();
  expect(api.seen.map(({ headers }) => headers["x-key"])).toEqual(["first-value", "second-value"]);

  await button(page, "Delete SHOP").click();
  await expect(dialog).toContainText("1 flow will fail without it: shop.");
  await button(page, "Delete secret").click();
  await expect(dialog).toBeHidden();
  await expect(button(page, "Rotate SHOP")).toBeHidden();
  expect((await (await app.call("shop")).run()).error.code).toBe("missing_value");
});

test("Connect signs in to a real OAuth2 server, and the node then calls its API", async ({ page, app }) => {
  const provider = await startOAuthServer(`${app.url}/api/oauth/callback`);
  try {
    await app.open(makeFlow("account", { call: get(`${provider.url}/api`) }));
    await card(page, "call").click();
    await tab(page, "Auth").click();
    await page.getByLabel("Auth type").selectOption("connection");
    await button(page, "New connection").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Type").selectOption("oauth2Code");
    const { authorizeUrl, tokenUrl } = provider.auth;
    const typed = {
      Name: "provider",
      "Authorisation URL": authorizeUrl,
      "Token URL": tokenUrl,
      "Client id": CLIENT.clientId,
      "Client secret": CLIENT.clientSecret,
      Scope: "openid",
    };
    for (const [label, value] of Object.entries(typed)) await dialog.getByLabel(label, { exact: true }).fill(value);
    await shot(page, "connection");
    await button(page, "Add connection").click();
    await expect(page.getByText("Not connected")).toBeVisible();

    await button(page, "Connect").click();
    await expect(page.getByText("provider is connected.")).toBeVisible();
    await card(page, "call").click();
    await button(page, "Send").click();
    await expect(page.getByRole("list", { name: "Output" })).toContainText('token"********"');
    expect([provider.grants, provider.tokens.length]).toEqual([["authorization_code"], 1]);

    await page.goto(`${app.url}/settings`);
    await expect(page.getByRole("region", { name: "Connections" })).toContainText(/account › call.*Connected/);
    await shot(page, "settings");
  } finally {
    provider.close();
  }
});
