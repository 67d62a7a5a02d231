import { type Fields, isFields } from "./values";

interface Item {
  json: Fields;
  pairedItem?: number | { item: number };
}

/** What the code reads of an earlier node: its items, and for each input item the one that it came from. */
interface Earlier {
  all?: Fields[];
  paired?: Fields[];
}

interface Given {
  items: Fields[];
  index?: number;
  nodes?: Record<string, Earlier>;
  /** The static data, by its scope. */
  kept?: Record<string, Fields>;
}

type Script = (names: Fields) => () => Promise<unknown>;

function reader({ all = [], paired = [] }: Earlier): Fields {
  const list = all.map((json) => ({ json }));
  const itemMatching = (index: number): Item | undefined => paired[index] && { json: paired[index] };
  return { all: () => list, first: () => list[0], last: () => list.at(-1), item: itemMatching(0), itemMatching };
}

function namesFor({ items: given, index = 0, nodes = {}, kept }: Given): Fields {
  const items = given.map((json, item) => ({ json, pairedItem: { item } }));
  const [item] = items;
  const $node = Object.fromEntries(
    Object.entries(nodes).map(([name, { all = [] }]) => [name, { json: all[index] ?? all[0] }]),
  );
  return {
    items,
    item,
    $json: item?.json,
    $itemIndex: index,
    $input: { all: () => items, first: () => item, last: () => items.at(-1), item },
    $: (name: string) => reader(nodes[name] ?? {}),
    $node,
    $getWorkflowStaticData: (scope: string) => kept?.[scope],
  };
}

const ITEM_KEYS = ["json", "binary", "pairedItem", "error", "index"];

function itemsIn(result: unknown): Item[] {
  const list: unknown[] = result === null ? [] : Array.isArray(result) ? result : [result];
  if (!list.every(isFields)) throw new Error("The code must return an object, or a list of them.");
  if (!list.some((each) => "json" in each)) return list.map((json) => ({ json }));
  for (const each of list) {
    const unknown = Object.keys(each).find((key) => !ITEM_KEYS.includes(key));
    // n8n lets this pass in an item that is in no list.
    if (unknown !== undefined && list === result) throw new Error(`An item has the key "${unknown}" beside json.`);
    if (!isFields(each.json)) throw new Error("An item's json must be an object.");
  }
  return list as unknown as Item[];
}

/** Runs a Code node for all items. Gives each item with the number of the input item that it came from, if that is known. */
export async function runPaired(given: Given, script: Script): Promise<{ json: Fields; from?: number }[]> {
  const made = itemsIn(await script(namesFor(given))());
  const { length } = given.items;
  return made.map(({ json, pairedItem }, index) => {
    const named = typeof pairedItem === "object" ? pairedItem?.item : pairedItem;
    return {
      json,
      from: named ?? (length === 1 || made.length === 1 ? 0 : length === made.length ? index : undefined),
    };
  });
}

/** What `runPaired` gave, with each number replaced by that element of `input`. */
export function traced(made: { json: Fields; from?: number }[], input: unknown[]): { json: Fields; from: unknown }[] {
  return made.map(({ json, from }) => ({ json, from: input[from ?? -1] }));
}

export async function run(given: Given, script: Script): Promise<Fields[]> {
  return (await runPaired(given, script)).map(({ json }) => json);
}

/** Runs a Code node that uses static data, and gives that too, as the code left it. */
export async function runKeeping(given: Given, script: Script): Promise<Pick<Given, "items" | "kept">> {
  return { items: await run(given, script), kept: given.kept };
}

/** Runs a Code node for one item. Gives null if the code drops it. */
export async function runEach({ item, ...given }: Given & { item: Fields }, script: Script): Promise<Fields | null> {
  const result = await script(namesFor({ ...given, items: [item] }))();
  if (Array.isArray(result)) throw new Error("Code that runs for each item must return one object, not a list.");
  return itemsIn(result === null ? [] : [result])[0]?.json ?? null;
}
