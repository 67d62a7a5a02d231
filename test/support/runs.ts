import { expect } from "vitest";
import { runsOf } from "./suite";
import { gate } from "./upstream";

/** The run, once it has ended, even if it is queued or waiting now. */
export async function finished({ api }, id) {
  await expect.poll(async () => (await api.runs.get.query({ id })).ms).not.toBeNull();
  return api.runs.get.query({ id });
}

/** The run, once it has come to a wait. Its status does not tell, since a queued run shows as waiting too. */
export async function paused({ api }, id) {
  const show = () => api.runs.get.query({ id });
  await expect.poll(() => show().then(({ status, queued }) => (queued ? "queued" : status))).toBe("waiting");
  return show();
}

export const statusesOf = async (server, flow) => (await runsOf(server, flow)).map(({ status }) => status).reverse();

/** For an upstream that answers each path only once the test has opened it. */
export function gates() {
  const all = {};
  const of = (path) => (all[path] ??= gate());
  return {
    behave: ({ url }) => of(url).opened.then(() => ({ body: {} })),
    open: (...paths) => paths.map((path) => of(path).open()),
  };
}
