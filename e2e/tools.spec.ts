import { get, makeFlow, pairs, reply } from "../test/support/flows";
import { addPerson, addTeam } from "../test/support/teams";
import { button, card, expect, field, needs, publish, saved, shot, tab, test } from "./fixtures";

needs();
test.use({ viewport: { width: 1280, height: 720 } });

const region = (page, name) => page.getByRole("region", { name, exact: true });
const rows = (page) => page.getByRole("list", { name: "Tools" }).getByRole("listitem");
const checks = (page) => page.getByRole("list", { name: "Checks" }).getByRole("listitem");

function codeTool(name, source, more = {}) {
  return { format: "hookline/1", kind: "tool", name, node: { type: "code", config: { source } }, ...more };
}

async function addTool({ api }, flow) {
  const made = await api.flows.create.mutate({ flow });
  expect((await api.flows.publish.mutate(made)).problems).toBeUndefined();
  return made.id;
}

async function act(page, name, action) {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}

test("a tool is made, tested, narrowed, renamed and published", async ({ page, app, upstream }) => {
  let seats = 12;
  const crm = await upstream(() => ({ body: { data: { customer: { name: "<b>Ada</b>", seats } } } }));
  await page.goto(app.url);
  await page.getByRole("link", { name: "Tools" }).click();
  await button(page, "Create tool").click();
  await field(page, "Name").fill("find customer");
  await shot(page, "tool-create");
  await page.keyboard.press("Enter");

  const params = region(page, "Params");
  await field(page, "Display name").fill("Find a customer");
  await field(page, "URL").fill(`${crm.url}/customers/{id}`);
  await button(page, "Add the param").click();
  await params.getByLabel("Param type 1").selectOption("integer");
  await field(params, "Param description 1").fill("The customer's number.");
  await expect(params.getByLabel("Required param 1")).toBeChecked();

  await field(page, "id").fill("seven");
  await button(page, "Run test").click();
  await expect(field(page, "id")).toHaveAccessibleDescription('The param "id" must be an integer, not "seven".');
  await expect(field(page, "id")).toBeFocused();
  await field(page, "id").fill("9007199254740993");
  await page.keyboard.press("Enter");
  const last = region(page, "Last test");
  await expect(last).toContainText(/Succeeded\s*HTTP 200\s*<?\d+ ms|\d s/);
  expect(crm.paths()).toEqual(["/customers/9007199254740993"]);
  await expect(last).toContainText('"<b>Ada</b>"');

  await last.getByRole("button", { name: /^customer/ }).click();
  await expect(field(page, "Response path")).toHaveValue("data.customer");
  await field(page, "Response schema").fill('{"type": ');
  await expect(button(page, "1 problem")).toBeVisible();
  await saved(page);
  await button(page, "Infer a schema").click();
  await expect(checks(page)).toHaveText([/Format.*Passed/, /Required.*Passed/, /Types.*Passed/]);
  await shot(page, "tool-editor");
  seats = "twelve";
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(checks(page)).toHaveText([/Passed/, /Passed/, /Failed.*seats must be number/]);
  await shot(page, "tool-failed");
  await button(page, "Undo").click();
  await expect(checks(page)).toHaveText([/Passed/, /Not checked/, /Not checked/]);
  await button(page, "Undo").click();

  await field(params, "Param name 1").fill("number");
  await field(page, "Name").fill("customer");
  await page.keyboard.press("Enter");
  await expect(field(page, "URL")).toContainText("{number}");
  await expect(field(page, "number")).toHaveValue("9007199254740993");
  await expect.poll(async () => (await app.api.flows.list.query({ kind: "tool" }))[0].name).toBe("customer");
  await saved(page);
  await page.reload();
  await expect(last).toContainText('"twelve"');
  await button(page, "Run test").click();
  await expect(page.getByText("Test succeeded")).toBeVisible();
  await tab(page, "Saved tests").click();
  await button(page, "Save the last test").click();
  await expect(page.getByRole("list", { name: "Tests" })).toContainText(/pass/i);

  await publish(page);
  await expect(page.getByRole("dialog")).toContainText(`${app.url}/tools/main/customer`);
  await expect(page.getByRole("dialog")).toContainText(`${app.url}/mcp/main`);
  await expect(page.getByRole("dialog")).toContainText("9007199254740993");
  await shot(page, "tool-live");
  const called = await app.api.tools.run.mutate({ name: "customer", args: { number: 1 } });
  expect(called.result).toEqual({ name: "<b>Ada</b>", seats: "twelve" });
  await button(page, "See its runs").click();
  await expect(card(page, "result")).toContainText("data.customer");
  await shot(page, "tool-runs");
  await page.getByRole("link", { name: "Editor" }).click();
  await field(page, "Response path").fill("data.customer.name");
  await button(page, "Publish changes").click();
  await expect(page.getByRole("dialog")).toContainText("answer.result");
  await shot(page, "tool-publish");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Versions" }).click();
  await expect(page.getByRole("list", { name: "Changes" })).toContainText("responsePath");
  await shot(page, "tool-versions");
  await page.getByRole("link", { name: "Editor" }).click();
  await tab(page, "Usage").click();
  await expect(page.getByLabel("Statistics")).toContainText("Calls1Failures0");
  await shot(page, "tool-usage");
  await page.getByRole("link", { name: "Tools" }).click();
  await expect(rows(page).first()).toContainText(/Find a customer.*HTTP API.*Enabled.*Private.*1 calls.*0 failures/);
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByLabel("Flow", { exact: true }).selectOption("Tool: customer");
  await page.getByRole("link", { name: "Flows" }).click();
  await expect(page.getByText("Build your first flow")).toBeVisible();
});

