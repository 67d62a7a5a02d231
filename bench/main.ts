// npm run bench -- [NAME…] [--peer NAME=ADDRESS]… [--start NAME=COMMAND]… [--seconds OF_SOAK]    See docs/speed.md.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { agents } from "./agents";
import { cluster } from "./cluster";
import { database } from "./database";
import { editor } from "./editor";
import { history } from "./history";
import { importing } from "./import";
import { largeReply } from "./large";
import { flows } from "./many/flows";
import { neighbours } from "./neighbours";
import { overload } from "./overload";
import { manyWaiting } from "./scale";
import { startUpstream } from "./servers";
import { sizes } from "./sizes/sizes";
import { soak } from "./soak";
import { starting } from "./start";
import { throughput } from "./throughput";
import { tools } from "./tools";
import { viewers } from "./viewers";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    peer: { type: "string", multiple: true, default: [] },
    start: { type: "string", multiple: true, default: [] },
    seconds: { type: "string", default: "600" },
  },
});
const byName = (pairs: string[]): Map<string, string> =>
  new Map(pairs.map((each) => each.split(/=(.*)/s, 2) as [string, string]));
const [peers, commands] = [byName(values.peer), byName(values.start)];
for (const name of commands.keys())
  if (!peers.has(name)) throw new Error(`--start ${name} needs --peer ${name}=ADDRESS.`);
const benchmarks = new Map(
  Object.entries({
    throughput: () => throughput(peers, commands),
    start: () => starting(peers, commands),
    flows,
    cluster,
    database,
    tools,
    agents,
    reply: largeReply,
    sizes,
    waiting: manyWaiting,
    history,
    neighbours,
    viewers,
    overload,
    soak: () => soak(Number(values.seconds)),
    editor,
    import: importing,
  }),
);

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
await startUpstream();
for (const name of positionals.length > 0 ? positionals : benchmarks.keys()) {
  const benchmark = benchmarks.get(name);
  if (!benchmark)
    throw new Error(`There is no benchmark "${name}". Choose from: ${[...benchmarks.keys()].join(", ")}.`);
  await benchmark();
}
process.exit(0);
