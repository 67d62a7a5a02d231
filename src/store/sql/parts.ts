import { accountQueries } from "./accounts";
import { auditQueries } from "./audit";
import { claimQueries } from "./claims";
import { credentialQueries } from "./credentials";
import { flowQueries } from "./flows";
import { historyQueries } from "./history";
import { mcpToolQueries } from "./mcp-tools";
import { retentionQueries } from "./retention";
import { runQueries } from "./runs";
import type { Session } from "./session";
import { teamQueries } from "./teams";
import { toolQueries } from "./tools";
import { versionQueries } from "./versions";

/** The parts of the store that both databases share, each made for one connection. */
export const PARTS: Record<string, (session: Session) => object> = {
  accounts: accountQueries,
  teams: teamQueries,
  mcpTools: mcpToolQueries,
  flows: flowQueries,
  tools: toolQueries,
  versions: versionQueries,
  credentials: credentialQueries,
  runs: runQueries,
  claims: claimQueries,
  history: historyQueries,
  retention: retentionQueries,
  audit: auditQueries,
};

const made = new WeakMap<Session, Record<string, object>>();

export function invoke(session: Session, part: string, method: string, args: unknown[]): Promise<unknown> {
  const parts = made.get(session) ?? {};
  made.set(session, parts);
  parts[part] ??= (PARTS[part] as (session: Session) => object)(session);
  return Reflect.apply(Reflect.get(parts[part], method), undefined, args) as Promise<unknown>;
}
