import { createHmac, randomBytes } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { sameSecret } from "../../nodes/webhook/verify";
import { plural } from "../../ui/format";
import { HooklineError } from "../../value/error";
import type { App } from "../app";
import { addressOf } from "./address";
import { type Allowance, Attempts } from "./attempts";
import { COOKIE_PATH, COOKIE_PREFIX } from "./cookie";

const PER_ACCOUNT = { most: 10, ms: 15 * 60_000 };
const PER_ADDRESS = { most: 50, ms: 5 * 60_000 };
const MARK = `${COOKIE_PREFIX}.browser`;
const MARK_IN_COOKIES = new RegExp(`(?:^|; *)${MARK}=(\\w+)\\.(\\w+)`);
const MARK_SECONDS = 365 * 24 * 3600;

export class TooManyTries extends HooklineError {
  constructor(readonly seconds: number) {
    super("too_many", `Too many tries. Try again in ${plural(Math.ceil(seconds / 60), "minute")}.`);
  }
}

/**
 * The limit on guesses at passwords. An email with no account is counted like any other. A browser that has signed in
 * before carries a mark, and is counted by itself: so nobody can lock its person out, not even from the same address.
 */
export class Gate {
  private readonly attempts: Attempts;

  constructor(private readonly app: App) {
    this.attempts = new Attempts(app.shared);
  }

  /** Runs `check`, which says whether a password for `email` is right, unless there were too many wrong ones. */
  async try(request: IncomingMessage, email: string, check: () => Promise<boolean>): Promise<boolean> {
    const account = await this.accountOf(email);
    const [, nonce, proof = ""] = MARK_IN_COOKIES.exec(request.headers.cookie ?? "") ?? [];
    const isKnown = nonce && sameSecret(proof, this.sign(`${nonce} ${account}`));
    const allowances = isKnown
      ? [{ key: nonce, ...PER_ACCOUNT }]
      : [{ key: account, ...PER_ACCOUNT }, this.ofAddress(request)];
    return this.count(allowances, check);
  }

  /** The same for what tells whether an email has an account. */
  tryFrom(request: IncomingMessage, check: () => Promise<boolean>): Promise<boolean> {
    return this.count([this.ofAddress(request)], check);
  }

  /** The Set-Cookie line for a browser that has just given the right password. */
  async mark(email: string): Promise<string> {
    const nonce = randomBytes(12).toString("hex");
    const value = `${nonce}.${this.sign(`${nonce} ${await this.accountOf(email)}`)}`;
    const secure = this.app.baseUrl.startsWith("https:") ? "; Secure" : "";
    return `${MARK}=${value}; Max-Age=${MARK_SECONDS}; Path=${COOKIE_PATH}; HttpOnly; SameSite=Strict${secure}`;
  }

  private async count(allowances: Allowance[], check: () => Promise<boolean>): Promise<boolean> {
    const now = Date.now();
    const seconds = await this.attempts.take(allowances, now);
    if (seconds > 0) throw new TooManyTries(seconds);
    const isRight = await check();
    if (isRight) await this.attempts.giveBack(allowances, now);
    return isRight;
  }

  private ofAddress(request: IncomingMessage): Allowance {
    return { key: `from ${addressOf(request, this.app.settings.proxyHops)}`, ...PER_ADDRESS };
  }

  /** It changes with the password, so a reset lifts the limit and voids the marks. */
  private async accountOf(email: string): Promise<string> {
    return this.sign(JSON.stringify([email, await this.app.store.accounts.passwordHash(email)]));
  }

  private sign(text: string): string {
    return createHmac("sha256", this.app.vault.derive("browsers")).update(text).digest("hex");
  }
}
