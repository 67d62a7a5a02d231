import { vi } from "vitest";

export const ACCOUNT = { name: "Owner", email: "owner@example.com", password: "a long password" };

const cookiesOf = (response) => response.headers.getSetCookie().map((line) => line.split(";", 1)[0]);

export async function signIn(server, { email, password }) {
  const response = await fetch(`${server.url}/api/auth/sign-in/email`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: server.url },
    body: JSON.stringify({ email, password }),
  });
  if (!response.ok) throw new Error(`Signing in gave ${response.status}.`);
  const cookie = cookiesOf(response).join("; ");
  return { cookie, headers: { cookie }, api: server.client({ cookie }) };
}

/** Sets up the server's owner and signs them in. */
export async function signInOwner(server) {
  const [, token] = await vi.waitUntil(() => /token=(\w+)/.exec(server.output.out), 20_000);
  await server.client().account.setUp.mutate({ token, ...ACCOUNT });
  return { ...ACCOUNT, ...(await signIn(server, ACCOUNT)) };
}

/** Follows a provider's redirects as a browser would, and gives the first address that leaves the provider. */
export async function throughProvider(start) {
  const jar = new Map();
  let url = new URL(start);
  while (url.origin === new URL(start).origin) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: [...jar.values()].join("; ") } });
    for (const pair of cookiesOf(response)) jar.set(pair.split("=", 1)[0], pair);
    if (!response.headers.has("location")) throw new Error(`The provider stopped: ${await response.text()}`);
    url = new URL(response.headers.get("location"), url);
  }
  return url;
}
