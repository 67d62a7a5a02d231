import { type Command, Option } from "commander";
import { RUN_STATUSES } from "../../engine/statuses";
import { action, integer, time } from "./declare";

function withFilters(command: Command, statuses: readonly string[]): Command {
  return command
    .option("--flow <name>", "only this flow's")
    .addOption(new Option("--status <status>", "only with this status").choices(statuses))
    .addOption(new Option("--mode <mode>", "only in this mode").choices(["live", "test"]))
    .option("--version <number>", "only this published version of --flow", integer(1, 2 ** 31))
    .option("--text <text>", "only with this text in their data")
    .option("--since <time>", "only those started at this ISO time or later", time)
    .option("--until <time>", "only those started before this ISO time", time);
}

export function runCommands(program: Command): void {
  const runs = program
    .command("runs")
    .description("read and control the runs of the server at HOOKLINE_URL, with HOOKLINE_API_KEY");

  withFilters(runs.command("list"), RUN_STATUSES)
    .description("list runs, newest first")
    .option("--limit <number>", "how many", integer(1, 1000), 50)
    .option("--json", "print JSON")
    .action(action(async () => (await import("../runs")).list));

  runs
    .command("show")
    .description("print a run with every step, as JSON")
    .argument("<id>")
    .action(action(async () => (await import("../runs")).show));

  withFilters(runs.command("retry"), ["failed", "cancelled"])
    .description("go on from the step where a run failed, and print the new run's id")
    .argument("[id]")
    .option("--current", "on the version that is live now, rather than the run's own")
    .option("--all", "every failed run that the filters let through")
    .action(action(async () => (await import("../runs")).retry));

  runs
    .command("save-test")
    .description("add a finished run to its flow's draft as a test, and print the test's name")
    .argument("<id>")
    .option("--name <name>", "what to call it")
    .action(action(async () => (await import("../runs")).saveTest));

  runs
    .command("cancel")
    .description("stop a run, and the runs that it has called")
    .argument("<id>")
    .action(action(async () => (await import("../runs")).cancel));

  runs
    .command("file")
    .description("write a file of a run to stdout")
    .argument("<run>")
    .argument("<file>", 'its "$file" in runs show')
    .action(action(async () => (await import("../runs")).file));
}
