import { memoize } from "lodash-es";
import { escapeMarkup } from "../template/encode";

/** A shorter piece of base64 would match by chance. */
const SHORTEST_FRAGMENT = 8;

function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  // Inside a longer text, as in Basic auth, a secret can start at any of three offsets. The characters at its two ends
  // also depend on its neighbours, and are left off.
  const fragments = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString("base64")
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  const forms = [bytes.toString("base64"), ...fragments.filter(({ length }) => length >= SHORTEST_FRAGMENT)];
  return forms.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")]);
}

/** The usual ways in which a secret is written in a request or a reply. */
export function spellingsOf(secret: string): string[] {
  const formEncoded = new URLSearchParams({ "": secret }).toString().slice(1);
  const encoded = [formEncoded, formEncoded.replaceAll("+", "%20"), JSON.stringify(secret).slice(1, -1)];
  // A secret that is a whole URL is sent, and shown, in normal form. What matters is what follows its host.
  const tail = /^https?:\/\/[^/?]+\/?(\S{8,})/i.exec(secret.trim().split("#", 1)[0] ?? "")?.slice(1) ?? [];
  const asHeader = Buffer.from(secret).toString("latin1");
  return [
    ...new Set([
      secret,
      secret.trim() || secret,
      // As lines of a log.
      secret.trim().replace(/\r\n?/g, "\n") || secret,
      ...encoded,
      escapeMarkup(secret),
      secret.toLowerCase(),
      secret.replaceAll(" ", "+"),
      asHeader,
      ...tail,
      ...base64Forms(secret),
    ]),
  ];
}

/** What JSON's short escapes stand for. */
const SHORT: Record<string, string> = { '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** The letters of the short escapes whose characters are in `spellings`. */
export function marksIn(spellings: string[]): string {
  const all = spellings.join("");
  return Object.keys(SHORT)
    .filter((mark) => mark !== "\\" && all.includes(SHORT[mark] as string))
    .join("");
}

/**
 * Finds the escapes whose undoing could bring a secret to light: those that may give one of its characters, a further
 * escape, or the line break before the ellipsis of one that was cut short. Most JSON has only others, such as `\"`.
 */
export const escapesThatHide = memoize(
  (marks: string): RegExp => new RegExp(String.raw`%[0-9a-fA-F]{2}|\\(?:[u\\${marks}]|n…)`),
);

const JSON_ESCAPE = String.raw`\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])`;
/** An escape, and what follows it that a JSON string may hold, so that the parser undoes many at a call. */
const ESCAPED_RUN = new RegExp(String.raw`${JSON_ESCAPE}(?:[^"\\\x00-\x1f]{1,200}|${JSON_ESCAPE}){0,1000}`, "g");

/** Ways to undo one layer of escapes, in whatever mix they were used. */
export const UNESCAPES: ((text: string) => string)[] = [
  (text) => text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString()),
  (text) => text.replace(ESCAPED_RUN, (run) => JSON.parse(`"${run}"`)),
];
