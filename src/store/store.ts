import type { BetterAuthOptions } from "better-auth";
import type { AccountStore } from "./accounts";
import type { AuditReader, AuditStore } from "./audit";
import type { ClaimStore } from "./claims";
import type { CredentialStore } from "./credentials";
import type { FlowStore } from "./flows";
import type { HistoryStore, RetentionStore } from "./history";
import type { McpToolStore } from "./mcp-tools";
import type { RunStore } from "./runs";
import type { TeamStore } from "./teams";
import type { ToolStore } from "./tools";
import type { VersionStore } from "./versions";

/** All that is kept. Each method is one whole atomic operation. */
export interface Store {
  accounts: AccountStore;
  teams: TeamStore;
  credentials: CredentialStore;
  mcpTools: McpToolStore;
  flows: FlowStore;
  tools: ToolStore;
  versions: VersionStore;
  runs: RunStore;
  claims: ClaimStore;
  history: HistoryStore;
  retention: RetentionStore;
  audit: AuditStore & AuditReader;
  /** How the sign-in library reaches its tables. */
  authDatabase(): Promise<BetterAuthOptions["database"]>;
  close(): Promise<void>;
}
