import { pick } from "lodash-es";
import { leavesIn, type Text } from "../../flow/credentials/places";
import { isCredentialName, spotLongWords, spotWhole } from "../../flow/credentials/spot";
import type { FlowNode } from "../../flow/file";
import type { Plan } from "../../flow/plan";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { fromFlowText } from "../catalog";
import type { Version } from "./reach";

// What another team must not learn from a tool, beyond its owner's secrets.

/** A name, and a value that is long enough to be looked for. That may hold further pairs, as an address does. */
const PAIR = /([\w-]{1,60})["']?\s*[=:](?=\s*["']?(?:bearer )?([^\s"'&<>{}]{6,5000}))/gi;
/** The likes of `project_key` name ordinary data too, which a mask would take out of the tool's result. */
const SOME_KEY = /\wkey$/i;
const ADDRESSING = ["url", "params", "headers", "server"];

/**
 * What looks like a credential among the text that is typed into a request, rather than kept as a secret: the value of
 * something named like one, and a part of the address that is too long and mixed to be a word, as in a chat's webhook.
 */
function typedCredentials({ config }: FlowNode): string[] {
  const within = (settings: string[]): Text[] => leavesIn(pick(config, settings) as ValueObject, []);
  const named = within([...ADDRESSING, "body", "args"]).flatMap(({ name, text }) =>
    [...`${name}=${text}`.matchAll(PAIR)].flatMap(([, label = "", value = ""]) =>
      (SOME_KEY.test(label) ? spotWhole(label, value) : isCredentialName(label)) ? value : [],
    ),
  );
  const long = within(ADDRESSING).flatMap(({ text }) =>
    spotLongWords(text).map(({ from, to }) => text.slice(from, to)),
  );
  return [...named, ...long];
}

const typed = new WeakMap<Plan, string[]>();

export function typedIn({ plan, text }: Version): string[] {
  const found =
    typed.get(plan) ??
    fromFlowText(text).nodes.flatMap((node) => (plan.byId.get(node.id)?.uses ? typedCredentials(node) : []));
  typed.set(plan, found);
  return found;
}

/** The ways to write where a plan's nodes connect to, whether that is typed, in a secret or a stored server's. */
export function addressesIn({ keyring }: App, teamId: string, { nodes }: Plan): string[] {
  const secrets = keyring.secretsOf(teamId);
  const servers = nodes.flatMap(
    ({ uses }) => keyring.ringOf(teamId).mcpServers.get(uses?.connection ?? "")?.target ?? [],
  );
  const bindings = nodes.flatMap(({ slots }) => slots.flatMap(({ slot }) => slot.bindings));
  const kept = bindings.map(({ source, name }) => (source === "secret" ? secrets.get(name) : undefined));
  const spellings = [
    ...nodes.map(({ uses }) => uses?.origin),
    ...kept,
    ...servers.map((each) => ("url" in each ? each.url : undefined)),
  ]
    .flatMap((text) => (text?.includes("://") && URL.canParse(text) ? new URL(text) : []))
    .flatMap(({ protocol, host, hostname }) => (host ? [`${protocol}//${host}`, host, hostname] : []));
  // A name with no dot may be an ordinary word.
  return spellings.filter((each) => /[.:]/.test(each));
}
