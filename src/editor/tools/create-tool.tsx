import { useMutation } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { FORMAT, NAME, type ToolFile } from "../../flow/file";
import { LANGUAGES } from "../../nodes/code/panel/languages";
import { Button } from "../../ui/button";
import { Dialog, DialogActions } from "../../ui/dialog";
import { useSession } from "../account/session";
import { explain, trpc } from "../api";
import { NameField } from "../home/name-field";
import { ConnectMcpDialog } from "../mcp/connect-dialog";
import { kindOf } from "./kinds";
import { refreshTools } from "./library";

interface Start {
  icon: LucideIcon;
  title: string;
  description: string;
  /** What the draft starts as. An MCP server's tools come from the server instead. */
  file?: Pick<ToolFile, "params" | "node">;
  /** In place of `file`, in a cluster. */
  clusterFile?: Start["file"];
}

const STARTS: [Start, ...Start[]] = [
  {
    ...kindOf("http"),
    description: "A request to any API",
    file: { node: { type: "http", config: {} } },
  },
  {
    ...kindOf("code"),
    description: "JavaScript or Python, run in a sandbox",
    file: {
      params: [{ name: "name", type: "string", default: "world" }],
      node: { type: "code", config: { language: "javascript", source: LANGUAGES.javascript.starter(["name"]) } },
    },
  },
  {
    ...kindOf("database"),
    description: "A fixed query, or read-only exploring",
    file: { node: { type: "database", config: { connection: { type: "sqlite" } } } },
    clusterFile: { node: { type: "database", config: {} } },
  },
  { ...kindOf("mcp"), title: "MCP server", description: "Take in the tools of a server" },
];

export function CreateToolDialog({ onClose }: { onClose(): void }): ReactNode {
  const router = useRouter();
  const { inCluster } = useSession();
  const [chosen, setChosen] = useState(STARTS[0]);
  const [name, setName] = useState("");
  const [connecting, setConnecting] = useState(false);
  const create = useMutation(
    trpc.flows.create.mutationOptions({
      meta: { showsError: true },
      onSuccess: ({ id }) => router.push(`/flows/${id}`),
    }),
  );
  if (connecting) return <ConnectMcpDialog onAdded={refreshTools} onClose={onClose} />;
  const file = (inCluster && chosen.clusterFile) || chosen.file;
  return (
    <Dialog
      wide
      title="Create a tool"
      description="Define a call once, and use it from any flow or agent."
      onClose={onClose}
    >
      <form
        className="flex flex-col gap-5"
        onSubmit={(event) => {
          event.preventDefault();
          if (file) create.mutate({ flow: { format: FORMAT, kind: "tool", name, ...file } });
          else setConnecting(true);
        }}
      >
        <fieldset aria-label="Kind" className="grid grid-cols-2 gap-2">
          {STARTS.map((start) => (
            <label
              key={start.title}
              className="relative flex gap-3 rounded-lg border p-3 outline-accent hover:border-edge has-checked:border-accent has-checked:bg-accent-soft has-focus-visible:outline-2"
            >
              <input
                type="radio"
                name="kind"
                checked={start === chosen}
                onChange={() => setChosen(start)}
                className="absolute inset-0 size-full cursor-pointer opacity-0"
              />
              <start.icon className="mt-0.5 text-muted" />
              <span>
                <span className="block font-medium">{start.title}</span>
                <span className="text-muted text-xs">{start.description}</span>
              </span>
            </label>
          ))}
        </fieldset>
        {file && (
          <NameField
            value={name}
            placeholder="lookup_order"
            hint="What flows and agents call it by. You can change it later."
            refusal={create.error ? explain(create.error) : undefined}
            onChange={(typed) => {
              setName(typed);
              create.reset();
            }}
          />
        )}
        <DialogActions onCancel={onClose}>
          <Button
            type="submit"
            variant="primary"
            disabled={file && !NAME.test(name)}
            busy={create.isPending || create.isSuccess}
          >
            {file ? "Create tool" : "Connect a server…"}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
