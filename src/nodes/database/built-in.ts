import type { FlowFile } from "../../flow/file";
import { getPath } from "../../value/path";

/** The ids of the nodes that use the team's built-in database, and are not switched off. */
export function builtInUsers({ nodes }: FlowFile): string[] {
  return nodes.flatMap(({ id, type, config, disabled }) =>
    type === "database" && !disabled && getPath(config, ["connection", "type"]) === "sqlite" ? id : [],
  );
}
