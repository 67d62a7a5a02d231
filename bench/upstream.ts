// The API that the flows call, in a process of its own so that it does not share the runner's thread.
import { createServer, type IncomingMessage } from "node:http";

const items = Array.from({ length: 72_000 }, (_, id) => ({
  id,
  sku: `SKU-${(id * 7919).toString(36)}`,
  title: `Item "${id}" in a café`,
  price: (id % 997) / 4,
  inStock: id % 3 > 0,
  tags: ["new", "sale"],
  size: { w: id % 50, h: id % 70 },
}));
const large = Buffer.from(JSON.stringify({ items, meta: { cursor: "end" } }));

/** `/pages/<count>?after=<page>` */
function page(url: string): string {
  const [count = 0, after = 0] = url.match(/\d+/g)?.map(Number) ?? [];
  return JSON.stringify({
    items: items.slice(after * 20, after * 20 + 20),
    next: after + 1 < count ? after + 1 : null,
  });
}

function xml(count: number): string {
  const rows = Array.from(
    { length: count },
    (_, id) => `<item id="${id}"><title>Tea &amp; cake</title><qty>2</qty></item>`,
  );
  return `<list><count>${count}</count>${rows.join("\n")}</list>`;
}

function answer(
  { url = "" }: IncomingMessage,
  first: Buffer | undefined,
  size: number,
): [type: string, body: string | Buffer] {
  if (url === "/large") return ["application/json", large];
  if (url === "/count") return ["text/plain", String(size)];
  if (url.startsWith("/pages/")) return ["application/json", Buffer.from(page(url))];
  if (url.startsWith("/xml/")) return ["application/xml", xml(Number(url.slice(5)))];
  if (url.startsWith("/file/")) return ["application/pdf", Buffer.alloc(Number(url.slice(6)), 7)];
  return ["application/json", JSON.stringify({ data: { user: { id: JSON.parse(String(first)).id, tier: "gold" } } })];
}

createServer((request, response) => {
  if (request.url?.startsWith("/slow/")) return void setTimeout(() => response.end(), Number(request.url.slice(6)));
  let first: Buffer | undefined;
  let size = 0;
  const echo: Buffer[] | undefined = request.url === "/echo" ? [] : undefined;
  request.on("data", (chunk: Buffer) => {
    echo?.push(chunk);
    first ??= chunk;
    size += chunk.length;
  });
  request.on("end", () => {
    const [type, body] = echo ? ["application/json", Buffer.concat(echo)] : answer(request, first, size);
    response.writeHead(200, { "content-type": type, "content-length": body.length }).end(body);
  });
}).listen(9900, "127.0.0.1", 4096, () => console.log("listening"));
