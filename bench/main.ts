// npm run bench -- [NAME…] [--peer NAME=ADDRESS]…    See docs/speed.md.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { agents } from "./agents";
import { cluster } from "./cluster";
import { database } from "./database";
import { editor } from "./editor";
import { history } from "./history";
import { importing } from "./import";
import { largeReply } from "./large";
import { manyWaiting } from "./scale";
import { startUpstream } from "./servers";
import { sizes } from "./sizes/sizes";
import { throughput } from "./throughput";
import { tools } from "./tools";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { peer: { type: "string", multiple: true, default: [] } },
});
const peers = new Map(values.peer.map((each) => each.split(/=(.*)/, 2) as [string, string]));
const benchmarks = new Map(
  Object.entries({
    throughput: () => throughput(peers),
    cluster,
    database,
    tools,
    agents,
    reply: largeReply,
    sizes,
    waiting: manyWaiting,
    history,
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
