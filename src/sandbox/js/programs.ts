import { readFileSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { fromRoot } from "../../root";
import { featuresOf } from "./features";
import { withLinesNoted } from "./lines";
import { aligned, type Image, type Machine, type Pointer } from "./machine";

export const SOURCE_FILE = "main.js";
const MOST_CACHED_BYTES = 32 * 2 ** 20;

/** The functions that `guest/core.ts` exports. */
export type Core = Record<"run" | "poll" | "fail", Pointer>;

interface Stage {
  image?: Image;
  /** To align takes a copy, which a program that runs once is spared. */
  isAligned?: boolean;
  core: Core;
  /** Runs the source's top level, and gives its `main`. */
  start?: Pointer;
}

const stages = new LRUCache<string, Stage>({
  maxSize: MOST_CACHED_BYTES,
  sizeCalculation: ({ image }, key) => key.length + (image ? image.data.length + image.heap.length : MOST_CACHED_BYTES),
});

let latest = { source: "", inUtc: true, key: "=" };
let firstCore: Core | undefined;

function loadGuest(machine: Machine, name: string): Pointer {
  const code = readFileSync(fromRoot(`dist/guest/${name}.js`), "utf8");
  const wrapped = machine.evaluate(`(function (callHost) { "use strict"; ${code}\nreturn guest; })`, name);
  return machine.call(wrapped, machine.hostFunction);
}

/** Puts the machine in the state that `make` leaves it in, from an image if there is one. */
function reach(machine: Machine, key: string, make: () => Omit<Stage, "image">): Stage {
  let stage = stages.get(key);
  if (stage?.image) {
    if (!stage.isAligned) Object.assign(stage, { image: aligned(stage.image), isAligned: true });
    machine.restore(stage.image);
  } else {
    stage = { ...make(), image: machine.save() };
    stages.set(key, stage);
  }
  return stage;
}

function withFeatures(machine: Machine, features: string[]): Stage {
  return reach(machine, `+${features}`, () => {
    const last = features.at(-1);
    if (last) {
      const { core } = withFeatures(machine, features.slice(0, -1));
      loadGuest(machine, last);
      return { core };
    }
    machine.restore(machine.blank);
    const exported = loadGuest(machine, "core");
    const [run, poll, fail] = ["run", "poll", "fail"].map((name) => machine.member(exported, name));
    return { core: { run, poll, fail } as Core };
  });
}

/** The core is loaded first, so it is at the same addresses in every image. */
export function coreOf(machine: Machine): Core {
  firstCore ??= withFeatures(machine, []).core;
  return firstCore;
}

/** Leaves the machine with `source` compiled, and nothing of it run. Gives the function that runs its top level. */
export function loadProgram(machine: Machine, source: string, inUtc: boolean): Pointer {
  // The same text as before is hashed already.
  if (latest.source !== source || latest.inUtc !== inUtc)
    latest = { source, inUtc, key: `${inUtc ? "=" : "~"}${source}` };
  return reach(machine, latest.key, () => {
    const { core } = withFeatures(machine, featuresOf(source, inUtc));
    const body = withLinesNoted(source).replace(/^#!/, "//");
    const wrapped = `(function () {${body}\n;return typeof main === "function" ? main : undefined; })`;
    return { core, start: machine.evaluate(wrapped, SOURCE_FILE) };
  }).start as Pointer;
}
