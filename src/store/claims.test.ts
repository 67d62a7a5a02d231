import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { missingDatabase } from "../../test/support/databases";
import { ask, postgresForFile } from "../../test/support/postgres";
import { startRelay } from "../../test/support/relay";
import { createRunRefs, formatRunId, keyAt } from "../engine/run-id";
import { openPostgresStore } from "./postgres/store";
import { DEDUPE_MS } from "./runs";
import { openSqliteStore } from "./sqlite/store";
import type { Store } from "./store";

const { newDatabase } = postgresForFile();
const folder = mkdtempSync(join(tmpdir(), "hookline-claims-"));
afterAll(() => rmSync(folder, { recursive: true }));

const DATABASES = [
  ["SQLite", async () => [await openSqliteStore(join(folder, "test.db"), () => {})]],
  ["PostgreSQL", () => newDatabase().then((url) => Promise.all([1, 2].map(() => openPostgresStore(url, () => {}))))],
].filter(([name]) => name === "SQLite" || !missingDatabase("postgres"));

const newRef = createRunRefs(0);
const keysOf = (loaded) => loaded.map(({ run }) => run.key);
const codeOf = (commit) => commit.then(() => "stored").catch(({ code }) => code);
const SUCCEEDED = { status: "succeeded", ms: 1 };
const FAILED = { status: "failed", ms: 1, error: "{}" };

test("the lanes of a cluster make rising keys, none of them twice, that keep to the clock", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(31), fc.nat(1)), { maxLength: 30 }), (draws) => {
      const lanes = Array.from({ length: 32 }, (_, index) => createRunRefs(0, { index, count: 32 }));
      let now = 1_800_000_000_000;
      const keys = draws.map(([lane, passed]) => {
        now += passed;
        const { key } = lanes[lane](now);
        expect([key >= keyAt(now), key < keyAt(now + 1), key % 32]).toEqual([true, true, lane]);
        return key;
      });
      expect(new Set(keys).size).toBe(keys.length);
    }),
  );
});

