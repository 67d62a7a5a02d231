import { useSearchParams } from "next/navigation";
import { RUN_STATUSES } from "../../engine/statuses";
import type { RunMode, RunStatus } from "../../engine/step";

export const PERIODS = { "1h": "Last hour", "24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days" };
export type Period = keyof typeof PERIODS;
export const HOURS: Record<Period, number> = { "1h": 1, "24h": 24, "7d": 7 * 24, "30d": 30 * 24 };
export const MAX_TEXT = 500;

export interface Filter {
  flowId?: string;
  status?: RunStatus;
  mode?: RunMode;
  version?: number;
  text?: string;
  /** `range` is the time between `since` and `until`. */
  time?: Period | "range";
  since?: number;
  until?: number;
}

/** All that the runs page shows is in its address, so that it can be linked to. */
export interface Address {
  view: "list" | "charts";
  run?: string;
  filter: Filter;
}

type Parameter = "view" | "run" | "flow" | "status" | "mode" | "version" | "text" | "time" | "since" | "until";
export type Changes = Partial<Record<Parameter, string>>;

export const NO_FILTER: Changes = {
  flow: "",
  status: "",
  mode: "",
  version: "",
  text: "",
  time: "",
  since: "",
  until: "",
};

/** What cannot be read is left out. `ownFlow` is the flow whose page this is. */
export function useAddress(ownFlow?: string): Address {
  const query = useSearchParams();
  const text = (name: Parameter): string | undefined => query.get(name) || undefined;
  const oneOf = <T extends string>(name: Parameter, known: readonly T[]): T | undefined =>
    known.find((each) => each === text(name));
  const date = (name: Parameter): number | undefined => Date.parse(text(name) ?? "") || undefined;
  const flowId = ownFlow ?? text("flow");
  const time = oneOf("time", [...(Object.keys(PERIODS) as Period[]), "range"]);
  return {
    view: text("view") === "charts" ? "charts" : "list",
    run: text("run"),
    filter: {
      flowId,
      status: oneOf("status", RUN_STATUSES),
      mode: oneOf("mode", ["live", "test"]),
      version: flowId && /^[1-9]\d{0,8}$/.test(text("version") ?? "") ? Number(text("version")) : undefined,
      text: text("text")?.slice(0, MAX_TEXT),
      time,
      ...(time === "range" && { since: date("since"), until: date("until") }),
    },
  };
}

/** An empty value takes its parameter out. */
export function changeAddress(
  changes: Partial<Record<string, string>>,
  how: "pushState" | "replaceState" = "pushState",
): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  history[how](null, "", url);
}

export function showRun(id: string): void {
  changeAddress({ run: id });
}

/** Opens a run of any flow. */
export function runHref(id: string): string {
  return `/runs?run=${id}`;
}

/** The filter as the server takes it. A period ends now. */
export function toQuery<Shown extends Pick<Filter, "time" | "since">>({ time, ...rest }: Shown): Omit<Shown, "time"> {
  return time && time !== "range" ? { ...rest, since: Date.now() - HOURS[time] * 3_600_000 } : rest;
}

export function isNarrowed({ flowId, time, ...rest }: Filter, ownFlow?: string): boolean {
  return flowId !== ownFlow || time !== undefined || Object.values(rest).some((value) => value !== undefined);
}
