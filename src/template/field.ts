import type { DatabaseType } from "../nodes/database/target";
import { formatPath, type Path, startsWith } from "../value/path";
import type { Value } from "../value/value";
import { bindExpression } from "./expression";
import { type Part, parseTemplate, type Span, type Text } from "./parse";
import { type Binding, createSlot, type Render, type SecretInfo, type Slot } from "./slot";

export type Piece = Text | Slot;

/** The names that a node can see. */
export interface Names {
  params: ReadonlySet<string>;
  timezone?: string;
  isTool?: boolean;
  /** The team's stored connections, if they are known. */
  connections?: readonly string[];
  /** The team's stored database connections, if they are known. */
  databases?: readonly { name: string; type: DatabaseType }[];
  /** The team's stored MCP servers, if they are known. */
  mcpServers?: readonly string[];
  /** The team then has no built-in database. */
  inCluster?: boolean;
  /** What the path starts from, or a sentence on why it is wrong. */
  resolve(path: Path, seesOwnNode: boolean): Binding | string;
}

export interface FieldProblem {
  severity: "error" | "warning";
  field: Path;
  message: string;
  span?: Span;
}

export interface FieldSlot {
  field: Path;
  slot: Slot;
}

/** How one setting is rendered for its place. */
export interface FieldResult {
  field: Path;
  render: Render<Value | undefined>;
}

/** What compiling one node's settings turned up. */
export interface Findings {
  problems: FieldProblem[];
  slots: FieldSlot[];
  results?: FieldResult[];
}

export interface FieldMode {
  /** Its templates are read once their own node has its data. */
  seesOwnNode?: boolean;
  /** Its references may be absent with no `?`. */
  optional?: boolean;
}

/** A place in a node's settings. Compiling a template through it also checks it, so the two cannot disagree. */
export class Field {
  constructor(
    readonly names: Names,
    private readonly findings: Findings,
    private readonly path: Path = [],
    private readonly mode: FieldMode = {},
  ) {}

  at(...path: Path): Field {
    return new Field(this.names, this.findings, [...this.path, ...path], this.mode);
  }

  with(mode: FieldMode): Field {
    return new Field(this.names, this.findings, this.path, { ...this.mode, ...mode });
  }

  report(message: string, span?: Span): void {
    const place = span && { from: span.from, to: span.to };
    this.findings.problems.push({ severity: "error", field: this.path, message, span: place });
  }

  warn(message: string, span?: Span): void {
    this.findings.problems.push({ severity: "warning", field: this.path, message, ...(span && { span }) });
  }

  /** Says what this setting comes to, for the editor to show below it. */
  yields(render: Render<Value | undefined>): void {
    this.findings.results?.push({ field: this.path, render });
  }

  /** What the references compiled so far, here and below, stand for. */
  bindings(): Binding[] {
    return this.slots().flatMap(({ slot }) => slot.bindings);
  }

  secrets(): SecretInfo[] {
    return this.bindings().flatMap(({ secrets }) => secrets ?? []);
  }

  /** Reports each reference compiled so far, here and below, that holds a secret for which `refused` is true. */
  refuseSecrets(reason: string, refused: (secret: SecretInfo) => boolean = () => true): void {
    for (const { field, slot } of this.slots()) {
      if (!slot.bindings.some(({ secrets }) => secrets?.some(refused))) continue;
      new Field(this.names, this.findings, field).report(`${slot.typed} is a secret, ${reason}`, slot);
    }
  }

  /** For where values are worked with, rather than sent. */
  refuseBoundSecrets(): void {
    this.refuseSecrets("bound to hosts, so only a request to one of them can use it.", ({ hosts }) => !!hosts?.length);
  }

  /** The same place, for a second look at a template, of which nothing is reported twice. */
  aside(): Field {
    return new Field(this.names, { problems: [], slots: [] }, this.path, this.mode);
  }

  parse(source: string): Piece[] {
    const { seesOwnNode = false, optional } = this.mode;
    return parseTemplate(source, this.names.params).map((part): Piece => {
      const typed = source.slice(part.from, part.to);
      if (part.kind === "text") return part;
      if (part.kind === "expression") return this.expression(part, typed);
      const bindings = part.alternatives.map((alternative) => {
        const resolved = "path" in alternative ? this.names.resolve(alternative.path, seesOwnNode) : undefined;
        if (typeof resolved !== "string") return resolved;
        this.report(resolved, part);
        return undefined;
      });
      const slot = createSlot(optional ? { ...part, optional } : part, typed, bindings);
      this.findings.slots.push({ field: this.path, slot });
      return slot;
    });
  }

  private expression(part: Extract<Part, { kind: "expression" }>, typed: string): Slot {
    const { from, to, source, fault } = part;
    const { seesOwnNode = false } = this.mode;
    const report = (message: string): void => this.report(message, part);
    if (fault) report(`This is no JavaScript expression: ${fault.message}. For the plain text, write <<'<<='>>.`);
    const key = `${formatPath(this.path)}@${from}`;
    const expression = { key, typed, seesOwnNode, ...bindExpression(source, this.names, seesOwnNode, report) };
    // Whatever it reads, its own value is not known before a run.
    const bindings = expression.reads.map(({ binding }): Binding => ({ ...binding, constant: undefined }));
    if (bindings.some(({ secrets }) => secrets?.some(({ hosts }) => hosts?.length)))
      report("A secret that is bound to hosts never reaches code, and an expression is code.");
    const slot: Slot = {
      kind: "slot",
      from,
      to,
      typed,
      bindings,
      expression,
      read: (scope) => scope.read("expression", key),
    };
    this.findings.slots.push({ field: this.path, slot });
    return slot;
  }

  private slots(): FieldSlot[] {
    return this.findings.slots.filter(({ field }) => startsWith(field, this.path));
  }
}

/** The one reference that is all of `pieces`, spaces around it aside. */
export function soleSlot(pieces: Piece[]): Slot | undefined {
  const [first, second] = pieces.filter((piece) => piece.kind === "slot" || piece.text.trim() !== "");
  return first?.kind === "slot" && !second ? first : undefined;
}

/** The text of a template that holds no reference. */
export function constantText(pieces: Piece[]): string | undefined {
  return pieces.every((piece) => piece.kind === "text") ? pieces.map((piece) => piece.text).join("") : undefined;
}
