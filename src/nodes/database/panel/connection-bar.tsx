import { Pencil } from "lucide-react";
import { Switch } from "radix-ui";
import { type ReactNode, use, useId, useState } from "react";
import { useSession } from "../../../editor/account/session";
import { Faults } from "../../../editor/fields/controls";
import { SendButton } from "../../../editor/fields/send-button";
import { useNodeId, useSetting } from "../../../editor/fields/setting";
import { DatabaseDialog, type DatabaseInfo } from "../../../editor/settings/database-dialog";
import { useEditor } from "../../../editor/store/store";
import { IconButton, Tip } from "../../../ui/button";
import { Select } from "../../../ui/input";
import { Locked } from "../../../ui/locked";
import { toText } from "../../../value/json";
import { EXPLORE } from "../explore/explore";
import { TYPE_TITLES } from "../server-forms";
import type { Database } from "./use-database";

// No stored connection's name has a space.
const [BUILT_IN, INLINE, NEW] = ["built in", "in this node", "a new one"];

function WriteSwitch(): ReactNode {
  const [write, setWrite] = useSetting(["write"]);
  const id = useId();
  return (
    <Tip text={write === true ? "This node may change data, also in a test" : "This node can only read"}>
      <div className="flex shrink-0 items-center gap-1.5 px-1">
        <Switch.Root
          id={id}
          disabled={use(Locked)}
          checked={write === true}
          onCheckedChange={(checked) => setWrite(checked || undefined)}
          className="h-4 w-7 rounded-full bg-edge p-0.5 transition-colors aria-checked:bg-accent-solid"
        >
          <Switch.Thumb className="block size-3 rounded-full bg-white shadow-card transition-transform data-[state=checked]:translate-x-3" />
        </Switch.Root>
        <label htmlFor={id} className="cursor-pointer font-medium text-xs">
          Write
        </label>
      </div>
    </Tip>
  );
}

/** Which database, whether it may be changed, and Send. */
export function ConnectionBar({
  database: { connection, type, inline, action, change },
}: {
  database: Database;
}): ReactNode {
  const id = useNodeId() as string;
  const { databases, inCluster } = useSession();
  const reveal = useEditor((state) => state.reveal);
  const [dialog, setDialog] = useState<{ existing?: DatabaseInfo }>();
  const stored = databases.find(({ name }) => name === connection);
  const options: Record<string, string> = {
    ...(connection === undefined && { "": "Choose a database…" }),
    ...((!inCluster || type === "sqlite") && { [BUILT_IN]: "Built-in database" }),
    ...Object.fromEntries(databases.map((each) => [each.name, `${each.name} · ${TYPE_TITLES[each.type]}`])),
    [INLINE]: "A connection in this node",
    [NEW]: "Add a database…",
  };

  function choose(choice: string): void {
    if (choice === NEW) setDialog({});
    else if (choice === BUILT_IN) change({ connection: { type: "sqlite" } });
    else if (choice !== INLINE) change({ connection: choice });
    else {
      change({ connection: { type: type && type !== "sqlite" ? type : "postgres" } });
      reveal({ node: id, field: ["connection", "host"] });
    }
  }

  return (
    <div className="flex shrink-0 flex-col gap-1.5 px-4 pt-3 pb-1">
      <div className="flex items-center gap-2">
        <Select
          aria-label="Connection"
          options={options}
          value={inline ? INLINE : type === "sqlite" ? BUILT_IN : toText(connection)}
          onChange={choose}
          className="min-w-0 flex-1"
        />
        {stored && (
          <IconButton
            label={`Edit ${stored.name}`}
            icon={Pencil}
            className="-mx-1"
            onClick={() => setDialog({ existing: stored })}
          />
        )}
        {action !== EXPLORE && <WriteSwitch />}
        <SendButton />
      </div>
      <Faults paths={inline ? [["write"]] : [["connection"], ["write"]]} />
      {dialog && (
        <DatabaseDialog
          {...dialog}
          onSaved={(name, saved) => change({ connection: name }, saved)}
          onClose={() => setDialog(undefined)}
        />
      )}
    </div>
  );
}
