import { type Browser, chromium, type Locator, type Page } from "@playwright/test";
import { range } from "lodash-es";
import { type FlowFile, type FlowNode, FORMAT } from "../src/flow/file";
import { fromRoot } from "../src/root";
import { plural } from "../src/ui/format";
import { median, timed } from "./load";
import { linked, writeFlows } from "./many/many-flows";
import { post, SECRET } from "./many/table";
import { type Hookline, startHookline, UPSTREAM } from "./servers";

const SIZES = [200, 2000];
const ROW = 25;
const ROUNDS = 5;
const OWNER = { name: "Owner", email: "owner@example.com", password: "a long password" };
const START: FlowNode = { id: "start", type: "webhook", config: {} };

/** Lines of HTTP and set nodes, in which each reads the one before it. */
function largeFlow(name: string, size: number, placed: boolean): FlowFile {
  const flow: FlowFile = {
    format: FORMAT,
    name,
    nodes: [{ ...START, position: placed ? { x: -320, y: 0 } : undefined }],
    edges: [],
  };
  for (let i = 0; i < size - 1; i++) {
    const [id, from] = [`n${i}`, i % ROW === 0 ? "start" : `n${i - 1}`];
    const position = placed ? { x: (i % ROW) * 320, y: Math.floor(i / ROW) * 140 } : undefined;
    const http = { url: `https://api.example.com/items/${i}`, params: [{ key: "q", value: `<<${from}.body.id>>` }] };
    const isSet = (i % ROW) % 2 === 1;
    flow.nodes.push({
      id,
      position,
      type: isSet ? "set" : "http",
      config: isSet ? { values: { body: `<<${from}.body>>` } } : http,
    });
    flow.edges.push({ from, to: id });
  }
  return flow;
}

const card = (page: Page, id: string): Locator => page.locator(`.react-flow__node[data-id="${id}"]`);

/** It looks at each frame. A locator's `waitFor` soon looks only twice a second, which would be timed too. */
function appears(page: Page, selector: string, text = ""): Promise<unknown> {
  const found = `document.querySelector(${JSON.stringify(selector)})?.textContent.includes(${JSON.stringify(text)})`;
  return page.waitForFunction(found);
}

/** Resolves once what is in the document has been painted. */
function painted(page: Page): Promise<unknown> {
  return page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
}

async function medianMs(page: Page, prepare: () => Promise<unknown>, act: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await prepare();
    const began = performance.now();
    await act();
    await painted(page);
    times.push(performance.now() - began);
  }
  return Math.round(median(times));
}

/** The browser reports only tasks of more than 50 ms. The save that follows an edit is waited for, so it counts. */
async function watched(page: Page, act: () => Promise<unknown>): Promise<Record<string, unknown>> {
  await page.evaluate(`{
    const seen = (globalThis.seen = { tasks: [], cards: new Set() });
    new PerformanceObserver((list) => seen.tasks.push(...list.getEntries().map((task) => Math.round(task.duration))))
      .observe({ type: "longtask" });
    new MutationObserver((changes) => {
      for (const { target } of changes) seen.cards.add((target.closest ? target : target.parentElement)?.closest(".react-flow__node") ?? null);
    }).observe(document.querySelector(".react-flow__nodes"), { subtree: true, attributes: true, childList: true, characterData: true });
  }`);
  await act();
  await page.getByText("Saving…").waitFor();
  await page.getByText("Saved", { exact: true }).waitFor();
  return page.evaluate(
    `({ "tasks over 50 ms": seen.tasks.join(", ") || "none", "cards changed": seen.cards.size - seen.cards.has(null) })`,
  );
}

