import { isEmpty, isEqual, omitBy, once } from "lodash-es";
import { compileFlow } from "../../flow/compile";
import { isAuthSecret, isCredentialField, type Text, textsIn } from "../../flow/credentials/places";
import { apart, decode, type Spot, spotInside, spotWhole } from "../../flow/credentials/spot";
import { paramNames } from "../../flow/declarations";
import type { FlowFile, FlowNode } from "../../flow/file";
import { mapTemplates } from "../../flow/templates";
import { replaceIn } from "../../template/mentions";
import { parseTemplate } from "../../template/parse";
import { readHostPattern } from "../../value/hosts";
import { toText } from "../../value/json";
import { formatPath, getPath, type Path, withPath } from "../../value/path";
import { getOwn, isObject, type Value, type ValueObject } from "../../value/value";
import type { ImportedFile } from "../imported";
import { withoutSchemas } from "../without-schemas";
import { readersOf } from "./readers";
import { isEscapedAlike, readSecretFor, reference, withLoginAsAuth } from "./rewrite";

/** A credential in plain text, at one place. */
export interface Found {
  value: string;
  /** What it is called there. */
  label: string;
  node?: string;
  /** The setting, in words that hold no part of the value. */
  place: string;
  /** The hosts that it is sent to from there. There are none where nothing sends it, and null stands for any. */
  hosts: (string | null)[];
  /** Whether a reference to a secret would give the same there. */
  movable: boolean;
}

export type Searched = Pick<ImportedFile, "flow" | "copied" | "withheld">;

/** Gives the name of the secret that is to stand for a credential, if one is to. */
export type Decide = (found: Found) => string | undefined;

/** Schemas and paths name fields such as `password`, and hold no value. A placeholder's texts are searched later. */
const SKIPPED = ["schema", "outputs", "pagination", "was", "reason", "ports", "original"];
const SENT = ["url", "params", "headers", "body", "auth", "tls", "connection"];
/** A shorter value is not looked for where nothing names it: it would match ordinary text. */
const SHORTEST_ECHO = 8;

export const NAMED_SECRET = /\bsecrets\.(\w+)/g;

export function hostIn(text: Value | undefined): string | undefined {
  return readHostPattern(/^(?:\w+:\/\/)?(?:[^/]*@)?([\w.-]+)(?::\d+)?(?:$|[/?])/.exec(toText(text))?.[1] ?? "");
}

class Finder {
  private readonly params: ReadonlySet<string>;
  /** By value, with their labels. */
  private readonly seen = new Map<string, string>();
  private decide: Decide = () => undefined;
  private readonly plan = once(() => compileFlow(withoutSchemas(this.flow)).draft);

  constructor(
    private readonly flow: FlowFile,
    copied: Searched["copied"],
    private readonly withheld: Record<string, string> = {},
  ) {
    this.params = new Set(paramNames(flow));
    for (const [name, value] of copied ?? []) {
      const spot = spotWhole(name, value);
      if (spot) this.seen.set(value.slice(spot.from), name);
    }
  }

  /** The first pass only learns the values, so that the second knows each also where nothing names it. */
  run(decide: Decide): FlowFile {
    this.pass();
    this.decide = decide;
    return this.seen.size > 0 ? this.pass() : this.flow;
  }

  private pass(): FlowFile {
    let flow = { ...this.flow, nodes: this.flow.nodes.map((node) => this.inSettings(this.inWithheld(node))) };
    flow = this.inNamedValues(flow);
    const nodes = flow.nodes.map((node) => this.inIdleParts(node));
    const idle = ["displayName", "description", "notes", "sample"].flatMap((key) =>
      textsIn(getPath(flow as Value, [key]), [key]),
    );
    return this.inIdleTexts({ ...flow, nodes }, idle, undefined, []);
  }

  private note(found: Found): string | undefined {
    this.seen.set(found.value, found.label);
    const name = this.decide(found);
    return found.movable ? name : undefined;
  }

