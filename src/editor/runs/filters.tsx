import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { RUN_STATUSES } from "../../engine/statuses";
import { Button } from "../../ui/button";
import { Input, Select } from "../../ui/input";
import { SearchInput } from "../../ui/search-input";
import { trpc } from "../api";
import { STATUSES } from "../status";
import { useLiveVersion } from "../versions/history";
import { type Changes, changeAddress, type Filter, isNarrowed, MAX_TEXT, NO_FILTER, PERIODS } from "./address";

const TYPING_MS = 300;
const STATUS_OPTIONS = {
  "": "Any status",
  ...Object.fromEntries(RUN_STATUSES.map((status) => [status, STATUSES[status].label])),
};

/** The open run is closed, so that the newest match takes its place. */
export function narrow(changes: Changes): void {
  changeAddress({ ...changes, run: "" }, "replaceState");
}

interface Narrowing {
  narrow(changes: Changes): void;
}

export function TextSearch({ label, text, narrow }: Narrowing & { label: string; text: string }): ReactNode {
  const [typed, setTyped] = useState<string>();
  if (typed === text) setTyped(undefined);
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => narrow({ text: typed }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed, narrow]);
  return (
    <SearchInput
      aria-label={label}
      placeholder={label}
      maxLength={MAX_TEXT}
      value={typed ?? text}
      onChange={(event) => setTyped(event.target.value)}
      // At once, since a later change of the address would undo a link that was clicked meanwhile.
      onBlur={() => typed !== undefined && narrow({ text: typed })}
      className="w-52"
    />
  );
}

function Moment({
  label,
  name,
  time,
  narrow,
}: Narrowing & { label: string; name: "since" | "until"; time?: number }): ReactNode {
  const local = time && new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  return (
    <span className="w-48">
      <Input
        type="datetime-local"
        aria-label={label}
        max="9999-12-31T23:59"
        defaultValue={local}
        onChange={({ target: { value } }) => narrow({ [name]: new Date(value).toJSON() ?? "" })}
      />
    </span>
  );
}

export function TimeChoice({
  filter,
  narrow,
}: Narrowing & { filter: Pick<Filter, "time" | "since" | "until"> }): ReactNode {
  const { time = "", since, until } = filter;
  return (
    <>
      <Select
        aria-label="Time"
        value={time}
        options={{ "": "Any time", ...PERIODS, range: "Between…" }}
        onChange={(to) => narrow({ time: to, since: "", until: "" })}
      />
      {time === "range" && (
        <>
          <Moment label="From" name="since" time={since} narrow={narrow} />
          <Moment label="Until" name="until" time={until} narrow={narrow} />
        </>
      )}
    </>
  );
}

export function FlowChoice({ flowId }: { flowId?: string }): ReactNode {
  const flows = useQuery(trpc.flows.list.queryOptions({ kind: "all" })).data ?? [];
  const named = flows
    .toSorted((a, b) => a.kind.localeCompare(b.kind) || a.name.localeCompare(b.name))
    .map(({ id, kind, name }) => [id, kind === "tool" ? `Tool: ${name}` : name]);
  return (
    <Select<string>
      aria-label="Flow"
      className="w-36"
      value={flowId ?? ""}
      options={{ "": "All flows", ...Object.fromEntries(named) }}
      onChange={(flow) => narrow({ flow, version: "" })}
    />
  );
}

function VersionChoice({ flowId, version }: { flowId: string; version?: number }): ReactNode {
  const latest = useQuery(trpc.runs.list.queryOptions({ flowId, mode: "live" })).data?.runs ?? [];
  const live = useLiveVersion(flowId);
  // An unpublished flow has no live version, but its runs tell how far it came.
  const last = Math.max(live ?? 0, ...latest.map((run) => run.version ?? 0));
  const names = Array.from({ length: last }, (_, i) => `v${last - i}`);
  return (
    <Select
      aria-label="Version"
      value={version ? `v${version}` : "Any version"}
      options={["Any version", ...names]}
      onChange={(name) => narrow({ version: names.includes(name) ? name.slice(1) : "" })}
    />
  );
}

export function Filters({ filter, ownFlow }: { filter: Filter; ownFlow?: string }): ReactNode {
  const { flowId, status = "", mode = "", text = "", version } = filter;
  return (
    <>
      <TextSearch label="Search the data" text={text} narrow={narrow} />
      {!ownFlow && <FlowChoice flowId={flowId} />}
      <Select<string>
        aria-label="Status"
        value={status}
        options={STATUS_OPTIONS}
        onChange={(to) => narrow({ status: to })}
      />
      <Select
        aria-label="Mode"
        value={mode}
        options={{ "": "Live and tests", live: "Live", test: "Tests" }}
        onChange={(to) => narrow({ mode: to })}
      />
      {flowId && <VersionChoice flowId={flowId} version={version} />}
      <TimeChoice filter={filter} narrow={narrow} />
      {isNarrowed(filter, ownFlow) && (
        <Button variant="ghost" onClick={() => narrow(NO_FILTER)}>
          Clear
        </Button>
      )}
    </>
  );
}
