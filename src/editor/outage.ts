const POLL_MS = 2000;

let watching = false;

const isUp = (): Promise<boolean> =>
  fetch("/healthz", { cache: "no-store" }).then(
    ({ ok }) => ok,
    () => false,
  );

/** If the server or its database is away now, calls `onBack` when both are back. One outage gets one call. */
export async function afterOutage(onBack: () => void): Promise<void> {
  if (watching) return;
  watching = true;
  let wasAway = false;
  while (!(await isUp())) {
    wasAway = true;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  watching = false;
  if (wasAway) onBack();
}
