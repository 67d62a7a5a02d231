import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { createTRPCClient, httpLink, httpSubscriptionLink, isTRPCClientError, splitLink } from "@trpc/client";
import type { inferRouterOutputs } from "@trpc/server";
import { createTRPCOptionsProxy } from "@trpc/tanstack-react-query";
import { toast } from "sonner";
import { TEAM_HEADER } from "../server/accounts/team-choice";
import type { ApiRouter } from "../server/api/router";
import { messageOf } from "../value/error";
import { transformer } from "../value/transformer";
import { inTeam, shownTeam } from "./account/tab-team";
import { afterOutage } from "./outage";

export type Outputs = inferRouterOutputs<ApiRouter>;

/** The server's reason for refusing a call, such as `CONFLICT`. There is none if the server was not reached. */
export function refusalOf(error: unknown): string | undefined {
  return isTRPCClientError<ApiRouter>(error) ? error.data?.code : undefined;
}

function isUnreached(error: unknown): boolean {
  return isTRPCClientError(error) && !refusalOf(error);
}

export function explain(error: unknown): string {
  return isUnreached(error) ? "The server cannot be reached. Check that it is running." : messageOf(error);
}

const link = { url: "/api/trpc", transformer };
export const api = createTRPCClient<ApiRouter>({
  links: [
    splitLink({
      condition: ({ type }) => type === "subscription",
      true: httpSubscriptionLink({ ...link, url: () => inTeam(link.url) }),
      false: httpLink({ ...link, headers: () => ({ [TEAM_HEADER]: shownTeam() }) }),
    }),
  ],
});

function suggestsOutage(error: unknown): boolean {
  return isUnreached(error) || refusalOf(error) === "SERVICE_UNAVAILABLE";
}

function loadAgain(): void {
  void queryClient.refetchQueries({ type: "active", predicate: ({ state }) => suggestsOutage(state.error) });
}

export const queryClient: QueryClient = new QueryClient({
  // The server is often this very machine, so the browser's idea of being offline says nothing.
  defaultOptions: {
    queries: { networkMode: "always", retry: (count, error) => count < 1 && !refusalOf(error) },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: (error) => suggestsOutage(error) && afterOutage(loadAgain) }),
  mutationCache: new MutationCache({
    onError(error, _input, _context, mutation) {
      if (!mutation.meta?.showsError) toast.error(explain(error));
    },
  }),
});

export const trpc = createTRPCOptionsProxy<ApiRouter>({ client: api, queryClient });
