import type { Call } from "../../engine/step";
import type { Deadline } from "../../net/exchange";
import type { Net } from "../../net/net";
import type { masked, Proof } from "./auth";

/** What a token request needs from the step that waits for it. */
export interface TokenContext {
  net: Net;
  deadline: Deadline;
  note(call: Call): void;
}

/** Where a request's auth comes from. */
export interface Authority {
  /** Enough of it to show where it goes. */
  shape: Parameters<typeof masked>[0];
  /** Whether `proof` may send a request of its own. */
  fetches: boolean;
  proof(context: TokenContext): Proof | Promise<Proof>;
  /** The API answered 401 to this proof, so it is not to be used again. It resolves once all servers can know. */
  rejected?(proof: Proof): Promise<void>;
}

/** Auth that a team has stored. */
export interface Connection extends Authority {
  hosts: string[];
  /** Changes whenever it may stand for another account. */
  version: string;
}
