import { capitalize, mapValues } from "lodash-es";
import { PanelRight } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCan, useSession } from "../../../editor/account/session";
import { Faults } from "../../../editor/fields/controls";
import { useSetting } from "../../../editor/fields/setting";
import { useEditor } from "../../../editor/store/store";
import { Button, IconButton } from "../../../ui/button";
import { Hint, Segmented } from "../../../ui/input";
import { familyOf } from "../definition";
import { EXPLORE } from "../explore/explore";
import { ExploreForm } from "./explore-form";
import { MongoForm } from "./mongo-form";
import { RedisForm } from "./redis-form";
import { SqlForm } from "./sql-form";
import { ACTION_SETTINGS, type Database } from "./use-database";
import { useTables } from "./use-tables";

const useBrowsing = create(persist(() => ({ browsing: true }), { name: "schema-browser" }));

function FixedForm({ database }: { database: Database }): ReactNode {
  const { type, action, change } = database;
  const [config] = useSetting([]);
  const schema = useTables(database);
  const edits = useCan("editor");
  // The connection's own fault says why a cluster has no tables to show.
  const isRefused = useSession().inCluster && type === "sqlite";
  const browsing = useBrowsing((state) => state.browsing) && edits && !isRefused;
  if (!type) return null;
  const settings = database.settings ?? [];
  const stray = ACTION_SETTINGS.filter((name) => !settings.includes(name) && Object.hasOwn(config as object, name));

  function fields(): ReactNode {
    if (!type || !database.settings) return null;
    if (settings.length === 0) return <Hint>It gives a row for each table and view, with its columns.</Hint>;
    if (type === "redis") return <RedisForm settings={settings} />;
    if (type === "mongodb") return <MongoForm settings={settings} browsing={browsing} schema={schema} />;
    return <SqlForm type={type} browsing={browsing} schema={schema} />;
  }

  return (
    <div className="-my-1 flex flex-1 flex-col gap-2.5">
      <div className="flex shrink-0 items-center justify-between gap-2 overflow-x-auto">
        <Segmented
          label="Action"
          options={mapValues(familyOf(type).actions, (_, name) => capitalize(name))}
          value={action}
          onChange={(next) => change({ action: next })}
        />
        {type !== "redis" && settings.length > 0 && !isRefused && (
          <IconButton
            label={`${browsing ? "Hide" : "Show"} the ${type === "mongodb" ? "collections" : "tables"}`}
            icon={PanelRight}
            onClick={() => useBrowsing.setState({ browsing: !browsing })}
          />
        )}
      </div>
      <Faults paths={["action", ...stray].map((name) => [name])} />
      {database.settings && stray.length > 0 && (
        <Button small className="self-start" onClick={() => change({})}>
          Remove {stray.join(", ")}
        </Button>
      )}
      {fields()}
    </div>
  );
}

/** What the node does in its database. */
export function ActionForm({ database }: { database: Database }): ReactNode {
  const { type, action, change } = database;
  const isTool = useEditor(({ flow }) => flow.kind === "tool");
  const fixedAction = useRef("");
  if (!type) return <Hint>Choose a database above.</Hint>;
  if (!isTool) return <FixedForm database={database} />;
  const explores = action === EXPLORE;
  return (
    <>
      <Segmented
        label="Who writes the query"
        options={{ fixed: "Fixed query", [EXPLORE]: "Let the caller explore" }}
        value={explores ? EXPLORE : "fixed"}
        onChange={(choice) => {
          if (!explores) fixedAction.current = action;
          change({ action: choice === EXPLORE ? EXPLORE : fixedAction.current });
        }}
      />
      {explores ? <ExploreForm type={type} change={change} /> : <FixedForm database={database} />}
    </>
  );
}
