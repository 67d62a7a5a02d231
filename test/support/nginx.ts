import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, fetch } from "undici";
import { fromRoot } from "../../src/root";
import { makeCertificates } from "./certificates";
import { freePort } from "./databases";
import { findProgram } from "./programs";

const MANUAL = readFileSync(fromRoot("docs/install.md"), "utf8");

function nginxFolder() {
  // Under root, nginx's workers are another user, who keeps large bodies here.
  const folder = mkdtempSync(join(tmpdir(), "hookline-nginx-"));
  chmodSync(folder, 0o755);
  return folder;
}

/** It gives the function that stops it and removes `folder`. */
async function startNginx(folder, site) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; error_log stderr notice; events {} http { access_log off; ${temporary.join(" ")}\n${site} }`,
  );
  const nginx = spawn(findProgram("nginx"), ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], { stdio: "pipe" });
  const exited = once(nginx, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    nginx.stderr.on("data", (text) => {
      log += text;
      if (log.includes("start worker process")) resolve();
    });
    exited.then(() => reject(new Error(`nginx exited: ${log}`)));
  });

  return async () => {
    nginx.kill();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
}

/** nginx as the cluster's compose file has it, in front of two servers. Only addresses are changed. */
export async function balance(servers) {
  const host = `127.0.0.1:${await freePort()}`;
  const site = readFileSync(fromRoot("compose.nginx.conf"), "utf8")
    .replace(/server-(\d):3000/g, (_, number) => new URL(servers[number - 1].url).host)
    .replace("listen 80", `listen ${host}`);
  return { url: `http://${host}`, close: await startNginx(nginxFolder(), site) };
}

/** A server behind nginx, with the manual's settings and configuration. Only addresses and paths are changed. */
export async function serveBehindNginx(product, flows = []) {
  const publicUrl = `https://127.0.0.1:${await freePort()}`;
  const settings = /^(HOOKLINE_.*) npx hookline serve$/m
    .exec(MANUAL)[1]
    .replace("https://hooks.example.com", publicUrl);
  const env = Object.fromEntries(settings.split(" ").map((pair) => pair.split("=")));
  const server = await product.serve(flows, { env, port: await freePort() });

  const folder = nginxFolder();
  const { ca } = makeCertificates(folder);
  const site = /```nginx\n(.*?)```/s
    .exec(MANUAL)[1]
    .replace("127.0.0.1:3000", new URL(server.url).host)
    .replace("listen 443", `listen ${new URL(publicUrl).host}`)
    .replace(/\S+fullchain\.pem/, "host.pem")
    .replace(/\S+privkey\.pem/, "host.key");
  const stop = await startNginx(folder, site);

  const agents = [];
  /** A `fetch` that asks through nginx from this address. It trusts the certificate, which the server does not. */
  const fetchFrom = (localAddress) => {
    const dispatcher = new Agent({ localAddress, connect: { ca } });
    agents.push(dispatcher);
    return (url, init) => fetch(new URL(url, publicUrl), { redirect: "manual", dispatcher, ...init });
  };
  return {
    ...server,
    publicUrl,
    fetch: fetchFrom("127.0.0.1"),
    fetchFrom,
    async close() {
      await Promise.all(agents.map((agent) => agent.destroy()));
      await stop();
    },
  };
}
