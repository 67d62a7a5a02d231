import { and, eq, or, type SQL, sql } from "drizzle-orm";
import { formatRunId, parseRunId } from "../../engine/run-id";
import type { Effects } from "../runs";
import { placeholders } from "./queries";
import type { Session } from "./session";

/** Holds for the runs of a line of retries, given the id and the key of its first. */
export function inLine({ tables: { runs } }: Session, origin: string | SQL, key: number | SQL): SQL {
  return or(eq(runs.key, key), eq(runs.origin, origin)) as SQL;
}

/** Stores a signal unless its address has one, and makes the run of that line due if it waits. */
export function signalWriter(session: Session): (origin: string, address: string, payload: string) => Promise<boolean> {
  const { db, tables, dialect } = session;
  const { runs, signals } = tables;
  const values = placeholders("origin", "address", "payload");
  const insert = db
    .insert(signals)
    .values(values)
    .onConflictDoNothing()
    .returning({ id: signals.id })
    .prepare("signal");
  // It changes a run that does not wait too, which locks it. So a line's signals get their ids in the order in which
  // they are committed, and none slips past a run that is just beginning to wait.
  const wake = db
    .update(runs)
    .set({ wakeAt: sql`case when ${runs.status} = 'waiting' then 0 else ${runs.wakeAt} end` })
    .where(and(inLine(session, values.origin, placeholders("key").key), sql`${dialect.unindexed(runs.ms)} is null`))
    .prepare("wake");
  return async (origin, address, payload) => {
    await wake.execute({ origin, key: parseRunId(origin)?.key ?? 0 });
    return (await insert.execute({ origin, address, payload })).length > 0;
  };
}

/** All that a commit changes besides its run's steps and its end. */
export function effectWriter(session: Session): (key: number, ends: boolean, effects: Effects) => Promise<void> {
  const { db, tables, self } = session;
  const { chats, flows, runFiles, runs, signals, states } = tables;
  const { key, origin, seen, wakeAt, owner } = placeholders("key", "origin", "seen", "wakeAt", "owner");
  const theRun = eq(runs.key, key);
  const read = db
    .select({
      token: runs.token,
      flowId: runs.flowId,
      mode: runs.mode,
      chat: runs.chat,
      origin: runs.origin,
      flow: flows.id,
    })
    .from(runs)
    .leftJoin(flows, eq(flows.id, runs.flowId))
    .where(theRun)
    .prepare("read run");
  const noteFile = db
    .insert(runFiles)
    .values({ runKey: key, ...placeholders("fileId", "size") })
    .onConflictDoNothing()
    .prepare("note file");
  // A signal that the run has not seen makes it due at once, so that none is lost between looking and waiting.
  const unseen = sql`exists (select 1 from ${signals} where ${signals.origin} = ${origin} and ${signals.id} > ${seen})`;
  const due = sql`case when ${unseen} then 0 else cast(${wakeAt} as bigint) end`;
  const park = db
    .update(runs)
    .set({ status: "waiting", recoveries: 0, wakeAt: due, owner })
    .where(theRun)
    .prepare("park");
  const unpark = db.update(runs).set({ status: "running", wakeAt: null, owner }).where(theRun).prepare("unpark");
  const makeDue = db.update(runs).set({ wakeAt: 0 }).where(theRun).prepare("make due");
  const stamped = placeholders("flowId", "updatedAt", "sealed", "files");
  const renewed = { updatedAt: sql`excluded.updated_at`, sealed: sql`excluded.sealed`, files: sql`excluded.files` };
  const keepState = db
    .insert(states)
    .values({ ...stamped, ...placeholders("mode", "key", "shown") })
    .onConflictDoUpdate({
      target: [states.flowId, states.mode, states.key],
      set: { ...renewed, shown: sql`excluded.shown` },
    })
    .prepare("keep state");
  const keepChat = db
    .insert(chats)
    .values({ ...stamped, ...placeholders("chat") })
    .onConflictDoUpdate({ target: [chats.flowId, chats.chat], set: renewed })
    .prepare("keep chat");
  const writeSignal = signalWriter(session);

  return async (key, ends, { files = [], wait, state = {}, chat, signal, reportsFailure }) => {
    for (const { id, size } of files) await noteFile.execute({ key, fileId: id, size });
    // In order, so that two runs which write the same keys do not wait for each other.
    const names = Object.keys(state).sort();
    const [run] = wait || chat || names.length > 0 ? await read.execute({ key }) : [];
    const updatedAt = Date.now();
    if (!ends && wait === null) await unpark.execute({ key, owner: self.id });
    if (!ends && wait && run) {
      const origin = run.origin ?? formatRunId({ key, token: run.token });
      await park.execute({ key, ...wait, origin, owner: wait.stays ? self.id : null });
    }
    // It locks the caller's run, and runs are locked before state.
    if (signal) await writeSignal(signal.origin, signal.address, "");
    // Another server may have deleted its flow, and a commit that can never be stored is tried for ever.
    if (run?.flow) for (const name of names) await keepState.execute({ ...run, ...state[name], key: name, updatedAt });
    if (run?.flow && chat) await keepChat.execute({ ...run, ...chat, updatedAt });
    if (reportsFailure) await makeDue.execute({ key });
  };
}
