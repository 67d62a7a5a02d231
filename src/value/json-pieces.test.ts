import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonText } from "../../test/support/unit-flows";
import { parseJson, stringifyJson } from "./json";
import { jsonPieces, parsingJson } from "./json-pieces";
import { atOnce } from "./work";

const piece = fc.integer({ min: 1, max: 30 });
const texts = fc.array(jsonText, { maxLength: 4 }).map((all) => `{"a":[${all}], "1":${all[0] ?? 0} ,"a" : [ ${all} ]}`);

function told(read) {
  try {
    return stringifyJson(read());
  } catch (error) {
    return error.message;
  }
}

function expectSame(text, maxDepth, length) {
  expect(told(() => atOnce(parsingJson(text, maxDepth, length)))).toBe(told(() => parseJson(text, maxDepth)));
}

test("JSON that is read or written in pieces is what it is whole", () => {
  fc.assert(
    fc.property(texts, piece, (text, length) => {
      expectSame(text, undefined, length);
      const value = [parseJson(text), undefined, { absent: undefined, text }];
      expect([...jsonPieces(value, length * 5)].join("")).toBe(stringifyJson(value));
    }),
  );
});

test("a fault, or too much depth, is refused in the same words", () => {
  const slip = fc.constantFrom(...',[]{}":1 ', "", "[1,2,3]");
  fc.assert(
    fc.property(texts, piece, fc.nat(), fc.nat(1), slip, fc.nat(5), (text, length, place, cut, put, depth) => {
      const at = place % (text.length + 1);
      expectSame(text.slice(0, at) + put + text.slice(at + cut), depth + 1, length);
    }),
    { numRuns: 1000 },
  );
  for (const text of ["[1,2,3, ]", "[  ,1,2]", "[1,2,3}", "{[1,2,3]:4}", "[[1,2,3][1,2,3]]", "[1,2,3],4", "[1,2,3]]"])
    expectSame(text, undefined, 1);
});

test("a long list or object is read with pauses and written in short pieces, however deep it lies", () => {
  const rows = Array.from({ length: 1000 }, (_, n) => [`key${n}`, { n, text: '],"' }]);
  const text = `{"__proto__":${JSON.stringify({ list: rows, object: Object.fromEntries(rows) })}} `;
  const reading = parsingJson(text, 5, 1000);
  let [pauses, next] = [0, reading.next()];
  for (; !next.done; pauses++) next = reading.next();
  const pieces = [...jsonPieces(next.value, 1000)];
  expect(pauses).toBeGreaterThan(50);
  expect(pieces.join("")).toBe(text.trim());
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(2000);
});
