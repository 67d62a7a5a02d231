import { startDatabase } from "./databases";

/** Starts the one server that the files of Vitest's project `postgres` share. */
export default async function setUp(project) {
  const server = await startDatabase("postgres");
  project.provide("postgres", server.url);
  return server.close;
}
