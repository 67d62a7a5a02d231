import { getOwn, isObject, type Value, type ValueObject } from "../../../value/value";
import { forEachItem } from "../each";
import type { Site } from "../expression";
import { helper, Js, joined, literal, otherwise, record, sure } from "../js";
import { evaluate, fixed, isExpression, namesIn, piecesOf } from "../parameter";
import type { Converter, Step } from "../step";
import type { Stream } from "../stream";
import { Text } from "../template";
import { listOf, objectOf, refuse } from "../workflow";
import { query } from "./database";

type Sql = (string | Js)[];
type Dialect = "postgres" | "mysql";

const between = (lists: Sql[], separator: string): Sql =>
  lists.flatMap((list, i) => (i === 0 ? list : [separator, ...list]));
const located = (value: Value | undefined, usual = ""): string => fixed(isObject(value) ? value.value : value, usual);
const COMPARISON = /^(=|!=|>|<|>=|<=|LIKE|IS NULL|IS NOT NULL)$/;

/** Writes the statement of one Postgres or MySQL node for one item. */
class Statement {
  private readonly parameters: ValueObject;
  private readonly options: ValueObject;

  constructor(
    private readonly step: Step,
    private readonly dialect: Dialect,
    private readonly site: Site,
  ) {
    this.parameters = step.parameters;
    this.options = { ...objectOf(step.parameters.additionalFields), ...step.options };
  }

  write(operation: string): Sql {
    if (this.options.replaceEmptyStrings || this.options.detailedOutput)
      refuse("It has an option that changes its values or its output.");
    if (operation === "executeQuery") return this.typed();
    if (this.step.version < 2) refuse(`It is of version 1, and its operation is ${operation}.`);
    if (operation === "select") return this.select();
    if (operation === "deleteTable") return this.delete();
    return /^(insert|update|upsert)$/.test(operation)
      ? this.change(operation)
      : refuse(`Its operation is ${operation}.`);
  }

  private name(name: string): string {
    const mark = this.dialect === "mysql" ? "`" : '"';
    return name === "" ? refuse("A table or a column has no name.") : mark + name.replaceAll(mark, mark + mark) + mark;
  }

  private get table(): string {
    const table = this.name(located(this.parameters.table));
    return this.dialect === "mysql" ? table : `${this.name(located(this.parameters.schema, "public"))}.${table}`;
  }

  private get columns(): string {
    const names = namesIn(this.options.outputColumns ?? "*");
    return names.length === 0 || names.includes("*") ? "*" : names.map((name) => this.name(name)).join(", ");
  }

  /** One bound value, whatever it is made of. */
  private bound(js: Js): Js {
    return new Js(otherwise(js, null).code, { solid: true });
  }

  private value(value: Value | undefined): Js {
    return this.bound(evaluate(value ?? "", this.site));
  }

  private replacements(): Js[] {
    const { queryReplacement: typed = "", queryParams } = this.options;
    if (queryParams) return namesIn(queryParams).map((name) => this.bound(this.site.item.json.at(name)));
    if (!isExpression(typed)) return namesIn(typed).map((text) => this.value(text));
    const pieces = piecesOf(typed.slice(1), this.site);
    const values = pieces.filter((piece) => typeof piece !== "string");
    const [only] = values;
    if (only && values.length === 1 && only.code.startsWith("(["))
      return Array.from({ length: 99 }, (_, i) => this.bound(only.at(i)));
    if (pieces.some((piece) => typeof piece === "string" && !/^\s*,?\s*$/.test(piece)))
      refuse("Its query parameters mix text and expressions.");
    return values.map((each) => this.bound(each));
  }

