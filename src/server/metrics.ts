import type { RunStatus } from "../engine/step";
import type { RunContext } from "../nodes/runner";
import type { App } from "./app";

const BOUNDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 600, Number.POSITIVE_INFINITY];

interface FlowCounts {
  statuses: Partial<Record<RunStatus, number>>;
  buckets: number[];
  seconds: number;
}

/** Counts what Prometheus is to scrape. The names of teams and flows hold nothing that a label would have to escape. */
export class Metrics {
  /** The runs that retention has deleted. */
  pruned = 0;
  private readonly flows = new Map<string, FlowCounts>();
  private readonly answers = new Map<number, number>();

  noteAnswer(status: number): void {
    this.answers.set(status, (this.answers.get(status) ?? 0) + 1);
  }

  noteEnd(team: string | undefined, { plan, startedAt }: RunContext, status: RunStatus): void {
    const labels = `team="${team ?? ""}",flow="${plan.name}"`;
    let counts = this.flows.get(labels);
    if (!counts) {
      counts = { statuses: {}, buckets: BOUNDS.map(() => 0), seconds: 0 };
      this.flows.set(labels, counts);
    }
    const seconds = (Date.now() - startedAt) / 1000;
    counts.statuses[status] = (counts.statuses[status] ?? 0) + 1;
    (counts.buckets[BOUNDS.findIndex((bound) => seconds <= bound)] as number)++;
    counts.seconds += seconds;
  }

  /** In the text format, version 0.0.4. */
  async render({ store, engine }: App): Promise<string> {
    const [unfinished, { database, files }] = await Promise.all([
      store.history.unfinishedCounts(),
      store.history.size(),
    ]);
    const metric = (name: string, type: string, help: string, samples: string[]): string[] => [
      `# HELP ${name} ${help}`,
      `# TYPE ${name} ${type}`,
      ...samples.map((sample) => name + sample),
    ];
    const durations = [...this.flows].flatMap(([labels, { buckets, seconds }]) => {
      const upTo = (i: number): number => buckets.slice(0, i + 1).reduce((a, b) => a + b);
      const lines = BOUNDS.map(
        (bound, i) => `_bucket{${labels},le="${Number.isFinite(bound) ? bound : "+Inf"}"} ${upTo(i)}`,
      );
      return [...lines, `_sum{${labels}} ${seconds}`, `_count{${labels}} ${upTo(BOUNDS.length)}`];
    });
    const ended = [...this.flows].flatMap(([labels, { statuses }]) =>
      Object.entries(statuses).map(([status, n]) => `{${labels},status="${status}"} ${n}`),
    );
    const { user, system } = process.cpuUsage();
    return [
      ...metric("hookline_runs_total", "counter", "Live runs that have ended.", ended),
      ...metric("hookline_run_duration_seconds", "histogram", "From a live run's start to its end.", durations),
      ...metric(
        "hookline_webhook_answers_total",
        "counter",
        "Answers to requests for published flows.",
        [...this.answers].map(([code, n]) => `{code="${code}"} ${n}`),
      ),
      ...metric(
        "hookline_runs_unfinished",
        "gauge",
        "Stored runs that have not ended.",
        ["running", "waiting", "queued"].map((status) => `{status="${status}"} ${unfinished[status] ?? 0}`),
      ),
      ...metric("hookline_runs_pruned_total", "counter", "Runs that retention has deleted.", [` ${this.pruned}`]),
      ...metric("hookline_runs_in_memory", "gauge", "Runs that count towards HOOKLINE_MAX_RUNS.", [` ${engine.load}`]),
      ...metric("hookline_stored_bytes", "gauge", "What counts towards the retention cap.", [
        `{kind="database"} ${database}`,
        `{kind="files"} ${files}`,
      ]),
      ...metric("process_resident_memory_bytes", "gauge", "Resident memory.", [` ${process.memoryUsage.rss()}`]),
      ...metric("process_cpu_seconds_total", "counter", "User and system processor time.", [
        ` ${(user + system) / 1e6}`,
      ]),
      "",
    ].join("\n");
  }
}
