import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { get as at } from "lodash-es";
import { describe, expect, onTestFinished, test } from "vitest";
import { missingDatabase } from "./support/databases";
import { makeFlow, reply } from "./support/flows";
import { balance } from "./support/nginx";
import { signIn } from "./support/owner";
import { ask, postgresForFile } from "./support/postgres";
import { missing } from "./support/programs";
import { ANSWERS, KEEP_ALL, RELEASED, restoreReleased } from "./support/released";
import { finished } from "./support/runs";
import { productForFile, publish } from "./support/suite";

const { product, upstream } = productForFile();
const { newDatabase, newCluster } = postgresForFile();
const { runs } = RELEASED;
const ODD = "a\u0000b\u00010 é😀";
const REFUSAL = expect.stringMatching(/built-in sqlite database .* Use a PostgreSQL or MySQL connection/);
const query = { type: "database", config: { connection: { type: "sqlite" }, query: "select 1" } };

const copy = (data, env, ...more) => product.command(["copy-to-postgres", "--data", data, ...more], env);
const refused = (words) => ({ code: 2, err: expect.stringMatching(words) });

async function resume(server, id) {
  const addressOf = async () => (await server.api.runs.get.query({ id })).steps.find((s) => s.resumeUrl)?.resumeUrl;
  await expect.poll(addressOf).toBeDefined();
  expect((await fetch(server.url + new URL(await addressOf()).pathname, { method: "POST" })).ok).toBe(true);
  return finished(server, id);
}

/** Starts a server on the released version's data, and uses all of it. */
async function useReleased(data, env = {}) {
  const outside = await upstream();
  const server = await product.serve([], { data, env: { ...KEEP_ALL, HOOKLINE_SECRET_API: outside.url, ...env } });
  for (const { path, input, answer } of ANSWERS)
    expect.soft(JSON.parse(JSON.stringify(await at(server.api, path).query(input))), path).toMatchObject(answer);

  expect((await (await signIn(server, RELEASED.owner)).api.account.me.query()).role).toBe("owner");
  expect((await server.client({ authorization: `Bearer ${RELEASED.apiKey}` }).account.me.query()).role).toBe("editor");
  const [[file, bytes]] = Object.entries(RELEASED.files);
  const download = await fetch(`${server.url}/api/runs/${runs.upload}/files/${file}`, {
    headers: { authorization: `Bearer ${RELEASED.apiKey}` },
  });
  expect(Buffer.from(await download.arrayBuffer()).toString("base64")).toBe(bytes);

  const headers = { authorization: `Bearer ${RELEASED.token}` };
  expect((await server.call("memo", { text: "next" }, { headers })).json()).toEqual([ODD]);
  expect((await server.call("chat", { message: "next", chatId: "c" })).json()[0].content).toBe(ODD);
  expect(await (await fetch(`${server.url}/hooks/sales/quote`, { method: "POST", body: '{"n": 4}' })).text()).toBe("8");

  const retry = await server.api.runs.retry.mutate({ id: runs.failed });
  const ended = [await resume(server, runs.waiting), await resume(server, runs.queued)];
  for (const id of [runs.timed, runs.running, retry.id]) ended.push(await finished(server, id));
  expect(ended.map(({ status }) => status)).toEqual(Array(5).fill("succeeded"));
  expect(outside.seen.map(({ url, headers }) => `${url} ${headers["x-token"]}`).sort()).toEqual([
    "/broken stored-secret-0123",
    "/slow stored-secret-0123",
  ]);
  return server;
}

