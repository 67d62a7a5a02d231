#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { codeOf, HooklineError } from "../value/error";
import { auditCommand } from "./commands/audit";
import { databaseCommands, engineCommands, secretCommands } from "./commands/credentials";
import { exportCommands, fileCommands, importCommand } from "./commands/files";
import { mcpCommands } from "./commands/mcp";
import { runCommands } from "./commands/runs";
import { dataCommands, passwordCommand, serveCommands } from "./commands/server";
import { invitationCommands, keyCommands, memberCommands, teamCommands } from "./commands/teams";
import { toolCommands } from "./commands/tools";
import { versionCommands } from "./commands/versions";
import { EXIT, tell } from "./output";

/** In the order of `hookline --help`. */
const GROUPS = [
  serveCommands,
  fileCommands,
  exportCommands,
  auditCommand,
  runCommands,
  versionCommands,
  dataCommands,
  toolCommands,
  secretCommands,
  databaseCommands,
  engineCommands,
  mcpCommands,
  importCommand,
  teamCommands,
  memberCommands,
  invitationCommands,
  keyCommands,
  passwordCommand,
];

const program = new Command("hookline").description("A self-hosted visual workflow engine.").exitOverride();
for (const declare of GROUPS) declare(program);

// A reader such as `head` may stop listening early.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof HooklineError) tell(error.message);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.done : EXIT.badInput;
}