describe.each(DATABASES)("%s", (name, open) => {
  const inCluster = name === "PostgreSQL";
  let stores: Store[], one: Store, two: Store, team: string, flowId: string, versionId: number;
  let serial = 0;

  const first = (row = {}, more = {}, at = Date.now()) => {
    const { key, token } = at < Date.now() - 1000 ? { key: keyAt(at), token: "0".repeat(12) } : newRef(at);
    return {
      key,
      seq: 0,
      steps: "[0]",
      row: { token, flowId, versionId, mode: "live", startedAt: at, ...row },
      ...more,
    };
  };
  const begin = async (row, more, store = one) => {
    const commit = first(row, more);
    await store.runs.commit(commit);
    const ref = { key: commit.key, token: commit.row.token };
    return { ...ref, id: formatRunId(ref) };
  };
  const later = ({ key }, seq, more = {}, store = one) => store.runs.commit({ key, seq, steps: `[${seq}]`, ...more });
  const read = (ref) => one.runs.get(team, ref, 0);
  const isDue = async ({ key }) => (await two.claims.due(1, 10_000)).some((each) => each.key === key);
  const race = (count, commitOf) =>
    Promise.all(Array.from({ length: count }, (_, i) => codeOf([one, two][i % 2].runs.commit(commitOf(i)))));

  beforeAll(async () => {
    stores = await open();
    [one, two = one] = stores;
    team = (await one.accounts.ensureTeam("main")).id;
  });
  afterAll(() => Promise.all(stores.map((store) => store.close())));
  beforeEach(async () => {
    flowId = `flow${++serial}`;
    await one.flows.create(team, { id: flowId, kind: "flow", name: flowId, text: "{}", behaviour: "b", token: "t" });
    versionId = (await one.flows.publish(team, flowId, 1)).id;
  });

  test("a delivery, a retry, a scheduled time and a failure each get one run, however many race for it", async () => {
    const failed = await begin({}, { end: FAILED, effects: { reportsFailure: true } });
    expect(await one.claims.unreported([failed.key])).toMatchObject([{ key: failed.key }]);
    const due = Date.now() + 60_000;
    for (const row of [
      { dedupe: "k" },
      { retryOf: failed.id, origin: failed.id },
      { meta: { due } },
      { meta: { failureOf: failed.id } },
    ])
      expect((await race(4, () => first(row))).sort()).toEqual(["conflict", "conflict", "conflict", "stored"]);
    expect((await one.history.list(team, { flowId, limit: 99 })).runs).toHaveLength(5);
    expect([await two.runs.firedUntil([flowId]), await one.claims.unreported([failed.key])]).toEqual([
      { [flowId]: due },
      [],
    ]);
  });

  test("a dedupe key passes to its run's retry, and is free again after a week", async () => {
    const find = async (key) => (await two.runs.findDelivery(team, flowId, key, 0)).ref.key;
    const failed = await begin({ dedupe: "k" }, { end: FAILED });
    const retry = await begin({ dedupe: "k", retryOf: failed.id, origin: failed.id });
    await one.runs.commit(first({ dedupe: "old" }, { end: SUCCEEDED }, Date.now() - DEDUPE_MS - 1000));
    const again = await begin({ dedupe: "old" });
    expect([await find("k"), await find("old")]).toEqual([retry.key, again.key]);
  });

  test("queued runs are admitted in order, and never more than the limit, whoever asks", async () => {
    const queued = [];
    for (let i = 0; i < 6; i++) queued.push(await begin({ queue: { limited: true, anywhere: true } }));
    expect(await two.claims.queuedFlows()).toContain(flowId);
    const admit = async () =>
      keysOf((await Promise.all([one, two, one].map((s) => s.claims.admit(flowId, 2, 9)))).flat());
    expect(await admit()).toEqual([queued[0].key, queued[1].key]);
    await later(queued[0], 1, { epoch: 1, end: SUCCEEDED });
    expect(await admit()).toEqual([queued[2].key]);
    expect(await two.claims.claim([queued[3].key])).toEqual([]);
    expect(keysOf(await two.claims.admit(flowId, undefined, 9))).toEqual(queued.slice(3).map(({ key }) => key));
    expect(await two.claims.queuedFlows()).not.toContain(flowId);
  });

  test("a chat has one run at a time, even if an earlier key is stored late", async () => {
    const row = (id) => ({ queue: { limited: true, anywhere: true }, meta: { chat: { id, item: "i" } } });
    const late = first(row("a"));
    const [a, b] = [await begin(row("a")), await begin(row("b"))];
    expect(keysOf(await one.claims.admit(flowId, undefined, 9))).toEqual([a.key, b.key]);
    await two.runs.commit(late);
    expect(await two.claims.admit(flowId, undefined, 9)).toEqual([]);
    await later(a, 1, { epoch: 1, end: SUCCEEDED, effects: { chat: { sealed: "said", files: null } } });
    expect(await two.claims.admit(flowId, undefined, 9)).toMatchObject([
      { run: { key: late.key }, kept: { chat: "said" } },
    ]);
  });

  test("no signal is lost, whether it comes before, while or after its run begins to wait", async () => {
    const runs = await Promise.all(Array.from({ length: 40 }, () => begin()));
    await Promise.all(
      runs.flatMap((run, i) => {
        const both = [
          () => later(run, 1, { effects: { wait: { wakeAt: null, seen: 0 } } }),
          () => two.runs.signal(run, "at", "yes"),
        ];
        return (i % 2 ? both : both.toReversed()).map((begin) => begin());
      }),
    );
    for (const run of runs) expect(await isDue(run)).toBe(true);
    expect(await two.claims.claim([runs[0].key])).toMatchObject([{ signals: [{ address: "at", payload: "yes" }] }]);
    expect(await one.runs.signal(runs[0], "at", "no")).toEqual({ taken: "yes" });
  });

  test("each recovery of a run is counted, until it gets as far as a wait", async () => {
    const owner = inCluster ? one.postgres.self.id : null;
    const [run, ended] = [await begin(), await begin({}, { end: SUCCEEDED })];
    const recover = async () => {
      await two.claims.release(owner);
      expect(await isDue(run)).toBe(true);
      const [loaded, ...more] = await one.claims.claim([run.key, ended.key]);
      expect(more).toEqual([]);
      return loaded;
    };
    expect((await recover()).recoveries).toBe(1);
    const { recoveries, epoch } = await recover();
    await later(run, 1, { epoch, effects: { wait: { wakeAt: 0, seen: 0, stays: true } } });
    expect([recoveries, (await recover()).recoveries]).toEqual([2, 0]);
  });

  test("a run whose flow was deleted under it is cancelled when its turn comes", async () => {
    await one.flows.delete(team, flowId);
    await begin({ queue: { limited: true } });
    expect(await one.claims.admit(flowId, undefined, 9)).toEqual([]);
    expect([await one.claims.queuedFlows(), (await one.claims.held()).map((run) => run.flowId)].flat()).not.toContain(
      flowId,
    );
  });

  test("a run whose flow was deleted under it can still end, though its state and its chat have no place", async () => {
    const run = await begin({ meta: { chat: { id: "a", item: "i" } } });
    await one.flows.delete(team, flowId);
    const kept = { sealed: "s", shown: "1", files: null };
    expect(await codeOf(later(run, 1, { end: SUCCEEDED, effects: { state: { n: kept }, chat: kept } }))).toBe("stored");
  });

  test("of the writes to a name that come together, the last is kept, and each mode has its own", async () => {
    const runs = [await begin(), await begin(), await begin({ mode: "test" })];
    const odd = 'a\u0000"{,}\\\x1e';
    const kept = (shown) => ({ sealed: `s${shown}`, shown, files: null });
    const write = (run, i) => later(run, 1, { effects: { state: { n: kept(`${i}`), [odd + i]: kept("NULL") } } });
    await Promise.all(runs.map(write));
    // As when the answer to it was lost.
    if (inCluster) await write(runs[0], 0);
    const stateOf = (mode) => two.runs.state(team, flowId, mode);
    const rows = (...pairs) => pairs.map(([key, shown]) => ({ key, ...kept(shown) }));
    expect(await stateOf("live")).toMatchObject(rows([`${odd}0`, "NULL"], [`${odd}1`, "NULL"], ["n", "1"]));
    expect(await stateOf("test")).toMatchObject(rows([`${odd}2`, "NULL"], ["n", "2"]));

    await one.flows.delete(team, flowId);
    expect(await codeOf(later(runs[0], 2, { effects: { state: { n: kept("3") } } }))).toBe("stored");
  });

  describe.runIf(inCluster)("in a cluster", () => {
    test("a server that has lost a run and taken it up again does not pass its old commit with the new", async () => {
      const run = await begin();
      const [{ epoch }] = await one.claims.seize([run.key]);
      const commits = [later(run, 1, { steps: "[-1]" }), later(run, 1, { epoch })];
      expect(await Promise.all(commits.map(codeOf))).toEqual(["gone", "stored"]);
      expect((await read(run)).commits.map(({ steps }) => steps)).toEqual(["[0]", "[1]"]);
    });

    test("a flow can be unpublished while its state is being written", async ({ onTestFinished }) => {
      const { url } = one.postgres;
      const run = await begin();
      const write = (seq) =>
        later(run, seq, { effects: { state: { n: { sealed: "s", shown: `${seq}`, files: null } } } });
      await write(1);
      const other = new pg.Client(url);
      await other.connect();
      onTestFinished(() => other.end());
      await other.query("begin; select from hookline.states for update");
      const written = write(2);
      const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
      await expect.poll(() => ask(url, waiting)).toHaveLength(1);

      await two.flows.unpublish(team, flowId);
      await other.query("commit");
      await written;
      expect(await two.runs.state(team, flowId, "live")).toMatchObject([{ shown: "2" }]);
    });

    test("a called run that its caller's new server has started is not the old one's, even once it waits", async () => {
      const opening = first();
      await two.runs.commit(opening);
      await later(opening, 1, { effects: { wait: { wakeAt: null, seen: 0 } } }, two);
      expect(await codeOf(one.runs.commit(opening))).toBe("gone");
    });

    test("a new run that was stored, though its commit failed, is deleted before anyone takes it up", async () => {
      const url = new URL(one.postgres.url);
      let losesAnswer = false;
      /** PostgreSQL's ReadyForQuery, outside any transaction. */
      const IDLE = "Z\0\0\0\x05I";
      const relay = await startRelay(Number(url.port), ({ client, server }) =>
        server.on("data", (answer) => losesAnswer && answer.includes(IDLE) && client.destroy()),
      );
      url.port = relay.port;
      const store = await openPostgresStore(url.href, () => {});
      for (const effects of [undefined, { wait: { wakeAt: 1, seen: 0 }, files: [{ id: "file", size: 1 }] }]) {
        await begin({}, { end: SUCCEEDED }, store);
        const commit = first({}, { effects });
        const ref = { key: commit.key, token: commit.row.token };
        losesAnswer = true;
        expect([await codeOf(store.runs.commit(commit)), !!(await read(ref))]).toEqual(["unavailable", true]);
        losesAnswer = false;
        await (effects ? store.claims.held() : store.claims.release(store.postgres.self.id));
        expect(await read(ref)).toBeUndefined();
      }
      await store.close();
      relay.close();
    });

    test("only the last to take a run up can commit to it", async () => {
      expect(one.postgres.self.lane.index).not.toBe(two.postgres.self.lane.index);
      const run = await begin();
      expect(await two.claims.claim([run.key])).toEqual([]);
      const [{ epoch }] = await two.claims.seize([run.key]);
      const state = { n: { sealed: "s", shown: "1", files: null } };
      for (const more of [{}, { end: SUCCEEDED }, { effects: { state } }])
        expect(await codeOf(later(run, 1, more))).toBe("gone");
      expect([await read(run), await one.runs.state(team, flowId, "live")]).toMatchObject([
        { run: { status: "running" }, commits: [{ seq: 0 }] },
        [],
      ]);
      await later(run, 1, { epoch, end: SUCCEEDED }, two);
      expect((await read(run)).run.status).toBe("succeeded");
    });

    test("a commit that races a takeover is either refused, or seen by the new owner", async () => {
      const runs = await Promise.all(Array.from({ length: 40 }, () => begin()));
      await Promise.all(
        runs.map(async (run, i) => {
          const commit = new Promise((resolve) => setTimeout(resolve, i)).then(() => codeOf(later(run, 1)));
          const [code, [loaded]] = await Promise.all([commit, two.claims.seize([run.key])]);
          expect([code, loaded.commits.length]).toEqual(code === "gone" ? ["gone", 1] : ["stored", 2]);
        }),
      );
    });

    test("a commit that is repeated changes nothing, and a first one is not another server's to repeat", async () => {
      const opening = first();
      const ending = { key: opening.key, seq: 1, steps: "[]", end: FAILED, effects: { reportsFailure: true } };
      for (const commit of [opening, opening]) await one.runs.commit(commit);
      expect(await codeOf(two.runs.commit(opening))).toBe("gone");
      expect(await codeOf(two.runs.commit({ ...opening, row: { ...opening.row, token: "other" } }))).toBe(
        "unavailable",
      );
      for (const commit of [ending, ending]) await one.runs.commit(commit);
      expect([(await read({ key: opening.key, ...opening.row })).commits.length, await isDue(opening)]).toEqual([
        2,
        true,
      ]);
    });

    test("a queued run is left for the server that brought it, until that has had its try", async () => {
      const [a, b] = [await begin({ queue: { limited: true } }), await begin({ queue: { limited: true } })];
      expect(await two.claims.admit(flowId, 1, 9)).toEqual([]);
      expect(keysOf(await one.claims.admit(flowId, 1, 9))).toEqual([a.key]);
      await later(a, 1, { epoch: 1, end: SUCCEEDED });
      expect(keysOf(await two.claims.admit(flowId, 1, 9))).toEqual([b.key]);
    });

    test("a run that waits in memory stays its server's, and one that has left memory is anyone's", async () => {
      const [held, left] = [await begin(), await begin()];
      for (const run of [held, left])
        await later(run, 1, { effects: { wait: { wakeAt: 1, seen: 0, stays: run === held } } });
      expect([await isDue(held), await isDue(left)]).toEqual([false, true]);
      expect(await one.claims.held()).toContainEqual({ key: held.key, flowId, status: "waiting", wakeAt: 1 });
      expect(await two.claims.owners()).toContain(one.postgres.self.id);
    });
  });
});
