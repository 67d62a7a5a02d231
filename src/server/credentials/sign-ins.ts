import { createHash, randomBytes } from "node:crypto";
import { deadlineIn } from "../../net/exchange";
import { requestToken } from "../../nodes/http/oauth";
import type { Memos } from "../../store/shared";
import { HooklineError } from "../../value/error";
import { type Caller, requireRole } from "../accounts/caller";
import type { App } from "../app";

export const CALLBACK_PATH = "/api/oauth/callback";
const VALID_MS = 15 * 60_000;

interface Pending {
  teamId: string;
  /** Who began it. Only they can finish it. */
  userId?: string;
  /** Of the connection. */
  name: string;
  version: string;
  verifier: string;
  redirectUri: string;
}

/** The OAuth2 authorisation-code flow with PKCE, from the Connect button to the stored tokens. */
export class SignIns {
  private readonly pending: Memos<Pending>;

  constructor(private readonly app: App) {
    this.pending = app.shared.memos("sign-ins");
  }

  /** Gives the provider's page to send the person to. `origin` is where they have the editor open. */
  async begin(caller: Caller, name: string, origin: string): Promise<string> {
    const teamId = caller.team.id;
    const connection = this.app.keyring.ringOf(teamId).connections.get(name);
    const client = connection?.form.auth;
    if (!connection || client?.type !== "oauth2Code")
      throw new HooklineError("not_found", `There is no connection "${name}" to sign in to.`);
    const [state, verifier] = [randomBytes(24).toString("base64url"), randomBytes(32).toString("base64url")];
    const redirectUri = (this.app.settings.publicUrl ?? origin) + CALLBACK_PATH;
    const { version } = connection;
    await this.pending.set(state, { teamId, userId: caller.user?.id, name, version, verifier, redirectUri }, VALID_MS);

    const url = new URL(client.authorizeUrl);
    const params = {
      response_type: "code",
      client_id: client.clientId,
      redirect_uri: redirectUri,
      scope: client.scope,
      audience: client.audience,
      state,
      code_challenge: createHash("sha256").update(verifier).digest("base64url"),
      code_challenge_method: "S256",
    };
    for (const [key, value] of Object.entries(params)) if (value) url.searchParams.set(key, value);
    return url.href;
  }

  /** Takes who the person now is in each of their teams and the query that the provider sent the person back with, and gives the connection's name. */
  async finish(callers: Caller[], query: URLSearchParams): Promise<string> {
    const state = query.get("state") ?? "";
    const pending = await this.pending.get(state);
    const caller = callers.find(({ team, user }) => team.id === pending?.teamId && user?.id === pending.userId);
    if (!pending || !caller || !(await this.pending.delete(state))) {
      throw new HooklineError(
        "forbidden",
        "This sign-in has expired, or was begun by someone else. Press Connect again.",
      );
    }
    requireRole(caller, "editor");
    const { teamId, name, version, verifier, redirectUri } = pending;
    const connection = this.app.keyring.ringOf(teamId).connections.get(name);
    if (connection?.version !== version)
      throw new HooklineError("conflict", "The connection was changed meanwhile. Press Connect again.");
    const { form } = connection;
    const code = query.get("code");
    if (!code || form.auth.type !== "oauth2Code") {
      const reason = query.get("error_description") ?? query.get("error") ?? "it sent no code";
      throw new HooklineError("forbidden", `The provider did not grant access: ${reason}.`);
    }
    const grant = { grant_type: "authorization_code", code, redirect_uri: redirectUri, code_verifier: verifier };
    const token = await requestToken(form.auth, grant, form, {
      net: this.app.services.net,
      deadline: deadlineIn(30),
      note: () => undefined,
    });
    await this.app.keyring.grant(teamId, connection, token);
    await this.app.audit.record(teamId, caller, {
      action: "connected",
      subject: { kind: "connection", name: form.name },
    });
    return form.name;
  }
}
