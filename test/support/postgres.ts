import { randomBytes } from "node:crypto";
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

/** The address of a new, empty database on the server at `url`. */
export async function createDatabase(url) {
  const name = `hookline_${randomBytes(6).toString("hex")}`;
  await ask(url, `create database ${name}`);
  return url.replace(/\w+$/, name);
}

/** The environment that makes servers a cluster on the database at `url`. */
export const clusterOn = (url) => ({ HOOKLINE_DATABASE_URL: url, HOOKLINE_ENCRYPTION_KEY: ENCRYPTION_KEY });

/** A PostgreSQL server for one test file, started when first needed. It ends with the file. */
export function postgresForFile() {
  let server: ReturnType<typeof startDatabase> | undefined;
  afterAll(async () => (await server)?.close());

  /** The address of a new, empty database. */
  async function newDatabase() {
    server ??= startDatabase("postgres");
    return createDatabase((await server).url);
  }

  /** The environment that makes servers one new cluster. */
  const newCluster = async () => clusterOn(await newDatabase());
  return { newDatabase, newCluster };
}
