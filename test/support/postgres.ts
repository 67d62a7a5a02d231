import pg from "pg";
import { afterAll } from "vitest";
import { startDatabase } from "./databases";

export const ENCRYPTION_KEY = "5e".repeat(32);

/** The rows of one statement, on a connection of its own. */
export async function ask(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** A PostgreSQL server for one test file, started when first needed. It ends with the file. */
export function postgresForFile() {
  let server: ReturnType<typeof startDatabase> | undefined;
  let serial = 0;
  afterAll(async () => (await server)?.close());

  /** The address of a new, empty database. */
  async function newDatabase() {
    server ??= startDatabase("postgres");
    const { url } = await server;
    const name = `hookline_${++serial}`;
    await ask(url, `create database ${name}`);
    return url.replace(/\w+$/, name);
  }

  /** The environment that makes servers one new cluster. */
  const newCluster = async () => ({
    HOOKLINE_DATABASE_URL: await newDatabase(),
    HOOKLINE_ENCRYPTION_KEY: ENCRYPTION_KEY,
  });
  return { newDatabase, newCluster };
}
