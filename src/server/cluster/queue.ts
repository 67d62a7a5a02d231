import {
  createPostgresBackend,
  createPostgresRelayBackend,
  DEFAULT_SCHEMA,
  ErrorCode,
  type JobsOptions,
  Relay,
  runMigrations,
  withBackend,
} from "bullmq";
import pg from "pg";
import { connectionTo, type Postgres } from "../../store/postgres/database";
import { codeOf, messageOf } from "../../value/error";

/** What one process of the cluster is to do. A task may come twice, or late, and is then harmless. */
export type Task =
  | { do: "sweep" }
  | { do: "prune" }
  | { do: "wake" | "report"; keys: number[] }
  | { do: "admit" | "fire"; flowId: string }
  | { do: "release"; owner: string };

/** What every process is told. */
export interface News {
  signalled?: number[];
  cancelled?: number[];
}

const { Queue, Worker } = withBackend(createPostgresBackend);

const NAME = "hookline";
const SWEEP = "sweep";
const NEWS = "news";
/** Two of them only listen. */
const CONNECTIONS = 5;
const TASKS_AT_ONCE = 8;
const QUERY_MS = 5000;
/** A sweep that is this late is not coming: the database went away just as the next was to be added. */
const SWEEP_LATE_MS = 3000;
/** What a process is told that adds the sweep at the same moment as another. */
const ADDED_BY_ANOTHER = [ErrorCode.SchedulerJobIdCollision, ErrorCode.SchedulerJobSlotsBusy];
const FORGOTTEN: JobsOptions = { removeOnComplete: true, removeOnFail: true };

/** All that BullMQ does for the cluster: it hands each task to one process, and knows which processes are alive. */
export class TaskQueue {
  private readonly queue: InstanceType<typeof Queue<Task>>;
  private readonly relay: Relay<pg.Pool>;
  private worker?: InstanceType<typeof Worker<Task>>;

  /** `leaseMs` is how long a process may be silent before it counts as dead. */
  static async open(postgres: Postgres, leaseMs: number): Promise<TaskQueue> {
    const onError = (error: unknown): void => postgres.onError(messageOf(error) || (codeOf(error) ?? ""));
    const migrator = new pg.Client(connectionTo(postgres.url)).on("error", onError);
    await migrator.connect();
    await runMigrations(migrator).finally(() => migrator.end());
    const pool = new pg.Pool({
      ...connectionTo(postgres.url),
      max: CONNECTIONS,
      query_timeout: QUERY_MS,
      // What a crash of the database takes from the queue, the next sweep puts back.
      onConnect: (client) =>
        client.query(`set search_path = ${DEFAULT_SCHEMA}; set synchronous_commit = off; set jit = off`),
    });
    pool.on("connect", (client) => client.on("error", () => undefined));
    return new TaskQueue(pool, postgres.self.id, leaseMs, onError);
  }

  private constructor(
    private readonly pool: pg.Pool,
    readonly id: string,
    private readonly leaseMs: number,
    readonly onError: (error: unknown) => void,
  ) {
    const streams = { events: { maxLen: 100 } };
    this.queue = new Queue<Task>(NAME, { connection: pool, defaultJobOptions: FORGOTTEN, streams }).on(
      "error",
      onError,
    );
    this.relay = new Relay({
      connection: pool,
      backend: createPostgresRelayBackend,
      namespace: NAME,
      nodeId: id,
      leaseDuration: leaseMs,
      heartbeatInterval: Math.ceil(leaseMs / 10),
    }).on("error", onError);
  }

  async start(perform: (task: Task) => Promise<void>, hear: (news: News) => void): Promise<void> {
    await this.relay.subscribe<News>(NEWS, ({ data }) => hear(data));
    await this.keepSweeping();
    const timing = { lockDuration: Math.ceil(this.leaseMs / 2), stalledInterval: Math.ceil(this.leaseMs / 5) };
    const options = { connection: this.pool, concurrency: TASKS_AT_ONCE, runRetryDelay: 500, ...timing };
    this.worker = new Worker<Task>(NAME, ({ data }) => perform(data), options).on("error", this.onError);
  }

  /** Sees to it that one process sweeps at the start of each second. */
  async keepSweeping(): Promise<void> {
    const next = (await this.queue.getJobScheduler(SWEEP))?.next ?? 0;
    if (next > Date.now() - SWEEP_LATE_MS) return;
    await this.queue
      .upsertJobScheduler(SWEEP, { pattern: "* * * * * *" }, { data: { do: "sweep" }, opts: FORGOTTEN })
      .catch((error) => {
        if (!ADDED_BY_ANOTHER.includes(error.code)) throw error;
      });
  }

  /** Each is left out if one with its `id` is waiting or under way. */
  async add(tasks: { id: string; task: Task; delay?: number }[]): Promise<void> {
    if (tasks.length === 0) return;
    await this.queue.addBulk(
      tasks.map(({ id, task, delay }) => ({ name: task.do, data: task, opts: { jobId: id, delay } })),
    );
  }

  /** The same, but one that is under way is followed by one more. */
  async addAgain(id: string, task: Task): Promise<void> {
    await this.queue.add(task.do, task, { deduplication: { id, keepLastIfActive: true } });
  }

  tell(news: News): void {
    this.relay.publish(NEWS, news).catch(this.onError);
  }

  async alive(): Promise<string[]> {
    return (await this.relay.getNodes()).filter((node) => node.lastHeartbeat !== undefined).map(({ id }) => id);
  }

  /** Whether to leave new tasks to the others for now. */
  async setResting(resting: boolean): Promise<void> {
    const { worker } = this;
    if (worker && !worker.closing) await (resting ? worker.pause(true) : worker.resume());
  }

  /** Takes no more tasks, and waits for those under way. */
  async stop(): Promise<void> {
    await this.worker?.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.relay.close(), this.queue.close()]);
    await this.pool.end();
  }
}
