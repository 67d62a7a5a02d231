import { CircleHelp } from "lucide-react";
import type { ValueObject } from "../value/value";
import { view as agent } from "./agent/form";
import { view as branch } from "./branch/form";
import { view as builtin } from "./builtin/form";
import { view as call } from "./call/form";
import { view as code } from "./code/form";
import { view as convert } from "./convert/form";
import { view as database } from "./database/form";
import { view as http } from "./http/form";
import { view as loop } from "./loop/form";
import { view as mcp } from "./mcp/form";
import { view as placeholder } from "./placeholder/form";
import { view as respond } from "./respond/form";
import { view as result } from "./result/form";
import { view as schedule } from "./schedule/form";
import { view as set } from "./set/form";
import type { NodeView, Offer } from "./view";
import { view as wait } from "./wait/form";
import { view as webhook } from "./webhook/form";

export const views: ReadonlyMap<string, NodeView> = new Map(
  Object.entries({
    http,
    database,
    respond,
    code,
    set,
    convert,
    branch,
    loop,
    wait,
    call,
    mcp,
    agent,
    webhook,
    schedule,
  }),
);

/** What no palette offers: the nodes that only tools have, and the one that only an import makes. */
const UNOFFERED: ReadonlyMap<string, NodeView> = new Map(Object.entries({ result, builtin, placeholder }));

export function offersOf({ offers }: NodeView, inCluster: boolean): Offer[] {
  return inCluster ? offers.map((offer) => ({ ...offer, ...offer.inCluster })) : offers;
}

export function viewOf(type: string): NodeView | undefined {
  return views.get(type) ?? UNOFFERED.get(type);
}

/** The name and the icon of a node, whose type may be unknown. */
export function lookOf(type: string, config: ValueObject = {}): Pick<Offer, "title" | "icon"> {
  const view = viewOf(type);
  return view?.offerOf?.(config) ?? view?.offers[0] ?? { title: type, icon: CircleHelp };
}
