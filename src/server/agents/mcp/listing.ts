import type { Tool } from "@modelcontextprotocol/server";
import { mapValues, omit } from "lodash-es";
import type { Param } from "../../../flow/params";
import type { ToolCard } from "../../../flow/tool-card";
import { isObject, type ValueObject } from "../../../value/value";
import { cardsFor } from "../../viewers/flows";
import type { AgentRequest } from "../request";
import { argumentsSchema, relocate } from "../schemas";
import { webhooksOf } from "../webhooks";
import { disguise } from "./exact";
import { FILE_ARGUMENT } from "./files";

/** Validators differ on these, and a schema only allows more without them. */
const DISPUTED = ["format", "pattern", "multipleOf"];
/** Keywords that mean the same in every draft, and that never turn a looser schema below them into a stricter one. */
const AGREED = new Set(
  `type properties required additionalProperties items enum const anyOf allOf $ref $defs definitions minimum maximum
  exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems uniqueItems minProperties maxProperties title
  description default examples example deprecated readOnly $comment`.split(/\s+/),
);

/**
 * A client refuses a result that its own validator does not pass, and may refuse the whole list for one schema that it
 * cannot compile. So only a schema of an object is offered, and only in terms that all validators agree on.
 */
function outputSchemaOf(typed: ValueObject | undefined): ValueObject | undefined {
  if (!typed) return undefined;
  let holds = true;
  const schema = relocate(typed, "#", (each) => {
    const kept = omit(each, DISPUTED);
    holds &&= Object.keys(kept).every((keyword) => AGREED.has(keyword));
    return kept;
  });
  if (!holds || schema.type !== "object") return undefined;
  // The protocol allows no `true` or `false` for a property.
  const { properties } = schema;
  return isObject(properties)
    ? { ...schema, properties: mapValues(properties, (each) => (isObject(each) ? each : {})) }
    : schema;
}

/** Each version is described once. Its params stand for it, since a shared tool's card is a new object each time. */
const described = new WeakMap<Param[], Omit<Tool, "name">>();

export function describeTool({
  name,
  displayName,
  description,
  params,
  schema,
  onlyReads,
}: Omit<ToolCard, "type">): Tool {
  let tool = described.get(params);
  if (!tool) {
    tool = disguise({
      title: displayName || undefined,
      description,
      inputSchema: argumentsSchema(params, FILE_ARGUMENT),
      outputSchema: outputSchemaOf(schema),
      annotations: onlyReads ? { readOnlyHint: true } : undefined,
    }) as Omit<Tool, "name">;
    described.set(params, tool);
  }
  return { name, ...tool };
}

/** All in one page, since many clients never ask for a second. */
export function listTools(request: AgentRequest): Tool[] {
  const flows = webhooksOf(request).flatMap(({ flow, config, params }) => (config.mcp ? { ...flow, params } : []));
  return [...cardsFor(request), ...flows].map(describeTool);
}
