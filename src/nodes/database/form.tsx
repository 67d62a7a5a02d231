import { Database } from "lucide-react";
import type { ReactNode } from "react";
import { NumberSetting } from "../../editor/fields/controls";
import { FormTabs, InputsSection } from "../../editor/fields/form-tabs";
import { OutputsTable } from "../../editor/fields/outputs-table";
import { toText } from "../../value/json";
import { getPath } from "../../value/path";
import { getOwn } from "../../value/value";
import { condense } from "../message/summary";
import type { NodeView } from "../view";
import { EXPLORE } from "./explore/explore";
import { ActionForm } from "./panel/action-form";
import { ConnectionBar } from "./panel/connection-bar";
import { InlineForm } from "./panel/inline-form";
import { DatabaseOutcome } from "./panel/outcome";
import { ACTION_SETTINGS, useDatabase } from "./panel/use-database";
import { showCommand } from "./panel/words";
import { TYPE_TITLES } from "./server-forms";
import { DEFAULT_MAX_ROWS } from "./target";

function More(): ReactNode {
  return (
    <>
      <div className="grid shrink-0 grid-cols-3 gap-3">
        <NumberSetting
          path={["maxRows"]}
          label="Most rows"
          standard={DEFAULT_MAX_ROWS}
          hint="More rows fail the node. At most 1,000."
        />
        <NumberSetting path={["limit"]} label="Limit" standard="None" hint="Rows past it are cut off instead." />
        <NumberSetting path={["timeout"]} label="Timeout" standard={15} hint="In seconds. At most 120." />
      </div>
      <InputsSection />
    </>
  );
}

function Form(): ReactNode {
  const database = useDatabase();
  const explores = database.action === EXPLORE;
  const limits = ["maxRows", "limit", "timeout"];
  const connection = {
    label: "Connection",
    settings: ["connection"],
    count: false,
    content: <InlineForm database={database} />,
  };
  return (
    <>
      <ConnectionBar database={database} />
      <FormTabs
        tabs={[
          {
            label: "Query",
            settings: ["action", "type", ...ACTION_SETTINGS, ...(explores ? limits : [])],
            count: false,
            content: <ActionForm database={database} />,
          },
          ...(database.inline ? [connection] : []),
          ...(explores
            ? []
            : [
                { label: "Outputs", settings: ["outputs"], content: <OutputsTable /> },
                { label: "More", settings: [...limits, "inputs"], content: <More /> },
              ]),
        ]}
      />
    </>
  );
}

export const view: NodeView = {
  offers: [
    {
      title: "Database",
      description: "Query the built-in database, PostgreSQL, MySQL, Redis or MongoDB",
      keywords: "db sqlite mariadb table rows select insert",
      icon: Database,
      id: "db",
      config: { connection: { type: "sqlite" } },
      focus: ["query"],
      inCluster: { description: "Query PostgreSQL, MySQL, Redis or MongoDB", config: {}, focus: undefined },
    },
  ],
  summary({ connection, action, query, command, key, pattern, collection }) {
    const tag =
      typeof connection === "string" ? connection : getOwn<string>(TYPE_TITLES, toText(getPath(connection, ["type"])));
    const subject = toText(collection ?? key ?? pattern);
    // All of a query on one line says more than its first line, which is often only "select".
    const statement = toText(query).replace(/^\s*--.*$/gm, "") || showCommand(command);
    const text = statement || `${toText(action) || (subject && "find")} ${subject}`;
    return { tag, text: condense(text) || "No query yet" };
  },
  Form,
  Outcome: DatabaseOutcome,
};
