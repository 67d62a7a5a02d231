import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { Agent, type buildConnector } from "undici";
import { createConnector, createTunnel, guardBehindProxy } from "./connector";
import { Dialer } from "./dial";
import { explainNetworkError } from "./errors";
import { exchange, type Incoming, type Outgoing, type Path } from "./exchange";
import { Gate } from "./gate";
import type { Guard } from "./guard";
import { type ProxyServer, type ProxySettings, parseProxy, proxyFor, type Tls } from "./route";

/** What follows `/hooks/` in an address of ours. With no dots or escapes, no proxy can read it as another path. */
const HOOK_PATH = /^[\w/-]*(\?|$)/;
const MOST_AGENTS = 200;
/** Marks a request to the server's own webhooks, which it still serves while it stops. */
export const OWN_HEADER = "x-hookline-own";

function namesHost({ headers }: Outgoing): boolean {
  return headers.some((text, i) => i % 2 === 0 && text.toLowerCase() === "host");
}

/** The one way out of the process: pooled connections, each checked by the guard. */
export class Net {
  readonly ownToken = randomUUID();
  /** It is replaced along with the guard, so whoever keeps sockets can tell that theirs are out of date. */
  dialer: Dialer;
  private readonly gate = new Gate();
  private underWay = 0;
  /** Pools, by the way that their connections are made. */
  private readonly agents = new LRUCache<string, Agent>({
    max: MOST_AGENTS,
    dispose: (agent) => void agent.close().catch(() => undefined),
  });

  /**
   * `hooksUrl` is where this server's own webhooks are. They can always be reached, and nothing else on it. They are
   * asked at `listening` if that is given, since a server often cannot reach its public address, or does not trust it.
   */
  constructor(
    private guard: Guard,
    private readonly proxies: ProxySettings,
    private readonly hooksUrl?: string,
    private readonly listening?: string,
  ) {
    this.dialer = new Dialer(guard);
  }

  /** Connections that the old guard let through are not used again. */
  setGuard(guard: Guard): void {
    this.guard = guard;
    this.dialer = new Dialer(guard);
    this.agents.clear();
  }

  /** Throws at once, rather than rejects, if the route's settings cannot be used. */
  request(outgoing: Outgoing): Promise<Incoming> {
    return this.together(exchange(this.pathOf(outgoing), outgoing));
  }

  async close(): Promise<void> {
    await Promise.all([...this.agents.values()].map((agent) => agent.destroy()));
  }

  private async together(reply: Promise<Incoming>): Promise<Incoming> {
    this.underWay++;
    try {
      const incoming = await reply;
      if (this.underWay > 1) await this.gate.pass();
      return incoming;
    } finally {
      this.underWay--;
    }
  }

  private pathOf(outgoing: Outgoing): Path {
    const { origin, path, headers, route } = outgoing;
    const explain: Path["explain"] = (error) => explainNetworkError(error, origin);
    if (this.isOwnHook(outgoing)) {
      const own = [...headers, "Host", new URL(origin).host, OWN_HEADER, this.ownToken];
      const target = { origin: this.listening ?? origin, path, headers: own };
      return { dispatcher: this.direct(false, route?.tls), target, explain };
    }
    const proxy = route?.proxy ? parseProxy(route.proxy, false) : proxyFor(this.proxies, origin);
    if (!proxy) return { dispatcher: this.direct(true, route?.tls), target: outgoing, explain };

    const permit = guardBehindProxy(this.guard, origin);
    permit.catch(() => undefined);
    if (origin.startsWith("https:"))
      return { dispatcher: this.tunnel(proxy, route?.tls), target: outgoing, permit, explain };
    const more = [
      ...(namesHost(outgoing) ? [] : ["Host", new URL(origin).host]),
      ...(proxy.authorization ? ["Proxy-Authorization", proxy.authorization] : []),
    ];
    return {
      dispatcher: this.toProxy(proxy, route?.tls),
      target: { origin: proxy.origin, path: origin + path, headers: [...headers, ...more] },
      permit,
      explain: (error) => explainNetworkError(error, proxy.origin, "The proxy "),
    };
  }

  private direct(guarded: boolean, tls?: Tls): Agent {
    const key = tls ? JSON.stringify([guarded, tls]) : guarded ? "guarded" : "open";
    return this.agent(key, () => createConnector(guarded ? this.guard : undefined, tls));
  }

  /** A client certificate is for the host behind the proxy, and the server's own proxy is always verified. */
  private toProxy({ trusted }: ProxyServer, tls?: Tls): Agent {
    return this.direct(!trusted, tls && !trusted ? { ca: tls.ca, verify: tls.verify } : undefined);
  }

  private tunnel(proxy: ProxyServer, tls?: Tls): Agent {
    // The proxy's pool is looked up, and so kept alive, each time that the tunnel's is.
    const toProxy = this.toProxy(proxy, tls);
    return this.agent(JSON.stringify([proxy, tls]), () => createTunnel(toProxy, proxy, tls));
  }

  private agent(key: string, connector: () => buildConnector.connector): Agent {
    let agent = this.agents.get(key);
    if (!agent) {
      // The library's own timeouts are off: each exchange has the node's.
      agent = new Agent({ connect: connector(), headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 2 ** 18 });
      this.agents.set(key, agent);
    }
    return agent;
  }

  private isOwnHook(outgoing: Outgoing): boolean {
    if (!this.hooksUrl?.startsWith(outgoing.origin)) return false;
    const url = outgoing.origin + outgoing.path;
    return url.startsWith(this.hooksUrl) && HOOK_PATH.test(url.slice(this.hooksUrl.length)) && !namesHost(outgoing);
  }
}
