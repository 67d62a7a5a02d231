import { range } from "lodash-es";
import { expect, test } from "vitest";
import { Lexicon } from "./lexicon";
import { covered } from "./spans";

function masked(entries, text) {
  const lexicon = new Lexicon();
  for (const each of entries) lexicon.add(each);
  return covered(text, lexicon.spansIn(text));
}

test("it masks what a search for each entry would, where entries start alike and overlap", () => {
  const word = (n, length) => ((n * 2654435761) % 3 ** length).toString(3).padStart(length, "0");
  for (const seed of range(1, 200)) {
    const entries = range(25).map((i) => word(seed * 31 + i, 4 + (i % 5)));
    const text = range(20)
      .map((i) => word(seed * 77 + i, 9))
      .join("");
    const spans = range(text.length).flatMap((at) =>
      entries.filter((each) => text.startsWith(each, at)).map((each) => [at, at + each.length]),
    );
    expect(masked(entries, text)).toBe(covered(text, spans));
  }
});

test("a long entry gets one mask, wherever it is cut short", () => {
  const long = range(1000, 1100).join("-");
  expect(masked([long], `a ${long} b`)).toBe("a ******** b");
  for (const end of range(12, long.length)) expect(masked([long], `a ${long.slice(0, end)}…`)).toBe("a ********…");
  expect(masked([long], `${long.slice(0, 11)}… ${long.slice(0, 40)}`)).not.toContain("*");
});
