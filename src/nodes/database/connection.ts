import { percentEncode } from "../../template/encode";
import { constantText, type Field } from "../../template/field";
import type { Render } from "../../template/slot";
import { renderText } from "../../template/text";
import { messageOf } from "../../value/error";
import { suggest } from "../../value/suggest";
import { endpointOf } from "./endpoint";
import { type DatabaseType, NOT_IN_CLUSTER, type Target } from "./target";

export interface CompiledConnection {
  /** Not known for a stored connection where there is no server to ask. */
  type?: DatabaseType;
  /** A string names a stored connection. */
  render: Render<Target | string>;
}

const TEXTS = ["host", "port", "database", "user", "password", "db", "authSource"] as const;

function compileName(field: Field, name: string): CompiledConnection {
  const known = field.names.databases;
  const type = known?.find((each) => each.name === name)?.type;
  if (name === "") field.report("Choose a connection.");
  else if (/<<|\{\{|:\/\//.test(name))
    field.report('This is the name of a stored connection. Give a URL as {"type": "postgres", "url": "…"}.');
  else if (known && !type) {
    const names = known.map((each) => each.name);
    field.report(`There is no database connection "${name}". Add it under Settings.${suggest(name, names)}`);
  }
  return { type, render: () => name };
}

/** A value that lands in the login is encoded, so it arrives as it is whatever it holds. */
function compileUrl(field: Field, source: string): Render<string> {
  const pieces = field.parse(source);
  const typed = pieces.filter((piece) => piece.kind === "text");
  const from = typed.find(({ text }) => text.includes("://"))?.from ?? source.length;
  const to = typed.findLast(({ text }) => text.includes("@"))?.from ?? 0;
  return renderText(pieces, (text, slot) =>
    slot.from > from && slot.to <= to ? percentEncode(text, slot.typed) : text,
  );
}

export function compileConnection(field: Field, typed: Target | string): CompiledConnection {
  if (typeof typed === "string") return compileName(field, typed);
  const { type } = typed;
  if (type === "sqlite") {
    if (field.names.inCluster) field.report(NOT_IN_CLUSTER);
    return { type, render: () => typed };
  }

  const renderers: [key: string, Render<string>][] = [];
  if (typed.url) renderers.push(["url", compileUrl(field.at("url"), typed.url)]);
  for (const key of TEXTS) {
    const source = typed[key];
    if (typeof source === "string") renderers.push([key, renderText(field.at(key).parse(source))]);
  }
  const ca = typeof typed.ssl === "object" ? renderText(field.at("ssl", "ca").parse(typed.ssl.ca ?? "")) : undefined;

  for (const key of ["url", ...TEXTS, "ssl"]) {
    const steering = field
      .at(key)
      .bindings()
      .find(({ runData }) => runData);
    if (steering) {
      const fix = "Use a secret, or a variable that no node writes.";
      field.at(key).report(`A connection cannot depend on run data, as "${steering.name}" is. ${fix}`);
    }
  }
  if (typed.url?.trim() && (typed.host || typed.port))
    field.at("url").report("Give a URL, or a host and a port, but not both.");
  if (typed.db !== undefined && type !== "redis") field.at("db").report('Only Redis has "db". Use "database".');
  if (typed.authSource !== undefined && type !== "mongodb")
    field.at("authSource").report('Only MongoDB has "authSource".');
  const where = typed.url?.trim() ? "url" : undefined;
  try {
    if (field.bindings().length === 0) endpointOf(typed);
  } catch (error) {
    field.at(where ?? "host").report(messageOf(error));
  }
  const plain = (text: string | undefined): boolean => !!text && constantText(field.aside().parse(text)) !== undefined;
  const inUrl = plain(/:\/\/[^:@/]*:(.*)@/s.exec(typed.url ?? "")?.[1]);
  if (inUrl || plain(typed.password)) {
    const fix = "Move it to a stored connection or a secret.";
    field.at(inUrl ? "url" : "password").warn(`This password is stored in the flow and in its exports. ${fix}`);
  }

  return {
    type,
    render(scope) {
      const rendered: Record<string, unknown> = { ...typed };
      for (const [key, render] of renderers) rendered[key] = render(scope);
      if (ca) rendered.ssl = { ca: ca(scope) };
      return rendered as Target;
    },
  };
}
