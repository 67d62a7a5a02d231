import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { parseRunId } from "../src/engine/run-id";
import { missingDatabase } from "./support/databases";
import { get, makeFlow } from "./support/flows";
import { ask, postgresForFile } from "./support/postgres";
import { ON_POSTGRES } from "./support/product";
import { finished, gates } from "./support/runs";
import { productForFile } from "./support/suite";

const { newCluster } = postgresForFile();
const { product, upstream } = productForFile();

const { behave, open } = gates();
const api = await upstream((seen) =>
  seen.url === "/moved"
    ? behave(seen).then(() => ({ status: 302, headers: { location: "/after-move" } }))
    : behave(seen),
);
const sent = (path) => api.seen.filter(({ url }) => url === path);
const arrives = (path, count = 1) => expect.poll(() => sent(path).length).toBe(count);

test.skipIf(ON_POSTGRES)("after a crash, the runs that were under way come before those that are queued", async () => {
  const line = (concurrency) => makeFlow("line", { api: get(`${api.url}/line/<<start.body.n>>`) }, { concurrency });
  const before = await product.serve([line(1)]);
  const [, last] = [await before.call("line", { n: 1 }), await before.call("line", { n: 2 })];
  await arrives("/line/1");
  const after = await before.restart([line(2)], { env: { HOOKLINE_MAX_RUNS: "1" } });
  await expect.poll(() => sent("/line/1").length + sent("/line/2").length).toBe(2);
  expect(sent("/line/2")).toEqual([]);
  open("/line/1", "/line/2");
  expect((await finished(after, last.id)).status).toBe("succeeded");
});

describe.skipIf(missingDatabase("postgres"))("a server whose run was taken from it", () => {
  let server: Awaited<ReturnType<typeof product.serve>>;
  beforeAll(async () => {
    const flows = ["slow", "moved"].map((name) => makeFlow(name, { api: get(`${api.url}/${name}`, { timeout: 120 }) }));
    server = await product.serve(flows, { env: { ...(await newCluster()), HOOKLINE_TAKEOVER_SECONDS: "600" } });
  });
  const takeOver = (id) =>
    ask(server.database, "update hookline.runs set owner = 'other', epoch = epoch + 1 where key = $1", [
      parseRunId(id).key,
    ]);

  test("breaks off the step under way, without being told", async ({ onTestFinished }) => {
    onTestFinished(() => open("/slow"));
    const { id } = await server.call("slow");
    await arrives("/slow");
    await takeOver(id);
    await expect.poll(() => sent("/slow")[0].socket.destroyed).toBe(true);
  });

  test("while it was frozen sends no further request of the step under way", async () => {
    const { id } = await server.call("moved");
    await arrives("/moved");
    process.kill(server.pid, "SIGSTOP");
    open("/moved", "/after-move");
    await takeOver(id);
    // No run is taken over within a second.
    await sleep(1100);
    process.kill(server.pid, "SIGCONT");
    // It stops only once it has no run left.
    expect((await server.stop("SIGTERM")).code).toBe(0);
    expect(sent("/after-move")).toEqual([]);
  });
});
