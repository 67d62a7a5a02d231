import { Argument, type Command, Option } from "commander";
import { ROLES } from "../../store/accounts";
import { action, integer } from "./declare";

const KEY_ROLES = ROLES.filter((role) => role !== "owner");

export function teamCommands(program: Command): void {
  const teams = program.command("teams").description("manage the teams of the server at HOOKLINE_URL");

  teams
    .command("list")
    .description("list every team; for an admin key of main")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../teams")).listTeams));

  teams
    .command("create")
    .description("create a team, and print the link for its first owner; for an admin key of main")
    .argument("<slug>", "its name in addresses, which never changes")
    .option("--name <name>", "what to call it")
    .option("--key <name>", "also make an admin API key for it, and print that on a second line")
    .action(action(async () => (await import("../teams")).createTeam));

  teams
    .command("invite-owner")
    .description("print a new link for the first owner of a team that has none; for an admin key of main")
    .argument("<slug>")
    .action(action(async () => (await import("../teams")).inviteOwner));

  teams
    .command("rename")
    .description("rename the team of HOOKLINE_API_KEY; its slug stays")
    .argument("<name>")
    .action(action(async () => (await import("../teams")).renameTeam));
}

export function memberCommands(program: Command): void {
  const members = program.command("members").description("manage the people in the team of HOOKLINE_API_KEY");

  members
    .command("list")
    .description("list the members")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../teams")).listMembers));

  members
    .command("role")
    .description("give a member another role")
    .argument("<email>")
    .addArgument(new Argument("<role>").choices(KEY_ROLES))
    .action(action(async () => (await import("../teams")).setRole));

  members
    .command("remove")
    .description("remove a member")
    .argument("<email>")
    .action(action(async () => (await import("../teams")).removeMember));
}

export function invitationCommands(program: Command): void {
  const invitations = program.command("invitations").description("manage the links that let people join that team");

  invitations
    .command("list")
    .description("list those that are open")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../teams")).listInvitations));

  invitations
    .command("create")
    .description("print a link that works once")
    .addOption(new Option("--role <role>", "what it allows").choices(KEY_ROLES).makeOptionMandatory())
    .option("--for <name>", "whom it is for, to tell it by")
    .option("--days <number>", "how long it lasts (default: 7)", integer(1, 30))
    .action(action(async () => (await import("../teams")).invite));

  invitations
    .command("revoke")
    .description("make a link stop working")
    .argument("<id>")
    .action(action(async () => (await import("../teams")).revokeInvitation));
}

export function keyCommands(program: Command): void {
  const keys = program.command("keys").description("manage the API keys of that team");

  keys
    .command("list")
    .description("list the keys, with when each was last used")
    .option("--json", "print JSON")
    .action(action(async () => (await import("../teams")).listKeys));

  keys
    .command("create")
    .description("print a new key")
    .argument("<name>")
    .addOption(new Option("--role <role>", "what it allows").choices(KEY_ROLES).makeOptionMandatory())
    .action(action(async () => (await import("../teams")).createKey));

  keys
    .command("revoke")
    .description("make a key stop working")
    .argument("<name>")
    .action(action(async () => (await import("../teams")).revokeKey));
}
