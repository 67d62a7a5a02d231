import { expect, onTestFinished, test } from "vitest";
import { startUpstream } from "../../test/support/upstream";
import { guardedFetch } from "./fetch";
import { Guard } from "./guard";
import { Net } from "./net";

test("a reply that has failed before it is handed over names the cause", async () => {
  const upstream = await startUpstream(() => ({ body: "x".repeat(100) }));
  const net = new Net(new Guard(["127.0.0.1"]), { except: [] });
  onTestFinished(() => Promise.all([net.close(), upstream.close()]));
  const text = guardedFetch(net, new URL(upstream.url), { maxBytes: 10 }).then((reply) => reply.text());
  await expect(text).rejects.toMatchObject({ code: "too_large" });
});
