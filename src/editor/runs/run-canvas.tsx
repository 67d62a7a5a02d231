import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { FlowFile } from "../../flow/file";
import { Empty, Failure, Loading } from "../../ui/states";
import { useSession } from "../account/session";
import { explain, refusalOf, trpc } from "../api";
import { Canvas } from "../canvas/canvas";
import { Panel } from "../panel/panel";
import { tellingNode } from "../status-bar";
import { watchRun } from "../store/draft";
import { createEditorStore, EditorContext, type ShownRun } from "../store/store";
import { RunHeader } from "./run-header";
import { Timeline } from "./timeline";
import { updateRow } from "./use-runs";

function Replay({ flow, run, namesFlow }: { flow: FlowFile; run: ShownRun; namesFlow: boolean }): ReactNode {
  const [editor] = useState(() => {
    const store = createEditorStore(flow, { maxNodes: Number.POSITIVE_INFINITY }, true);
    const node = tellingNode(run);
    store.setState({ run, opened: { node } });
    if (node && run.error?.turn) store.getState().showStep(node, run.error.turn);
    return store;
  });
  useEffect(() => editor.setState({ run }), [editor, run]);
  useEffect(() => updateRow(run), [run]);
  const { inCluster } = useSession();
  const { status, queued, error } = run;
  return (
    <EditorContext value={editor}>
      <div className="flex min-w-0 flex-1 flex-col">
        <RunHeader run={run} namesFlow={namesFlow} />
        {queued && (
          <p className="border-b bg-warn-soft px-4 py-2 text-warn text-xs">
            It starts when its turn comes, behind earlier runs of its flow or its chat
            {inCluster && ", and when a server or worker has room"}.
          </p>
        )}
        {status === "failed" && error && !error.node && (
          <p className="border-b bg-bad-soft px-4 py-2 text-bad text-xs">{error.message}</p>
        )}
        <Canvas />
        <Timeline run={run} />
      </div>
      <Panel />
    </EditorContext>
  );
}

/** One run, on the flow as it was when the run started. */
export function RunCanvas({ id, namesFlow }: { id: string; namesFlow: boolean }): ReactNode {
  const flow = useQuery({ ...trpc.runs.flow.queryOptions({ id }), staleTime: Number.POSITIVE_INFINITY });
  const [run, setRun] = useState<ShownRun>();
  const [fault, setFault] = useState<unknown>();
  useEffect(() => watchRun(id, { onChange: setRun, onError: setFault }), [id]);

  if (flow.data && run) return <Replay flow={flow.data} run={run} namesFlow={namesFlow} />;
  const error = flow.error ?? fault;
  if (refusalOf(error) === "NOT_FOUND") {
    return (
      <Empty icon={SearchX} title="There is no such run">
        It may have been deleted, with its flow or because of its age.
      </Empty>
    );
  }
  return error ? (
    <Failure title="The run could not be loaded" message={explain(error)} onRetry={() => location.reload()} />
  ) : (
    <Loading what="the run" />
  );
}
