import { setTimeout as sleep } from "node:timers/promises";
import type { Files } from "../store/files";
import type { Commit, Effects, Kept, NewRun, StoredCommit } from "../store/runs";
import type { Vault } from "../store/vault";
import { codeOf, HooklineError } from "../value/error";
import { stringifyJson } from "../value/json";
import type { Value, ValueObject } from "../value/value";
import { grown, joinLines, shorten, type Written } from "./appends";
import { sizeOf } from "./batches";
import { type Extras, encodeStep } from "./codec";
import { sealKept } from "./kept";
import { Masker, type Patch } from "./masker";
import type { RunError, RunStatus, Step } from "./step";

export interface JournalHome {
  /** Resolves once the commit is synced to disk. */
  commit(commit: Commit): Promise<void>;
  files: Files;
  vault: Vault;
  maxRunBytes: number;
  /** Other servers may take its runs over. */
  isShared?: boolean;
}

/** What else in the store a run's commits touch. */
export interface Ties {
  /** Signalled when this run has its answer, or has ended. */
  parent?: NonNullable<Effects["signal"]>;
  /** Gives its chat as it is to be kept. */
  chat?(answer: ValueObject | undefined, variables: ValueObject): Value;
  /** Another flow is to be told if it fails. */
  reportsFailure?: boolean;
}

const RETRY_MS = 1000;
/** No run is taken over sooner than this after a commit. */
const SAFE_MS = 1000;
const SYNCED = Promise.resolve();
/** A masker is made anew for each secret that a run learns, from at most this many. */
const SECRETS_IN_A_MASKER = 32;

/** Whether a commit failed because another server has taken the run over. */
export function isLost(error: unknown): boolean {
  return codeOf(error) === "gone";
}

/** What a retry takes over has no step to fail, so it is never refused. */
function bringsData({ output, request, memo, inherited, status }: Step): boolean {
  return !!(output || request || memo) && !inherited && status !== "earlier";
}

/** Collects one run's steps, masked, and commits them in order when asked to. */
export class Journal {
  /** What the run has come to treat as secrets. */
  readonly secrets: string[] = [];
  private lines: string[] = [];
  private patches: Patch[] = [];
  private texts: Buffer[] = [];
  private textBytes = 0;
  private effects?: Effects;
  /** The state that is yet to be committed. Only then is it sealed, since a loop may write it over at each turn. */
  private state?: ValueObject;
  private variables?: Written;
  private spared = 0;
  private known?: Set<string>;
  private sealedSecrets = 0;
  private masker: Masker;
  /** All that it has recorded. */
  bytes = 0;
  private end?: Commit["end"];
  private waiting = false;
  private answered = false;
  /** The last commit that was asked for. */
  private last = SYNCED;
  /** Whether `last` is yet to take its lines. */
  private gathering = false;
  private travelling = 0;
  /** When the last commit was last tried, by the wall clock, since the other stands still while a machine is suspended. */
  private triedAt = 0;

  /** A new run starts at commit 0 and brings its `row`. One that was taken up brings its `epoch`. */
  constructor(
    private readonly home: JournalHome,
    private base: Masker,
    private readonly key: number,
    private seq: number,
    private readonly ties: Ties,
    private readonly row?: NewRun,
    private readonly epoch?: number,
  ) {
    this.masker = base;
  }

  get ended(): boolean {
    return this.end !== undefined;
  }

  /** Whether all that was recorded is on disk. */
  get settled(): boolean {
    return !this.gathering && this.travelling === 0 && this.lines.length === 0;
  }

  /** Resolves once the last commit that was asked for has been tried, with whether it is on disk. */
  written(): Promise<boolean> {
    return this.last.then(
      () => true,
      () => false,
    );
  }

  /** Counts what a run had stored before it was loaded towards its limit. */
  count(commits: StoredCommit[]): void {
    for (const commit of commits) this.bytes += sizeOf(commit);
  }

  conceal(secrets: string[]): void {
    for (const secret of secrets) {
      this.known ??= new Set();
      if (this.known.has(secret)) continue;
      this.known.add(secret);
      if (this.secrets.length % SECRETS_IN_A_MASKER === 0) this.base = this.masker;
      this.secrets.push(secret);
      this.setVariables(undefined);
      this.masker = this.base.with(this.secrets.slice(-(((this.secrets.length - 1) % SECRETS_IN_A_MASKER) + 1)));
    }
  }

  mask(value: Value): Value {
    return this.masker.value(value);
  }

  holdsSecret(text: string): boolean {
    return this.masker.text(text) !== text;
  }

  /** Throws, and keeps nothing, if the step's data would take the run past its limit. */
  record(step: Step): void {
    if (this.end) return;
    const extras: Extras = { patches: [], files: [] };
    const short = step.variables && shorten(step, this.variables, this.masker);
    const line = encodeStep(short?.step ?? step, this.masker, this.lines.length, this.textBytes, extras);
    // What is spared counts too, since whoever reads the run gets it.
    const size = line.length + (extras.text?.length ?? 0) + (short?.spared ?? 0);
    if (this.bytes + size > this.home.maxRunBytes && bringsData(step)) {
      const limit = `${this.home.maxRunBytes / 2 ** 20} MB`;
      throw new HooklineError("too_large", `The run's data passes ${limit} (HOOKLINE_MAX_RUN_MB).`);
    }
    this.bytes += size;
    if (extras.text) this.putBeside(extras.text);
    if (short) {
      this.spared += short.spared;
      this.setVariables(short.written);
    }
    this.lines.push(line);
    for (const patch of extras.patches) this.patches.push(patch);
    if (extras.files.length > 0) {
      const files = this.effects?.files ?? [];
      for (const file of extras.files) files.push(file);
      this.affect({ files });
    }
    // A loop's step only repeats what its turns wrote, and an inherited one was committed before.
    if (step.state && !step.inherited && !step.repeats) this.state = { ...this.state, ...step.state };
  }

