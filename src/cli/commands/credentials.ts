import { Argument, type Command } from "commander";
import { ENGINE_NAMES } from "../../nodes/builtin/search/engines";
import { action, collect } from "./declare";

export function secretCommands(program: Command): void {
  const secrets = program.command("secrets").description("manage the secrets of the server at HOOKLINE_URL");

  secrets
    .command("list")
    .description("list secrets and connections, with their hosts and where they are used")
    .action(action(async () => (await import("../secrets")).list));

  secrets
    .command("set")
    .description("add or rotate a secret, with its value from standard input")
    .argument("<name>")
    .option("--host <host>", "a host that it may be sent to", collect)
    .option("--unbound", "let flows send it to any host that they name")
    .action(action(async () => (await import("../secrets")).set));

  secrets
    .command("delete")
    .description("delete a secret")
    .argument("<name>")
    .action(action(async () => (await import("../secrets")).remove));
}

export function databaseCommands(program: Command): void {
  const databases = program
    .command("databases")
    .description("manage the database connections of the server at HOOKLINE_URL");

  databases
    .command("list")
    .description("list database connections, with where they point and where they are used")
    .action(action(async () => (await import("../databases")).list));

  databases
    .command("set")
    .description("add or replace a connection, from a URL or JSON on standard input")
    .argument("<name>")
    .action(action(async () => (await import("../databases")).set));

  databases
    .command("test")
    .description("connect and sign in, and print the database's version")
    .argument("<name>")
    .action(action(async () => (await import("../databases")).test));

  databases
    .command("delete")
    .description("delete a connection")
    .argument("<name>")
    .action(action(async () => (await import("../databases")).remove));
}

export function engineCommands(program: Command): void {
  const engines = program.command("engines").description("manage the web search engines of the team at HOOKLINE_URL");
  const engineName = new Argument("<name>").choices(ENGINE_NAMES);

  engines
    .command("list")
    .description("list the engines, and which are enabled")
    .action(action(async () => (await import("../engines")).list));

  engines
    .command("set")
    .description("enable or change an engine, with its key on standard input")
    .addArgument(engineName)
    .option("--url <address>", "its address, for SearXNG or a gateway")
    .option("--default", "make it the default")
    .action(action(async () => (await import("../engines")).set));

  engines
    .command("default")
    .description("make an enabled engine the one that searches use unless they name another")
    .addArgument(engineName)
    .action(action(async () => (await import("../engines")).makeDefault));

  engines
    .command("test")
    .description("make one search, and print how many results it gave")
    .addArgument(engineName)
    .action(action(async () => (await import("../engines")).test));

  engines
    .command("disable")
    .description("disable an engine, and delete its key")
    .addArgument(engineName)
    .action(action(async () => (await import("../engines")).disable));
}
