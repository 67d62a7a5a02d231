import { randomInt } from "node:crypto";
import { chmodSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { makeFlow, reply } from "./support/flows";
import { ON_POSTGRES } from "./support/product";
import { wheel } from "./support/registry";
import { noSandbox, processesWith } from "./support/sandbox";
import { productForFile } from "./support/suite";
import { gate } from "./support/upstream";

const { product, upstream } = productForFile();
// The strictest that an operator would choose. The servers inherit it.
process.umask(0o077);
const flowOf = (name, source, config) =>
  makeFlow(name, {
    c: { type: "code", config: { language: "python", source, inputs: { x: "<<start.body>>" }, ...config } },
    answer: reply("<<c.result>>"),
  });

describe.skipIf(noSandbox)("in the product", () => {
  const mark = `45.${randomInt(1e9)}`;
  const flows = [
    flowOf("upload", "def main(x): return open(x['path'], 'rb').read().hex()"),
    flowOf("list", "import os\ndef main(x): return os.listdir(x)"),
    flowOf("pinned", "import one\ndef main(): return one.value", { packages: ["one==1.0"] }),
    flowOf("slow", `import os\ndef main(): os.system('setsid sleep ${mark} & sleep 45')`),
  ];
  const sleepers = () => processesWith(`sleep\0${mark}`);

  test("files, a home among the system's folders, the operator's source, the queue and a crash", async () => {
    const served = wheel("one", "value = 1");
    const held = gate();
    const index = await upstream(({ url }) => held.opened.then(() => served[url]));
    const HOME = "/usr/share/zoneinfo";
    const env = { HOME, HOOKLINE_PYPI_INDEX: `${index.url}/simple`, HOOKLINE_MAX_SANDBOXES: "4" };
    const server = await product.serve(flows, { env });

    const upload = await server.call("upload", Buffer.from([0, 255]), { headers: { "content-type": "image/png" } });
    expect(upload.json()).toBe("00ff");
    expect(readdirSync(HOME)).not.toEqual([]);
    expect((await server.call("list", JSON.stringify(HOME))).json()).toEqual([]);

    const pinned = server.call("pinned");
    const shown = async () => {
      const [run] = (await server.api.runs.list.query({})).runs;
      return (await server.api.runs.get.query({ id: run.id })).steps.at(-1).logs[0];
    };
    await expect.poll(shown).toMatch(/^Installing one==1.0/);
    held.open();
    expect((await pinned).json()).toBe(1);

    for (let i = 0; i < 5; i++) server.call("slow").catch(() => undefined);
    await expect.poll(sleepers).toHaveLength(2);
    expect((await server.call("pinned")).json()).toBe(1);
    expect(sleepers()).toHaveLength(2);
    await server.stop("SIGKILL");
    await expect.poll(sleepers).toEqual([]);
    expect(readdirSync(join(server.data, ON_POSTGRES ? "sandbox-1" : "sandbox", "packages"))).toHaveLength(1);
  });

  test("hookline run shows an install on stderr", async () => {
    const served = wheel("one", "value = 1");
    const index = await upstream(({ url }) => served[url]);
    const env = { HOOKLINE_PYPI_INDEX: `${index.url}/simple` };
    const { out, err } = await product.command(["run", product.file(flows[2])], env);
    expect([out, err]).toEqual(["1\n", expect.stringMatching(/^Installing one==1.0.*Collecting one/s)]);
  });

  test.each([
    ["is missing", undefined, /apt-get install bubblewrap/],
    ["is refused", "#!/bin/sh\necho 'bwrap: no new namespace' >&2\nexit 1", /no new namespace.*user namespaces/],
  ])("nothing runs where bubblewrap %s", async (_name, script, message) => {
    const program = product.file(script ?? "", script ? "bwrap" : "other");
    chmodSync(program, 0o755);
    const file = product.file(flowOf("f", "def main(): return 1"));
    const { code, out } = await product.command(["run", file, "--json"], { PATH: dirname(program) });
    expect([code, JSON.parse(out).error]).toMatchObject([
      1,
      { code: "no_sandbox", message: expect.stringMatching(message) },
    ]);
  });
});
