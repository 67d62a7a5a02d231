import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Passes connections on to a port of loopback, and counts them. `watch` gets each pair of sockets first. */
export async function startRelay(to, watch?) {
  const open = new Set();
  const relay = {
    open,
    most: 0,
    hung: false,
    /**
     * As a firewall does: the client learns that its connection is gone only when it next sends. One that waits for a
     * reply, as to MySQL's reset after a query, would never send again, so it learns at once.
     */
    forget() {
      for (const { client, server, awaitsReply } of open) {
        server.unpipe(client).removeAllListeners("close").destroy();
        client
          .unpipe(server)
          .once("data", () => client.resetAndDestroy())
          .resume();
        if (awaitsReply) client.resetAndDestroy();
      }
    },
    /** Passes no more bytes, on old connections or new, until `thaw`. */
    hang() {
      relay.hung = true;
      for (const { client, server } of open) for (const socket of [client, server]) socket.cork();
    },
    thaw() {
      relay.hung = false;
      for (const { client, server } of open) for (const socket of [client, server]) socket.uncork();
    },
    close() {
      for (const { client } of open) client.destroy();
      listener.close();
    },
  };
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: to, host: "127.0.0.1", noDelay: true });
    const pair = { client, server, awaitsReply: false };
    relay.most = Math.max(relay.most, open.add(pair).size);
    client.on("error", () => undefined).on("close", () => open.delete(pair) && server.destroy());
    server.on("error", () => undefined).on("close", () => client.destroySoon());
    for (const socket of [client, server]) socket.on("data", () => (pair.awaitsReply = socket === client));
    if (relay.hung) for (const socket of [client, server]) socket.cork();
    watch?.(pair);
    client.pipe(server).pipe(client);
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  return Object.assign(relay, { port: listener.address().port });
}
