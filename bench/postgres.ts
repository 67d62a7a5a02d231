import pg from "pg";
import { fromRoot } from "../src/root";

export interface PostgresServer {
  url: string;
  port: number;
  close(): Promise<void>;
}

/** With its default settings, so that every commit is synced. */
export async function startPostgres(): Promise<PostgresServer> {
  // By its path, since the tests' helpers are not type-checked.
  const { startDatabase } = await import(fromRoot("test/support/databases.ts"));
  return startDatabase("postgres", { args: ["-c", "fsync=on"] });
}

export async function ask(url: string, text: string): Promise<Record<string, string>[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}
