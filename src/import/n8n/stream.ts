import { array, bare, Js, record, sure } from "./js";

/** One of n8n's items. `paired` holds, by each earlier node's name, the item of it that this one came from. */
export interface Item {
  json: Js;
  paired: Paired;
}

export type Paired = ReadonlyMap<string, Js>;

/** Under this and its name, `paired` also holds a file that an item carries. */
export const FILE = "$file ";

export interface Exit {
  from: string;
  port?: string;
}

/** What one of n8n's connections carries, in terms of the flow that is being made. */
export interface Stream {
  /** The edges that lead on. At least one is taken if there are items. */
  exits: Exit[];
  /** With none, there is exactly one item whenever an exit is taken. */
  list?: Js;
  /** The list may be empty, and then nothing after it may run. */
  sparse?: boolean;
  /** The item that an element of `list` stands for. */
  itemAt(element: Js): Item;
  /** What earlier nodes gave, by their names. */
  seen: ReadonlyMap<string, Stream>;
  /** The port that each branch on the way must have left by. */
  when: ReadonlyMap<string, string>;
}

/** The names in the callback of a list's `map` or `filter`. */
export const ELEMENT = sure("$item");
export const INDEX = sure("$index", "number");

export function over(list: Js, method: string, result: Js | string): Js {
  const names = String(result).includes(INDEX.code) ? `(${ELEMENT}, ${INDEX})` : ELEMENT;
  return sure(`${list}.${method}(${names} => ${result})`, "array");
}

export function single(stream: Stream, item: Item): Stream {
  return { ...stream, list: undefined, sparse: false, itemAt: () => item };
}

export function firstOf(stream: Stream): Item {
  return stream.itemAt(stream.list ? (stream.list.known.elements?.[0] ?? sure(`${stream.list}[0]`)) : ELEMENT);
}

/** Those of `paired` that are the same for every item. */
export function constantsOf({ itemAt }: Stream): Paired {
  const other = itemAt(INDEX).paired;
  return new Map([...itemAt(ELEMENT).paired].filter(([name, js]) => other.get(name)?.code === js.code));
}

/**
 * How items are kept in a list. With no `carried`, an element is the item itself. Otherwise it is a row: the item as
 * `json`, beside the earlier items that later nodes ask for and that differ from one element to the next.
 */
export class Packing {
  constructor(
    readonly constants: Paired,
    readonly carried: string[],
  ) {}

  /** For the items of all of `streams`. Of what is not among `constants`, only what is `wanted` is kept. */
  static of(streams: Stream[], wanted: (name: string) => boolean, constants?: Paired): Packing {
    const all = streams.map((stream) => stream.itemAt(ELEMENT).paired);
    const candidates = constants ?? streams.flatMap((stream) => [...constantsOf(stream)]);
    const same = new Map(
      [...candidates].filter(([name, js]) => all.every((paired) => (paired.get(name) ?? js).code === js.code)),
    );
    const names = new Set(all.flatMap((paired) => [...paired.keys()]));
    return new Packing(
      same,
      [...names].filter((name) => !same.has(name) && wanted(name)),
    );
  }

  pack({ json, paired }: Item): Js {
    if (this.carried.length === 0) return json;
    const earlier = this.carried.flatMap((name) =>
      paired.has(name) ? [[keyFor(name), paired.get(name) as Js] as const] : [],
    );
    return rowOf(new Map([["json", json], ...earlier]));
  }

  unpack(element: Js): Item {
    const keys = this.carried.map(keyFor);
    const earlier = this.carried.map((name) => {
      const key = keyFor(name);
      return [name, element.at(key).with(element.known.fields ? {} : { inRow: { row: element, key, keys } })] as const;
    });
    const json = this.carried.length > 0 ? element.at("json") : element;
    return { json: json.with({ solid: true }), paired: new Map([...this.constants, ...earlier]) };
  }

  /** The elements for all the items of `stream`. */
  packAll(stream: Stream): Js {
    const element = this.pack(stream.itemAt(ELEMENT));
    if (!stream.list) return array([element]);
    return element.code === ELEMENT.code ? stream.list : over(stream.list, "map", element);
  }

  /** `stream`, carrying `list` in place of its own items. */
  stream(stream: Stream, list: Js, sparse: boolean | undefined): Stream {
    return { ...stream, list: list.with({ solid: true }), sparse, itemAt: (element) => this.unpack(element) };
  }
}

const keyFor = (name: string): string => (name === "json" ? "json_" : name);

/** A row names up to this many of the members that it takes over from the row before. */
const FEW = 3;

/** If each row named all that it takes over, a flow's size would go by the square of its nodes. */
function rowOf(members: Map<string, Js>): Js {
  const whole = record(members);
  const source = [...members].find(([key, js]) => js.known.inRow?.key === key)?.[1].known.inRow;
  if (!source) return whole;
  const fresh = [...members].filter(([key, js]) => js.code !== source.row.at(key).code);
  if (members.size - fresh.length <= FEW) return whole;
  const spent = source.keys.filter((key) => !members.has(key)).map((key) => [key, new Js("undefined")] as const);
  return new Js(`({ ...${source.row},${bare(record([...fresh, ...spent])).slice(1)})`, whole.known);
}

/** The items alone, as a list. */
export function itemsOf(stream: Stream): Js {
  return new Packing(new Map(), []).packAll(stream);
}

/** `stream` as a list, even if it is of one item. */
export function asList(stream: Stream): Stream {
  const item = firstOf(stream);
  return stream.list ? stream : new Packing(item.paired, []).stream(stream, array([item.json]), false);
}

/** `stream` as it is behind one port of a node. */
export function through(stream: Stream, from: string, port: string): Stream {
  return { ...stream, exits: [{ from, port }], when: new Map([...stream.when, [from, port]]) };
}

/** Whether no run can take both. */
export function exclude(a: Stream, b: Stream): boolean {
  return [...a.when].some(([branch, port]) => (b.when.get(branch) ?? port) !== port);
}

/** What holds after any of `streams`. */
export function meet(streams: Stream[]): Stream {
  const first = streams[0] as Stream;
  const exits = streams.flatMap((stream) => stream.exits);
  const when = new Map([...first.when].filter(([id, port]) => streams.every((each) => each.when.get(id) === port)));
  // The paths need not be all that there are, so reaching their end may be a condition of its own.
  if (streams.every((each) => each.when.size > when.size)) when.set(JSON.stringify(exits), "taken");
  return { ...first, exits, when, seen: new Map(streams.flatMap(({ seen }) => [...seen])) };
}
