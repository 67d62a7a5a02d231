import type { ServerResponse } from "node:http";
import type { Auth } from "better-auth";
import { z } from "zod";
import { unavailable } from "../../store/sql/errors";
import { type Gate, TooManyTries } from "../accounts/gate";
import { throwUnwrapped } from "../accounts/outage";
import type { Visitor } from "../accounts/visitor";
import { readBytes } from "../hooks/body";
import { type Answer, errorAnswer, jsonAnswer } from "../respond";

const MAX_BYTES = 10_000;
const login = z.object({ email: z.string().trim().toLowerCase(), password: z.string() });

/** Set as one list: of a header that an answer repeats, Node keeps only the last once any other has been set. */
function withCookies(response: ServerResponse, lines: string[]): Answer {
  response.setHeader("Set-Cookie", lines);
  return jsonAnswer(200, {});
}

function onlyPost(): Answer {
  return errorAnswer("method_not_allowed", "This address takes POST.", "Allow", "POST");
}

export async function signIn(auth: Auth, gate: Gate, response: ServerResponse): Promise<Answer> {
  const { req: request } = response;
  if (request.method !== "POST") return onlyPost();
  const bytes = await readBytes(request, MAX_BYTES, () => undefined).catch(() => undefined);
  if (!bytes) return errorAnswer("too_large", `The body can have at most ${MAX_BYTES} bytes.`);
  const body = login.safeParse(await new Response(bytes.toString()).json().catch(() => undefined)).data;
  if (!body) return errorAnswer("bad_request", "Send JSON with an email and a password.");

  let cookies: string[] = [];
  const check = async (): Promise<boolean> => {
    const answer = await auth.api.signInEmail({ body, asResponse: true }).catch(throwUnwrapped);
    cookies = answer.headers.getSetCookie();
    return answer.ok;
  };
  try {
    if (await gate.try(request, body.email, check))
      return withCookies(response, [...cookies, await gate.mark(body.email)]);
    return errorAnswer("unauthorized", "The email or the password is wrong.");
  } catch (error) {
    if (!(error instanceof TooManyTries)) throw error;
    return errorAnswer(error.code, error.message, "Retry-After", String(error.seconds));
  }
}

export async function signOut(auth: Auth, visitor: Visitor): Promise<Answer> {
  const { response } = visitor;
  const { method, headers } = response.req;
  if (method !== "POST") return onlyPost();
  const answer = await auth.api.signOut({ headers: new Headers({ cookie: headers.cookie ?? "" }), asResponse: true });
  // better-auth reports success even when it could not delete the session.
  if (await visitor.session()) throw unavailable();
  return withCookies(response, answer.headers.getSetCookie());
}
