import { HooklineError } from "../../value/error";
import { type CoreOptions, createApp } from "../core";
import { openData, type Running, startWork } from "../work";
import { notedAddress } from "./address";

/** A process of a cluster that has no port. `onWait` is called if it has to wait for the cluster's first server. */
export async function startWorker(
  data: string,
  common: Omit<CoreOptions, "flows">,
  onWait: () => void,
): Promise<Running> {
  const options = { ...common, flows: () => [] };
  const { databaseUrl, publicUrl } = options.settings;
  if (!databaseUrl) {
    const fix = "Set HOOKLINE_DATABASE_URL and HOOKLINE_ENCRYPTION_KEY as on its servers.";
    throw new HooklineError("bad_request", `A worker belongs to a cluster. ${fix}`);
  }
  const folder = await openData(data, options);
  try {
    const app = await createApp(options, folder, publicUrl ?? (await notedAddress(folder.store, onWait)));
    const stop = await startWork(app, folder);
    return { app, close: () => stop() };
  } catch (error) {
    await folder.close();
    throw error;
  }
}
