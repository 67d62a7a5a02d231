import { expect, test } from "vitest";
import { makeFlow } from "./support/flows";
import { productForFile, publish } from "./support/suite";
import { addKey } from "./support/teams";

// The journal holds only what each turn adds to the text, which none of its readers may notice.

const server = await productForFile().product.serve();
const START = "x".repeat(300);

/** Runs a loop that writes `all` for each item, and gives the runs' ids. */
async function grow(name, all, ...bodies) {
  const steps = {
    each: { type: "loop", config: { items: "<<start.body>>" } },
    add: { type: "set", config: { variables: { all } } },
  };
  const wires = [
    ["start", "each"],
    ["each", "add", "each"],
  ];
  await publish(server, makeFlow(name, steps, { wires, variables: { all: "" } }));
  const ids = [];
  for (const body of bodies) ids.push((await (await server.call(name, body)).run()).id);
  return ids;
}

const idsOf = ({ runs }) => runs.map(({ id }) => id);

test("a search finds words that several turns wrote, also if the text was then replaced", async () => {
  const words = [START, "\0", 'say "h', "é", 'llo"'].map((add) => ({ add }));
  const all = "<<= each.item.set ?? all + each.item.add>>";
  const ids = await grow("words", all, words, [...words, { set: "" }], [...words, { set: `y${START}` }, { add: "z" }]);
  const found = async (text) => idsOf(await server.api.runs.list.query({ flow: "words", text })).reverse();
  expect(await found('say "héllo"')).toEqual(ids);
  expect(await found("xz")).toEqual(ids.slice(2));
});

test("a run counts as long as it is read, in its events and in a viewer's search", async () => {
  const [short, long] = await grow(
    "long",
    "<<all>><<each.item>>",
    ["x"],
    ["x".repeat(50_000), ...Array(100).fill("y")],
  );
  const { headers, api } = await addKey(server, "viewer");
  const input = encodeURIComponent(JSON.stringify({ id: long }));
  const events = await (await fetch(`${server.url}/api/trpc/runs.watch?input=${input}`, { headers })).text();
  expect(events.length).toBeLessThan(1_000_000);
  expect(events.includes("leftOut")).toBe(true);
  const { steps } = await server.api.runs.get.query({ id: long });
  expect(steps.findLast(({ node }) => node === "add").variables.all).toHaveLength(50_100);
  expect(steps.filter((step) => "spared" in step || "appends" in step)).toEqual([]);

  const first = await api.runs.list.query({ flow: "long", text: "x" });
  expect(idsOf(first)).toEqual([long]);
  expect(idsOf(await api.runs.list.query({ flow: "long", text: "x", cursor: first.nextCursor }))).toEqual([short]);
});
