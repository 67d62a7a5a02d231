import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { parseRunId } from "../../engine/run-id";
import { readBody } from "../../nodes/webhook/receive";
import { sameSecret } from "../../nodes/webhook/verify";
import type { Vault } from "../../store/vault";
import { HooklineError } from "../../value/error";
import { parseForm } from "../../value/form";
import { stringifyJson } from "../../value/json";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { type Answer, errorAnswer, jsonAnswer } from "../respond";
import { bodyOf } from "./body";

/** No team can be called this, since a name starts with a letter. */
export const RESUME_MARK = "_resume";
export const RESUME_PATH = `/hooks/${RESUME_MARK}/`;
const ADDRESS = /^\/hooks\/_resume\/([\w-]+)\/([\w-]+)\/(\w+)\/?(?:\?(.*))?$/s;

/** An address is worked out, not stored, so it can be handed out before its wait begins. */
export function resumePath(vault: Vault, origin: string, key: string): string {
  const proof = createHmac("sha256", vault.derive("callbacks")).update(`${origin} ${key}`).digest("hex").slice(0, 32);
  return `${RESUME_PATH}${origin}/${key}/${proof}`;
}

function page(status: number, title: string, content: string): Answer {
  const style = `:root{color-scheme:light dark}body{font:15px/1.5 system-ui,sans-serif;display:grid;place-content:center;min-height:90vh;text-align:center;padding:0 1rem}
h1{font-size:20px;margin:0}p{opacity:.7;margin:.4rem 0 1.4rem}button{font:inherit;font-weight:600;color:#fff;background:#5046e5;border:0;border-radius:8px;padding:.6rem 1.6rem;cursor:pointer}`;
  const body = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${title}</title><style>${style}</style><main><h1>${title}</h1>${content}</main>`;
  return {
    status,
    headers: [
      "Content-Type",
      "text/html; charset=utf-8",
      "Cache-Control",
      "no-store",
      "Referrer-Policy",
      "no-referrer",
      "X-Frame-Options",
      "DENY",
    ],
    body,
  };
}

async function payloadOf({ settings }: App, incoming: IncomingMessage, query: string): Promise<string> {
  const { maxBodyBytes, maxJsonDepth } = settings.limits;
  const request = {
    method: "POST",
    query: parseForm(query),
    headers: incoming.headers as ValueObject,
    body: Buffer.alloc(0),
  };
  const save = (): never => {
    throw new HooklineError("bad_request", "A callback takes JSON, a form or text, but no file.");
  };
  const source = await bodyOf(incoming, undefined, maxBodyBytes, () => undefined);
  const { value } = await readBody(request, source, maxJsonDepth, () => ({
    save: async () => save(),
    discard: () => undefined,
  }));
  return stringifyJson({ body: value, query: request.query });
}

/** A POST resumes the wait, once. A GET only shows a button, so that a link preview approves nothing. */
export async function answerCallback(app: App, incoming: IncomingMessage): Promise<Answer> {
  const [url = "", origin = "", key = "", , query = ""] = ADDRESS.exec(incoming.url ?? "") ?? [];
  const ref = parseRunId(origin);
  const path = resumePath(app.vault, origin, key);
  if (!ref || !sameSecret(url.slice(0, path.length), path))
    return errorAnswer("not_found", "No run waits at this address.");
  const { method = "" } = incoming;
  if (!["GET", "HEAD", "POST"].includes(method))
    return errorAnswer("method_not_allowed", "This address takes GET and POST.", "Allow", "GET, POST");

  const payload = method === "POST" ? app.vault.seal(await payloadOf(app, incoming, query)) : undefined;
  const { key: waiting } = await app.store.runs.signal({ ...ref, id: origin }, key, payload);
  const forPeople = !payload || incoming.headers.accept?.includes("text/html");
  if (waiting === undefined) {
    const gone = "It was used already, or what it was for has ended.";
    return forPeople
      ? page(410, "This link no longer works", `<p>${gone}</p>`)
      : errorAnswer("gone", `This address no longer works. ${gone}`);
  }
  if (!payload)
    return page(
      200,
      "Confirm",
      '<p>Nothing happens until you press the button. It works once.</p><form method="post"><button>Confirm</button></form>',
    );
  app.dispatcher.signal(waiting);
  return forPeople ? page(200, "Done", "<p>You can close this page.</p>") : jsonAnswer(200, { resumed: true });
}
