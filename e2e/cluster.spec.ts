import { startDatabase } from "../test/support/databases";
import { makeFlow } from "../test/support/flows";
import { test as base, button, card, expect, field, needs, shot } from "./fixtures";

needs("PostgreSQL");

const test = base.extend({
  postgres: async ({ product: _ }, use) => {
    const postgres = await startDatabase("postgres");
    await use(postgres);
    await postgres.close();
  },
  serverEnv: ({ postgres }, use) =>
    use({ HOOKLINE_DATABASE_URL: postgres.url, HOOKLINE_ENCRYPTION_KEY: "5e".repeat(32) }),
});

test("a page that could not load comes back with PostgreSQL, and with the server", async ({ page, app, postgres }) => {
  await app.open(makeFlow("patient", {}));
  await postgres.stop();
  await page.reload();
  await expect(page.getByText("Hookline could not load")).toBeVisible();
  await page.waitForResponse((response) => response.url().endsWith("/healthz") && response.status() === 503);
  await postgres.start();
  await expect(card(page, "start")).toBeVisible({ timeout: 30_000 });

  await page.goto(app.url);
  const link = page.getByRole("link", { name: "patient" });
  await expect(link).toBeVisible();
  // The page's own files still load.
  await page.route(/\/(api|healthz)/, (route) => route.abort());
  await link.click();
  await expect(page.getByText("The server cannot be reached")).toBeVisible();
  await page.waitForEvent("requestfailed", (request) => request.url().endsWith("/healthz"));
  await page.unrouteAll();
  await expect(card(page, "start")).toBeVisible();
});

test("a cluster's editor does not offer the built-in database, and says what to use", async ({ page, app }) => {
  const connection = page.getByRole("combobox", { name: "Connection" });
  await app.open(
    makeFlow("moved", { old: { type: "database", config: { connection: { type: "sqlite" }, query: "select 1" } } }),
  );
  await card(page, "old").click();
  await expect(page.getByText("Use a PostgreSQL or MySQL connection")).toBeVisible();
  await expect(field(page, "SQL")).toBeVisible();
  await expect(page.getByRole("region", { name: "Tables" })).toBeHidden();
  await shot(page, "cluster-built-in");

  await app.open(makeFlow("fresh", {}));
  await button(page, "Add a node after start").click();
  await page.getByRole("option", { name: /^Database/ }).click();
  await expect(connection).toContainText("Choose a database");
  await expect(connection).not.toContainText("Built-in");

  await page.goto(`${app.url}/settings`);
  await expect(page.getByText("No databases yet")).not.toContainText("built-in");

  await page.goto(`${app.url}/tools`);
  await button(page, "Create tool").first().click();
  await page.getByRole("radio", { name: /^Database/ }).check();
  await field(page, "Name").fill("orders");
  await page.keyboard.press("Enter");
  await expect(connection).toContainText("Choose a database");
  await expect(connection).not.toContainText("Built-in");
});
