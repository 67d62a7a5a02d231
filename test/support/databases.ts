import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { findProgram, missing } from "./programs";

/** PostgreSQL and MariaDB refuse to run as root. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

/** For each type: its program, what makes its files, how it starts, and what it prints once it listens. */
const SERVERS = {
  postgres: {
    program: "PostgreSQL",
    login: { user: "postgres", database: "postgres" },
    setUp: (program) => [
      join(dirname(realpathSync(program)), "initdb"),
      ..."-D data -U postgres -A trust -E UTF8 --no-locale --no-sync".split(" "),
    ],
    args: (port, folder) => [
      ...["-D", "data", "-h", "127.0.0.1", "-p", port, "-k", folder, "-c", "fsync=off"],
      // Several clusters share it, and each of their servers opens up to 15.
      ...["-c", "max_connections=500"],
    ],
    tls: (cert, key) => ["-c", "ssl=on", "-c", `ssl_cert_file=${cert}`, "-c", `ssl_key_file=${key}`],
    ready: /ready to accept connections/,
    // This ends its other processes too.
    signal: "SIGQUIT",
  },
  mysql: {
    program: "MariaDB",
    login: { user: "root", database: "test" },
    setUp: (_program, folder) => [
      "mariadb-install-db",
      ...["--no-defaults", `--datadir=${folder}/data`, "--auth-root-authentication-method=normal"],
      ...["--innodb-log-file-size=4M", "--debug-no-sync"],
    ],
    args: (port, folder) => [
      ...["--no-defaults", `--datadir=${folder}/data`, `--socket=${folder}/socket`, `--tmpdir=${folder}`],
      ...["--bind-address=127.0.0.1", `--port=${port}`, "--innodb-log-file-size=4M", "--debug-no-sync"],
      "--character-set-server=utf8mb4",
    ],
    tls: (cert, key) => [`--ssl-cert=${cert}`, `--ssl-key=${key}`],
    ready: /ready for connections/,
  },
  redis: {
    program: "Redis",
    login: {},
    args: (port) => ["--bind", "127.0.0.1", "--port", port, "--save", ""],
    tls: (cert, key, port) =>
      `--port 0 --tls-port ${port} --tls-auth-clients no --tls-cert-file ${cert} --tls-key-file ${key}`.split(" "),
    ready: /ready to accept connections/i,
  },
  mongodb: {
    program: "MongoDB",
    login: { database: "test" },
    args: (port) => ["--dbpath", ".", "--bind_ip", "127.0.0.1", "--port", port, "--nounixsocket"],
    tls: (cert, _key, _port, ca) => [
      ...["--tlsMode", "preferTLS", "--tlsCertificateKeyFile", `${cert}.both`, "--tlsCAFile", ca],
      "--tlsAllowConnectionsWithoutCertificates",
    ],
    ready: /Waiting for connections/,
  },
};

/** Why a test of these types of database has to be skipped, if it does. */
export const missingDatabase = (...types) => missing(...types.flatMap((type) => SERVERS[type]?.program ?? []));

/** It is left in TIME_WAIT, so that Linux gives it to no other test that listens on port 0 meanwhile. */
export async function freePort() {
  const probe = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(connect(port, "127.0.0.1").resume(), "close");
  await promisify(probe.close).call(probe);
  return port;
}

function writeCertificates(folder, { ca, host: { cert, key } }) {
  for (const [name, text] of Object.entries({ ca, cert, key, "cert.both": cert + key })) {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    if (OWNER.uid) chownSync(join(folder, name), OWNER.uid, OWNER.gid);
  }
}

/**
 * A throwaway server on loopback, whose first user needs no password. With `certificates`, from `makeCertificates`, it
 * offers TLS too; Redis then speaks nothing else. `args` are added to its command line. The caller must `close` it.
 */
export async function startDatabase(type, { certificates, args = [] } = {}) {
  const server = SERVERS[type];
  const program = findProgram(server.program);
  const folder = mkdtempSync(join(tmpdir(), `hookline-${type}-`));
  chmodSync(folder, 0o777);
  const options = { ...OWNER, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  if (certificates) writeCertificates(folder, certificates);
  const [tool, ...toolArgs] = server.setUp?.(program, folder) ?? [];
  if (tool) await promisify(execFile)(tool, toolArgs, options);

  const port = await freePort();
  const tls = certificates ? server.tls(join(folder, "cert"), join(folder, "key"), port, join(folder, "ca")) : [];
  let child: ChildProcess;
  let exited: Promise<unknown>;
  const kill = () => child.kill(server.signal ?? "SIGKILL");
  const start = () => {
    child = spawn(program, [...server.args(`${port}`, folder), ...tls, ...args], options);
    exited = once(child, "close");
    return new Promise((resolve, reject) => {
      let printed = "";
      const note = (text) => {
        printed = printed.slice(-4000) + text;
        if (server.ready.test(printed)) resolve();
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", note);
      exited.then(() => reject(new Error(`${server.program} did not start:\n${printed}`)), reject);
    });
  };
  const stop = () => {
    kill();
    return exited;
  };
  process.on("exit", kill);
  await start();

  const { user, database = "" } = server.login;
  return {
    port,
    folder,
    url: `${type}://${user ? `${user}@` : ""}127.0.0.1:${port}/${database}`,
    /** A connection to it in field mode. */
    target: { type, host: "127.0.0.1", port, ...server.login },
    stop,
    start,
    async close() {
      process.off("exit", kill);
      await stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
