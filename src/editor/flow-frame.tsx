"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { isBuiltin } from "../flow/tool-name";
import { Failure, Loading } from "../ui/states";
import { useCan, useSession } from "./account/session";
import { api, explain, type Outputs, refusalOf, trpc } from "./api";
import { NotFound } from "./fallbacks";
import { FLOW_ADDRESS } from "./flow-address";
import { ConflictBar } from "./header/conflict-bar";
import { FlowHeader } from "./header/flow-header";
import { Autosave } from "./store/autosave";
import { type Draft, DraftContext, watchRun } from "./store/draft";
import { underToolName } from "./store/renamed-run";
import { createEditorStore, EditorContext, type ShownRun } from "./store/store";

/** The saves of editors that were left. A flow is loaded only after its own, or it would open out of date. */
const leaving = new Map<string, Promise<unknown>>();

/** Values from the last test feed the help beside the fields, also after a reload. */
async function showLastTest(draft: Draft): Promise<void> {
  const [last] = (await api.runs.list.query({ flowId: draft.id, mode: "test", limit: 1 })).runs;
  if (!last) return;
  const { editor } = draft;
  const tested = editor.getState().flow.kind === "tool" && (await api.runs.flow.query({ id: last.id }));
  const onChange = (run: ShownRun): void =>
    editor.setState(({ flow }) => ({ run: tested ? underToolName(run, tested, flow) : run }));
  // Another run may have been put on the canvas meanwhile.
  draft.stopWatching ??= watchRun(last.id, { onChange, onError: () => undefined });
}

function OpenFlow({ stored, children }: { stored: Outputs["flows"]["get"]; children: ReactNode }): ReactNode {
  const { secrets, connections, databases, mcpServers, maxNodes, inCluster, user } = useSession();
  const options = useMemo(
    () => ({
      secrets,
      connections: connections.map(({ name }) => name),
      databases,
      mcpServers: mcpServers.map(({ name }) => name),
      maxNodes,
      inCluster,
    }),
    [secrets, connections, databases, mcpServers, maxNodes, inCluster],
  );
  // A draft that was loaded for a viewer has masks in it, so it stays read-only whatever their role becomes.
  const [edits] = useState(useCan("editor") && !isBuiltin(stored.name));
  const [draft] = useState((): Draft => {
    const editor = createEditorStore(stored.draft, options, !edits);
    if (stored.draft.nodes.length === 1) editor.getState().open({ node: stored.draft.nodes[0]?.id });
    return { id: stored.id, editor, autosave: new Autosave(stored.id, stored.revision, editor) };
  });

  useEffect(() => draft.editor.getState().recheck(options), [draft, options]);

  // The settings link to each node that uses a secret.
  useEffect(() => {
    const node = new URLSearchParams(location.search).get("node");
    if (node) draft.editor.getState().open({ node });
  }, [draft]);

  const email = user?.email ?? "";
  useEffect(() => {
    if (!edits) return;
    const stop = draft.autosave.start(email);
    return () => void leaving.set(draft.id, stop());
  }, [draft, email, edits]);

  useEffect(() => {
    const { id, autosave } = draft;
    const warn = (event: BeforeUnloadEvent): void => {
      if (autosave.state.getState().status === "saved") return;
      autosave.keep();
      autosave.settled();
      event.preventDefault();
    };
    const guardLinks = (event: MouseEvent): void => {
      const link = (event.target as Element).closest("a");
      const leaves = link && !link.target && !link.download && !link.pathname.startsWith(`/flows/${id}`);
      const unsaved = !["saved", "saving"].includes(autosave.state.getState().status);
      if (!leaves || !unsaved || confirm("Your edits are not saved. Leave anyway?")) return;
      event.preventDefault();
      event.stopPropagation();
    };
    const keep = (): void => void autosave.keep();
    // A hidden tab may be ended with no further event.
    document.addEventListener("visibilitychange", keep);
    addEventListener("click", guardLinks, true);
    addEventListener("beforeunload", warn);
    showLastTest(draft).catch(() => undefined);
    return () => {
      document.removeEventListener("visibilitychange", keep);
      removeEventListener("click", guardLinks, true);
      removeEventListener("beforeunload", warn);
      draft.stopWatching?.();
    };
  }, [draft]);

  return (
    <DraftContext value={draft}>
      <EditorContext value={draft.editor}>
        <FlowHeader />
        <ConflictBar />
        <main className="flex min-h-0 flex-1">{children}</main>
      </EditorContext>
    </DraftContext>
  );
}

/** What a flow's pages share: its draft, which is saved as it changes, and its header. */
export function FlowFrame({ children }: { children: ReactNode }): ReactNode {
  const [, id = ""] = FLOW_ADDRESS.exec(usePathname()) ?? [];
  const { data, error, refetch } = useQuery({
    queryKey: trpc.flows.get.queryKey({ id }),
    queryFn: () => Promise.resolve(leaving.get(id)).then(() => api.flows.get.query({ id })),
    gcTime: 0,
  });
  if (data) {
    return (
      <OpenFlow key={id} stored={data}>
        {children}
      </OpenFlow>
    );
  }
  if (refusalOf(error) === "NOT_FOUND") return <NotFound />;
  return error ? (
    <Failure title="The flow could not be loaded" message={explain(error)} onRetry={refetch} />
  ) : (
    <Loading what="the flow" />
  );
}
