import type { ReactNode } from "react";
import { isTrigger, paramNames } from "../../flow/declarations";
import type { ToolCard } from "../../flow/tool-card";
import type { Offer } from "../../nodes/view";
import { offersOf, views } from "../../nodes/views";
import { matching, Picker } from "../../ui/picker";
import { useSession } from "../account/session";
import { toolChoices, useCallableTools } from "../tools/callable";
import { addNode, type Placement } from "./add-node";
import { focus, useBoard } from "./board";
import type { Point } from "./geometry";
import { NodeIcon } from "./node-icon";
import { switchTrigger } from "./switch-trigger";

export function Palette({ at, placement, onClose }: { at: Point; placement: Placement; onClose(): void }): ReactNode {
  const board = useBoard();
  const { editor } = board;
  const { inCluster } = useSession();
  const tools = useCallableTools();
  const trigger = editor.getState().flow.nodes.find(isTrigger);
  const offered = (type: string): boolean =>
    !isTrigger({ type }) || (!placement.edge && (trigger ? trigger.type !== type : !placement.from));

  function add(type: string, { id, config, focus: field }: Pick<Offer, "id" | "config" | "focus">): void {
    if (trigger && isTrigger({ type })) {
      switchTrigger(editor, trigger, type);
      return;
    }
    const node = addNode(editor, { id, type, config }, placement);
    focus(board, node);
    editor.getState().open({ node, field: field && [...field] });
  }

  function addTool({ name, params }: ToolCard): void {
    // A param of the flow with the same name is most likely the one that is meant.
    const known = paramNames(editor.getState().flow);
    const passed = params.filter((each) => known.includes(each.name));
    const args = Object.fromEntries(passed.map((each) => [each.name, `<<${each.name}>>`]));
    const first = params.find((each) => !known.includes(each.name));
    const id = name.slice(name.lastIndexOf("-") + 1);
    add("call", { id, config: { target: name, args }, focus: first && ["args", first.name] });
  }

  const choices = [...views]
    .filter(([type]) => offered(type))
    .flatMap(([type, view]) =>
      offersOf(view, inCluster).map((offer) => ({
        key: offer.title,
        icon: <NodeIcon type={type} config={offer.config} />,
        title: offer.title,
        detail: offer.description + (trigger && isTrigger({ type }) ? " instead" : ""),
        keywords: `${type} ${offer.keywords ?? ""}`,
        onPick: () => add(type, offer),
      })),
    );
  return (
    <Picker
      label="Add a node"
      at={at}
      empty="No node or tool matches."
      choices={(search) => [...matching(choices, search), ...toolChoices(tools?.values() ?? [], search, addTool)]}
      onClose={onClose}
    />
  );
}
