import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { bodyOf } from "./body";

test.each(["text/plain", "application/pdf"])("%s that was cut off before its turn came is refused", async (type) => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  connect(server.address().port, "127.0.0.1")
    .on("error", () => undefined)
    .end(`POST / HTTP/1.1\r\nHost: a\r\nContent-Type: ${type}\r\nContent-Length: 3\r\n\r\nhi`)
    .resume();
  const [request] = await once(server, "request");
  await new Promise((resolve) => request.on("close", resolve));

  const read = async () => {
    const chunks = [];
    for await (const chunk of await bodyOf(request, undefined, 100, () => undefined)) chunks.push(chunk);
    return chunks;
  };
  await expect(read()).rejects.toThrow("The request was cut off.");
});