  setWaiting(wait: Effects["wait"]): void {
    if (wait || this.waiting) this.affect({ wait: wait ?? null });
    this.waiting = !!wait;
  }

  noteAnswer(): void {
    if (this.ties.parent && !this.answered) this.affect({ signal: this.ties.parent });
    this.answered = true;
  }

  finish(status: RunStatus, ms: number, error?: RunError, answer?: ValueObject, variables?: ValueObject): void {
    const { chat, reportsFailure } = this.ties;
    const masked =
      error &&
      stringifyJson({ node: error.node, turn: error.turn, code: error.code, message: this.masker.text(error.message) });
    this.noteAnswer();
    if (chat && variables) this.affect({ chat: this.keep(chat(answer, variables)) });
    if (error && reportsFailure) this.affect({ reportsFailure });
    this.end = { status, ms, error: masked };
  }

  /**
   * Resolves once all that is recorded, up to the end of this tick, is on disk. It rejects if the run was taken over,
   * or if its first commit fails and no other run has called it: nobody was told of that run, so it can be dropped.
   * Any other commit is tried until it works.
   */
  sync(): Promise<void> {
    if (!this.gathering) {
      this.gathering = true;
      this.last = this.last.then(() => this.write());
    }
    return this.last;
  }

  /** The same, for a caller that has nothing more to record in this tick. */
  syncNow(): Promise<void> {
    if (this.last !== SYNCED) return this.sync();
    this.last = this.write();
    return this.last;
  }

  /** Rejects if the run was taken over, as it may have been while this process froze. It commits only if in doubt. */
  confirm(): Promise<void> | undefined {
    if (!this.home.isShared) return undefined;
    return this.last.then(() => (this.end || Math.abs(Date.now() - this.triedAt) < SAFE_MS ? undefined : this.sync()));
  }

  private putBeside(text: Buffer): void {
    this.texts.push(text);
    this.textBytes += text.length;
  }

  /** A text that was stored in parts is stored once whole, for the search alone. SQLite's would stop at a zero. */
  private setVariables(written: Written | undefined): void {
    if (this.variables) {
      for (const text of grown(this.variables, written)) {
        const whole = Buffer.from(text.replaceAll("\0", "\n"));
        this.putBeside(whole);
        this.bytes += whole.length;
      }
    }
    this.variables = written;
  }

  private affect(more: Effects): void {
    this.effects = { ...this.effects, ...more };
  }

  private keep(value: Value): Kept {
    return sealKept(this.home.vault, value, (text) =>
      this.holdsSecret(text) ? [...new Masker(this.secrets).foundIn(text), ...this.base.foundIn(text)] : [],
    );
  }

  private keepState(state: ValueObject): void {
    const written = Object.entries(state).map(([key, value]) => [
      key,
      { shown: stringifyJson(this.masker.value(value)), ...this.keep(value) },
    ]);
    this.affect({ state: Object.fromEntries(written) });
    this.state = undefined;
  }

  private write(): Promise<void> {
    if (this.state) this.keepState(this.state);
    this.setVariables(undefined);
    const { lines, patches, effects, end, key, row } = this;
    const seq = this.seq++;
    // A run that has succeeded is never resumed. But a repeated delivery and a caller get its answer again, and a
    // test's replies stand in when one node is run alone.
    const mayBeOpened =
      end?.status !== "succeeded" || !row || row.dedupe !== undefined || row.mode === "test" || !!this.ties.parent;
    const learnt = this.secrets.slice(this.sealedSecrets);
    const sealed = mayBeOpened && patches.length + learnt.length > 0 ? this.seal(patches, learnt) : undefined;
    const commit: Commit = {
      key,
      seq,
      epoch: this.epoch,
      steps: joinLines(lines, this.spared),
      sealed,
      end,
      effects,
      row: seq === 0 ? row : undefined,
    };
    if (this.textBytes > 0) {
      commit.texts = this.texts.length === 1 ? this.texts[0] : Buffer.concat(this.texts);
      this.texts = [];
      this.textBytes = 0;
    }
    this.gathering = false;
    this.lines = [];
    this.spared = 0;
    this.patches = [];
    this.effects = undefined;
    this.sealedSecrets += learnt.length;
    if (seq === 0 && !this.ties.parent) return this.commit(commit);
    this.travelling++;
    return this.insist(commit).then(() => void this.travelling--);
  }

  /** The team's secrets that were masked are noted too, so that a retry still masks one that has been rotated since. */
  private seal(patches: Patch[], learnt: string[]): string {
    const real = stringifyJson(patches);
    const secrets = stringifyJson([...learnt, ...this.base.foundIn(real)]);
    return this.home.vault.seal(`{"patches":${real},"secrets":${secrets}}`);
  }

  private commit(commit: Commit): Promise<void> {
    const { home } = this;
    const files = commit.effects?.files;
    if (home.isShared) this.triedAt = Date.now();
    return files
      ? home.files
          .keep(
            files.map(({ id }) => id),
            commit.key,
          )
          .then(() => home.commit(commit))
      : home.commit(commit);
  }

  private insist(commit: Commit): Promise<void> {
    return this.commit(commit).catch((error) =>
      isLost(error) ? Promise.reject(error) : sleep(RETRY_MS).then(() => this.insist(commit)),
    );
  }
}
