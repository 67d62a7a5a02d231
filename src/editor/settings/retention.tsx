import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { formatSize, plural } from "../../ui/format";
import { useSession } from "../account/session";
import { explain, trpc } from "../api";
import { Card, EmptyRow } from "./parts";

function Rule({
  name,
  detail,
  variable,
  children,
}: {
  name: string;
  detail: string;
  variable: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_12rem_13rem] items-center gap-4 px-4 py-2.5 text-xs max-md:grid-cols-1">
      <div>
        <p className="font-medium">{name}</p>
        <p className="text-muted">{detail}</p>
      </div>
      <div className="tabular-nums">{children}</div>
      <code className="text-2xs text-muted md:text-right">{variable}</code>
    </li>
  );
}

export function Retention(): ReactNode {
  const { data, error } = useQuery(trpc.insights.retention.queryOptions());
  const { inCluster } = useSession();
  const used = data?.used && data.used.database + data.used.files;
  return (
    <Card
      title="Retention"
      lead={`Old runs are deleted automatically. Unfinished runs never are. To change a limit, set its variable and restart ${inCluster ? "every server and worker" : "the server"}.`}
    >
      {data ? (
        <>
          <Rule name="Finished runs" detail="Counted from when the run ended" variable="HOOKLINE_KEEP_DAYS">
            Kept for {plural(data.days, "day")}
          </Rule>
          <Rule
            name="Failed live runs"
            detail="One may be the only copy of an event, so the size limit never removes it"
            variable="HOOKLINE_KEEP_FAILED_DAYS"
          >
            Kept for {plural(data.failedDays, "day")}
          </Rule>
          <Rule
            name="Total size"
            detail={`${inCluster ? "The runs and their" : "The database and the runs'"} files, of all teams. Above the limit, the oldest runs go first`}
            variable="HOOKLINE_KEEP_MB"
          >
            {used === undefined ? "Up to" : `${formatSize(used)} of`} {formatSize(data.maxBytes)}
            {used !== undefined && (
              <span aria-hidden="true" className="mt-1 block h-1.5 overflow-hidden rounded-full bg-subtle">
                <span
                  className="block h-full min-w-1 max-w-full bg-accent"
                  style={{ width: `${(100 * used) / data.maxBytes}%` }}
                />
              </span>
            )}
          </Rule>
        </>
      ) : (
        <EmptyRow>{error ? explain(error) : "Loading…"}</EmptyRow>
      )}
    </Card>
  );
}
