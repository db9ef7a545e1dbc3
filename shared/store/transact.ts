import { Refusal, unavailable } from '../errors.ts';
import { SECOND } from '../rules/time.ts';
import { noteDamage } from './damage.ts';
import { type Draft, draft, type Loaded, type Task, type Write } from './draft.ts';
import { CorruptItem } from './kind.ts';
import { intoLanes, intoTransactions } from './plan.ts';
import { getItems } from './read.ts';
import { backOff, newRevision, type Store } from './store.ts';
import { type Action, type Key, keyOf, keyText, type Revision, revisionOf, WriteConflict } from './table.ts';

/** API Gateway gives up after 30 s, and the caller should hear 503 first. */
export const WRITE_TIMEOUT = 20 * SECOND;
/** An event needs three loads at most. Many more mean a task that reads a different key every time it runs. */
const MOST_LOADS = 10;

interface Job<Result> {
  task: Task<Result>;
  finish(result: PromiseSettledResult<Result>): void;
}

/**
 * The one write path. It loads what the tasks read, runs them in memory and commits, with every item that they read
 * guarded; after a conflict it loads again. Each task is atomic, and tasks that share an item apply in order. One that
 * cannot be stored fails alone.
 */
export async function transactAll<Result>(
  store: Store,
  tasks: readonly Task<Result>[],
  deadline = store.clock.elapsed() + WRITE_TIMEOUT,
): Promise<PromiseSettledResult<Result>[]> {
  const results = new Array<PromiseSettledResult<Result>>(tasks.length);
  const jobs = tasks.map(
    (task, i): Job<Result> => ({
      task,
      finish(result) {
        results[i] = result;
      },
    }),
  );

  async function attempt(
    pending: readonly Job<Result>[],
    known: readonly Key[],
    count: number,
    singly = false,
  ): Promise<void> {
    const loaded: Loaded = new Map();
    const drafts = await load(store, pending, loaded, known).catch((reason) => fail(pending, reason));
    if (!drafts) return;
    const revisions = new Map([...loaded].map(([text, { item }]) => [text, revisionOf(item)]));
    for (const { damage } of loaded.values()) if (damage) noteDamage(store, damage);

    async function commitLane(lane: readonly (Job<Result> & Draft<Result>)[]): Promise<void> {
      let left = lane;
      for (const transaction of singly ? lane.map((job) => [job]) : intoTransactions(lane)) {
        try {
          await commit(store, transaction, revisions);
        } catch (error) {
          return recover(left, transaction.length, error);
        }
        left = left.slice(transaction.length);
        for (const job of transaction) {
          job.finish(job.result);
          for (const effect of job.effects) effect();
        }
      }
    }

    /** The first `tried` of these jobs were in a transaction that failed. */
    async function recover(left: readonly (Job<Result> & Draft<Result>)[], tried: number, error: unknown) {
      if (error instanceof Refusal) return fail(left, error);
      const isConflict = error instanceof WriteConflict;
      if (isConflict) store.metrics.add('WriteConflicts');
      // Any other error would come again. One task at a time shows whose it is, and the rest go on without that task.
      const culprits = !isConflict && tried === 1 ? 1 : 0;
      fail(left.slice(0, culprits), error);
      const rest = left.slice(culprits);
      if (rest.length === 0) return;
      if (store.clock.elapsed() >= deadline) return fail(rest, unavailable(error));
      if (isConflict) await backOff(store, count);
      const reads = rest.flatMap((job) => job.reads);
      return attempt(rest, reads, count + Number(isConflict), singly || !isConflict);
    }
    await Promise.all(intoLanes(drafts).map(commitLane));
  }

  await attempt(jobs, [], 0);
  return results;
}

/** One task, whose result is returned and whose error is thrown. */
export async function transact<Result>(store: Store, task: Task<Result>): Promise<Result> {
  return valuesOf(await transactAll(store, [task]))[0] as Result;
}

/** The results of tasks that must all have succeeded. */
export const valuesOf = <Result>(results: readonly PromiseSettledResult<Result>[]): Result[] =>
  results.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });

function fail<Result>(jobs: readonly Job<Result>[], reason: unknown): undefined {
  for (const job of jobs) job.finish({ status: 'rejected', reason });
}

async function load<Result>(store: Store, jobs: readonly Job<Result>[], loaded: Loaded, known: readonly Key[]) {
  const tasks = jobs.map((job) => job.task);
  let keys = known;
  for (let loads = 0; loads <= MOST_LOADS; loads++) {
    const items = await getItems(store, keys);
    for (const key of keys) loaded.set(keyText(key), { item: items.get(keyText(key)) });
    const { drafts, missing } = draft(tasks, loaded, store.clock.now());
    if (missing.length === 0) return drafts.map((drafted, i) => ({ ...(jobs[i] as Job<Result>), ...drafted }));
    keys = missing;
  }
  throw new Error('A task keeps reading new keys');
}

async function commit(store: Store, drafts: readonly Draft<unknown>[], revisions: Map<string, Revision>) {
  const writing = drafts.filter(({ writes }) => writes.size > 0);
  const writes = new Map<string, Write>(writing.flatMap((task) => [...task.writes]));
  const keys = new Map<string, Key>(writing.flatMap((task) => [...task.guarded]));
  for (const [text, { key }] of writes) keys.set(text, key);
  if (keys.size === 0) return;

  const check = ([text, key]: [string, Key]): Action => ({ check: key, rev: revisions.get(text) });
  let actions: Action[];
  try {
    actions = [...keys].map(([text, key]) => {
      const [write, rev] = [writes.get(text), revisions.get(text)];
      if (!write) return check([text, key]);
      return write.encode ? { put: write.encode(newRevision(store)), rev } : { delete: key, rev };
    });
  } catch (invalid) {
    // Items read before and after a rival's commit can add up to an invalid value. Checking the guards turns that into a
    // conflict, which is retried. If they hold, the fault is the task's.
    await store.table.write([...keys].map(check));
    throw invalid;
  }
  await store.table.write(actions);
  for (const action of actions) {
    if (!('check' in action)) revisions.set(keyText(keyOf(action)), 'put' in action ? action.put.rev : undefined);
  }
}

/** Runs tasks that must all succeed, but for those that meet a damaged item. */
export async function transactPastDamage(
  store: Store,
  tasks: readonly Task<unknown>[],
  deadline?: number,
): Promise<void> {
  for (const result of await transactAll(store, tasks, deadline)) {
    if (result.status === 'rejected' && !(result.reason instanceof CorruptItem)) throw result.reason;
  }
}
