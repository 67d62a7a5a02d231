import type { Engine } from "../engine/engine";
import type { Services } from "../nodes/services";
import type { Team } from "../store/accounts";
import type { Postgres } from "../store/postgres/database";
import type { Shared } from "../store/shared";
import type { Store } from "../store/store";
import type { Vault } from "../store/vault";
import type { Keys } from "./accounts/keys";
import type { Streams } from "./accounts/streams";
import type { Audit } from "./audit/audit";
import type { Catalog } from "./catalog";
import type { Changes } from "./changes/changes";
import type { Keyring } from "./credentials/keyring";
import type { Listeners } from "./hooks/listen";
import type { Log } from "./log";
import type { Metrics } from "./metrics";
import type { Dispatcher } from "./runs/dispatcher";
import type { Settings } from "./settings";
import type { Library } from "./tools/library";

/** The parts of a running server that its handlers share. */
export interface App {
  settings: Settings;
  store: Store;
  shared: Shared;
  vault: Vault;
  engine: Engine;
  services: Services;
  keyring: Keyring;
  catalog: Catalog;
  keys: Keys;
  streams: Streams;
  mainTeam: Team;
  /** The public address, or else the one that it listens on. */
  baseUrl: string;
  /** In the link that makes the owner. Absent once there is one. */
  setupToken?: string;
  /** Only in a cluster. */
  postgres?: Postgres;
  /** Only in a cluster. */
  changes?: Changes;
  dispatcher: Dispatcher;
  listeners: Listeners;
  metrics: Metrics;
  library: Library;
  audit: Audit;
  log: Log;
}
