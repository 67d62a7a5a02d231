import { Argument, type Command, Option } from "commander";
import { action, collect } from "./declare";

export function fileCommands(program: Command): void {
  program
    .command("run")
    .description("run a flow or tool file once in test mode, with no server, and print its reply or result")
    .argument("<file>")
    .option("--input <json or @file>", "the request's body (default: the flow's sample request)")
    .option("--file <[name=]path>", "send a file: as the body, or with a name as one of its members", collect)
    .option("--to <node>", "run only as far as this node, and print its output")
    .option("--pins", "take pinned nodes from their pins, in place of running them")
    .option("--json", "print the whole run")
    .action(action(async () => (await import("../run")).run));

  program
    .command("check")
    .description("print every problem in flow and tool files")
    .argument("<files...>")
    .action(action(async () => (await import("../check")).check));

  program
    .command("test")
    .description("run the tests that are saved in flow and tool files, with no network, and print what differs")
    .argument("<files...>")
    .action(action(async () => (await import("../test")).test));

  program
    .command("schema")
    .description("print the JSON Schema of flow and tool files")
    .action(action(async () => (await import("../schema")).schema));
}

export function exportCommands(program: Command): void {
  program
    .command("openapi")
    .description("print the OpenAPI document of the team's tools and webhooks, from the server at HOOKLINE_URL")
    .action(action(async () => (await import("../openapi")).openapi));

  program
    .command("pull")
    .description("write each flow and tool of the server at HOOKLINE_URL to a file")
    .argument("<folder>")
    .option("--force", "overwrite files that have edits of their own")
    .action(action(async () => (await import("../sync/pull")).pull));

  program
    .command("push")
    .description("make each file the draft of its flow or tool on the server at HOOKLINE_URL")
    .argument("<folder>")
    .option("--publish", "publish those that differ from what is live")
    .option("--note <text>", "the note of each version that is published")
    .option("--force", "overwrite drafts that were changed on the server")
    .action(action(async () => (await import("../sync/push")).push));
}

export function importCommand(program: Command): void {
  program
    .command("import")
    .description("write flow and tool files from another product's, and report what is left to do; nothing is run")
    .addArgument(new Argument("<format>").choices(["curl", "openapi", "postman", "n8n", "fastgpt"]))
    .argument("<file>", "JSON, YAML or a curl command: a path, a URL, or - for standard input")
    .option("--out <folder>", "where to write")
    .addOption(new Option("--list", "only list what is in it").conflicts("out"))
    .option("--only <name>", "only this name, operation, tag or folder; * stands for any text", collect)
    .option("--base-url <url>", "the API's address, in place of the one in an OpenAPI or Postman file")
    .action(action(async () => (await import("../import")).importFile));
}
