import { LRUCache } from "lru-cache";
import type { Route } from "../../net/route";
import type { Memos, Shared } from "../../store/shared";
import type { OAuthClient, Proof } from "./auth";
import type { Authority, TokenContext } from "./connection";
import { requestToken, type Token } from "./oauth";
import { type Keeper, noToken, renew } from "./renewal";

/** A provider may give the same access token again, with a new life. */
function nameOf({ staleAt, access }: Token): string {
  return `${staleAt} ${access}`;
}

function lifeOf({ staleAt }: Token): number {
  return Math.max(1, staleAt - Date.now());
}

/** One OAuth2 token for all runs on all servers, renewed by one request at a time. */
export class TokenSource implements Authority {
  readonly shape = { type: "bearer" };
  readonly fetches = true;
  /** The tokens that an API has answered 401 to. */
  private readonly refused: Memos<true>;
  private lastRefused?: string;
  private token?: Token;
  private finding?: Promise<Token>;

  constructor(
    private readonly shared: Shared,
    private readonly keeper: Keeper,
  ) {
    this.refused = shared.memos("refused tokens");
  }

  proof(context: TokenContext): Promise<Proof> {
    const { at, seconds } = context.deadline;
    this.finding ??= this.find(context).finally(() => (this.finding = undefined));
    const proof = this.finding.then(({ access }): Proof => ({ type: "bearer", token: access }));
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(noToken(seconds)), Math.max(1, at - performance.now()));
      proof.then(resolve, reject).finally(() => clearTimeout(timer));
    });
  }

  async rejected(proof: Proof): Promise<void> {
    const { token } = this;
    if (proof.type !== "bearer" || proof.token !== token?.access) return;
    this.lastRefused = nameOf(token);
    await this.refused.set(this.lastRefused, true, lifeOf(token)).catch(() => undefined);
  }

  private async find(context: TokenContext): Promise<Token> {
    if (!this.token || !(await this.isUsable(this.token)))
      this.token = await renew(this.shared, this.keeper, this.isUsable, context);
    return this.token;
  }

  private readonly isUsable = async (token: Token): Promise<boolean> => {
    const name = nameOf(token);
    return (
      Date.now() < token.staleAt && !(await this.refused.get(name).catch(() => false)) && name !== this.lastRefused
    );
  };
}

/** Servers share these tokens too, since some providers end a client's token when they give it another. */
export function clientCredentials(
  shared: Shared,
  key: string,
  client: OAuthClient,
  route: Route | undefined,
): TokenSource {
  const grant = { grant_type: "client_credentials", scope: client.scope, audience: client.audience };
  const tokens = shared.memos<Token>("client tokens");
  return new TokenSource(shared, {
    key,
    load: () => tokens.get(key),
    request: (context) => requestToken(client, grant, route, context),
    save: (token) => tokens.set(key, token, lifeOf(token)),
  });
}

/** The tokens of the clients that nodes name in their own settings. */
export class ClientTokens {
  private readonly sources = new LRUCache<string, TokenSource>({ max: 1000 });

  constructor(private readonly shared: Shared) {}

  sourceFor(teamId: string, client: OAuthClient, route: Route | undefined): TokenSource {
    const key = JSON.stringify([teamId, client, route]);
    const source = this.sources.get(key) ?? clientCredentials(this.shared, key, client, route);
    this.sources.set(key, source);
    return source;
  }
}
