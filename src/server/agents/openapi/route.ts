import { version } from "../../../../package.json";
import { freeName } from "../../../flow/edit";
import { type Answer, jsonAnswer } from "../../respond";
import { cardsFor } from "../../viewers/flows";
import { type AgentRequest, originOf } from "../request";
import { webhooksOf } from "../webhooks";
import { sharedComponents } from "./components";
import { toolOperation } from "./tools";
import { webhookOperations } from "./webhooks";

function describeTeam(request: AgentRequest): object {
  const { slug } = request.caller.team;
  const components = sharedComponents();
  const paths: Record<string, Record<string, object>> = {};
  const ids = new Set<string>();
  const add = (path: string, method: string, name: string, operation: object): void => {
    const operationId = freeName(name, ids);
    ids.add(operationId);
    paths[path] = { ...paths[path], [method.toLowerCase()]: { operationId, ...operation } };
  };

  for (const card of cardsFor(request))
    add(`/tools/${slug}/${card.name}`, "POST", card.name, toolOperation(card, components));
  for (const webhook of webhooksOf(request)) {
    const { name } = webhook.flow;
    const operations = webhookOperations(webhook, components);
    for (const [method, operation] of operations)
      add(
        `/hooks/${slug}/${name}`,
        method,
        operations.length > 1 ? `${name}-${method.toLowerCase()}` : name,
        operation,
      );
  }
  return {
    openapi: "3.1.0",
    info: { title: `Hookline: ${slug}`, description: `The tools and webhooks of the team ${slug}.`, version },
    servers: [{ url: originOf(request) }],
    tags: [
      { name: "tools", description: "Called with an API key of the team." },
      { name: "webhooks", description: "Published flows, each with its own auth." },
    ],
    paths,
    components,
  };
}

/** `GET /openapi/<team>.json`. */
export async function answerOpenApi(request: AgentRequest): Promise<Answer> {
  return jsonAnswer(200, describeTeam(request));
}
