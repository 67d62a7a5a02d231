import clsx from "clsx";
import { ChevronDown, CornerDownRight } from "lucide-react";
import Link from "next/link";
import { type CSSProperties, type ReactNode, useEffect, useMemo, useState } from "react";
import { isInner, isUnfinished, ownerOf, type StepStatus } from "../../engine/step";
import { stepKey } from "../../flow/scope";
import { formatDuration, plural } from "../../ui/format";
import { Segmented } from "../../ui/input";
import { LongList } from "../../ui/long-list";
import { Status } from "../status";
import { stepsWithin } from "../store/step-index";
import { type ShownRun, type ShownStep, stepOf, useEditor } from "../store/store";
import { runHref } from "./address";

const ROW = 24;
const VISIBLE = 8;
const BARS: Record<StepStatus, string> = {
  running: "bg-accent",
  waiting: "bg-warn",
  succeeded: "bg-good",
  failed: "bg-bad",
  cancelled: "bg-faint",
  skipped: "bg-faint",
};

/** The time that the bars are drawn across. */
interface Span {
  from: number;
  to: number;
}

export function stepName({ node, turn, task }: ShownStep): string {
  if (task) return task.title;
  return turn?.length ? `${node} · turn ${turn.map((index) => index + 1).join(".")}` : node;
}

function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

function Row({ step, place, span }: { step: ShownStep; place: CSSProperties; span: Span }): ReactNode {
  const { node, turn, task, status, at, child, inherited, pinned } = step;
  const showStep = useEditor((state) => state.showStep);
  const current = useEditor((state) => state.opened?.node === node && stepOf(state, node) === step);
  const reused = useEditor(({ run }) => !!run?.part?.alone);
  const ms = step.ms ?? (at !== undefined && status !== "succeeded" && status !== "failed" ? span.to - at : 0);
  const share = (time: number): string => `${(100 * Math.max(0, time)) / Math.max(1, span.to - span.from)}%`;
  return (
    <li style={place}>
      <button
        type="button"
        aria-current={current || undefined}
        onClick={() => showStep(ownerOf(node), turn)}
        className="grid size-full grid-cols-[minmax(0,10rem)_minmax(0,1fr)_4.5rem] items-center gap-3 pr-8 pl-4 text-left -outline-offset-2 hover:bg-subtle/60 aria-[current]:bg-subtle"
      >
        <span title={task && `${node}: ${task.title}`} className={clsx("flex min-w-0", task && "pl-5")}>
          <Status status={status}>
            <span className={clsx("truncate text-ink", !task && "font-mono")}>{stepName(step)}</span>
          </Status>
        </span>
        <span className="relative flex h-full items-center truncate pr-1 text-faint">
          {pinned
            ? "From its pin"
            : inherited
              ? reused
                ? "From an earlier run"
                : "From the earlier try"
              : at !== undefined && (
                  <span
                    className={clsx("h-2 min-w-1 shrink-0 rounded-xs", BARS[status])}
                    style={{ marginLeft: share(at - span.from), width: share(ms) }}
                  />
                )}
        </span>
        <span className="truncate text-right text-muted tabular-nums">{at !== undefined && formatDuration(ms)}</span>
      </button>
      {child && (
        <Link
          href={runHref(child)}
          prefetch={false}
          aria-label={`Open the run of ${stepName(step)}`}
          className="absolute top-0 right-1 p-[5px] text-accent"
        >
          <CornerDownRight className="size-3.5" />
        </Link>
      )}
    </li>
  );
}

export function Timeline({ run }: { run: ShownRun }): ReactNode {
  const [open, setOpen] = useState(true);
  const [only, setOnly] = useState<"all" | "failed">("all");
  const now = useNow(isUnfinished(run.status));
  const { all, failed, last } = useMemo(() => {
    const outer = run.steps
      .filter((step) => step.status !== "skipped" && !isInner(step))
      .sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
    const ran: ShownStep[] = [];
    for (const step of outer) ran.push(step, ...stepsWithin(run.steps, step));
    return {
      all: ran,
      failed: ran.filter(({ status }) => status === "failed"),
      last: ran.reduce((end, { at = 0, ms = 0 }) => Math.max(end, at + ms), 0),
    };
  }, [run.steps]);
  const from = Date.parse(run.startedAt);
  const span = { from, to: Math.max(last, run.ms === null ? now : from + run.ms) };
  return (
    <section aria-label="Timeline" className="shrink-0 border-t bg-surface">
      <div className="flex h-9 items-center gap-2 pr-2 text-xs">
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex h-full flex-1 items-center gap-1.5 pl-4 -outline-offset-2"
        >
          <ChevronDown className={clsx("size-3.5 text-faint", !open && "-rotate-90")} />
          <span className="font-medium">Timeline</span>
          <span className="text-muted">
            {plural(all.length, "step")} in {formatDuration(span.to - from)}
          </span>
        </button>
        {open && failed.length > 0 && all.length > VISIBLE && (
          <Segmented label="Steps" value={only} options={{ all: "All", failed: "Failed" }} onChange={setOnly} />
        )}
      </div>
      {open && (
        <LongList
          key={only}
          items={only === "all" ? all : failed}
          rowHeight={ROW}
          inView={VISIBLE}
          className="border-t text-2xs"
          style={{ maxHeight: (VISIBLE + 0.5) * ROW }}
        >
          {(step, place) => <Row key={stepKey(step.node, step.turn)} step={step} place={place} span={span} />}
        </LongList>
      )}
    </section>
  );
}
