import type { IncomingMessage, ServerResponse } from "node:http";
import type { Auth } from "better-auth";
import { bearerOf } from "../../nodes/webhook/verify";
import { HooklineError } from "../../value/error";
import type { App } from "../app";
import { type Caller, callerOfKey } from "./caller";
import { throwUnwrapped } from "./outage";
import { TEAM_HEADER, TEAM_PARAM } from "./team-choice";

export type Person = NonNullable<Caller["user"]> & { sessionId: string };

const stranger = (): HooklineError => new HooklineError("unauthorized", "Sign in, or send a valid API key.");

/** Whoever sent one request to the API. */
export class Visitor {
  constructor(
    private readonly app: App,
    private readonly auth: () => Promise<Auth>,
    readonly request: IncomingMessage,
    readonly response: ServerResponse,
  ) {}

  /** The person who is signed in, if any. */
  async session(): Promise<Person | undefined> {
    const { cookie } = this.request.headers;
    if (!cookie) return undefined;
    const asked = { headers: new Headers({ cookie }), query: { disableRefresh: true } };
    const found = await (await this.auth()).api.getSession(asked).catch(throwUnwrapped);
    if (!found) return undefined;
    const { id, name, email } = found.user;
    return { id, name, email, sessionId: found.session.id };
  }

  async person(): Promise<Person> {
    const person = await this.session();
    if (person) return person;
    await this.caller();
    throw new HooklineError("forbidden", "This is for a person who is signed in, and not for an API key.");
  }

  /** Who they are in the team that the request names, or else in their first. Throws if they are nobody there. */
  async caller(): Promise<Caller> {
    const { headers, url = "" } = this.request;
    const slug = headers[TEAM_HEADER] ?? new URL(url, this.app.baseUrl).searchParams.get(TEAM_PARAM);
    const caller = (await this.callers()).find(({ team }) => slug === null || team.slug === slug);
    if (caller) return caller;
    throw new HooklineError("forbidden", slug === null ? "You are in no team." : `You are not in the team "${slug}".`);
  }

  /** Ends the answer as soon as they are no longer that caller. */
  follow({ team, role }: Caller): void {
    this.app.streams.keep(this.response, async () =>
      (await this.callers()).some((now) => now.team.id === team.id && now.role === role),
    );
  }

  /** Who they are in each of their teams. */
  async callers(): Promise<Caller[]> {
    const key = bearerOf(this.request.headers.authorization);
    if (key !== undefined) {
      const caller = await callerOfKey(this.app, key);
      if (!caller) throw stranger();
      return [caller];
    }
    const person = await this.session();
    if (!person) throw stranger();
    const { sessionId: _, ...user } = person;
    return (await this.app.store.accounts.memberships(user.id)).map((membership) => ({ ...membership, user }));
  }
}