test("a node becomes a tool, the palette offers tools, and disabling one lists its users", async ({
  page,
  app,
  upstream,
}) => {
  const crm = await upstream(() => ({ body: { tier: "gold" } }));
  const about = { displayName: "Shout it", params: [{ name: "text", required: true, description: "What to shout." }] };
  const shout = await addTool(app, codeTool("shout", "function main({ text }) { return text.toUpperCase() }", about));
  const steps = {
    crm: get("<<api>>/customers/<<start.body.id>>", { headers: pairs({ "X-Key": "<<secrets.CRM_KEY>>" }) }),
    reply: reply('{"tier": "<<crm.body.tier>>"}'),
  };
  await app.open(makeFlow("orders", steps, { variables: { api: crm.url }, sample: { body: '{"id": 7}' } }));
  await card(page, "crm").click();
  await button(page, "Save as a tool").click();
  await field(page, "Name").fill("find_customer");
  await expect(page.getByRole("dialog").getByRole("row").last()).toHaveText("idnumber, required<<start.body.id>>");
  await shot(page, "tool-save-as");
  await page.keyboard.press("Enter");
  await expect(card(page, "crm")).toContainText("find_customer");

  await button(page, "Add a node after reply").click();
  await page.keyboard.type("if");
  await expect(page.getByRole("option").first()).toContainText("Branch");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("shout");
  await shot(page, "tool-palette");
  await page.getByRole("option", { name: /^Shout it/ }).click();
  await expect(card(page, "shout")).toContainText("Shout it");
  await expect(page.getByText("Required, string. What to shout.")).toBeVisible();
  await field(page, "text").fill("<<crm.result.tier>>");
  await button(page, "Test").click();
  await expect(page.getByRole("list", { name: "Output" })).toContainText("GOLD");
  await expect(button(page, "More commands")).toHaveCount(0);
  expect(crm.seen).toMatchObject([{ url: "/customers/7", headers: { "x-key": "canary-crm-key" } }]);
  await shot(page, "tool-call");
  await saved(page);

  await page.goto(`${app.url}/flows/${shout}`);
  await field(page, "Param name 1").fill("words");
  await page.keyboard.press("Enter");
  await button(page, "Publish changes").click();
  await expect(page.getByRole("dialog")).toContainText(/text is gone; words is now required.*ordersthe node shout/);
  await shot(page, "tool-breaking");

  await page.goto(`${app.url}/tools`);
  await act(page, "shout", "Disable…");
  await expect(page.getByRole("list", { name: "Used by" })).toContainText("ordersthe node shout");
  await shot(page, "tool-disable");
  await button(page, "Disable tool").click();
  await page.getByLabel("Status").selectOption("Disabled");
  await expect(rows(page)).toHaveText([/Shout it/]);
  await act(page, "shout", "Delete…");
  await page.getByRole("link", { name: /^orders/ }).click();
  await expect(page.getByText("The tool shout is disabled, so this call fails.")).toBeVisible();
  await page.getByLabel("Flow or tool to call").click();
  await expect(page.getByRole("option", { name: /^find_customer/ })).toBeVisible();
  await expect(page.getByRole("option", { name: /^Shout it/ })).toHaveCount(0);
  await page.keyboard.press("Escape");

  await page.getByRole("link", { name: "Open" }).click();
  await act(page, "shout", "Delete…");
  await button(page, "Delete tool").click();
  await expect(rows(page).first()).toContainText("find_customer");
  await expect(rows(page).filter({ hasText: "Shout it" })).toHaveCount(0);
});

