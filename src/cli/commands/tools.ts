import type { Command } from "commander";
import { action } from "./declare";

export function toolCommands(program: Command): void {
  const tools = program.command("tools").description("use and manage the tools of the server at HOOKLINE_URL");

  tools
    .command("list")
    .description("list the team's own tools, the built-in ones and those shared with it")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../tools")).list));

  function aboutTool(command: string, description: string): Command {
    return tools.command(command).description(description).argument("<tool>");
  }

  aboutTool("show", "print a tool's params, sharing, calls and response times, as JSON").action(
    action(async () => (await import("../tools")).show),
  );

  aboutTool("call", "run a published tool once, and print its result")
    .option("--input <json or @file>", "its arguments", "{}")
    .option("--json", "print the result or the error, the time and the run's id")
    .action(action(async () => (await import("../tools")).call));

  aboutTool("users", "list the flows, agents and tools that use a tool")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../tools")).users));

  aboutTool("enable", "let a disabled tool be called again").action(
    action(async () => (await import("../tools")).enable),
  );

  aboutTool("disable", "hide a tool from pickers and agents, and fail its calls")
    .option("--force", "even if something uses it")
    .action(action(async () => (await import("../tools")).disable));

  aboutTool("delete", "delete a tool, with its versions and runs")
    .option("--force", "even if something uses it")
    .action(action(async () => (await import("../tools")).remove));

  aboutTool("share", "let another team see a tool's description and params")
    .argument("<team>", "its slug")
    .option("--execute", "and call it, with this team's credentials")
    .action(action(async () => (await import("../tools")).share));

  aboutTool("unshare", "take a tool back from another team")
    .argument("<team>", "its slug")
    .action(action(async () => (await import("../tools")).unshare));
}
