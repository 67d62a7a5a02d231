import { setTimeout as sleep } from "node:timers/promises";
import { countBy, memoize } from "lodash-es";
import { get, makeFlow, post, reply } from "./flows";
import { ask } from "./postgres";
import { runsOf } from "./suite";
import { gate, startUpstream } from "./upstream";

/** Notes each write that ends a run, or that changes how it ended. */
const NOTE_ENDS = `create table public.ends (key bigint);
  create function public.note_end() returns trigger language plpgsql as
    'begin insert into public.ends values (new.key); return null; end';
  create trigger born_ended after insert on hookline.runs
    for each row when (new.ms is not null) execute function public.note_end();
  create trigger ended after update on hookline.runs
    for each row when ((old.ms is not null or new.ms is not null) and (old.ms, old.status) is distinct from (new.ms, new.status))
    execute function public.note_end();`;

const KINDS = ["answered", "queued", "answered", "timed"];

/**
 * Orders for a cluster to work through, and the books on them. Each is charged, looked up and shipped, and only the
 * look-up may be repeated. The flow `answered` replies, `queued` does not, and `timed` first waits out of memory.
 */
export async function startOrders(database, expect) {
  const held = new Set();
  const gateOf = memoize(gate);
  const api = await startUpstream(async ({ url }) => {
    await (held.has(url) ? gateOf(url).opened : sleep(20));
    return { body: { done: `did${url.replaceAll("/", "-")}.` } };
  });
  const at = (step) => `${api.url}/${step}/<<start.body.order>>`;
  const patient = { timeout: 120 };
  const steps = {
    charge: post(at("charge"), "{}", patient),
    look: get(at("look"), patient),
    ship: post(at("ship"), "{}", patient),
  };
  const told = { onFailure: "alarm" };
  const flows = [
    makeFlow("alarm", {}),
    makeFlow("answered", { ...steps, reply: reply("<<start.body.order>>") }, { ...told, hook: patient }),
    makeFlow("queued", steps, told),
    makeFlow("timed", { nap: { type: "wait", config: { seconds: 2.1 } }, ...steps }, told),
  ];
  const answers = new Map();
  const sent = (step, order) => api.paths().filter((path) => path === `/${step}/${order}`).length;
  // A failed run has a `wake_at` until its failure has been reported.
  const unfinished = () =>
    ask(database, "select key, status, owner from hookline.runs where ms is null or wake_at is not null");
  let serial = 0;

  /** Gives the answer, whose `status` is 0 if none came. */
  async function place(server, flow = "answered", order = `o${serial++}`) {
    const answer = await server.call(flow, { order }).catch(() => ({ status: 0 }));
    answers.set(order, answer);
    return answer;
  }

  /** Places an order, and waits until its request for `step` is under way. That is answered on `release`. */
  async function pin(server, step) {
    const order = `pinned${serial++}`;
    const path = `/${step}/${order}`;
    held.add(path);
    const answer = place(server, "answered", order);
    await expect.poll(() => sent(step, order)).toBe(1);
    const counts = () => Object.keys(steps).map((each) => sent(each, order));
    return { order, answer, counts, release: gateOf(path).open };
  }

  /** Keeps placing orders of each kind on each server, until `stop`. */
  function load(...servers) {
    let going = true;
    const callers = servers.flatMap((server) =>
      [0, 1].map(async (turn) => {
        for (; going; await sleep(300)) await place(server, KINDS[turn++ % KINDS.length]);
      }),
    );
    const taken = () => [...answers.values()].filter(({ id }) => id).length;
    return {
      async takes(count) {
        const before = taken();
        await expect.poll(taken).toBeGreaterThanOrEqual(before + count);
      },
      stop() {
        going = false;
        return Promise.all(callers);
      },
    };
  }

  /** Waits for every run to end, checks each against its answer and what the upstream saw, and gives them by order. */
  async function audit(server) {
    await expect.poll(unfinished, { timeout: 40_000 }).toEqual([]);
    const listed = (await Promise.all([...new Set(KINDS)].map((flow) => runsOf(server, flow)))).flat();
    const runs = new Map(listed.map((run) => [JSON.parse(run.preview).order, run]));
    expect(runs.size, "one run for an order").toBe(listed.length);

    for (const [order, { status, id, text }] of answers) {
      expect([0, 200, 202, 500, 503], order).toContain(status);
      if (![0, 503].includes(status)) expect(runs.get(order), `${order} got ${status}`).toMatchObject({ id });
      if (status === 200) expect(JSON.parse(text)).toBe(order);
      if (status === 200) expect(runs.get(order).status, order).toBe("succeeded");
      if (status === 500) expect(runs.get(order).status, order).toBe("failed");
    }
    const unknown = api.paths().filter((path) => !runs.has(path.split("/")[2]));
    expect(unknown, "requests of runs that are not stored").toEqual([]);
    const times = countBy(api.paths());
    for (const [order, { status, error }] of runs) {
      const [charged, shipped] = ["charge", "ship"].map((step) => times[`/${step}/${order}`] ?? 0);
      const story = `${error ? `${error.code} at ${error.node}` : status}, charged ${charged}, shipped ${shipped}`;
      expect(story, order).toMatch(
        /^(succeeded, charged 1, shipped 1|interrupted at charge, charged [01], shipped 0|interrupted at ship, charged 1, shipped [01])$/,
      );
    }

    const failed = listed.filter(({ error }) => error).map(({ id }) => id);
    const reports = async () => (await runsOf(server, "alarm")).map(({ failureOf }) => failureOf).sort();
    await expect.poll(reports).toEqual(failed.sort());
    await expect.poll(unfinished).toEqual([]);
    const miscounted = `select key, count(ends.key) from hookline.runs full join public.ends using (key)
      group by key having count(ends.key) != 1 or count(runs.key) != 1`;
    expect(await ask(database, miscounted), "runs that did not end exactly once").toEqual([]);
    return runs;
  }

  return { flows, openBooks: () => ask(database, NOTE_ENDS), place, pin, load, unfinished, audit, close: api.close };
}
