import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { countBy, mapValues } from "lodash-es";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { definitions } from "../src/nodes/definitions";
import { fromRoot } from "../src/root";
import { readSettings } from "../src/server/settings";
import { commandIn, optionsIn, productCommands, usagesIn } from "./support/docs/commands";
import { Desk } from "./support/docs/desk";
import { EXAMPLES } from "./support/docs/examples";
import { PAGES, pageAt } from "./support/docs/manual";
import { TOUR } from "./support/docs/tour";
import { worldForFile } from "./support/docs/world";
import { API_KEY } from "./support/product";
import { missing } from "./support/programs";
import { addTeam } from "./support/teams";

const world = worldForFile();
const commands = await productCommands();
const blocks = PAGES.flatMap((page) => page.blocks);
const spans = PAGES.flatMap((page) => page.spans);
const sorted = (items) => [...new Set(items)].sort();

test("every block has an entry in support/docs/examples.ts, and every entry a block", () => {
  expect(countBy(blocks, "place")).toEqual(mapValues(EXAMPLES, "length"));
});

describe.each(PAGES.filter((page) => page.blocks.length > 0).map((page) => [page.path, page]))("%s", (_, page) => {
  let desk: Desk;
  beforeAll(() => {
    desk = new Desk(world);
  });
  afterAll(() => desk.close());

  for (const block of page.blocks) {
    const index = page.blocks.filter(({ place }) => place === block.place).indexOf(block);
    const entry = EXAMPLES[block.place]?.[index];
    const skipped = entry?.reason ?? missing("bash", "curl", ...(entry?.needs ?? []));
    test(`block ${index + 1} of ${block.place}`, async ({ skip }) => {
      if (skipped) skip(skipped);
      expect(entry?.langs ?? [], "the languages of the block's entry").toContain(block.lang);
      await entry.before?.(desk);
      await entry.run(block, desk);
    });
  }
});

test.skipIf(missing("bash", "curl"))(
  "every command that no block shows is run on the tour",
  async () => {
    const stops = Object.entries(TOUR).map(async ([name, setUp]) => {
      const team = await addTeam(world.server, `tour-${name}`);
      const desk = new Desk(world);
      Object.assign(desk.env, { HOOKLINE_API_KEY: team.key, MAIN_KEY: API_KEY });
      const lines = await setUp(world, team);
      for (const [line, printed] of lines)
        expect
          .soft(await desk.run(`${line} 2>&1`), line)
          .toMatchObject({ code: 0, out: expect.stringMatching(printed) });
      return lines.map(([line]) => line);
    });
    const ran = [...blocks.map(({ text }) => text), ...(await Promise.all(stops)).flat()].flatMap(usagesIn);
    expect(sorted(ran.map((usage) => commandIn(usage, commands)))).toEqual(sorted(commands.keys()));
  },
  180_000,
);

test("every relative link leads to a file, and to its heading", () => {
  const broken = PAGES.flatMap(({ path, links }) =>
    links.flatMap((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? posix.join(posix.dirname(path), file) : path;
      const found = anchor ? pageAt(target)?.anchors.includes(anchor) : existsSync(fromRoot(target));
      return found || URL.canParse(link) ? [] : `${path}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page", () => {
  const [readme, ...pages] = PAGES;
  expect(pages.map(({ path }) => path).filter((path) => !readme.links.includes(path))).toEqual([]);
});

test("every file of the project that is named is there", () => {
  const paths = spans
    .map(({ text }) => text)
    .filter((text) => /^(src|test|e2e|examples|bench|scripts|\.ci)\/[\w./-]*$/.test(text));
  expect(paths.filter((path) => !existsSync(fromRoot(path)))).toEqual([]);
});

test.each(["src/", "src/server/", "src/store/"])("the layout has every folder in %s", (folder) => {
  const { rows } = pageAt("docs/development.md").tables.find(({ head }) => head[0] === `Folder in ${folder}`);
  const folders = readdirSync(fromRoot(folder), { withFileTypes: true }).filter((each) => each.isDirectory());
  expect(sorted(rows.flatMap(([names]) => names.split(", ")))).toEqual(sorted(folders.map(({ name }) => name)));
});

test("the page on flows names every node type", () => {
  const named = pageAt("docs/flows.md").spans.map(({ text }) => text);
  expect([...definitions.keys()].filter((type) => !named.includes(type))).toEqual([]);
});

test("the page on the command line has every command, with exactly its options", () => {
  const page = pageAt("docs/cli.md");
  const listed = {};
  for (const { place, rows } of page.tables) {
    const own = page.spans.filter((span) => span.place === place).map(({ text }) => text);
    const filters = own.slice(own.indexOf("FILTERS")).join(" ");
    for (const usage of own.filter((text) => rows.some(([cell]) => cell.split(", ").includes(text)))) {
      const name = commandIn(usage, commands) ?? usage;
      listed[name] = sorted([...(listed[name] ?? []), ...optionsIn(usage.replace("FILTERS", filters))]);
    }
  }
  expect(listed).toEqual(mapValues(Object.fromEntries(commands), sorted));
});

test("every command that a page mentions exists, and has the options that it is given", () => {
  const usages = [...spans, ...blocks].flatMap(({ text }) => usagesIn(text));
  const wrong = usages.filter((usage) => {
    const name = commandIn(usage, commands);
    if (!name) return ![...commands.keys()].some((each) => each.startsWith(`${usage.replace(/ …$/, "")} `));
    return optionsIn(usage).some((option) => !commands.get(name).includes(option));
  });
  expect(usages.length).toBeGreaterThan(40);
  expect(wrong).toEqual([]);
});

test("the manual and the product have the same variables", () => {
  const variablesIn = (text) => text.match(/HOOKLINE_[A-Z_]+(?![A-Z_…])/g) ?? [];
  const files = readdirSync(fromRoot("src"), { recursive: true }).filter((name) => /(?<!\.test)\.tsx?$/.test(name));
  const read = files.flatMap((name) => variablesIn(readFileSync(fromRoot(`src/${name}`), "utf8")));
  expect(sorted(PAGES.flatMap(({ text }) => variablesIn(text)))).toEqual(sorted(read));
});

test("setting a variable to the default that the manual gives changes nothing", () => {
  const rows = PAGES.flatMap(({ tables }) => tables).flatMap(({ head, rows }) =>
    head[0] === "Variable" && head[1] === "Default" ? rows.filter(([, value]) => value !== "None") : [],
  );
  const env = Object.fromEntries(rows.map(([name, value]) => [name, value.replaceAll(",", "")]));
  expect(rows.length).toBeGreaterThan(10);
  expect(readSettings(env)).toEqual(readSettings({}));
});
