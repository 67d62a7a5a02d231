import { range } from "lodash-es";
import type { ValueObject } from "../src/value/value";

const FIELDS = range(20).map((n) => `field${n}`);

/** A Postman collection of `size` requests in folders of twenty, each with variables, a body, a script and an example. */
export function collection(size: number): ValueObject {
  const request = (n: number): ValueObject => {
    const raw = JSON.stringify(Object.fromEntries(FIELDS.map((name) => [name, `{{${name}}}`])));
    const exec = [`pm.environment.set("id${n}", pm.response.json().id);`];
    return {
      name: `Change thing ${n}`,
      request: {
        method: "POST",
        url: `{{base}}/things${n}/:id?page={{page${n}}}`,
        header: [{ key: "Content-Type", value: "application/json" }],
        body: { mode: "raw", raw },
      },
      event: [{ listen: "test", script: { exec } }],
      response: [{ name: "Done", code: 200, body: raw }],
    };
  };
  return {
    info: { name: "Things", schema: "https://schema.getpostman.com/json/collection/v2.1.0/collection.json" },
    auth: { type: "bearer", bearer: [{ key: "token", value: "{{token}}" }] },
    variable: [
      { key: "base", value: "https://api.example.com" },
      ...range(size).map((n) => ({ key: `page${n}`, value: "1" })),
    ],
    item: range(0, size, 20).map((from) => ({ name: `Folder ${from}`, item: range(from, from + 20).map(request) })),
  };
}

/** An n8n workflow of `size` nodes in a line: a webhook, then set, HTTP and code nodes that read those before them. */
export function workflow(size: number, name = "Orders"): ValueObject {
  const step = (n: number): [type: string, version: number, parameters: ValueObject] => {
    const assignments = [
      { name: "id", type: "string", value: `={{ $('Step ${n >> 1}').item.json.id }}-{{ $json.id }}` },
    ];
    if (n === 0) return ["webhook", 2, { httpMethod: "POST", path: name }];
    if (n % 3 === 1) return ["set", 3.4, { assignments: { assignments } }];
    if (n % 3 === 2) return ["httpRequest", 4.2, { url: "=https://api.example.com/things/{{ $json.id }}" }];
    return ["code", 2, { jsCode: "return $input.all().filter((item) => item.json.id);" }];
  };
  const nodes = range(size).map((n) => {
    const [type, typeVersion, parameters] = step(n);
    return {
      id: `${n}`,
      name: `Step ${n}`,
      type: `n8n-nodes-base.${type}`,
      typeVersion,
      parameters,
      position: [n * 220, 0],
    };
  });
  const wires = range(1, size).map((n) => [
    `Step ${n - 1}`,
    { main: [[{ node: `Step ${n}`, type: "main", index: 0 }]] },
  ]);
  return { id: name, name, nodes, connections: Object.fromEntries(wires), settings: { executionOrder: "v1" } };
}
