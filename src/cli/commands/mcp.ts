import type { Command } from "commander";
import { action } from "./declare";

export function mcpCommands(program: Command): void {
  const mcp = program.command("mcp").description("manage the MCP servers that the server at HOOKLINE_URL connects to");

  mcp
    .command("list")
    .description("list MCP servers, with where they are and where they are used")
    .action(action(async () => (await import("../mcp")).list));

  mcp
    .command("set")
    .description("add or replace a server, from a URL or JSON on standard input")
    .argument("<server>")
    .action(action(async () => (await import("../mcp")).set));

  mcp
    .command("test")
    .description("connect, and print the server's name and version")
    .argument("<server>")
    .action(action(async () => (await import("../mcp")).test));

  mcp
    .command("tools")
    .description("list a server's tools, each beside what the library has of it")
    .argument("<server>")
    .action(action(async () => (await import("../mcp")).tools));

  mcp
    .command("add")
    .description("add a server's tools to the library")
    .argument("<server>")
    .argument("[tools...]")
    .option("--all", "every tool that is not in the library yet")
    .action(action(async () => (await import("../mcp")).add));

  mcp
    .command("refresh")
    .description("bring the library's tools up to date with their server")
    .argument("<server>")
    .option("--overwrite", "where both have changed a part, take the server's")
    .action(action(async () => (await import("../mcp")).refresh));

  mcp
    .command("delete")
    .description("delete a server; its tools stay, and fail")
    .argument("<server>")
    .action(action(async () => (await import("../mcp")).remove));
}
