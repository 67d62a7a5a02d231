import { z } from "zod";
import { settings } from "../../flow/settings";

export const SERVER_TYPES = ["postgres", "mysql", "redis", "mongodb"] as const;
export type DatabaseType = (typeof SERVER_TYPES)[number] | "sqlite";

export const DEFAULT_MAX_ROWS = 100;

export const NOT_IN_CLUSTER =
  "The built-in sqlite database belongs to one machine, so a cluster cannot use it. Use a PostgreSQL or MySQL connection, which you can add under Settings.";

/** Where a database server is and how to sign in: a `url`, or else the fields. */
export const server = settings({
  type: z.enum(SERVER_TYPES),
  url: z.string().optional(),
  host: z.string().optional(),
  port: z.union([z.int(), z.string()]).optional(),
  database: z.string().optional(),
  user: z.string().optional(),
  password: z.string().optional(),
  /** It always verifies the server, against the system's authorities and `ca`. */
  ssl: z.union([z.boolean(), settings({ ca: z.string().optional() })]).optional(),
  db: z.union([z.int(), z.string()]).optional(),
  authSource: z.string().optional(),
});

export const target = z.discriminatedUnion("type", [server, settings({ type: z.literal("sqlite") })]);
export type Target = z.output<typeof target>;
