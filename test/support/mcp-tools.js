// The tools that the tests' MCP servers have. Run by itself, this is such a server on stdio.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { ProtocolError, Server } from "@modelcontextprotocol/server";

const text = (...texts) => ({ content: texts.map((each) => ({ type: "text", text: each })) });

export const ISSUE = {
  name: "create-issue",
  title: "Create an issue",
  description: "Files an issue. Write <<secrets.KEY>> or {{title}} as they are.",
  inputSchema: {
    type: "object",
    properties: {
      title: { type: "string", description: "One line", maxLength: 80 },
      priority: { type: "string", enum: ["low", "high"], default: "low" },
      "due date": { anyOf: [{ type: "string", format: "date" }, { type: "null" }], default: null },
      secrets: { type: "boolean" },
      labels: { type: "array", items: { $ref: "#/$defs/label" } },
    },
    required: ["title"],
    $defs: { label: { type: "object", properties: { name: { type: "string" }, parent: { $ref: "#/$defs/label" } } } },
  },
};

export const plainTool = (name, description) => ({ name, description, inputSchema: { type: "object" } });

/** `state.tools` are listed, two a page. `state.events` hears of each call that hangs, and of its end. */
export function makeServer(state) {
  const server = new Server({ name: "tracker", version: "1.2.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", ({ params }) => {
    const from = Number(params?.cursor ?? 0);
    const more = from + 2 < state.tools.length || state.endless;
    return { tools: state.tools.slice(from, from + 2), ...(more && { nextCursor: `${from + 2}` }) };
  });
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args } }, { mcpReq: { signal } }) => {
    if (name === "give") return args;
    if (name === "big") return text("x".repeat(args.size));
    if (name === "process") return text(JSON.stringify({ pid: process.pid, env: process.env }));
    if (name === "freeze") Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
    if (name === "crash") process.stderr.write(`Bad key ${process.env.TRACKER_KEY}\n`, () => process.exit(3));
    if (name === "hang" || name === "crash") {
      state.events.push("hanging");
      // A busy server reads the call and its cancelling together.
      if (!signal.aborted) await once(signal, "abort");
      state.events.push("cancelled");
    }
    if (name === "events") return text(JSON.stringify(state.events));
    if (name === "unknown") throw new ProtocolError(-32602, "Unknown tool: unknown");
    return { ...text("Done."), structuredContent: args };
  });
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  console.log("Listening on stdio");
  serveStdio(() => makeServer({ tools: [ISSUE], events: [] }), { legacy: process.argv[2] });
}
