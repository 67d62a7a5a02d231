import { randomUUID } from "node:crypto";
import { type Secret, Secrets } from "../../engine/secrets";
import type { Credentials } from "../../flow/names";
import { credentialTexts, SHORTEST_CREDENTIAL } from "../../nodes/http/caller";
import type { Token } from "../../nodes/http/oauth";
import type { McpTarget } from "../../nodes/mcp/target";
import { type CredentialKind, type CredentialStore, nounOf, type StoredCredential } from "../../store/credentials";
import type { Shared } from "../../store/shared";
import type { Vault } from "../../store/vault";
import { HooklineError } from "../../value/error";
import { readHostPattern } from "../../value/hosts";
import { type LiveConnection, openConnection } from "./connection";
import type { StoredDatabase } from "./database";
import type { StoredEngine } from "./engine";
import type { ConnectionForm, SecretForm } from "./forms";
import { maskedOf, type StoredMcpServer } from "./mcp-server";

/** One team's credentials, decrypted. */
export interface Ring {
  stored: Map<string, Secret & { updatedAt: number }>;
  /** From the environment. They hide stored ones of the same name. */
  fixed: Secret[];
  connections: Map<string, LiveConnection>;
  databases: Map<string, StoredDatabase & { updatedAt: number }>;
  engines: Map<string, StoredEngine>;
  mcpServers: Map<string, StoredMcpServer & { updatedAt: number }>;
  /** Made again after each change. */
  secrets?: Secrets;
}

function byKind(ring: Ring): Record<CredentialKind, Map<string, unknown>> {
  return {
    secret: ring.stored,
    connection: ring.connections,
    database: ring.databases,
    engine: ring.engines,
    mcp: ring.mcpServers,
  };
}

/** Every team's secrets, connections, databases and search engines. They are held in memory, so that a run never waits to read one. */
export class Keyring {
  private readonly rings = new Map<string, Ring>();
  /** Hears of each MCP server and connection that is replaced or deleted. */
  onRetired?: (teamId: string, old: McpTarget | LiveConnection) => void;
  /** Brings memory up to a change that has just been stored. */
  remember = async (change: () => void): Promise<void> => change();

  constructor(
    private readonly store: CredentialStore,
    private readonly vault: Vault,
    private readonly shared: Shared,
  ) {}

  async load(mainTeamId: string, fromEnvironment: Secret[]): Promise<void> {
    this.ringOf(mainTeamId).fixed = fromEnvironment;
    for (const stored of await this.store.all()) this.open(stored);
  }

  ringOf(teamId: string): Ring {
    let ring = this.rings.get(teamId);
    if (!ring) {
      ring = {
        stored: new Map(),
        fixed: [],
        connections: new Map(),
        databases: new Map(),
        engines: new Map(),
        mcpServers: new Map(),
      };
      this.rings.set(teamId, ring);
    }
    return ring;
  }

  readonly secretsOf = (teamId: string): Secrets => {
    const ring = this.ringOf(teamId);
    ring.secrets ??= new Secrets(
      [...ring.stored.values(), ...ring.fixed],
      [
        ...[...ring.connections.values()].flatMap(({ form: { name, hosts, auth } }) =>
          credentialTexts(auth).map((value) => ({ name, hosts, value })),
        ),
        ...[...ring.mcpServers.values()].flatMap(maskedOf),
        ...[...ring.databases.values()].flatMap(({ name, password = "" }) =>
          password.length >= SHORTEST_CREDENTIAL ? { name, hosts: [], value: password } : [],
        ),
        ...[...ring.engines.values()].flatMap(({ name, url, key }) =>
          key ? { name, hosts: [readHostPattern(url) as string], value: key } : [],
        ),
      ],
    );
    return ring.secrets;
  };

  /** For a text that is no one team's, such as a line of the log. */
  mask(text: string): string {
    return [...this.rings.keys()].reduce((masked, teamId) => this.secretsOf(teamId).masker.text(masked), text);
  }

  /** What a flow of the team is checked against. */
  namesOf(teamId: string): Required<Credentials> {
    const { connections, databases, mcpServers } = this.ringOf(teamId);
    return {
      secrets: this.secretsOf(teamId).list,
      connections: [...connections.keys()],
      mcpServers: [...mcpServers.keys()],
      databases: [...databases.values()].map(({ name, target }) => ({ name, type: target.type })),
    };
  }