test("the released version's data folder opens whole, and is not copied while its server runs", async () => {
  const server = await useReleased(restoreReleased(product.folder()));
  expect((await resume(server, runs.reporting)).steps.at(-1).output.rows).toEqual([{ one: 1 }]);
  const env = { HOOKLINE_DATABASE_URL: `postgres://127.0.0.1:${(await upstream()).port}/unused` };
  expect(await copy(server.data, env, "--force")).toMatchObject(
    refused(/copy or a Hookline server is using .* Stop it/),
  );
  expect(await product.command(["backup", product.folder(), "--data", server.data], env)).toMatchObject(
    refused(/pg_dump/),
  );
  const flow = product.file(makeFlow("local", { query, answer: reply("<<query.rowCount>>") }));
  expect(await product.command(["run", flow], env)).toMatchObject({ code: 0, out: "1\n" });
  expect(await product.command(["check", flow], env)).toMatchObject({ code: 2, out: REFUSAL });
  await server.stop();
});

describe.skipIf(missingDatabase("postgres"))("copying to PostgreSQL", () => {
  test("takes over a database that a server only started on, and everything goes on there", async () => {
    // Several batches of rows, a file of several chunks, and a fraction in an integer column.
    const data = restoreReleased(
      product.folder(),
      `with recursive n(i) as (select 1 union all select i + 1 from n where i < 600)
        insert into signals (origin, address, payload) select 'gone', char(i % 3) || i, char(0, 1, 48) from n;
      insert into commits select 1, 0, '[]', null, randomblob(3000000) union all select 1, 1, '[]', null, x'';
      update runs set wake_at = wake_at + 0.5`,
    );
    writeFileSync(join(data, "files", "0".repeat(24)), randomBytes(2 ** 20));
    const before = readFileSync(join(data, "hookline.db"));
    const started = await newCluster();
    const env = { HOOKLINE_DATABASE_URL: started.HOOKLINE_DATABASE_URL };

    const early = await product.serve([], { data, env: started });
    await expect.poll(() => early.output.err).toContain(`hookline copy-to-postgres --data ${data}`);
    expect(await copy(data, env, "--force")).toMatchObject(refused(/server or worker is using the database/));
    await early.stop("SIGTERM");

    expect(await copy(data, started, "--force")).toMatchObject(refused(/another key .* the one in \S+encryption.key/));
    const listed = await copy(data, env);
    expect(listed).toMatchObject(refused(/Nothing was copied.*--force/));
    expect(listed.out.match(/^main .*/gm).map((line) => line.split(/ {2,}/).slice(1))).toEqual([
      ["tool", "browse", "browse", "draft, live"],
      ["flow", "report", "query", "unfinished runs"],
    ]);

    const { code, out, err } = await copy(data, env, "--force");
    expect(code, err).toBe(0);
    expect(out).toMatch(/^runs +12$.*^signals +602$.*verified \d+ rows and 2 files \(1048832 bytes\)/ms);
    expect(err).toContain(`HOOKLINE_ENCRYPTION_KEY to the key in ${join(data, "encryption.key")}`);
    expect(out + err).not.toContain(RELEASED.encryptionKey);
    expect(await copy(data, env, "--force")).toMatchObject(refused(/already holds a Hookline installation/));
    expect(readFileSync(join(data, "hookline.db")).equals(before)).toBe(true);

    const cluster = { ...env, HOOKLINE_ENCRYPTION_KEY: RELEASED.encryptionKey };
    const server = await useReleased(data, cluster);
    expect(server.output.err).not.toContain("copy-to-postgres");
    // The last version that SQLite made, 26, went with its flow.
    const id = await publish(server, makeFlow("later", {}));
    const made = await ask(server.database, "select id::int from hookline.versions where flow_id = $1", [id]);
    expect(made[0].id).toBeGreaterThan(26);

    expect((await resume(server, runs.reporting)).error.message).toEqual(REFUSAL);
    const explored = await server.api.tools.run.mutate({ name: "browse", args: { action: "schema" } });
    expect(explored.error.message).toEqual(REFUSAL);
    const browsed = await server.api.databases.schema.mutate({ connection: { type: "sqlite" } });
    expect(browsed.error.message).toEqual(REFUSAL);
    const local = makeFlow("local", { query });
    await expect(publish(server, local)).rejects.toMatchObject({ message: REFUSAL });
    await expect(product.serve([local], { env: cluster })).rejects.toMatchObject({ message: REFUSAL });
    const examples = (await server.api.examples.list.query()).map(({ name }) => name);
    expect(examples).toContain("greeting");
    for (const name of ["appointment_book", "book_appointment"]) {
      expect(examples).not.toContain(name);
      await expect(server.api.examples.add.mutate({ name })).rejects.toMatchObject({ message: REFUSAL });
    }

    const { email } = RELEASED.owner;
    const password = (await product.command(["reset-password", email], env)).out.trim();
    expect(await signIn(server, { email, password })).toHaveProperty("cookie");
    await server.stop();
  });

  test("a name that is too long is pointed out, and those with half of a surrogate pair stay apart", async () => {
    const withState = (rows) =>
      restoreReleased(
        product.folder(),
        `insert into states (flow_id, mode, key, updated_at, shown, sealed)
          select id, 'test', cast(column1 as text), 0, column2, '' from (select id from flows limit 1), (values ${rows})`,
      );
    const url = await newDatabase();
    const env = { HOOKLINE_DATABASE_URL: url };
    expect(await copy(withState("('cursor_' || hex(randomblob(3000)), '1')"), env, "--force")).toMatchObject(
      refused(/Nothing was copied.*"states" that starts with "cursor_\w+" is too long/),
    );

    // The first two read alike, and sort before the third only until they are read.
    const data = withState("(x'EDA080', '1'), (x'EDA081', '2'), (x'EE8080', '3')");
    const before = readFileSync(join(data, "hookline.db"));
    const { code, err } = await copy(data, env, "--force");
    expect(code, err).toBe(0);
    expect(await ask(url, "select key from hookline.states where updated_at = 0 order by shown")).toEqual([
      { key: "\ufffd\ufffd\ufffd" },
      { key: expect.stringMatching(/^\ufffd{3} \d+$/) },
      { key: "\ue000" },
    ]);
    expect(readFileSync(join(data, "hookline.db")).equals(before)).toBe(true);
  });

  test("a value or a file that arrives changed undoes all of it", async () => {
    const data = restoreReleased(product.folder());
    const url = await newDatabase();
    const env = { HOOKLINE_DATABASE_URL: url };
    // This makes the tables.
    expect(await product.command(["reset-password", "nobody"], env)).toMatchObject(refused(/no account/));
    for (const [table, change, words] of [
      ["chats", "new.sealed = lower(new.sealed)", /Nothing was copied.*"sealed" differs in row 1 of "chats"/],
      ["file_chunks", "new.data = set_byte(new.data, 9, 0)", /Nothing was copied.*the copy of \S+ differs/],
    ]) {
      await ask(
        url,
        `drop function if exists spoil cascade;
        create function spoil() returns trigger language plpgsql as $$ begin ${change}; return new; end $$;
        create trigger spoil before insert on hookline.${table} for each row execute function spoil()`,
      );
      expect(await copy(data, env, "--force")).toMatchObject(refused(words));
      expect(await ask(url, "select from hookline.teams union all select from hookline.files")).toEqual([]);
    }
  });
});

test.skipIf(missing("PostgreSQL", "nginx"))(
  "the compose file's proxy uses both servers, and then the one that is left",
  async () => {
    const env = await newCluster();
    const where = makeFlow("where", { answer: reply('["<<baseUrl>>", "<<start.headers.api_key>>"]') });
    const servers = await Promise.all([product.serve([where], { env }), product.serve([where], { env })]);
    const proxy = await balance(servers);
    onTestFinished(proxy.close);
    const answers = async () => {
      const seen = new Set();
      for (let i = 0; i < 4; i++) {
        const response = await fetch(`${proxy.url}/hooks/main/where`, { method: "POST", headers: { api_key: "k" } });
        seen.add(String(await response.json()));
      }
      return seen;
    };
    expect(await answers()).toEqual(new Set(servers.map(({ url }) => `${url},k`)));
    await servers[0].stop();
    expect(await answers()).toEqual(new Set([`${servers[1].url},k`]));
  },
);
