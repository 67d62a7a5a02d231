import { range } from "lodash-es";
import { beforeAll, describe, expect, test } from "vitest";
import { storesForFile } from "../../../test/support/stores";
import { formatRunId, keyAt } from "../../engine/run-id";
import type { Store } from "../../store/store";
import { outgrowsCap, prune } from "./retention";

const token = "0123456789ab";
const { signal } = new AbortController();
const text = (length) => JSON.stringify(["-".repeat(length)]);

describe.each(storesForFile())("%s", (name, openStores) => {
  let store: Store, teamId: string, versionId: number;
  let lastKey = keyAt(Date.now() - 3_600_000);
  beforeAll(async () => {
    [store] = await openStores();
    teamId = (await store.accounts.ensureTeam("main")).id;
    await store.flows.create(teamId, { id: "a", name: "a", text: "{}", behaviour: "one", token });
    versionId = (await store.flows.publish(teamId, "a", 1)).id;
  });

  async function add({ status = "succeeded", steps = text(1800), files, ...more } = {}) {
    const key = ++lastKey;
    const row = { token, flowId: "a", versionId, mode: "live", startedAt: Date.now() - 60_000, ...more };
    const end = status === "running" ? undefined : { status, ms: 1 };
    await store.runs.commit({ key, seq: 0, steps, row, end, effects: files && { files } });
    return key;
  }
  const addMany = (count) => Promise.all(range(count).map(() => add()));
  const end = (key) => store.runs.commit({ key, seq: 1, steps: "[]", end: { status: "succeeded", ms: 1 } });
  const size = async () => (await store.history.size()).database;
  const left = async () =>
    (await store.history.list(teamId, { oldestFirst: true, limit: 9999 })).runs.map(({ key }) => key);
  const pruneFrom = (from, more?) =>
    store.retention.prune({ from, before: lastKey + 1, ended: Date.now(), failedEnded: 0, limit: 99, ...more });
  const appWith = (maxBytes, retention = store.retention) => ({
    store: { ...store, retention },
    settings: { retention: { days: 30, failedDays: 90, maxBytes } },
    metrics: { pruned: 0 },
    services: { files: { remove: async () => undefined } },
    shared: { sweep: async () => undefined },
  });

  test("runs go with their commits, files and signals, and those between them that stay keep theirs", async () => {
    const steps = text(4000);
    const files = [{ id: "mine", size: 1 }];
    const [plain, failed] = [await add({ steps }), await add({ steps, status: "failed" })];
    const [signalled, open] = [await add({ status: "running" }), await add({ steps, status: "running" })];
    const idOf = (key) => formatRunId({ key, token });
    for (const key of [signalled, open]) await store.runs.signal({ id: idOf(key), key, token }, "hold", "{}");
    await end(signalled);
    const child = await add({ steps, meta: { parent: { key: open } } });
    await add({ steps, files });

    expect(await pruneFrom(plain)).toMatchObject({ count: 3, files });
    expect(await left()).toEqual([failed, open, child]);
    for (const key of [failed, open, child])
      expect((await store.runs.get(teamId, { key, token }, 0)).commits).toMatchObject([{ steps }]);
    const signals = async (key) => (await store.runs.signals(idOf(key), 0)).length;
    expect([await signals(signalled), await signals(open)]).toEqual([0, 1]);
    // A commit that was left behind would be in the way of this one.
    const row = { token, flowId: "a", versionId, mode: "live", startedAt: 1 };
    await store.runs.commit({ key: plain, seq: 0, steps, row });
    await store.retention.deleteOfFlow(teamId, "a", 9);
  });

  test("a slice holds no more than its bytes, unless it is one run", async () => {
    const keys = await Promise.all(range(5).map(() => add({ steps: text(100_000) })));
    expect(await pruneFrom(0, { bytes: 1 })).toMatchObject({ count: 1, next: keys[1] });
    expect(await pruneFrom(0, { bytes: 250_000 })).toMatchObject({ count: 2, next: keys[3] });
    expect((await pruneFrom(0)).count).toBe(2);
  });

  test("pruning ends a little below the cap, though new runs come before every slice", async () => {
    await addMany(2000);
    const cap = (await size()) - 1;
    let slices = 0;
    async function pruneBusily(pruning) {
      // Past that, the test has failed, and the runs stop coming.
      if (++slices < 20) await addMany(8);
      return store.retention.prune(pruning);
    }
    const retention = new Proxy({}, { get: (_, key) => (key === "prune" ? pruneBusily : store.retention[key]) });
    await prune(appWith(cap, retention), signal);
    expect(slices).toBeLessThan(8);
    expect((await size()) / cap).toBeLessThanOrEqual(0.95);
    expect((await size()) / cap).toBeGreaterThan(0.93);
  });

  test.runIf(name === "SQLite")("the cap is watched while the data grows towards it, and not otherwise", async () => {
    const now = await size();
    const watch = (last, cap) => outgrowsCap(appWith(cap), last, signal);
    const [grownPast, stuckOver, farBelow] = [watch(now - 9, now - 1), watch(now, now - 1), watch(now - 9, now + 999)];
    expect(await Promise.all([grownPast, stuckOver, farBelow])).toEqual([true, false, false]);
  });
});
