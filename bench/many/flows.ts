import { commands } from "./commands";
import { largeFlows } from "./large-flows";
import { manyFlows } from "./many-flows";

export async function flows(): Promise<void> {
  await largeFlows();
  await manyFlows();
  await commands();
}
