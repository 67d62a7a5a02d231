import { randomBytes } from "node:crypto";
import { beforeAll, describe, expect, test } from "vitest";
import { missingDatabase } from "./support/databases";
import { get, makeFlow } from "./support/flows";
import { postgresForFile } from "./support/postgres";
import { finished, gates } from "./support/runs";
import { productForFile } from "./support/suite";

const { newCluster } = postgresForFile();
const { product, upstream } = productForFile();
const { behave, open } = gates();
const api = await upstream(behave);

const held = (name, options) => makeFlow(name, { api: get(`${api.url}/${name}`, { timeout: 120 }) }, options);

describe.skipIf(missingDatabase("postgres"))("a cluster", () => {
  let env: Record<string, string>;
  let server: Awaited<ReturnType<typeof product.serve>>;
  beforeAll(async () => {
    env = { ...(await newCluster()), HOOKLINE_MAX_QUEUED_RUNS: "3" };
    const flows = [held("talk", { hook: { chat: true } }), held("line", { concurrency: 1 }), makeFlow("other", {})];
    server = await product.serve(flows, { env });
  });

  test("refuses a flow's webhook while its queue is full, and loses no run", async () => {
    // The messages of one chat wait for each other.
    const say = () => server.call("talk", { message: "hi", chatId: "one" });
    const taken = [];
    for (let n = 0; n < 4; n++) taken.push(await server.call("line"));
    let last: Awaited<ReturnType<typeof say>>;
    await expect
      .poll(async () => {
        last = await say();
        if (last.status === 202) taken.push(last);
        return last.status;
      })
      .toBe(503);
    expect([last.headers.get("retry-after"), last.text]).toEqual([
      "1",
      expect.stringContaining("limit of queued runs"),
    ]);
    expect(taken.length).toBeGreaterThanOrEqual(7);
    expect([(await server.call("line")).status, (await server.call("other")).status]).toEqual([202, 202]);

    open("/talk", "/line");
    for (const { id } of taken) expect((await finished(server, id)).status).toBe("succeeded");
    await expect.poll(async () => (await say()).status).toBe(202);
  });

  test("says that a name is too long for it", async () => {
    const { flows, insights } = server.api;
    const { id } = await flows.create.mutate({ flow: makeFlow("keeper", {}) });
    const setState = (key) => insights.setState.mutate({ id, mode: "live", key, value: 1 });
    await setState("語".repeat(500));
    // Random, since PostgreSQL compresses what it indexes. Past 8 kB it refuses in another place.
    for (const name of [1500, 6000].map((bytes) => `a${randomBytes(bytes).toString("hex")}`))
      for (const attempt of [
        () => setState(name.slice(0, 501)),
        () => setState(name),
        () => flows.create.mutate({ flow: makeFlow(name, {}) }),
        () => flows.save.mutate({ id, revision: 1, flow: makeFlow(name, {}) }),
      ])
        await expect(attempt()).rejects.toMatchObject({
          message: expect.stringMatching(/at most \d+ characters/),
          data: { httpStatus: 400 },
        });
  });
});
