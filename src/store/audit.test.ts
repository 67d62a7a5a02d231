import { countBy } from "lodash-es";
import { describe, expect, test } from "vitest";
import { storesForFile } from "../../test/support/stores";
import { auditPruner } from "../server/audit/retention";
import { FOLD_MS } from "./audit";

describe.each(storesForFile())("%s", (database, openStores) => {
  const NOW = Date.now();
  const entry = (more) => ({
    ...{ teamId: "a", at: NOW, actor: "Ada", email: "", action: "ran", kind: "tool", name: "lookup" },
    ...{ subjectId: "1", detail: null, run: null, ...more },
  });
  const prune = (store, calls) =>
    auditPruner({ store, settings: { audit: { days: 1, calls } } })(new AbortController().signal);
  async function open(entries) {
    const stores = await openStores();
    const [store] = stores;
    await Promise.all(entries.map((each) => store.audit.append(entry(each))));
    const all = async (filter = {}, teamId = "a") => (await store.audit.list(teamId, filter, 1000)).entries;
    return { store, stores, all };
  }

  test("changes fold for a while, also across calls, and a time finds all that they span", async () => {
    const changes = [0, 1000, FOLD_MS].map((later) => ({ action: "changed", at: NOW + later }));
    const { all } = await open([changes[0], {}, { ...changes[0], teamId: "b" }, ...changes.slice(1)]);
    expect(await all()).toMatchObject([{ times: 1 }, { action: "ran" }, { times: 2, at: NOW, lastAt: NOW + 1000 }]);
    expect(await all({ since: NOW + 500, until: NOW + 600 })).toMatchObject([{ times: 2 }]);
    expect(await all({ text: "%" })).toEqual([]);
    expect(await all({ text: "aDA  RAN" })).toHaveLength(1);
    expect(await all({}, "b")).toHaveLength(1);
  });

  test("servers that write and prune at once lose no entry, fold into one, and keep the tallies true", async () => {
    const { store, stores, all } = await open([]);
    // Two servers may have the same lane for a moment.
    for (const { postgres } of stores) if (postgres) postgres.self.lane.index = 0;
    const actors = ["Ada", "Bo\u0000b", "\u00c9ve"];
    async function write(each, order) {
      for (let round = 0; round < 20; round++) {
        const entries = [...order.map((actor) => ({ actor })), { action: "changed" }];
        await Promise.all(entries.map((more) => each.audit.append(entry(more))));
      }
    }
    const writeOnBoth = () => Promise.all([write(stores[0], actors), write(stores[1], actors.toReversed())]);
    await writeOnBoth();
    expect(await all({ action: "ran" })).toHaveLength(120);
    await Promise.all([writeOnBoth(), ...stores.map((each) => prune(each, 10))]);
    expect(await all({ action: "changed" })).toMatchObject([{ times: 80 }]);
    const tallies = (await store.audit.tallies("a")).map(({ actor, action, count }) => [actor + action, count]);
    expect(Object.fromEntries(tallies)).toEqual(countBy(await all(), ({ actor, action }) => actor + action));
  });

  // The query is the same on both, and so many entries take long to write.
  test.runIf(database === "SQLite")("a search reads on from page to page", async () => {
    const { store } = await open([{ action: "deleted" }, ...Array(100_001).fill({}), { action: "deleted" }]);
    const first = await store.audit.list("a", { action: "deleted" }, 50);
    const second = await store.audit.list("a", { action: "deleted" }, 50, first.next);
    expect([first.entries.length, second.entries.length, second.next]).toEqual([1, 1, undefined]);
    expect(second.entries[0].key).toBeLessThan(first.entries[0].key);
  });

  test("old entries go, and a flood of calls pushes out only calls", async () => {
    const calls = Array.from({ length: 600 }, (_, i) => ({ run: `${i}` }));
    const old = { action: "created", actor: "Gone", at: NOW - 2 * 86_400_000 };
    const { store, stores, all } = await open([old, { action: "shared" }, { teamId: "b" }, ...calls]);
    await Promise.all(stores.map((each) => prune(each, 2)));
    expect((await all()).map(({ run, action }) => run ?? action)).toEqual(["599", "598", "shared"]);
    expect(await all({}, "b")).toHaveLength(1);
    expect(await store.audit.tallies("a")).toMatchObject([
      { action: "ran", count: 2 },
      { action: "shared", count: 1 },
    ]);
  });
});
