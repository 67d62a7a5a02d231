import { Replace } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { toast } from "sonner";
import { retype } from "../../flow/retype";
import { definitions } from "../../nodes/definitions";
import type { Offer } from "../../nodes/view";
import { offersOf, views } from "../../nodes/views";
import { Button } from "../../ui/button";
import { Hint } from "../../ui/input";
import { matching, Picker } from "../../ui/picker";
import { useSession } from "../account/session";
import { NodeIcon } from "../canvas/node-icon";
import { nodeOf, useEditor, useEditorStore, useIsTool } from "../store/store";

/** Nothing, unless the node is a placeholder. */
export function ReplacePlaceholder({ id }: { id: string }): ReactNode {
  const editor = useEditorStore();
  const isTool = useIsTool();
  const { inCluster } = useSession();
  const isPlaceholder = useEditor((state) => nodeOf(state, id)?.type === "placeholder");
  const button = useRef<HTMLButtonElement>(null);
  const [at, setAt] = useState<{ x: number; y: number }>();
  if (!isPlaceholder) return null;

  function replace(type: string, { config, focus }: Offer): void {
    editor.getState().edit((flow) => retype(flow, id, type, config));
    editor.getState().open({ node: id, field: focus && [...focus] });
    toast("Undo brings back the placeholder with its original settings.");
  }

  function choose(): void {
    const { left, bottom } = (button.current as HTMLElement).getBoundingClientRect();
    setAt({ x: left, y: bottom + 4 });
  }

  const choices = [...views]
    .filter(([type]) => (isTool ? definitions.get(type)?.main : !definitions.get(type)?.trigger))
    .flatMap(([type, view]) =>
      offersOf(view, inCluster).map((offer) => ({
        key: offer.title,
        icon: <NodeIcon type={type} config={offer.config} />,
        title: offer.title,
        detail: offer.description,
        onPick: () => replace(type, offer),
      })),
    );
  return (
    <div className={`flex shrink-0 items-center gap-3 px-4 ${isTool ? "" : "pt-3"}`}>
      <Button ref={button} small variant="primary" icon={Replace} onClick={choose}>
        Replace with…
      </Button>
      <Hint>{isTool ? "The tool keeps its name and its params." : "The new node keeps this one's id and edges."}</Hint>
      {at && (
        <Picker
          label="Replace with"
          at={at}
          empty="No node matches."
          choices={(search) => matching(choices, search)}
          onClose={() => {
            setAt(undefined);
            button.current?.focus();
          }}
        />
      )}
    </div>
  );
}
