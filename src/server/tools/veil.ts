import type { Progress } from "../../engine/handle";
import { Masker } from "../../engine/masker";
import type { StepError } from "../../engine/step";
import type { Plan } from "../../flow/plan";
import { withoutConnection, withoutNames } from "../../nodes/call/errors";
import type { FileValue } from "../../value/file";
import { findFiles } from "../../value/files";
import { stringifyJson } from "../../value/json";
import { MASK } from "../../value/mask";
import { getPath, type Path, withPath } from "../../value/path";
import type { ValueObject } from "../../value/value";
import type { App } from "../app";
import { addressesIn, typedIn } from "./private";
import type { Version } from "./reach";

/** No spelling of a secret is taken to be longer, so none is missed between two chunks of a file. */
const OVERLAP = 8192;

/**
 * Finds only whole secrets. One that also found a start before an ellipsis would tell a caller, whose text a tool
 * repeats, whether each next character of a guess is right.
 */
class WholeMasker extends Masker {
  override text(text: string): string {
    if (!text.includes("…")) return super.text(text);
    return text
      .split("…")
      .map((part) => super.text(part))
      .join("…");
  }
}

/** Its node words its errors for callers by itself. */
function isDatabaseTool({ nodes }: Plan): boolean {
  return nodes.some(({ definition }) => definition.type === "database");
}

/** A run of a tool, as someone outside it asked for it. */
export interface Watched {
  /** The tool's owner. */
  teamId: string;
  plan: Plan;
  args: ValueObject;
  /** If the caller is another team: the tool, and all that it calls. */
  reach?: Version[];
  /** The caller is a program outside, so even in the owner's team a failure does not name the connection. */
  isAgent?: boolean;
}

async function holdsSecret({ services }: App, file: FileValue, masker: Masker): Promise<boolean> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of services.files.read(file.id)) {
    text = text.slice(-OVERLAP) + decoder.decode(chunk, { stream: true });
    if (masker.text(text) !== text) return true;
  }
  return false;
}

/** What a caller may see of a tool's run. It holds none of the owner's secrets, nor for another team its addresses. */
export async function veil(app: App, watched: Watched, progress: Progress): Promise<Progress> {
  const { teamId, plan, args, reach, isAgent } = watched;
  const { status, answer, error, secrets = [] } = progress;
  if (!answer && !error) return { status };
  const candidates = [...secrets, ...(reach ?? []).flatMap(typedIn)];
  const given = candidates.length > 0 ? stringifyJson(args) : "";
  // What the caller sent is no secret from the caller.
  const own = candidates.filter((each) => !given.includes(each));
  const credentials = new WholeMasker(own, app.keyring.secretsOf(teamId).masker);
  const addresses = (reach ?? []).flatMap((each) => addressesIn(app, teamId, each.plan));
  const masker = new WholeMasker(addresses, credentials);
  const failed = (cause: StepError): Progress => {
    // A word that was cut short may be the start of a secret.
    const message = cause.message.replace(/(?<!\S)\S+…/g, "…");
    const told = reach ? withoutNames({ ...cause, message }) : { ...cause, message };
    const shown = (reach || isAgent) && !isDatabaseTool(plan) ? withoutConnection(told) : told;
    return { status, error: { ...shown, message: masker.text(shown.message) } };
  };
  if (error) return failed(error);
  for (const [, file] of reach ? findFiles(answer) : []) {
    if (await holdsSecret(app, file, credentials)) {
      const message = "Its result is a file that holds one of its owner's credentials, so it is withheld.";
      return { status: "failed", error: { code: "blocked", message } };
    }
  }
  const hidden = ((reach && answer?.hidden) || []) as Path[];
  const shown = hidden.reduce(
    (each, path) => (getPath(each, path) === undefined ? each : (withPath(each, path, MASK) as ValueObject)),
    answer as ValueObject,
  );
  return { status, answer: { result: masker.value(shown.result ?? null) } };
}
