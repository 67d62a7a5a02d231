import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { mergeInto } from "../../engine/step";
import type { RunView } from "../../engine/view";
import { reviveFiles } from "../../value/files";
import { api, type Outputs, trpc } from "../api";
import type { Autosave } from "./autosave";
import { type EditorStore, type ShownRun, type ShownStep, useEditorStore } from "./store";

/** The flow that is being edited. */
export interface Draft {
  id: string;
  editor: EditorStore;
  autosave: Autosave;
  /** Stops following the test that is on the canvas. */
  stopWatching?(): void;
}

export const DraftContext = createContext<Draft | undefined>(undefined);

export function useDraft(): Draft {
  return use(DraftContext) as Draft;
}

/** Whether the canvas shows the draft, rather than a run or a version. For a viewer, the draft is read-only too. */
export function useIsDraft(): boolean {
  return use(DraftContext)?.editor === useEditorStore();
}

/** What the server knows besides the draft: the live version and the token. */
export function useStoredFlow(): Outputs["flows"]["get"] {
  return useQuery({ ...trpc.flows.get.queryOptions({ id: useDraft().id }), refetchOnMount: false })
    .data as Outputs["flows"]["get"];
}

export function toShown(run: RunView): ShownRun {
  for (const step of run.steps) reviveFiles(step, step.files);
  return { ...run, steps: run.steps.map((step) => Object.assign(step, { run: run.id })) };
}

export interface RunWatcher {
  onChange(run: ShownRun): void;
  onError(error: unknown): void;
}

/** A run of more steps than this is redrawn a few times a second, not at each commit. */
const MANY_STEPS = 1000;
const REDRAW_MS = 300;

/** Follows a run to its end. Gives back a function that stops following it, which does not affect the run. */
export function watchRun(id: string, { onChange, onError }: RunWatcher): () => void {
  const steps = new Map<string, ShownStep>();
  let latest: ShownRun;
  let shown = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const show = (): void => {
    shown = steps.size;
    timer = undefined;
    onChange({ ...latest, steps: [...steps.values()] });
  };
  let stopped = false;
  // Events are taken in order, also while the steps of one are being fetched.
  let taken = Promise.resolve();
  const subscription = api.runs.watch.subscribe(
    { id },
    {
      onData({ data: { leftOut: commits, more, ...run } }) {
        const take = async (): Promise<void> => {
          const { steps: fresh } = commits ? await api.runs.get.query({ id, commits }) : run;
          if (stopped) return;
          latest = toShown({ ...run, steps: fresh });
          mergeInto(steps, latest.steps);
          if (more) return;
          if (shown < MANY_STEPS) show();
          else timer ??= setTimeout(show, REDRAW_MS);
        };
        taken = taken.then(take).catch(onError);
      },
      onError,
    },
  );
  return () => {
    stopped = true;
    clearTimeout(timer);
    subscription.unsubscribe();
  };
}
