"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { createContext, type ReactNode, use, useEffect, useMemo } from "react";
import { isAtLeast, type Role } from "../../store/accounts";
import { Button } from "../../ui/button";
import { Empty, Failure, Loading } from "../../ui/states";
import { api, explain, type Outputs, queryClient, refusalOf, trpc } from "../api";
import { chooseTeam, linkedTo, shownTeam } from "./tab-team";

export type Session = Outputs["account"]["me"] &
  Outputs["credentials"]["list"] & { teams: Outputs["account"]["teams"] };

const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return use(SessionContext) as Session;
}

/** Whether the person has at least this role in the team that the tab shows. */
export function useCan(role: Role): boolean {
  return isAtLeast(useSession().role, role);
}

/** Shows its children only to someone who has at least the role `least`. */
export function Only({ least, children }: { least: Role; children: ReactNode }): ReactNode {
  return useCan(least) ? children : null;
}

/** The server's address, as others would type it. */
export function publicOrigin({ isPublic, baseUrl }: Session): string {
  return isPublic ? baseUrl : location.origin;
}

/** Where callers reach the flow called `name`. */
export function hookUrl(session: Session, name: string): string {
  return `${publicOrigin(session)}/hooks/${session.team}/${name}`;
}

export function refreshAccount(): Promise<void> {
  return queryClient.invalidateQueries(trpc.account.pathFilter());
}

export function refreshCredentials(): Promise<void> {
  return queryClient.invalidateQueries(trpc.credentials.pathFilter());
}

export async function callAuth(path: "sign-in/email" | "sign-out", body: object): Promise<void> {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/auth/${path}`, request).catch(() => undefined);
  if (!response) throw new Error("The server cannot be reached. Check that it is running.");
  if (response.ok) return;
  const answer = await response.json().catch(() => undefined);
  throw new Error(answer?.error?.message ?? `The server answered ${response.status}.`);
}

export async function signOut(): Promise<void> {
  await callAuth("sign-out", {});
  location.replace("/sign-in");
}

async function loadTeams(): Promise<Session["teams"]> {
  const teams = await api.account.teams.query(linkedTo());
  chooseTeam(teams);
  return teams;
}

/** Shows its children to someone who is signed in, in one of their teams, and sends anyone else to sign in. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const mine = useQuery({ queryKey: trpc.account.teams.queryKey(), queryFn: loadTeams });
  const teams = mine.data;
  const enabled = !!teams && shownTeam() !== "";
  const me = useQuery(trpc.account.me.queryOptions(undefined, { enabled }));
  const stored = useQuery(trpc.credentials.list.queryOptions(undefined, { enabled }));
  const data = useMemo(
    () => teams && me.data && stored.data && { ...me.data, ...stored.data, teams },
    [teams, me.data, stored.data],
  );
  const error = mine.error ?? me.error ?? stored.error;
  const stranger = !data && refusalOf(error) === "UNAUTHORIZED";
  useEffect(() => {
    const here = location.pathname + location.search;
    if (stranger) location.replace(here === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(here)}`);
  }, [stranger]);
  if (teams && !teams.some(({ slug }) => slug === shownTeam())) return <Outside hasOthers={teams.length > 0} />;
  if (data) return <SessionContext value={data}>{children}</SessionContext>;
  if (error && !stranger)
    return <Failure title="Hookline could not load" message={explain(error)} onRetry={() => location.reload()} />;
  return <Loading what="Hookline" />;
}

/** For someone who has left, or was removed from, the team that the tab showed. */
function Outside({ hasOthers }: { hasOthers: boolean }): ReactNode {
  const leave = useMutation({ mutationFn: signOut });
  const action = hasOthers ? (
    <Button onClick={() => location.assign("/")}>Open another team</Button>
  ) : (
    <Button onClick={() => leave.mutate()}>Sign out</Button>
  );
  return (
    <main className="m-auto">
      <Empty icon={Users} title={hasOthers ? "You are no longer in this team" : "You are in no team"} action={action}>
        To join, ask one of the team's admins for an invitation link.
      </Empty>
    </main>
  );
}
