import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonText } from "../../test/support/unit-flows";
import { parseJson } from "../value/json";
import { MASK } from "../value/mask";
import { Masker } from "./masker";

// Every encoding below but base64 leaves these letters alone, so finding them means that the secret got through.
const CORE = "Zq7Kx9Wv";
const odd = fc.string({ unit: fc.constantFrom(..."aB3 +/=&~*!'\"\\<é€"), maxLength: 4 });
const secrets = fc.tuple(odd, odd).map(([before, after]) => `${before}${CORE}${after}`);
const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

test.each([
  ["as it is", (secret) => secret],
  ["percent-encoded", encodeURIComponent],
  ["percent-encoded in lower case", (secret) => encodeURIComponent(secret).replace(/%../g, (hex) => hex.toLowerCase())],
  ["percent-encoded twice", (secret) => encodeURIComponent(encodeURIComponent(secret))],
  ["in a whole URL", encodeURI],
  ["in a form", (secret) => new URLSearchParams({ key: secret }).toString()],
  ["in a form that leaves other marks bare", (secret) => encodeURIComponent(secret).replaceAll("%20", "+")],
  ["in JSON", JSON.stringify],
  ["in JSON in JSON", (secret) => JSON.stringify(JSON.stringify(secret))],
  ["in JSON with every escape", (secret) => secret.replace(/\W/g, escapeUnit)],
])("a secret is masked %s", (_, spell) => {
  fc.assert(
    fc.property(secrets, (secret) => {
      expect(new Masker([secret]).text(`before ${spell(secret)} after`)).not.toContain(CORE);
    }),
  );
});

test.each([
  ["base64", String],
  ["base64url", String],
  ["base64", encodeURIComponent],
])("a secret is masked at any offset in %s, through %o", (encoding, wrap) => {
  fc.assert(
    fc.property(secrets, fc.string(), fc.string(), (secret, before, after) => {
      const masked = new Masker([secret]).text(wrap(Buffer.from(before + secret + after).toString(encoding)));
      expect(masked).toContain(MASK);
      const left = decodeURIComponent(masked).split(MASK);
      const decoded = left.flatMap((part) => [0, 1, 2, 3].map((skip) => Buffer.from(part.slice(skip), "base64")));
      expect(decoded.join()).not.toContain(CORE);
    }),
  );
});

test("each of many secrets is found at any place in a text, whatever its length", () => {
  const many = fc.array(fc.stringMatching(/^[A-Z]{3,30}$/), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(many, fc.nat(30), fc.nat(30), (all, before, after) => {
      const masker = new Masker(all);
      for (const secret of all)
        expect(masker.text(".".repeat(before) + secret + ".".repeat(after))).not.toContain(secret);
    }),
  );
});

test("a secret that is the whole text is masked, also where a longer one is added to it", () => {
  const masker = new Masker(["abc"]).with([CORE]);
  expect(["abc", "ab", CORE].map((text) => masker.text(text) === text)).toEqual([false, true, false]);
});

test("JSON text is cleared only if its value has nothing to mask", () => {
  const masker = new Masker([`${CORE}/\n${CORE}`]).with(["other-secret"]);
  expect(masker.clears('{"a":"a \\"quoted\\" word\\t, 20% off"}')).toBe(true);
  for (const spelt of ["\\/\\n", "\\u002f\\u000a", "%2F%0a", "\\\\/\\\\n"]) {
    const json = `["${CORE}${spelt}${CORE}"]`;
    expect(masker.clears(json)).toBe(false);
    expect(masker.text(json)).not.toContain(CORE);
  }
  expect(new Masker(["100000000"]).clears("[1e8]")).toBe(false);
});

test("a masker tells which of its secrets a text holds, however they are escaped", () => {
  const all = [`${CORE}/one&two`, "", `${CORE}/one&three`, "short", "absent-from-the-text"];
  const text = `short ${encodeURIComponent(encodeURIComponent(all[0]))}`;
  expect(new Masker(all).foundIn(text)).toEqual([all[0], "short"]);
});

test("a stray percent sign elsewhere in the text does not get a secret through", () => {
  expect(new Masker([`€${CORE}/`]).text(`100% €${CORE}%2F`)).not.toContain(CORE);
});

test("keys and numbers are masked too, in a copy", () => {
  const data = { list: [{ [`a-${CORE}`]: CORE }], pin: 12345678, fine: 1 };
  const masked = new Masker([CORE, "12345678"]).value(data);
  expect(masked).toEqual({ list: [{ [`a-${MASK}`]: MASK }], pin: MASK, fine: 1 });
  expect(data).toEqual({ list: [{ [`a-${CORE}`]: CORE }], pin: 12345678, fine: 1 });
});

test("data with no secret in it is given back itself", () => {
  const masker = new Masker([CORE, ""]);
  fc.assert(fc.property(jsonText.map(parseJson), (value) => void expect(masker.value(value)).toBe(value)));
});

test("a masker that knows more masks the longest secret first, and leaves its parent as it was", () => {
  const team = new Masker([CORE]);
  const text = `${CORE}-and-more ${CORE}`;
  expect(team.with([`${CORE}-and-more`]).text(text)).toBe(`${MASK} ${MASK}`);
  expect(team.text(text)).toBe(`${MASK}-and-more ${MASK}`);
});