test("tools are shared and revoked, a long list is searched, and a viewer only looks", async ({ page, app }) => {
  const billing = await addTeam(app, "billing", "Billing");
  const params = [
    { name: "scan", type: "file", required: true },
    { name: "urgent", type: "boolean", default: false },
    { name: "lane", type: "enum", options: ["post", 2] },
    { name: "tags", type: "array" },
  ];
  const source = "function main({ scan, ...rest }) { return { got: !!scan, ...rest, scan } }";
  const theirs = await addTool(billing, codeTool("file_invoice", source, { params, category: "Money" }));
  await billing.api.tools.share.mutate({ id: theirs, team: "main", access: "execute" });
  const drafts = Array.from({ length: 60 }, (_, i) => codeTool(`draft_${100 + i}`, ""));
  await Promise.all(drafts.map((flow) => app.api.flows.create.mutate({ flow })));
  await addTool(app, codeTool("answer", "function main() { return 42 }", { description: "Gives the answer" }));

  await page.goto(`${app.url}/tools`);
  await act(page, "answer", "Share…");
  await page.getByLabel("Team", { exact: true }).fill("biling");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText('There is no team "biling"');
  await page.getByLabel("Team", { exact: true }).fill("billing");
  await page.keyboard.press("Enter");
  await page.getByLabel("Access of Billing").selectOption("Read and execute");
  const callable = async () => (await billing.api.tools.callable.query()).map(({ name }) => name);
  await expect.poll(callable).toContain("main-answer");
  await shot(page, "tool-share");
  await page.keyboard.press("Escape");
  await expect(rows(page).first()).toContainText("Shared, 1 team");
  expect(await rows(page).count()).toBeLessThan(60);
  await shot(page, "tool-list");
  await act(page, "answer", "Share…");
  await button(page, "Revoke from Billing").click();
  await expect.poll(callable).not.toContain("main-answer");
  await page.keyboard.press("Escape");

  await page.getByLabel("Search tools").fill("draft 159");
  await expect(rows(page)).toHaveText([/draft_159.*Draft/]);
  await page.getByLabel("Category").selectOption("Money (1)");
  await button(page, "Clear the filters").click();
  await button(page, "Shared with us").click();
  await expect(rows(page)).toHaveText([/billing-file_invoice.*From Billing.*Read and execute/]);
  await page.getByRole("link", { name: "billing-file_invoice" }).click();
  await page.getByLabel("urgent").selectOption("true");
  await page.getByLabel("lane").selectOption("2");
  await field(page, "tags").fill('["a"]');
  await button(page, "Run test").click();
  await expect(page.getByLabel("scan", { exact: true })).toHaveAccessibleDescription('The param "scan" is required.');
  await page
    .getByLabel("scan", { exact: true })
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("hi") });
  await expect(button(page, "Remove a.txt")).toBeVisible();
  await button(page, "Run test").click();
  await expect(region(page, "Last test")).toContainText(/Succeeded.*gottrue.*urgenttrue.*lane2.*"a"/);
  await shot(page, "tool-card");
  const address = await page.getByRole("link", { name: "Download a.txt" }).getAttribute("href");
  expect(await (await page.request.get(app.url + address)).text()).toBe("hi");

  const { email, password } = await addPerson(app, "viewer");
  await page.request.post(`${app.url}/api/auth/sign-in/email`, {
    data: { email, password },
    headers: { origin: app.url },
  });
  await page.reload();
  await expect(region(page, "Usage")).toContainText("Calls1");
  await expect(button(page, "Run test")).toHaveCount(0);
  await page.getByRole("main").getByRole("link", { name: "Tools" }).click();
  await expect(rows(page).first()).toContainText("answer");
  await expect(page.getByRole("main").getByRole("button", { name: /^(Create|Import|Actions)/ })).toHaveCount(0);
  await page.getByRole("link", { name: "answer" }).click();
  await expect(region(page, "Code")).toContainText("return 42");
  await expect(page.getByRole("textbox")).toHaveCount(0);
  await expect(page.getByRole("button", { name: /^(Share|Publish|Undo|Actions)/ })).toHaveCount(0);
  await shot(page, "tool-viewer");
});