  /** Every save brings the value anew, so that nobody can point a credential they cannot read at another host. */
  async put(
    teamId: string,
    kind: CredentialKind,
    form: SecretForm | ConnectionForm | StoredDatabase | StoredEngine | StoredMcpServer,
    replace: boolean,
  ): Promise<void> {
    const { name } = form;
    if (kind === "secret" && this.ringOf(teamId).fixed.some((each) => each.name === name)) {
      throw new HooklineError(
        "bad_request",
        `${name} is set in the server's environment, and can only be changed there.`,
      );
    }
    const stored = this.seal(teamId, kind, form);
    if (!(await this.store.put(stored, replace)))
      throw new HooklineError(
        "bad_request",
        `There is already ${kind === "mcp" ? "an" : "a"} ${nounOf(kind)} called ${name}.`,
      );
    await this.remember(() => this.open(stored));
  }

  /** As it is stored. Whoever stores it has to `open` it afterwards. */
  seal(teamId: string, kind: CredentialKind, form: { name: string }): StoredCredential {
    const sealed = this.vault.seal(JSON.stringify(form));
    return { teamId, kind, name: form.name, sealed, grant: null, version: randomUUID(), updatedAt: Date.now() };
  }

  /** Gives a connection the tokens of a sign-in. It gets a new version, so that a refresh under way cannot undo that. */
  async grant(teamId: string, connection: LiveConnection, token: Token): Promise<void> {
    const { form } = connection;
    if (this.ringOf(teamId).connections.get(form.name) !== connection) {
      throw new HooklineError("conflict", "The connection was changed meanwhile. Press Connect again.");
    }
    const [sealed, grant] = [form, token].map((each) => this.vault.seal(JSON.stringify(each))) as [string, string];
    const stored: StoredCredential = {
      teamId,
      kind: "connection",
      name: form.name,
      sealed,
      grant,
      version: randomUUID(),
      updatedAt: Date.now(),
    };
    await this.store.put(stored, true);
    await this.remember(() => this.open(stored));
  }

  async delete(teamId: string, kind: CredentialKind, name: string): Promise<void> {
    if (!this.has(teamId, kind, name))
      throw new HooklineError("not_found", `There is no stored ${nounOf(kind)} called ${name}.`);
    await this.store.delete(teamId, kind, name);
    await this.remember(() => this.drop(teamId, kind, name));
  }

  /** Forgets one that the store no longer has. */
  drop(teamId: string, kind: CredentialKind, name: string): void {
    this.retire(teamId, kind, name);
    this.held(teamId, kind).delete(name);
    this.ringOf(teamId).secrets = undefined;
  }

  /** Forgets all that came from the store. */
  clear(): void {
    for (const [teamId, ring] of this.rings)
      for (const [kind, held] of Object.entries(byKind(ring)))
        for (const name of held.keys()) this.drop(teamId, kind as CredentialKind, name);
  }

  has(teamId: string, kind: CredentialKind, name: string): boolean {
    return this.held(teamId, kind).has(name);
  }

  private held(teamId: string, kind: CredentialKind): Map<string, unknown> {
    return byKind(this.ringOf(teamId))[kind];
  }

  private retire(teamId: string, kind: CredentialKind, name: string): void {
    const { mcpServers, connections } = this.ringOf(teamId);
    const old = kind === "mcp" ? mcpServers.get(name)?.target : kind === "connection" && connections.get(name);
    if (old) this.onRetired?.(teamId, old);
  }

  open({ teamId, kind, name, version, updatedAt, sealed, grant }: StoredCredential): void {
    const { store, vault, shared } = this;
    const ring = this.ringOf(teamId);
    const form = JSON.parse(vault.open(sealed));
    this.retire(teamId, kind, name);
    if (kind === "secret") ring.stored.set(name, { ...form, updatedAt });
    else if (kind === "engine") ring.engines.set(name, form);
    else if (kind === "mcp") ring.mcpServers.set(name, { ...form, updatedAt });
    else if (kind === "database") ring.databases.set(name, { ...form, updatedAt });
    else
      ring.connections.set(name, openConnection({ teamId, form, version, updatedAt, grant }, { store, vault, shared }));
    ring.secrets = undefined;
  }
}
