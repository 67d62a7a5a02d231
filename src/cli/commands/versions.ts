import type { Command } from "commander";
import { action, integer } from "./declare";

export function versionCommands(program: Command): void {
  const versions = program
    .command("versions")
    .description(
      "read and roll back a flow's or tool's history on that server; a version is 3, k3 (a kept draft), draft or live",
    );

  versions
    .command("list")
    .description("list a flow's published versions, newest first")
    .argument("<flow>")
    .option("--limit <number>", "how many", integer(1, 1000), 50)
    .option("--before <number>", "only those with a lower number", integer(1, 2 ** 31))
    .option("--kept", "list the drafts that a conflict or a restore set aside")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../versions")).list));

  versions
    .command("show")
    .description("print a version as a flow file")
    .argument("<flow>")
    .argument("[version]", "which", "live")
    .action(action(async () => (await import("../versions")).show));

  versions
    .command("diff")
    .description("print what differs between two versions")
    .argument("<flow>")
    .argument("[from]", "the earlier", "live")
    .argument("[to]", "the later", "draft")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../versions")).diff));

  versions
    .command("rollback")
    .description("make an earlier version live again, and print its new number")
    .argument("<flow>")
    .argument("<version>")
    .option("--note <text>", "why")
    .action(action(async () => (await import("../versions")).rollback));

  versions
    .command("restore")
    .description("put a version into the draft, and keep the draft that it replaces")
    .argument("<flow>")
    .argument("<version>")
    .action(action(async () => (await import("../versions")).restore));

  versions
    .command("note")
    .description("replace a version's note")
    .argument("<flow>")
    .argument("<version>")
    .argument("<text>")
    .action(action(async () => (await import("../versions")).note));
}
