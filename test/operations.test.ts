import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { get, makeFlow, reply, values } from "./support/flows";
import { API_KEY, ON_POSTGRES } from "./support/product";
import { missing } from "./support/programs";
import { finished, gates, paused, statusesOf } from "./support/runs";
import { productForFile, publish, runsOf } from "./support/suite";

const { product, upstream } = productForFile();
const AUTH = { headers: { authorization: `Bearer ${API_KEY}` } };
const plain = makeFlow("plain", { reply: reply("1") });

test.skipIf(ON_POSTGRES)(
  "a server on a backup that was made under writes has the runs, the secrets and the files",
  async () => {
    const api = await upstream();
    const server = await product.serve([plain]);
    await server.api.credentials.putSecret.mutate({ name: "KEY", value: "stored-secret-value", hosts: [] });
    await publish(server, makeFlow("uses", { api: get(`${api.url}/<<secrets.KEY>>`), reply: reply("1") }));
    const answered = [];
    let writing = true;
    const writers = [1, 2].map(async () => {
      while (writing)
        answered.push((await server.call("plain", "bytes", { headers: { "content-type": "image/png" } })).id);
    });
    await expect.poll(() => answered.length).toBeGreaterThan(10);
    const [before, data] = [[...answered], product.folder()];
    const backUp = (to) => product.command(["backup", to, "--data", server.data]);
    const { code } = await backUp(data);
    writing = false;
    await Promise.all(writers);
    expect([code, statSync(`${data}/hookline.db`).mode & 0o077]).toEqual([0, 0]);
    for (const to of [data, product.file("")])
      expect(await backUp(to)).toMatchObject({ code: 2, err: expect.stringContaining("Choose") });

    const copy = await product.serve([], { data });
    const ids = (await runsOf(copy, "plain")).map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(before));
    for (const id of [ids[0], ids.at(-1)]) {
      const { body } = (await copy.ended(id)).steps[0].output;
      const file = await fetch(`${copy.url}/api/runs/${id}/files/${body.$file ?? body.id}`, AUTH);
      expect(await file.text()).toBe("bytes");
    }
    await copy.call("uses");
    expect(api.paths()).toEqual(["/stored-secret-value"]);
  },
);

test("metrics count runs and answers, and the log names the run that failed", async () => {
  const api = await upstream(() => ({ status: 500 }));
  const waits = makeFlow("waits", { hold: { type: "wait", config: { callback: true } } });
  const server = await product.serve([plain, waits, makeFlow("fails", { api: get(api.url), reply: reply("1") })]);
  await paused(server, (await server.call("waits")).id);
  for (const _ of [1, 2]) await server.call("plain");
  const { id } = await server.call("fails");
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
  expect((await (await fetch(`${server.url}/metrics`, AUTH)).text()).split("\n")).toEqual(
    expect.arrayContaining([
      'hookline_runs_total{team="main",flow="plain",status="succeeded"} 2',
      'hookline_runs_total{team="main",flow="fails",status="failed"} 1',
      'hookline_run_duration_seconds_bucket{team="main",flow="plain",le="+Inf"} 2',
      'hookline_run_duration_seconds_count{team="main",flow="plain"} 2',
      'hookline_webhook_answers_total{code="200"} 2',
      'hookline_runs_unfinished{status="waiting"} 1',
    ]),
  );
  const lines = (await server.stop("SIGTERM")).err.split("\n").filter((line) => line.startsWith("{"));
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: "warn", run: id, flow: "fails", node: "api", code: "http_status", time: expect.any(String) },
  ]);
});

test("SIGTERM leaves queued runs for the next start, but serves a queue that a run under way needs", async () => {
  const { behave, open } = gates();
  const api = await upstream(behave);
  const steps = { api: get(`${api.url}/<<start.body.n>>`), own: get("<<baseUrl>>/hooks/main/inner", { timeout: 30 }) };
  const inner = makeFlow("inner", { keep: values({}, { state: { a: 1 } }), reply: reply("1") });
  const server = await product.serve([makeFlow("line", steps, { concurrency: 1 }), inner]);
  await server.call("line", { n: 1 });
  const { id } = await server.call("line", { n: 2 });
  await expect.poll(api.paths).toEqual(["/1"]);
  const exited = server.stop("SIGTERM");
  await expect.poll(async () => (await fetch(`${server.url}/healthz`)).status).toBe(503);
  open("/1");
  expect([(await exited).code, api.paths()]).toEqual([0, ["/1"]]);
  open("/2");
  const back = await server.restart();
  await finished(back, id);
  expect(await statusesOf(back, "line")).toEqual(["succeeded", "succeeded"]);
});

test.skipIf(ON_POSTGRES || missing("prlimit"))(
  "a full disk gives 503 and loses nothing, and the server recovers",
  async () => {
    const { behave, open } = gates();
    const api = await upstream(behave);
    const line = makeFlow("line", { api: get(`${api.url}/<<start.body.n>>`) }, { concurrency: 1 });
    const server = await product.serve([plain, line]);
    const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    await server.call("line", { n: 1 });
    const queued = await server.call("line", { n: 2 });
    await expect.poll(api.paths).toEqual(["/1"]);

    limitFiles(statSync(`${server.data}/hookline.db-wal`).size + 200_000);
    const answers = [];
    while (answers.at(-1)?.status !== 503) answers.push(await server.call("plain", { a: "-".repeat(20_000) }));
    limitFiles(1);
    open("/1", "/2");
    for (const [name, init] of [["plain"], ["line"], ["plain", { headers: { "content-type": "image/png" } }]]) {
      const { status, headers } = await server.call(name, { n: 3 }, init);
      expect([status, headers.has("retry-after")]).toEqual([503, true]);
    }
    await expect.poll(() => server.output.err).toContain("Database error");

    limitFiles("unlimited");
    answers.push(await server.call("plain"));
    await finished(server, queued.id);
    expect([api.paths(), await statusesOf(server, "line")]).toEqual([
      ["/1", "/2"],
      ["succeeded", "succeeded"],
    ]);
    const stored = (await runsOf(await server.restart(), "plain")).map(({ id }) => id).reverse();
    expect(stored).toEqual(answers.filter(({ status }) => status === 200).map(({ id }) => id));
    expect(answers.at(-1).status).toBe(200);
    const database = new Sqlite(`${server.data}/hookline.db`, { readonly: true });
    expect(database.pragma("integrity_check", { simple: true })).toBe("ok");
    database.close();
  },
);
