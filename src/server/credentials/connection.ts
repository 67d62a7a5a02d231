import type { Authority, Connection } from "../../nodes/http/connection";
import { requestToken, type Token } from "../../nodes/http/oauth";
import { StatusError } from "../../nodes/http/status";
import { clientCredentials, TokenSource } from "../../nodes/http/tokens";
import type { CredentialStore, StoredCredential } from "../../store/credentials";
import type { Shared } from "../../store/shared";
import type { Vault } from "../../store/vault";
import { HooklineError } from "../../value/error";
import type { ConnectionForm } from "./forms";

export type GrantStatus = "connected" | "not_connected" | "expired";

export interface LiveConnection extends Connection {
  form: ConnectionForm;
  updatedAt: number;
  /** Only for one that a person signs in to. */
  status?(): Promise<GrantStatus>;
}

interface Stored extends Pick<StoredCredential, "teamId" | "version" | "updatedAt" | "grant"> {
  form: ConnectionForm;
}

interface Stores {
  store: CredentialStore;
  vault: Vault;
  shared: Shared;
}

type CodeClient = Extract<ConnectionForm["auth"], { type: "oauth2Code" }>;
type Source = [Pick<Authority, "proof" | "rejected">, LiveConnection["status"]?];

const EXPIRED_MS = 365 * 86_400_000;

function signedIn({ teamId, form, version, grant }: Stored, client: CodeClient, stores: Stores): Source {
  const { store, vault, shared } = stores;
  const connectAgain = `Press Connect on the connection "${form.name}" under Settings.`;
  if (!grant) {
    const message = `Nobody has signed in yet. ${connectAgain}`;
    return [{ proof: () => Promise.reject(new HooklineError("missing_value", message)) }, async () => "not_connected"];
  }
  let sealed = grant;
  const open = (): Token => JSON.parse(vault.open(sealed));
  const { access, refresh: isRenewable } = open();
  // Some providers give no refresh token, and an access token that lasts.
  if (!isRenewable) return [{ proof: () => ({ type: "bearer", token: access }) }, async () => "connected"];

  const expired = shared.memos<true>("expired grants");
  const source = new TokenSource(shared, {
    key: version,
    async load() {
      // A step that is under way goes on with a connection that has been replaced.
      sealed = (await store.grant(teamId, form.name, version)) ?? sealed;
      return open();
    },
    async request(context) {
      const { refresh } = open();
      try {
        const token = await requestToken(
          client,
          { grant_type: "refresh_token", refresh_token: refresh },
          form,
          context,
        );
        return { ...token, refresh: token.refresh ?? refresh };
      } catch (error) {
        if (!(error instanceof StatusError && error.reason === "invalid_grant")) throw error;
        await expired.set(version, true, EXPIRED_MS).catch(() => undefined);
        throw new HooklineError("http_status", `${error.message} ${connectAgain}`);
      }
    },
    async save(token) {
      const next = vault.seal(JSON.stringify(token));
      await store.replaceGrant(teamId, form.name, sealed, next);
      sealed = next;
      await expired.delete(version);
    },
  });
  return [source, async () => ((await expired.get(version)) ? "expired" : "connected")];
}

export function openConnection(stored: Stored, stores: Stores): LiveConnection {
  const { form, version, updatedAt } = stored;
  const { auth, hosts, proxy, tls } = form;
  const common = { form, version, updatedAt, hosts };
  if (auth.type !== "oauth2" && auth.type !== "oauth2Code")
    return { ...common, shape: auth, fetches: false, proof: () => auth };
  const [source, status]: Source =
    auth.type === "oauth2"
      ? [clientCredentials(stores.shared, version, auth, { proxy, tls })]
      : signedIn(stored, auth, stores);
  return {
    ...common,
    status,
    shape: { type: "bearer" },
    fetches: true,
    proof: (context) => source.proof(context),
    rejected: async (proof) => source.rejected?.(proof),
  };
}