async function largeCanvas(page: Page, { api, url }: Hookline, size: number): Promise<Record<string, object>> {
  const rows: Record<string, object> = {};
  for (const placed of [false, true]) {
    const { id } = await api.flows.create.mutate({ flow: largeFlow(`large_${size}_${placed}`, size, placed) });
    const open = (): Promise<unknown> => page.goto(`${url}/flows/${id}`).then(() => appears(page, ".react-flow__edge"));
    rows[`open ${size} nodes${placed ? "" : ", laying them out"}`] = {
      ms: await medianMs(page, () => page.goto("about:blank"), open),
    };
  }

  await page.goto(`${page.url()}?node=n112`);
  await page.getByRole("textbox", { name: "URL", exact: true }).click();
  await page.waitForTimeout(1500);
  await page.keyboard.press("End");
  rows[`type among ${size}`] = await watched(page, () =>
    page.keyboard.type("/lines?of=<<start.body.order>>&page=2", { delay: 80 }),
  );

  const { x, y, width, height } = (await card(page, "n112").boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.move(x + width / 2, y + height / 4);
  await page.mouse.down();
  rows[`drag among ${size}`] = await watched(page, () =>
    page.mouse.move(x - 60, y + 90, { steps: 60 }).then(() => page.mouse.up()),
  );
  return rows;
}

async function largeOutput(page: Page, { api, url }: Hookline): Promise<Record<string, object>> {
  const nodes = [START, { id: "large", type: "http", config: { url: `${UPSTREAM}/large` } }];
  const { id } = await api.flows.create.mutate({
    flow: { format: FORMAT, name: "output", nodes, edges: [{ from: "start", to: "large" }] },
  });
  const tested = page.getByText("Test succeeded");
  const shown = (): Promise<void> => page.getByRole("list", { name: "Output" }).getByText("items").first().waitFor();
  const load = (): Promise<unknown> => page.goto(`${url}/flows/${id}`);
  await load();
  await page.getByRole("button", { name: "Test", exact: true }).click();
  await tested.waitFor();
  const open = (): Promise<void> => card(page, "large").click().then(shown);
  return {
    "open a 10 MB output": { ms: await medianMs(page, () => load().then(() => tested.waitFor()), open) },
    "the same, from loading the page": {
      ms: await medianMs(
        page,
        () => page.goto("about:blank"),
        () => load().then(open),
      ),
    },
  };
}

async function longRun(page: Page, { api, url, hooks }: Hookline, turns: number): Promise<Record<string, object>> {
  const items = range(turns).map((n) => ({ n }));
  await timed(() => post(`${hooks}loop`, items), String(turns - 1));
  const [run] = (await api.runs.list.query({ flow: "loop" })).runs;
  const shown = (): Promise<unknown> => appears(page, '[aria-label="Timeline"]', `${plural(turns + 3, "step")} in`);
  const open = (): Promise<unknown> => page.goto(`${url}/runs?run=${run?.id}`).then(shown);
  return { [`open a run of ${turns} steps`]: { ms: await medianMs(page, () => page.goto("about:blank"), open) } };
}

async function flowsPage(browser: Browser, size: number): Promise<Record<string, object>> {
  const hookline = await startHookline(undefined, SECRET, writeFlows(size, linked).folder);
  const page = await signedIn(browser, hookline);
  const row = 'ul[aria-label="Flows"] > li';
  const open = (): Promise<unknown> => page.goto(hookline.url).then(() => appears(page, `${row}:nth-child(100)`));
  const [search, last] = [page.getByPlaceholder("Search"), `flow_${size - 1}`];
  const find = (): Promise<unknown> => search.fill(last).then(() => appears(page, `${row}:only-child`, last));
  const figures = {
    [`open the list of ${size} flows`]: { ms: await medianMs(page, () => page.goto("about:blank"), open) },
    [`search ${size} flows`]: { ms: await medianMs(page, open, find) },
  };
  await page.close();
  await hookline.stop();
  return figures;
}

async function signedIn(browser: Browser, { api, url, setUpToken }: Hookline): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  // The link is printed after the address, so it is there once anything has been answered.
  await api.flows.list.query();
  await api.account.setUp.mutate({ token: setUpToken() ?? "", ...OWNER });
  await page.request.post(`${url}/api/auth/sign-in/email`, { data: OWNER, headers: { origin: url } });
  return page;
}

/** The editor in Chromium, with its scripts in the browser's cache. */
export async function editor(): Promise<void> {
  // By its path, since the tests' helpers are not type-checked.
  const { findProgram } = await import(fromRoot("test/support/programs.ts"));
  const hookline = await startHookline();
  const browser = await chromium.launch({
    executablePath: findProgram("Chromium"),
    args: ["--disable-background-networking"],
  });
  const page = await signedIn(browser, hookline);
  const rows = await largeOutput(page, hookline);
  for (const size of SIZES) Object.assign(rows, await largeCanvas(page, hookline, size));
  for (const turns of [10_000, 100_000]) Object.assign(rows, await longRun(page, hookline, turns));
  await page.close();
  for (const size of [1000, 10_000]) Object.assign(rows, await flowsPage(browser, size));
  console.table(rows);
  await browser.close();
  await hookline.stop();
}