  /** n8n writes values into the statement, and Hookline binds them. Only a plain value means the same both ways. */
  private typed(): Sql {
    const values = this.replacements();
    const text = typeof this.parameters.query === "string" ? this.parameters.query.replace(/^=/, "") : "";
    const pieces = piecesOf(text, this.site);
    if (pieces.every((piece) => typeof piece !== "string" || piece.trim() === ""))
      refuse("Its whole statement comes from an expression.");
    return pieces.flatMap((piece): Sql => {
      if (typeof piece !== "string")
        return piece.known.plain || piece.known.stringified
          ? [piece]
          : refuse("An expression works out a part of its statement.");
      if (values.length === 0) return [piece];
      return piece.split(/('\$\d+'|\$\d+(?::\w+|[~^#])?)/).map((token, i) => {
        if (i % 2 === 0) return token;
        return (
          (/^\$\d+$/.test(token) && values[Number(token.slice(1)) - 1]) ||
          refuse(`Its statement has ${token}, which cannot be bound.`)
        );
      });
    });
  }

  private where(): Sql {
    const tests = listOf(objectOf(this.parameters.where).values).map((entry): Sql => {
      const { column, condition, value } = objectOf(entry);
      const sign = fixed<string>(condition, "equal").replace("equal", "=");
      if (!COMPARISON.test(sign)) refuse(`It has the comparison ${sign}.`);
      return [`${this.name(fixed(column, ""))} ${sign}`, ...(sign.startsWith("IS") ? [] : [" ", this.value(value)])];
    });
    return tests.length > 0
      ? [" where ", ...between(tests, this.parameters.combineConditions === "OR" ? " or " : " and ")]
      : [];
  }

  private select(): Sql {
    const { sort, returnAll, limit } = this.parameters;
    const keys = listOf(objectOf(sort).values)
      .map(objectOf)
      .map(({ column, direction }) => this.name(fixed(column, "")) + (direction === "DESC" ? " desc" : ""));
    return [
      `select ${this.options.selectDistinct ? "distinct " : ""}${this.columns} from ${this.table}`,
      ...this.where(),
      keys.length > 0 ? ` order by ${keys.join(", ")}` : "",
      returnAll ? "" : ` limit ${fixed(limit, 50)}`,
    ];
  }

  private delete(): Sql {
    const { deleteCommand = "truncate", restartSequences } = this.parameters;
    const cascade = this.options.cascade ? " cascade" : "";
    if (deleteCommand === "delete") return [`delete from ${this.table}`, ...this.where()];
    if (deleteCommand === "drop") return [`drop table if exists ${this.table}${cascade}`];
    return [`truncate table ${this.table}${restartSequences ? " restart identity" : ""}${cascade}`];
  }

  /** The values to write by column, and the columns that pick the row. */
  private mapping(): { values: Map<string, Js>; keys: string[] } {
    const { columns, dataMode, valuesToSend, columnToMatchOn, valueToMatchOn } = this.parameters;
    const mapper = this.dialect === "postgres" && this.step.version >= 2.2 ? objectOf(columns) : undefined;
    const keys = namesIn(mapper ? mapper.matchingColumns : columnToMatchOn);
    if ((mapper ? mapper.mappingMode : (dataMode ?? "autoMapInputData")) === "autoMapInputData") {
      const { json } = this.site.item;
      const names =
        json.known.keys ?? refuse("It writes whatever fields an item has, and those are only known in a run.");
      return { values: new Map(names.map((name) => [name, this.bound(json.at(name))])), keys };
    }
    const rows = listOf(objectOf(valuesToSend).values).map(objectOf);
    const typed = mapper
      ? Object.entries(objectOf(mapper.value))
      : [
          ...keys.map((key) => [key, valueToMatchOn] as const),
          ...rows.map(({ column, value }) => [fixed(column, ""), value] as const),
        ];
    return { values: new Map(typed.map(([name, value]) => [name, this.value(value)])), keys };
  }

  private change(operation: string): Sql {
    const { values, keys } = this.mapping();
    const mysql = this.dialect === "mysql";
    const others = [...values.keys()].filter((name) => operation === "insert" || !keys.includes(name));
    if (others.length === 0 || (operation !== "insert" && (keys.length === 0 || !keys.every((key) => values.has(key)))))
      refuse("It lacks the columns to write or to match.");
    const equal = (names: string[], separator: string): Sql =>
      between(
        names.map((name) => [`${this.name(name)} = `, values.get(name) as Js]),
        separator,
      );
    const listed = (names: Iterable<string>): string => [...names].map((name) => this.name(name)).join(", ");
    const returning = mysql ? "" : ` returning ${this.columns}`;
    if (operation === "update")
      return [`update ${this.table} set `, ...equal(others, ", "), " where ", ...equal(keys, " and "), returning];
    const skips = operation === "insert" && this.options.skipOnConflict;
    const clash = mysql ? " on duplicate key update " : ` on conflict (${listed(keys)}) do update set `;
    return [
      `insert ${skips && mysql ? "ignore " : ""}into ${this.table} (${listed(values.keys())}) values (`,
      ...between(
        [...values.values()].map((value) => [value]),
        ", ",
      ),
      ")",
      ...(operation === "upsert"
        ? [clash, ...equal(others, ", ")]
        : [skips && !mysql ? " on conflict do nothing" : ""]),
      returning,
    ];
  }
}

const SINCE: Record<string, number> = { postgres: 2.3, mysql: 2.2 };

function convert(step: Step, given: Stream, dialect: Dialect): Stream[] {
  const operation: string = fixed(step.parameters.operation, "insert");
  const typed = typeof step.parameters.query === "string" ? step.parameters.query : "";
  const selects =
    operation === "select" || (operation === "executeQuery" && /^=?(\s|--.*\n|\/\*.*?\*\/)*select\b/i.test(typed));
  const reads = selects && !/;\s*\S|\b(into|for update|nextval|setval)\b/i.test(operation === "select" ? "" : typed);
  // With no rows, n8n gives one item that says it succeeded, but not after a select in its later versions.
  const quiet =
    selects &&
    (step.version >= (getOwn(SINCE, dialect) as number) || (operation === "select" && dialect === "postgres"));
  const reports = !quiet && (step.version >= 2 || dialect === "mysql");
  if (step.version < 2 && dialect === "mysql" && !selects) refuse("It is of version 1, and gives MySQL's own report.");
  step.note(
    "Values are bound, and each item has its own transaction. Numbers and times in rows are as Hookline reads them.",
  );
  const input = reports ? step.filled(given) : given;
  const [rows, ...rest] = forEachItem(
    step,
    input,
    (site) => {
      const sql = new Text(joined(new Statement(step, dialect, site).write(operation)));
      return query(step, dialect, { query: sql, write: reads ? undefined : true }, { list: sure(`${step.id}.rows`) });
    },
    { whole: reports },
  ) as [Stream];
  if (!reports || step.onError === "output")
    return reports ? refuse("It writes, and has an output for errors.") : [rows, ...rest];
  const success = record([["success", literal(true)]]);
  const packing = step.packing([rows]);
  const list = helper("or", packing.packAll(rows), packing.pack({ json: success, paired: new Map() }));
  return [packing.stream(rows, list, false)];
}

export const postgres: Converter = (step, input) => convert(step, input, "postgres");
export const mySql: Converter = (step, input) => convert(step, input, "mysql");
