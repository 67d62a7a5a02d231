import { expect, test } from "vitest";
import { ON_POSTGRES } from "./support/product";
import { productForFile } from "./support/suite";

const { product } = productForFile();
const server = await product.serve([], { env: { HOOKLINE_ALLOW_HOSTS: "" } });
const { api } = server;

async function headersFor(id) {
  return { authorization: `Bearer ${(await api.flows.get.query({ id })).token}` };
}

/** Adds and publishes an example, and gives the headers that open it. */
async function live(name) {
  const { id, published } = await api.examples.add.mutate({ name });
  expect((await api.flows.publish.mutate({ id, revision: 1 })).problems).toBeUndefined();
  return { published, headers: await headersFor(id) };
}

test("the CSV example answers with a row of the report for each row that it is sent", async () => {
  const { headers } = await live("csv_report");
  const send = (csv) => server.call("csv_report", csv, { headers: { ...headers, "content-type": "text/csv" } });
  const answer = await send("note;customer_id\r\na;007\r\nb;=1+1\r\n");
  expect(answer.text).toBe("customer_id,company,tier,problem\r\n007,Example Ltd,gold,\r\n'=1+1,Example Ltd,gold,");
  expect(answer.headers.get("content-type")).toBe("text/csv; charset=utf-8");
  expect((await send("id\n1")).text).toMatch(/\r\n,,,The lookup failed: missing_value$/);
  const broken = await send('customer_id\n"1');
  expect([broken.status, broken.json().error]).toEqual([400, expect.stringMatching(/line 2/)]);
});

test.skipIf(ON_POSTGRES)(
  "the appointment book is closed to strangers, and open to the example that calls it",
  async () => {
    const { id } = await api.examples.add.mutate({ name: "appointment_book" });
    expect((await server.call("appointment_book", { action: "get" })).status).toBe(404);
    const caller = await live("book_appointment");
    expect(caller.published).toEqual(["appointment_book"]);
    expect((await server.call("appointment_book", { action: "get" })).status).toBe(401);

    const entry = { title: `Lin's "check-up"`, starts_at: "2030-01-02T10:00" };
    const booked = await server.call("book_appointment", entry, caller);
    expect([booked.status, booked.json()]).toEqual([201, { id: 1, ...entry }]);

    const headers = await headersFor(id);
    const ask = async (action, given) => {
      const appointment = typeof given === "object" ? JSON.stringify(given) : given;
      const answer = await server.call("appointment_book", { action, appointment }, { headers });
      return answer.json().appointments ?? answer.status;
    };
    const earlier = { id: 2, title: "Tea", starts_at: "2030-01-01T16:00" };
    const moved = { id: 1, ...entry, starts_at: "2030-01-03T10:00" };
    expect(await ask("post", { ...earlier, id: undefined })).toEqual([earlier]);
    expect(await ask("put", { id: 1, starts_at: moved.starts_at })).toEqual([moved]);
    expect(await ask("get")).toEqual([earlier, moved]);
    expect(await ask("get", { id: 1 })).toEqual([moved]);
    expect(await ask("delete", { id: 2 })).toEqual([earlier]);
    expect([await ask("delete", { id: 2 }), await ask("put", { id: 2, title: "Gone" })]).toEqual([404, 404]);
    expect([await ask("delete"), await ask("post", { title: "When?" }), await ask("get", "{")]).toEqual([
      400, 400, 400,
    ]);
    expect(await ask("get")).toEqual([moved]);
  },
);
