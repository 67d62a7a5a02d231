import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Task } from "../engine/step";
import type { StepView } from "../engine/view";
import type { Path } from "../value/path";
import type { ValueObject } from "../value/value";

/** One way to add a node of a type. */
export interface Offer {
  title: string;
  description: string;
  /** What else people search for it by, such as its name in other products. */
  keywords?: string;
  icon: LucideIcon;
  /** The id that the node gets, with a number if it is taken. */
  id: string;
  config: ValueObject;
  /** The setting to start typing in. */
  focus?: Path;
  /** What is otherwise in a cluster. */
  inCluster?: Partial<Offer>;
}

/** How a node type looks in the editor. Its settings are given as typed, so they may be anything. */
export interface NodeView {
  offers: [Offer, ...Offer[]];
  /** Which of `offers` a node is shown as. The first, by default. */
  offerOf?(config: ValueObject): Offer;
  /** What its card says that it does: a short tag, and a line of text. */
  summary(config: ValueObject): { tag?: string; text: string };
  /** What a step of it is doing, in a few words, by the steps that are under way within it. */
  activity?(underWay: Task[]): string;
  /** In place of that line, where it takes more than the settings to say it. */
  Summary?: ComponentType<{ config: ValueObject }>;
  Form: ComponentType;
  /** What it would do with the last test's data. */
  Preview?: ComponentType;
  /** What a step of it has to say or to offer, above its output. */
  Outcome?: ComponentType<{ step: StepView }>;
}
