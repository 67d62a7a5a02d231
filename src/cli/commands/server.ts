import type { Command } from "commander";
import { DEFAULT_HOST, DEFAULT_PORT } from "../server-url";
import { action, integer } from "./declare";

export function serveCommands(program: Command): void {
  program
    .command("serve")
    .description("run the server and the editor")
    .option("--port <number>", "the port to listen on", integer(0, 65535), DEFAULT_PORT)
    .option("--host <address>", "the address to listen on", DEFAULT_HOST)
    .option("--data <folder>", "where to keep flows, runs and accounts", "data")
    .option("--flows <folder>", "publish every .json flow and tool in this folder first")
    .action(action(async () => (await import("../serve")).serve));

  program
    .command("worker")
    .description("take queued runs in a cluster, with no port")
    .option("--data <folder>", "where to keep what it can make again, such as installed packages", "data")
    .action(action(async () => (await import("../worker")).worker));
}

export function dataCommands(program: Command): void {
  program
    .command("backup")
    .description("copy a data folder, even while its server runs; serve --data on the copy restores it")
    .argument("<folder>", "a new or empty folder")
    .option("--data <folder>", "the folder to copy", "data")
    .action(action(async () => (await import("../backup")).backup));

  program
    .command("copy-to-postgres")
    .description("copy a stopped server's data folder into the empty database at HOOKLINE_DATABASE_URL, and verify it")
    .option("--data <folder>", "the folder to copy", "data")
    .option("--force", "even if flows use the built-in sqlite database, which a cluster does not have")
    .action(action(async () => (await import("../copy")).copy));
}

export function passwordCommand(program: Command): void {
  program
    .command("reset-password")
    .description("give an account a new password and print it, even while the server runs")
    .argument("<email>")
    .option("--data <folder>", "the server's data folder", "data")
    .option("--stdin", "read the password from standard input")
    .action(action(async () => (await import("../reset-password")).resetPassword));
}
