/** A body is stored as it was sent, within JSON, so the text is looked for in the ways that senders escape it. */
export function spellingsOf(text: string): string[] {
  const escaped = (each: string): string => JSON.stringify(each).slice(1, -1);
  const once = escaped(text);
  const ascii = once.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const inJson = [once, ascii].flatMap((each) => [each, each.replaceAll("/", "\\/")]);
  const inForm = [encodeURIComponent(text.toWellFormed()), new URLSearchParams({ "": text }).toString().slice(1)];
  return [...new Set([text, once, ...inJson.map(escaped), ...inForm])];
}
