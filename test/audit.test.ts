import Papa from "papaparse";
import { expect, test } from "vitest";
import { apiRouter } from "../src/server/api/router";
import { makeFlow, script, values } from "./support/flows";
import { signInOwner } from "./support/owner";
import { API_KEY } from "./support/product";
import { productForFile } from "./support/suite";

const { product } = productForFile();
const files = [makeFlow("from_file", { one: values({ n: 1 }) })];
let server = await product.serve(files);
const owner = await signInOwner(server);
const list = async (filter = {}, api = server.api) => (await api.audit.list.query(filter)).entries;
const told = async (filter) =>
  (await list(filter)).map(({ actor, action, kind, name }) => `${actor} ${action} ${kind} ${name}`).reverse();
const download = (query, key = API_KEY) =>
  fetch(`${server.url}/api/audit/export?${query}`, { headers: { authorization: `Bearer ${key}` } });

test("it tells a flow's life, and outlives the flow and a crash", async () => {
  const { api } = owner;
  const flow = makeFlow("billing", { fail: script("function main() { throw new Error('run data'); }") });
  const { id } = await api.flows.create.mutate({ flow });
  for (const [i, name] of ["billing", "bill", "bills"].entries())
    await api.flows.save.mutate({ id, revision: i + 1, flow: { ...flow, name } });
  await server.api.flows.save.mutate({ id, revision: 4, flow: { ...flow, name: "bills" } });
  await expect(api.flows.publish.mutate({ id, revision: 1 })).rejects.toThrow();
  await api.flows.publish.mutate({ id, revision: 5 });
  const { runId } = await api.runs.test.mutate({ id, revision: 5, request: { body: '"run data"' } });
  await server.ended(runId);
  await api.runs.retry.mutate({ id: runId });
  await api.versions.rollback.mutate({ id, version: 1 });
  await api.flows.unpublish.mutate({ id });
  await api.flows.delete.mutate({ id });
  server = await server.restart(files);

  expect(await told({ subject: id })).toEqual([
    "Owner created flow billing",
    "Owner changed flow bills",
    "API key changed flow bills",
    ...["published", "tested", "retried", "rolled back", "unpublished", "deleted"].map(
      (did) => `Owner ${did} flow bills`,
    ),
  ]);
  expect(await list({ actor: owner.email, action: "changed" })).toMatchObject([{ times: 3, formerly: "billing" }]);
  expect(await list({ action: "tested" })).toMatchObject([{ run: runId }]);
  expect(await told({ subject: "from_file" })).toEqual(["serve --flows published flow from_file"]);
  expect(await list({ text: "run data" })).toEqual([]);
});

test("it names credentials, and holds none of their values", async () => {
  const secret = { name: "CRM_KEY", value: "s3cret-value-1", hosts: ["crm.test"], replace: true };
  for (const _ of [1, 2]) await server.api.credentials.putSecret.mutate(secret);
  await server.api.credentials.delete.mutate({ kind: "secret", name: "CRM_KEY" });
  expect(await told({ kind: "secret" })).toEqual(
    ["created", "changed", "deleted"].map((did) => `API key ${did} secret CRM_KEY`),
  );
  expect(await (await download("format=json")).text()).not.toContain(secret.value);
});

test("it is for the team's admins, and an export is safe in a spreadsheet", async () => {
  const { key: editor } = await server.api.keys.create.mutate({ name: '=1+1,"x"', role: "editor" });
  const api = server.client({ authorization: `Bearer ${editor}` });
  await api.flows.create.mutate({ flow: makeFlow("by_editor", {}) });
  await expect(list({}, api)).rejects.toThrow(/admin/);
  expect((await download("", editor)).status).toBe(403);
  expect((await download("", "wrong")).status).toBe(401);
  for (const [query, fault] of Object.entries({
    "since=soon": /^since/,
    "until=2030": /^until: Give a time/,
    "format=xml": /^format/,
    "who=me": /who/,
  }))
    expect((await (await download(query)).json()).error.message).toMatch(fault);

  const csv = await download("subject=by_editor&since=2020-01-01");
  expect(csv.headers.get("content-disposition")).toMatch(/^attachment; filename="audit-main-[\d-]+\.csv"$/);
  expect(Papa.parse(await csv.text(), { header: true, skipEmptyLines: true }).data).toMatchObject([
    { actor: `'=1+1,"x" (API key)`, action: "created", kind: "flow", name: "by_editor" },
  ]);
  expect(await (await download("format=json&until=2020-01-01")).json()).toEqual([]);
  expect((await told({ action: "exported" })).at(-1)).toBe("API key exported audit log main");

  const cli = (...args) => product.command(["audit", "--subject", "CRM_KEY", ...args], { HOOKLINE_URL: server.url });
  const [shown, json] = await Promise.all([cli("--limit", "2"), cli("--json")]);
  expect(shown.out).toMatch(/^TIME.*\n.*deleted +secret +CRM_KEY\n.*changed +secret +CRM_KEY\n$/);
  expect(JSON.parse(json.out).map(({ action }) => action)).toEqual(["deleted", "changed", "created"]);
});

/** Mutations that leave no entry, and why. */
const EXEMPT = {
  "account.setUp": "The team has nobody yet.",
  "credentials.connect": "The entry is made when the provider has sent the person back.",
  "databases.schema": "It only reads, as the editor needs it.",
  "expressions.evaluate": "It only reads, as the editor needs it.",
  "files.check": "It only reads.",
  "files.checkAll": "It only reads.",
  "imports.preview": "It only reads.",
  "invitations.show": "It only reads.",
  "mcp.review": "It only reads.",
  "mcp.tools": "It only reads, as the editor needs it.",
  "replay.test": "It reaches nothing, and the editor does it after every change.",
  "samples.stop": "It ends what samples.listen began.",
};
/** Mutations whose entry is made by something that they call. */
const DELEGATED = `credentials.putConnection credentials.putSecret databases.put examples.add imports.create
  invitations.accept invitations.create invitations.signUp mcp.put mcp.take teams.inviteOwner
  keys.create keys.revoke members.leave members.remove members.setRole runs.retry
  runs.retryAll tools.run tools.setDisabled tools.share tools.unshare`.split(/\s+/);

test("every mutation records what it did, or is exempt", () => {
  const silent = Object.entries(apiRouter._def.procedures).flatMap(([name, { _def }]) =>
    _def.type === "mutation" && !/\brecord\w*\)?\(/.test(String(_def.resolver)) ? name : [],
  );
  expect(silent.sort()).toEqual([...Object.keys(EXEMPT), ...DELEGATED].sort());
});
