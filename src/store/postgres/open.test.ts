import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { makeCertificates } from "../../../test/support/certificates";
import { freePort, missingDatabase, startDatabase } from "../../../test/support/databases";
import { makeFlow, reply } from "../../../test/support/flows";
import { signIn, signInOwner } from "../../../test/support/owner";
import { ask, clusterOn, ENCRYPTION_KEY } from "../../../test/support/postgres";
import { Product } from "../../../test/support/product";
import { missing } from "../../../test/support/programs";
import { BUILTIN_TOOLS } from "../../nodes/builtin/tools";
import { openShared } from "./open";

describe.skipIf(missingDatabase("postgres") || missing("openssl"))("opening PostgreSQL", () => {
  const PASSWORD = "hunter2/ké@y#";
  let folder: string, server: Awaited<ReturnType<typeof startDatabase>>;

  const address = (database, password = encodeURIComponent(PASSWORD), host = `127.0.0.1:${server.port}`) =>
    `postgres://app:${password}@${host}/${database}`;
  const open = (url, key = ENCRYPTION_KEY) => openShared(folder, url, key, () => {});
  /** Why it does not open. No part of the error may hold the password. */
  const refusal = async (...args) => {
    const error = await open(...args).then(
      ({ close }) => close(),
      (error) => error,
    );
    expect(inspect(error)).not.toMatch(/hunter2/);
    return error?.message;
  };

  // All connect as a role that owns its databases, and has no other right.
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "hookline-open-"));
    server = await startDatabase("postgres", { certificates: makeCertificates(folder) });
    const rules = join(server.folder, "data/pg_hba.conf");
    writeFileSync(rules, `host all app 127.0.0.1/32 scram-sha-256\n${readFileSync(rules, "utf8")}`);
    await ask(server.url, "select pg_reload_conf()");
    await ask(server.url, `create role app login password '${PASSWORD}'`);
    for (const name of ["fresh", "later", "served"]) await ask(server.url, `create database ${name} owner app`);
    await ask(server.url, "create database latin owner app encoding 'LATIN1' template template0");
  });
  afterAll(async () => {
    await server.close();
    rmSync(folder, { recursive: true });
  });

  test("servers that start together migrate once, and one with another key is refused", async () => {
    const all = await Promise.all(Array.from({ length: 6 }, () => open(address("fresh"))));
    await Promise.all(all.map(({ close }) => close()));
    const hashes = readMigrationFiles({ migrationsFolder: "drizzle/postgres" }).map(({ hash }) => ({ hash }));
    expect(await ask(address("fresh"), "select hash from hookline.migrations order by id")).toEqual(hashes);
    expect(await refusal(address("fresh"), "00".repeat(32))).toMatch(/written with another encryption key/);
  });

  test("servers that start together publish their files and the built-in tools once, and share an owner", async () => {
    const product = new Product();
    onTestFinished(() => product.clean());
    const flows = ["a", "b", "c"].map((name) => makeFlow(name, { out: reply("{}") }));
    const env = clusterOn(address("served"));
    const [first, ...rest] = await Promise.all([1, 2, 3].map(() => product.serve(flows, { env })));
    const numbers = await ask(address("served"), "select number::int, count(*)::int from hookline.versions group by 1");
    expect(numbers).toEqual([{ number: 1, count: flows.length + BUILTIN_TOOLS.length }]);
    const owner = await signInOwner(first);
    for (const other of rest) {
      expect(await other.client(owner.headers).flows.list.query()).toHaveLength(flows.length);
      expect((await (await signIn(other, owner)).api.account.me.query()).user.email).toBe(owner.email);
    }
  });

  test("what cannot be opened is named, and the password is not", async () => {
    await (await open(address("later"))).close();
    await ask(address("later"), "insert into hookline.migrations (hash, created_at) values ('next', 9e12)");
    const cases = [
      [address("later"), /a newer version of Hookline wrote it/],
      [address("fresh", "hunter2"), /password authentication failed for user "app"/],
      [address("fresh", ""), /it asks for a password, and the address has none/],
      [address("absent"), /database "absent" does not exist/],
      [address("latin"), /its encoding is LATIN1, and must be UTF8/],
      [address("postgres"), /permission denied for database postgres/],
      [address("fresh", "hunter2", `127.0.0.1:${await freePort()}`), /ECONNREFUSED 127\.0\.0\.1/],
      [address("fresh", "hunter2", "127.0.0.1:port"), /Invalid URL/],
      [address("fresh", `a@127.0.0.1:${server.port}/hunter2`), /write \/ as %2F/],
      [address("fresh?sslmode=require"), /certificate.*sslrootcert/],
      [address(`fresh?sslrootcert=${folder}/absent.pem`), /no such file.*absent\.pem/],
    ];
    for (const [url, reason] of cases) expect(await refusal(url)).toMatch(reason);
  });

  test("sslmode encrypts, and verifies the server unless it says not to", async () => {
    const warn = vi.spyOn(process, "emitWarning");
    onTestFinished(() => warn.mockRestore());
    const isEncrypted = async (query) => {
      const { postgres, close } = await open(address(`fresh?${query}`));
      const text = "select ssl from pg_stat_ssl where pid = pg_backend_pid()";
      return (await postgres.transaction("none", ({ client }) => client.query({ text })).finally(close)).rows[0].ssl;
    };
    for (const mode of ["require", "verify-full"])
      expect(await isEncrypted(`sslmode=${mode}&sslrootcert=${folder}/ca.pem`)).toBe(true);
    expect([await isEncrypted("sslmode=no-verify"), await isEncrypted("sslmode=disable")]).toEqual([true, false]);
    expect(warn).not.toHaveBeenCalled();
  });
});
