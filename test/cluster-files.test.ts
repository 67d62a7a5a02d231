import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { PostgresFiles } from "../src/store/postgres/files";
import { openPostgresStore } from "../src/store/postgres/store";
import { missingDatabase } from "./support/databases";
import { get, makeFlow } from "./support/flows";
import { storedFiles } from "./support/kept";
import { ask, postgresForFile } from "./support/postgres";
import { API_KEY } from "./support/product";
import { productForFile } from "./support/suite";

const { product, upstream } = productForFile();
const { newCluster } = postgresForFile();
const PNG = { headers: { "content-type": "image/png" } };

test.skipIf(missingDatabase("postgres"))("files are shared by a cluster's servers, and any removes them", async () => {
  const api = await upstream(() => ({ ...PNG, body: Buffer.from("picture") }));
  const out = { type: "respond", config: { body: { type: "file", content: "<<api.body>>" } } };
  const flows = [
    makeFlow("cached", { api: get(api.url, { cache: 600 }), out }),
    makeFlow("waits", {
      said: { type: "respond", config: {} },
      hold: { type: "wait", config: { callback: true } },
    }),
  ];
  const env = await newCluster();
  const one = await product.serve(flows, { env });
  const other = await product.serve([], { env, data: one.data });
  const flowOf = async (name) =>
    (await ask(one.database, "select id, team_id from hookline.flows where name = $1", [name]))[0];

  const bytes = randomBytes(2 ** 20 + 1);
  const { id } = await one.call("waits", bytes, PNG);
  const [fileId] = await storedFiles(one);
  const response = await fetch(`${other.url}/api/runs/${id}/files/${fileId}`, {
    headers: { authorization: `Bearer ${API_KEY}` },
  });
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
  await other.api.flows.delete.mutate({ id: (await flowOf("waits")).id });
  expect([await storedFiles(one), await ask(one.database, "select from hookline.runs")]).toEqual([[], []]);

  const fetched = async () => {
    const answer = await one.call("cached");
    await answer.run();
    return [answer.text, api.seen.length];
  };
  expect([await fetched(), await fetched()]).toEqual([
    ["picture", 1],
    ["picture", 1],
  ]);
  // Done from here, since the cluster may give its pruning to the server that has the cache.
  const store = await openPostgresStore(one.database, console.error);
  onTestFinished(store.close);
  const cached = await flowOf("cached");
  const { files } = await store.retention.deleteOfFlow(cached.team_id, cached.id, 9);
  await new PostgresFiles(store.postgres).remove(files.map((file) => file.id));
  expect(await fetched()).toEqual(["picture", 2]);
});