  private hostsAt({ id, type, config }: FlowNode, [setting]: Path): Found["hosts"] {
    if (!SENT.includes(String(setting))) return [null];
    if (type === "database") {
      const address = getPath(config, ["connection", "url"]) || getPath(config, ["connection", "host"]);
      return [hostIn(address) ?? null];
    }
    const hosts = [hostIn(this.plan()?.byId.get(id)?.uses?.origin) ?? null];
    const tokenUrl = setting === "auth" ? getPath(config, ["auth", "tokenUrl"]) : undefined;
    return tokenUrl === undefined ? hosts : [...hosts, hostIn(tokenUrl) ?? null];
  }

  /** A value that was kept out of the flow goes wherever its secret is named. */
  private inWithheld(node: FlowNode): FlowNode {
    if (isEmpty(this.withheld)) return node;
    const config = mapTemplates(node, (text, field) =>
      text.replace(NAMED_SECRET, (typed, name: string, at: number) => {
        const value = getOwn(this.withheld, name);
        if (value === undefined) return typed;
        // An expression is not given a secret that is bound to hosts.
        const hosts = text.endsWith("<<", at) ? this.hostsAt(node, field) : [null];
        const place = placeOf(field, toText(getPath(node.config, [...field.slice(0, -1), "key"])));
        return `secrets.${this.note({ value, label: name, node: node.id, place, hosts, movable: true }) ?? name}`;
      }),
    );
    return { ...node, config };
  }

  private inSettings(original: FlowNode): FlowNode {
    const node = withLoginAsAuth(original);
    const templates = new Set<string>();
    const skipped = node.type === "webhook" ? [...SKIPPED, "params"] : SKIPPED;
    const searched = omitBy(node.config, (_, key) => skipped.includes(key)) as ValueObject;
    mapTemplates({ ...node, config: searched }, (text, field) => {
      templates.add(formatPath(field));
      return text;
    });
    let { config } = node;
    for (const { path, name, text } of textsIn(searched, [])) {
      // This is the name of a stored connection.
      if (isEqual(path, ["auth"])) continue;
      const isTemplate = templates.has(formatPath(path));
      const parts = isTemplate ? parseTemplate(text, this.params) : [];
      const place = node !== original && path[0] === "auth" ? "url" : placeOf(path, name);
      const ask = (value: string, label: string, movable: boolean): string | undefined =>
        this.note({ value, label, node: node.id, place, hosts: this.hostsAt(node, path), movable });

      const literal = isTemplate ? parts.map((part) => (part.kind === "text" ? part.text : "")).join("") : text;
      const whole = parts.every(({ kind }) => kind === "text") && spotWhole(name, literal, isAuthSecret(node, path));
      let changed = text;
      if (whole) {
        const secret = ask(literal.slice(whole.from), name, isTemplate);
        if (secret) changed = literal.slice(0, whole.from) + reference(secret);
      } else {
        const references = parts.filter((part) => part.kind !== "text" || part.text !== text.slice(part.from, part.to));
        const replacements = this.spotsIn(text).flatMap((spot) => {
          const raw = text.slice(spot.from, spot.to);
          const isTyped = !references.some(({ from, to }) => from < spot.to && spot.from < to);
          const secret = ask(
            decode(raw, spot.within),
            spot.label,
            isTemplate && isTyped && isEscapedAlike(node, path, raw, spot),
          );
          return secret ? { ...spot, text: reference(secret) } : [];
        });
        changed = replaceIn(text, replacements);
      }
      if (changed !== text) config = withPath(config, path, changed) as ValueObject;
    }
    return config === node.config ? original : { ...node, config };
  }

