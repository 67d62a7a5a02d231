import { hash } from "node:crypto";
import { chunk } from "lodash-es";
import { LRUCache } from "lru-cache";
import { bitByBit } from "../../engine/pace";
import { compileFlow } from "../../flow/compile";
import type { CredentialKind } from "../../store/credentials";
import type { App } from "../app";
import { fromFlowText } from "../catalog";

/** One node that names a secret, a connection, a database or an MCP server. */
export interface Use {
  kind: CredentialKind;
  name: string;
  flowId: string;
  flow: string;
  node: string;
  /** In the published version, rather than only in the draft. */
  live: boolean;
  /** Where the node sends it, if that is known. */
  host?: string;
}

type Mention = Pick<Use, "kind" | "name" | "node" | "host">;

/** By a hash of the flow's text, since to find them it must be compiled. */
const known = new LRUCache<string, Mention[], string>({
  max: 30_000,
  memoMethod: (_hash, _stale, { context: text }) => readMentions(text),
});
const FLOWS_AT_ONCE = 50;

function readMentions(text: string): Mention[] {
  const nodes = compileFlow(fromFlowText(text), { maxNodes: Number.POSITIVE_INFINITY }).draft?.nodes ?? [];
  return nodes.flatMap(({ id: node, uses: { origin, connection } = {}, slots, definition: { type } }) => {
    const mention = (kind: CredentialKind, name: string): Mention => ({
      kind,
      name,
      node,
      host: origin && new URL(origin).hostname,
    });
    const secrets = slots.flatMap(({ slot }) => slot.bindings).filter(({ source }) => source === "secret");
    const mentions = secrets.map(({ name }) => mention("secret", name));
    if (connection) mentions.push(mention(type === "database" || type === "mcp" ? type : "connection", connection));
    return mentions;
  });
}

export async function findUses({ store, keyring }: App, teamId: string): Promise<Use[]> {
  const { mcpServers } = keyring.ringOf(teamId);
  const mentionsIn = (text: string): Mention[] =>
    known.memo(hash("sha256", text, "base64"), { context: text }).flatMap((each): Mention[] => {
      const through = each.kind === "mcp" && mcpServers.get(each.name)?.target;
      const connection = through && "url" in through && through.connection;
      return connection ? [each, { ...each, kind: "connection", name: connection }] : [each];
    });
  const flows = await store.flows.mentioning(teamId, ["secrets", '"auth": "', '"connection": "', '"server": "']);
  const found = await bitByBit(chunk(flows, FLOWS_AT_ONCE), (some) =>
    some.flatMap(({ id: flowId, name: flow, draft, published }) => {
      const uses = new Map<string, Use>();
      for (const [text, live] of [
        [draft, false],
        [published, true],
      ] as const) {
        for (const each of text ? mentionsIn(text) : [])
          uses.set(`${each.kind} ${each.name} ${each.node}`, { ...each, flowId, flow, live });
      }
      return [...uses.values()];
    }),
  );
  return found.flat();
}
