import type { z } from "zod";
import type { FlowFile } from "../../flow/file";
import { type Param, param } from "../../flow/params";
import { webhook } from "../../nodes/webhook/definition";
import { type Entry, fromFlowText } from "../catalog";
import { paramsFor } from "../viewers/flows";
import type { AgentRequest } from "./request";

/** A published flow that a webhook starts, as it is typed. */
export interface Webhook {
  flow: FlowFile;
  config: z.output<typeof webhook.config>;
  /** Its params, and for a chat what the body holds besides. */
  params: Param[];
}

const CHAT_PARAMS = [
  param.parse({ name: "message", required: true, description: "What the user says." }),
  param.parse({ name: "chatId", description: "The id that an earlier answer gave, to go on with that chat." }),
];

/** Describing a flow does not compile it, and is done once for a version. */
const known = new WeakMap<Entry, Webhook[]>();

function read({ stored }: Entry): Webhook[] {
  const flow = fromFlowText(stored.text);
  const trigger = flow.nodes.find(({ type }) => type === webhook.type);
  if (!trigger) return [];
  const config = webhook.config.parse(trigger.config);
  const spoken = config.chat ? CHAT_PARAMS : [];
  const params = [...spoken, ...config.params.filter(({ name }) => spoken.every((each) => each.name !== name))];
  return [{ flow, config, params }];
}

/** In the order of their names. */
export function webhooksOf({ app, caller }: AgentRequest): Webhook[] {
  const entries = app.catalog.ofTeam(caller.team.id).filter(({ stored }) => stored.kind === "flow");
  for (const entry of entries) if (!known.has(entry)) known.set(entry, read(entry));
  return entries
    .flatMap((entry) => known.get(entry) ?? [])
    .map((each) => ({ ...each, params: paramsFor(caller, each.params, () => each.flow) }))
    .sort((a, b) => (a.flow.name < b.flow.name ? -1 : 1));
}
