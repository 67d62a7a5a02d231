export type CredentialKind = "secret" | "connection" | "database" | "engine" | "mcp";

export function nounOf(kind: CredentialKind): string {
  return kind === "mcp" ? "MCP server" : kind;
}

export interface StoredCredential {
  teamId: string;
  kind: CredentialKind;
  name: string;
  /** New with each save. */
  version: string;
  updatedAt: number;
  /** Its value or its settings, together with its hosts, so that nobody with the database alone can change those. */
  sealed: string;
  /** The tokens of a connection that someone has signed in to, sealed. */
  grant: string | null;
}

export interface CredentialStore {
  /** Those of every team, for a server that starts. */
  all(): Promise<StoredCredential[]>;
  /** Gives false, and changes nothing, if the name is taken and `replace` is false. */
  put(credential: StoredCredential, replace: boolean): Promise<boolean>;
  /** A connection's tokens, unless it is no longer at `version`. */
  grant(teamId: string, name: string, version: string): Promise<string | undefined>;
  /** Does nothing if the connection's tokens are no longer `old`. */
  replaceGrant(teamId: string, name: string, old: string, grant: string): Promise<void>;
  delete(teamId: string, kind: CredentialKind, name: string): Promise<void>;
}
