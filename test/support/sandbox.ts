import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll } from "vitest";
import { Guard } from "../../src/net/guard";
import { Net } from "../../src/net/net";
import { OsSandbox } from "../../src/sandbox/os/sandbox";
import { DiskFiles } from "../../src/store/disk-files";
import { missing } from "./programs";

export const noSandbox = missing("bubblewrap", "Python", "prlimit");

/** The command lines of this machine's processes that hold `word`. */
export function processesWith(word) {
  return readdirSync("/proc").flatMap((name) => {
    try {
      const line = readFileSync(`/proc/${name}/cmdline`, "latin1");
      return line.includes(word) ? [line] : [];
    } catch {
      return [];
    }
  });
}

/** A real sandbox on a data folder of its own, for one test file. Its default package source is on loopback. */
export function sandboxForFile() {
  const data = mkdtempSync(join(tmpdir(), "hookline-test-"));
  const folder = join(data, "sandbox");
  const files = new DiskFiles(join(data, "files"));
  const net = new Net(new Guard(["127.0.0.1"]), { except: [] });
  const registries = { javascript: "http://127.0.0.2/", python: "http://127.0.0.2/" };
  const sandbox = new OsSandbox(
    folder,
    net,
    files,
    { maxReplyBytes: 2 ** 21, maxJsonDepth: 50 },
    { most: 8, registries },
  );
  afterAll(async () => {
    await sandbox.close();
    await net.close();
    rmSync(data, { recursive: true, force: true });
  });

  const runner =
    (language) =>
    (source, { limits, artifacts = [], host, ...job } = {}) =>
      sandbox.run(
        {
          ...{ language, source, inputs: {}, timeout: 50, timezone: "UTC", packages: [], ...job },
          limits: { memoryMb: 256, diskMb: 64, outputKb: 256, ...limits },
          artifacts: artifacts.map((each) => (typeof each === "string" ? { path: each, optional: false } : each)),
        },
        {
          teamId: "team",
          flowId: "flow",
          signal: new AbortController().signal,
          spool: () => files.spool(),
          report: () => undefined,
          ...host,
        },
      );
  const textOf = async (file) => {
    await files.keep([file.id]);
    return String(await buffer(files.read(file.id)));
  };
  const boxes = () => readdirSync(join(folder, "work")).filter((name) => name !== "guest");
  return { python: runner("python"), js: runner("javascript"), data, folder, files, textOf, boxes };
}
