import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * A loopback server that notes what it is sent. `behave(seen, response)` may give `{status, headers, body}`, where a
 * body that is not text or bytes goes as JSON; or it may give nothing and use `response` itself.
 */
export async function startUpstream(
  behave = () => ({ body: {} }),
  { host = "127.0.0.1", server = createServer() } = {},
) {
  const seen = [];
  // Or it could close an idle connection just as a slow or frozen server sends on it.
  server.keepAliveTimeout = 0;
  server.on("request", async (request, response) => {
    const bytes = await buffer(request).catch(() => Buffer.alloc(0));
    const { method, url, headers, rawHeaders, socket } = request;
    const entry = { method, url, headers, rawHeaders, bytes, text: bytes.toString(), socket };
    seen.push(entry);
    const result = await behave(entry, response);
    if (!result) return;
    const { status = 200, body = "" } = result;
    const raw = typeof body === "string" || Buffer.isBuffer(body);
    response.writeHead(status, { "content-type": "application/json", ...result.headers });
    response.end(raw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, host), "listening");
  const { port } = server.address();
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://${host}:${port}`, port, seen, close, paths: () => seen.map(({ url }) => url) };
}

/** Holds an upstream's answer back until the test lets it go. */
export function gate() {
  const made = {};
  made.opened = new Promise((resolve) => {
    made.open = resolve;
  });
  return made;
}