  /** Variables, and the defaults of params. They are no templates, so what reads them has to read the secret. */
  private inNamedValues(before: FlowFile): FlowFile {
    let flow = before;
    const trigger = flow.nodes.find(({ type }) => type === "webhook");
    const params = [trigger?.config.params ?? []].flat().filter(isObject);
    const named = [
      ...Object.entries(flow.variables ?? {}).map(([name, value]) => ({ kind: "variable" as const, name, value })),
      ...params.map(({ name, default: value }) => ({ kind: "param" as const, name: toText(name), value })),
    ];
    for (const { kind, name, value } of named) {
      const place = kind === "variable" ? `the variable ${name}` : `the default of the param ${name}`;
      for (const { path, name: label, text } of textsIn(value, [], name)) {
        const readers = readersOf(flow, name);
        const isSent = readers.some(({ node, field, alone }) => alone && isCredentialField(node, field));
        const spots = spotInside(text);
        const isWhole = !!spotWhole(label, text, isSent) || (spots[0]?.from === 0 && spots[0].to === text.length);
        const hosts =
          isWhole || spots.length > 0 ? readers.flatMap(({ node, field }) => this.hostsAt(node, field)) : [];
        if (!isWhole) {
          for (const { from, to, label } of spots)
            this.note({ value: text.slice(from, to), label, place, hosts, movable: false });
          continue;
        }
        // Code and a default body are given a param with no reference to it.
        const isGivenUnseen =
          kind === "param" && (readers.length === 0 || flow.nodes.some(({ type }) => type === "code" && flow.kind));
        const movable = path.length === 0 && !isGivenUnseen && readers.every(({ plain }) => plain);
        const secret = this.note({ value: text, label, place, hosts, movable });
        if (secret) flow = readSecretFor(flow, kind, name, secret);
      }
    }
    return flow;
  }

  private inIdleParts(node: FlowNode): FlowNode {
    const { original, reason } = node.config;
    const texts = [
      ...textsIn(original, ["config", "original"]),
      ...textsIn(reason, ["config", "reason"]),
      ...textsIn(node.pin?.output, ["pin", "output"]),
    ];
    const address = texts.find(({ name, text }) => /(url|^raw)$/i.test(name) && /^=?https?:/.test(text));
    const host = hostIn(address?.text.replace(/^=/, ""));
    return this.inIdleTexts(node, texts, node.id, host ? [host] : []);
  }

  /** Where nothing is rendered, a reference only says where the value went. */
  private inIdleTexts<T extends FlowNode | FlowFile>(
    holder: T,
    texts: Text[],
    node: string | undefined,
    hosts: string[],
  ): T {
    let changed = holder as Value;
    for (const { path, name, text } of texts) {
      const whole = spotWhole(name, text);
      const place = placeOf(path[0] === "config" ? path.slice(1) : path, name);
      const replacements = (whole ? [whole] : this.spotsIn(text)).flatMap((spot) => {
        const value = decode(text.slice(spot.from, spot.to), spot.within);
        const secret = this.note({ value, label: spot.label, node, place, hosts, movable: true });
        return secret ? { ...spot, text: reference(secret) } : [];
      });
      if (replacements.length > 0) changed = withPath(changed, path, replaceIn(text, replacements)) as Value;
    }
    return changed as T;
  }

  private spotsIn(text: string): Spot[] {
    const spots = spotInside(text);
    for (const [value, label] of this.seen) {
      if (value.length < SHORTEST_ECHO || /^[a-z]+$/i.test(value)) continue;
      for (let from = text.indexOf(value); from >= 0; from = text.indexOf(value, from + value.length))
        spots.push({ from, to: from + value.length, label });
    }
    return apart(spots);
  }
}

function placeOf(path: Path, name: string): string {
  return typeof path.at(-2) === "number" && path.at(-1) === "value"
    ? `${formatPath(path.slice(0, -2))} (${name})`
    : formatPath(path);
}

/** Puts each credential that `flow` holds as plain text to `decide`, and gives the flow with the secrets that it names. */
export function mapCredentials({ flow, copied, withheld }: Searched, decide: Decide): FlowFile {
  return new Finder(flow, copied, withheld).run(decide);
}

export function findCredentials(file: Searched): Found[] {
  const all: Found[] = [];
  mapCredentials(file, (found) => void all.push(found));
  return all;
}
