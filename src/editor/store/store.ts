import { isEqual } from "lodash-es";
import { createContext, use } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { RunView, StepView } from "../../engine/view";
import { type Compiled, type CompileOptions, compileFlow } from "../../flow/compile";
import type { Renaming } from "../../flow/declarations";
import type { FlowFile, FlowNode } from "../../flow/file";
import type { Problem } from "../../flow/problem";
import { isAmbiguous, rename } from "../../flow/rename";
import { withToolIds } from "../../flow/tool";
import type { Span } from "../../template/parse";
import type { Path } from "../../value/path";
import { withPositions } from "../canvas/layout";
import { withoutMaskProblems } from "./masked";
import { afterRenaming } from "./renamed-run";
import { findStep } from "./step-index";
import { loopsOf, shownTurn } from "./turns";

/** What the panel shows: a node, or the flow's own settings. */
export interface Opened {
  node?: string;
  /** A setting to bring into view. A new array asks again. */
  field?: Path;
  /** The place in its text. */
  span?: Span;
}

/** A step, and the run that it is from. After one node was run alone, the others' are from earlier runs. */
export type ShownStep = StepView & {
  run: string;
  /** The id that its node had in that run, if it was renamed since. */
  former?: string;
};
export type ShownRun = Omit<RunView, "steps"> & { steps: ShownStep[] };

/** One flow on a canvas: the draft, or the version that a past run used. */
export interface EditorState {
  flow: FlowFile;
  compiled: Compiled;
  readOnly: boolean;
  opened?: Opened;
  /** The run whose steps show on the canvas. */
  run?: ShownRun;
  /** For each loop, the index of the turn whose steps show. */
  turns: Record<string, number>;
  showsProblems: boolean;
  undone: FlowFile[];
  done: FlowFile[];
  /** Edits with the same `group` that follow each other closely are undone together. */
  edit(change: (flow: FlowFile) => FlowFile, group?: string): void;
  /** Changes a name and all references to it, as one edit. If it cannot, it gives the reason. */
  rename(renaming: Renaming): string | undefined;
  /** Follows a field's own undo. If that brought an earlier flow back, the steps since then count as undone. */
  foldUndone(): void;
  /** Replaces the flow and forgets its history. */
  load(flow: FlowFile): void;
  /** Checks the flow again, as after a secret was added. */
  recheck(options: CompileOptions): void;
  undo(): void;
  redo(): void;
  open(opened: Opened | undefined): void;
  reveal(problem: Pick<Problem, "node" | "field" | "span">): void;
  showTurn(loop: string, index: number): void;
  /** Opens a node, in the given turn of each loop that it is in. */
  showStep(node: string, turn?: number[]): void;
}

export type EditorStore = StoreApi<EditorState>;

const GROUP_MS = 1000;
const HISTORY = 200;
/** How many steps one undo inside a field can span. */
const FOLDED = 20;

export function createEditorStore(first: FlowFile, given: CompileOptions, readOnly = false): EditorStore {
  let options = given;
  let compiled: Compiled | undefined;
  const showing = (flow: FlowFile): Pick<EditorState, "flow" | "compiled"> => {
    compiled = compileFlow(flow, options, compiled);
    return { flow, compiled: readOnly ? withoutMaskProblems(compiled, flow) : compiled };
  };
  /** By the flow that each gave, so that the run on show can follow an undo. */
  const renamings = new WeakMap<FlowFile, Renaming>();
  let last: { group?: string; at: number } = { at: 0 };

  return createStore<EditorState>((set, get) => {
    const travel = (from: "done" | "undone", to: "done" | "undone"): void => {
      const state = get();
      const flow = state[from].at(-1);
      last = { at: 0 };
      if (!flow) return;
      const made = renamings.get(from === "done" ? state.flow : flow);
      const renaming = made && from === "done" ? { ...made, from: made.to, to: made.from } : made;
      const shown = renaming && afterRenaming(state, renaming);
      set({ ...showing(flow), ...shown, [from]: state[from].slice(0, -1), [to]: [...state[to], state.flow] });
    };
    return {
      ...showing(withPositions(first)),
      readOnly,
      turns: {},
      showsProblems: false,
      done: [],
      undone: [],
      edit(change, group) {
        const { flow, done } = get();
        const changed = readOnly ? flow : withToolIds(change(flow));
        if (changed === flow) return;
        const joins = group !== undefined && group === last.group && Date.now() - last.at < GROUP_MS;
        last = { group, at: Date.now() };
        set({ ...showing(changed), done: joins ? done : [...done.slice(-HISTORY), flow], undone: [] });
      },
      rename(renaming) {
        const before = get();
        const { flow, fault } = rename(before.flow, renaming);
        if (fault || readOnly) return fault;
        before.edit(() => flow);
        if (isAmbiguous(before.flow, renaming)) return undefined;
        renamings.set(flow, renaming);
        set(afterRenaming(before, renaming));
        return undefined;
      },
      foldUndone() {
        const { flow, done } = get();
        const at = done.findLastIndex((each, i) => i >= done.length - FOLDED && isEqual(each, flow));
        const same = done[at];
        if (!same) return;
        last = { at: 0 };
        set({ ...showing(same), done: done.slice(0, at), undone: done.slice(at + 1).reverse() });
      },
      load: (flow) => set({ ...showing(withPositions(flow)), done: [], undone: [] }),
      recheck(next) {
        options = next;
        set(showing(get().flow));
      },
      undo: () => travel("done", "undone"),
      redo: () => travel("undone", "done"),
      open: (opened) => set({ opened }),
      reveal: ({ node, field, span }) => set({ opened: { node, field: [...field], span } }),
      showTurn: (loop, index) => set({ turns: { ...get().turns, [loop]: index } }),
      showStep(node, turn = []) {
        const turns = { ...get().turns };
        for (const [depth, loop] of loopsOf(get(), node).slice(0, turn.length).entries())
          turns[loop] = turn[depth] as number;
        set({ opened: { node }, turns });
      },
    };
  });
}

export const EditorContext = createContext<EditorStore | undefined>(undefined);

export function useEditorStore(): EditorStore {
  return use(EditorContext) as EditorStore;
}

export function useEditor<T>(select: (state: EditorState) => T): T {
  return useStore(useEditorStore(), select);
}

export function useIsTool(): boolean {
  return useEditor(({ flow }) => flow.kind === "tool");
}

const nodesById = new WeakMap<FlowNode[], Map<string | undefined, FlowNode>>();

/** Every card asks this at every edit, so it must not search. */
export function nodeOf({ flow: { nodes } }: EditorState, id: string | undefined): FlowNode | undefined {
  if (!nodesById.has(nodes)) nodesById.set(nodes, new Map(nodes.toReversed().map((node) => [node.id, node])));
  return nodesById.get(nodes)?.get(id);
}

/** A node's step in the turn that is on show. */
export function stepOf(state: Pick<EditorState, "compiled" | "run" | "turns">, id: string): ShownStep | undefined {
  return state.run && findStep(state.run.steps, id, shownTurn(state, loopsOf(state, id)));
}
