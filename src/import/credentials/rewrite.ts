import { omit } from "lodash-es";
import { decode, type Spot } from "../../flow/credentials/spot";
import { paramNames } from "../../flow/declarations";
import type { FlowFile, FlowNode } from "../../flow/file";
import { mapTemplates } from "../../flow/templates";
import { fromUserInfo } from "../../nodes/http/definition";
import { replaceIn } from "../../template/mentions";
import { stringifyJson, toText } from "../../value/json";
import { getPath, type Path } from "../../value/path";
import { isObject } from "../../value/value";
import { isHidden, plainReferences } from "./readers";

// How a secret takes the place of a credential that was found.

/** No encoding changes these. */
const UNRESERVED = /^[\w.~-]+$/;
const USER_INFO = /^(\s*https?:\/\/)([^\s/?#@<{]+)@/i;

export function reference(secret: string): string {
  return `<<secrets.${secret}>>`;
}

/** Whether a reference at `field` is escaped just as the credential was. */
export function isEscapedAlike({ type, config }: FlowNode, field: Path, raw: string, { within }: Spot): boolean {
  if (UNRESERVED.test(raw)) return true;
  // A typed + is a space to some servers, and a plus to others.
  if (field.at(-1) === "url") return within === "url" && (type === "database" || !raw.includes("+"));
  if (field.at(-1) === "content") return within === "json" && getPath(config, ["body", "type"]) === "json";
  return decode(raw, within) === raw;
}

/** A reference cannot stand in a URL's login, which means the same as Basic auth. */
export function withLoginAsAuth(node: FlowNode): FlowNode {
  const { url, auth } = node.config;
  const login = typeof url === "string" && auth === undefined ? USER_INFO.exec(url)?.[2] : undefined;
  if (!login || (node.type !== "http" && node.type !== "agent")) return node;
  const config = { ...node.config, url: toText(url).replace(USER_INFO, "$1"), auth: fromUserInfo(login) };
  return /[<{]/.test(stringifyJson(config.auth).slice(1)) ? node : { ...node, config };
}

/** A secret takes the place of a variable, or of a param's default. */
export function readSecretFor(flow: FlowFile, kind: "variable" | "param", name: string, secret: string): FlowFile {
  const params = new Set(paramNames(flow));
  const reference = kind === "param" ? `<<${name} ?? secrets.${secret}>>` : `<<secrets.${secret}>>`;
  const nodes = flow.nodes.map((node): FlowNode => {
    const config = mapTemplates(node, (text, field) => {
      const parts = isHidden(node, field, name) ? [] : plainReferences(text, params, name);
      return replaceIn(
        text,
        parts.map(({ from, to }) => ({ from, to, text: reference })),
      );
    });
    if (kind === "variable" || node.type !== "webhook" || !Array.isArray(config.params)) return { ...node, config };
    const declared = config.params.map((each) =>
      isObject(each) && each.name === name ? omit(each, "default", "required") : each,
    );
    return { ...node, config: { ...config, params: declared } };
  });
  return { ...flow, nodes, ...(kind === "variable" && { variables: omit(flow.variables, [[name]] as never) }) };
}
