import { IncomingMessage } from "node:http";
import { codeOf } from "../../value/error";

/** When a caller hangs up, Node drops what is unread of its request. A webhook that has come whole is kept instead. */
export class KeptRequest extends IncomingMessage {
  override destroy(error?: Error): this {
    const isKept = this.complete && codeOf(error) === "ECONNRESET" && this.url?.startsWith("/hooks/");
    return isKept ? this : super.destroy(error);
  }
}
