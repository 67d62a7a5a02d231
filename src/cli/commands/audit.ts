import { type Command, Option } from "commander";
import { action, integer, time } from "./declare";

export function auditCommand(program: Command): void {
  program
    .command("audit")
    .description("list or export the audit log of the server at HOOKLINE_URL, newest first")
    .option("--actor <name or email>", "only what this person or key did")
    .option("--action <verb>", "only this action, such as published")
    .option("--kind <kind>", "only about this kind of thing, such as tool or secret")
    .option("--subject <name or id>", "only about this one")
    .option("--text <text>", "only with this text")
    .option("--since <time>", "only from this ISO time on", time)
    .option("--until <time>", "only before this ISO time", time)
    .option("--limit <number>", "how many (default: 50, or all in an export)", integer(1, 100_000))
    .addOption(new Option("--csv", "export as CSV").conflicts("json"))
    .option("--json", "export as JSON")
    .action(action(async () => (await import("../audit")).audit));
}
