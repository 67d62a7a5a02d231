import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { storesForFile } from "../../test/support/stores";
import { formatRunId, keyAt } from "../engine/run-id";
import type { Store } from "./store";

describe.each(storesForFile())("%s", (_, openStores) => {
  let store: Store, other: Store;
  beforeAll(async () => {
    [store, other] = await openStores();
  });

  const token = "0123456789ab";
  let lastKey = keyAt(Date.now());
  async function flowIn(team, name) {
    const { id: teamId } = await store.accounts.ensureTeam(team);
    await store.flows.create(teamId, { id: name, name, text: "{}", behaviour: "one", token });
    const first = await store.flows.publish(teamId, name, 1);
    await store.flows.save(teamId, name, 1, { kind: "flow", name, text: "{ }", behaviour: "two" });
    const second = await store.flows.publish(teamId, name, 2);
    return { teamId, flowId: name, versionIds: [0, first.id, second.id] };
  }
  async function add(
    flow,
    { status = "succeeded", mode = "live", version = 1, ms = 1, steps = "[]", texts, files, ...more } = {},
  ) {
    const key = ++lastKey;
    const queue = status === "queued" ? { limited: true } : undefined;
    const row = {
      token,
      flowId: flow.flowId,
      versionId: flow.versionIds[version],
      mode,
      startedAt: 1000,
      queue,
      ...more,
    };
    const end = ["succeeded", "failed", "cancelled"].includes(status) ? { status, ms } : undefined;
    const effects = status === "waiting" ? { wait: { wakeAt: null, seen: 0 } } : files && { files };
    await store.runs.commit({ key, seq: 0, steps, texts, row, end, effects });
    return key;
  }
  async function pages(teamId, filter) {
    const { runs, next } = await store.history.list(teamId, filter);
    const keys = runs.map(({ key }) => key);
    return next === undefined ? [keys] : [keys, ...(await pages(teamId, { ...filter, before: next }))];
  }

  test("every mix of filters, read page by page, gives the runs that fit", async () => {
    const flows = { a: await flowIn("mixed", "a"), b: await flowIn("mixed", "b"), c: await flowIn("other", "c") };
    const statuses = ["running", "waiting", "succeeded", "failed", "cancelled"];
    const fields = {
      flowId: fc.constantFrom("a", "b", "c"),
      mode: fc.constantFrom("live", "test"),
      version: fc.constantFrom(1, 2),
      text: fc.constantFrom("pear", "plum"),
    };
    const made = fc.sample(fc.record({ ...fields, status: fc.constantFrom(...statuses, "queued") }), 200);
    const first = lastKey;
    const all = await Promise.all(
      made.map(async ({ text, ...run }, i) => {
        const key = await add(flows[run.flowId], { ...run, steps: JSON.stringify([text, "-".repeat((i % 2) * 4000)]) });
        return { ...run, text, key, status: run.status.replace("queued", "waiting") };
      }),
    );
    const key = fc.integer({ min: first, max: lastKey });
    const filters = fc
      .record({ ...fields, status: fc.constantFrom(...statuses), from: key, before: key }, { requiredKeys: [] })
      .filter(({ flowId, version }) => flowId || !version);
    await fc.assert(
      fc.asyncProperty(filters, fc.integer({ min: 3, max: 40 }), async (filter, limit) => {
        const { from = 0, before = Number.POSITIVE_INFINITY, ...equal } = filter;
        const fit = all.filter((run) => run.flowId !== "c" && run.key >= from && run.key < before);
        const keys = fit.filter((run) => Object.entries(equal).every(([k, v]) => run[k] === v)).map((run) => run.key);
        expect((await pages(flows.a.teamId, { ...filter, limit })).flat()).toEqual(keys.reverse());
      }),
    );
  });

  test("a search answers before it has read everything, and its cursor leads to the rest", async () => {
    const flow = await flowIn("long", "long");
    const keys = await Promise.all(Array.from({ length: 10_005 }, (_, i) => add(flow, { steps: `["<${i}>"]` })));
    expect(await pages(flow.teamId, { text: "<4>", limit: 5 })).toEqual([[], [keys[4]]]);
    expect(await pages(flow.teamId, { text: "<5>", limit: 5 })).toEqual([[keys[5]], []]);
    await store.retention.deleteOfFlow(flow.teamId, flow.flowId, keys.length);
  });

  test("a search ignores the case of ASCII letters alone, and takes bytes for what they are", async () => {
    const flow = await flowIn("searched", "searched");
    const text = "Caf\u00e9 a\\b 5%_(x)\u0001";
    const inSteps = await add(flow, { steps: JSON.stringify([text]) });
    const inBytes = await add(flow, {
      texts: Buffer.concat([Buffer.from([0xff]), Buffer.from(`${text} hidden\u0000`)]),
    });
    const find = async (text) => (await pages(flow.teamId, { text, limit: 5 })).flat();
    for (const part of ["cAF\u00e9", "A\\B", "5%_(X)\u0001"])
      expect(await find(part), part).toEqual([inBytes, inSteps]);
    for (const part of ["caf\u00c9", "c%f", "c_f", "c.f", "303", "\\377"]) expect(await find(part), part).toEqual([]);
  });

  test("statistics count each bucket's live runs", async () => {
    const flow = await flowIn("counted", "counted");
    const from = await add(flow, { ms: 5 });
    await add(flow, { status: "failed", ms: 7 });
    await add(flow, { status: "failed", mode: "test" });
    const middle = await add(flow, { status: "running" });
    const buckets = [
      { runs: 2, failed: 1, sample: [7, 5] },
      { runs: 1, failed: 0, sample: [] },
    ];
    const of = (teamId, flowId?) => store.history.statistics(teamId, flowId, [from, middle, middle + 1]);
    expect((await of(flow.teamId, "counted")).buckets).toEqual(buckets);
    expect(await of(flow.teamId)).toMatchObject({ buckets, flows: [{ name: "counted", runs: 3, failed: 1 }] });
    expect(await of("stranger", "counted")).toEqual({ buckets: [], flows: [], steps: [] });
  });

  test("a retry is kept as long as the run that it retried, which could otherwise be retried twice", async () => {
    const flow = await flowIn("retried", "retried");
    const from = await add(flow, { status: "failed" });
    const id = formatRunId({ key: from, token });
    const retry = await add(flow, { retryOf: id, origin: id });
    const prune = (failedEnded) =>
      store.retention.prune({ from, before: retry + 1, ended: 9999, failedEnded, limit: 9 });
    expect((await prune(0)).count).toBe(0);
    expect(await store.runs.retryOf(flow.teamId, id)).toEqual({ key: retry, token });
    expect((await prune(9999)).count).toBe(2);
  });

  test("a run that began as its flow was deleted goes, finished or not, and no other", async () => {
    const [flow, stays] = [await flowIn("late", "late"), await flowIn("late", "later")];
    const key = await add(stays);
    await store.flows.delete(flow.teamId, flow.flowId);
    const files = [{ id: "late", size: 1 }];
    await Promise.all([add(flow, { files }), add(flow, { status: "queued" })]);
    expect(await other.retention.deleteOfNoFlow(9)).toEqual({ count: 2, files });
    expect((await other.retention.deleteOfNoFlow(9)).count).toBe(0);
    expect(await pages(flow.teamId, { limit: 9 })).toEqual([[key]]);
  });

  test("the size falls as runs go, and two servers that prune at once stop at the target", async () => {
    const flow = await flowIn("heavy", "heavy");
    const total = async () => Object.values(await other.history.size()).reduce((sum, bytes) => sum + bytes);
    const empty = await total();
    const files = [{ id: "shared", size: 1000 }];
    const steps = JSON.stringify(["-".repeat(1800)]);
    const keys = await Promise.all(Array.from({ length: 2500 }, () => add(flow, { steps, files })));
    const full = await total();
    expect(full - empty).toBeGreaterThan(2500 * 1800);
    while ((await store.retention.tidy()) > 0);
    expect(await total()).toBeLessThanOrEqual(full);

    const downTo = (empty + full) / 2;
    async function pruneOn({ retention }) {
      for (let from = keys[0]; from !== undefined; ) {
        const done = await retention.prune({
          from,
          before: lastKey + 1,
          ended: 9999,
          failedEnded: 0,
          downTo,
          limit: 200,
        });
        expect(done.files).toEqual([]);
        from = done.next;
      }
    }
    await Promise.all([store, other].map(pruneOn));
    expect(await total()).toBeLessThanOrEqual(downTo);
    const left = (await pages(flow.teamId, { limit: 2500 })).flat().reverse();
    expect(left.length).toBeGreaterThan(1100);
    expect(left).toEqual(keys.slice(-left.length));

    const rest = await Promise.all(
      [store, other].map(({ retention }) => retention.deleteOfFlow(flow.teamId, "heavy", 1000)),
    );
    expect(rest.flatMap((deleted) => deleted.files)).toEqual(files);
    expect(await total()).toBeLessThan(empty + 100_000);
  });
});
