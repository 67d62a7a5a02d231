import { expect, test } from "vitest";
import { get, makeFlow, script } from "../../../test/support/flows";
import { hidingTyped } from "../../flow/credentials/hide";
import { atOnce } from "../../value/work";
import { createEditorStore } from "./store";

const problemsOf = (flow, readOnly) => createEditorStore(flow, {}, readOnly).getState().compiled.problems;

test("a viewer is shown the flow's own problems, and none that a mask makes", () => {
  const whole = makeFlow("a", {
    send: get("https://h.test/?shop=<<shop>>"),
    work: script("function main() { return 1234567890123456; }"),
    broken: get("https://h.test/<<nowhere.x>>"),
  });
  whole.nodes[0].config.params = [{ name: "shop", type: "number", default: 123456789 }];
  const { flow } = atOnce(hidingTyped(whole));
  expect(problemsOf(flow, false).map(({ node }) => node)).toEqual(["start", "work", "broken"]);
  expect(problemsOf(flow, true)).toEqual(problemsOf(whole, false));
});
