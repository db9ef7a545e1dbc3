import pLimit from 'p-limit';
import { Refusal } from '../errors.ts';
import { FOREVER, HOUR, MINUTE, sortable } from '../rules/time.ts';
import { uniqueSort } from './kind.ts';
import { instantOf, isQueue } from './queues.ts';
import { during, getItem, scan, sortKeyOf } from './read.ts';
import { newRevision, type Store } from './store.ts';
import { type Key, type Position, revisionOf, WriteConflict } from './table.ts';

const POSTPONEMENT = 5 * MINUTE;

/** A queue's entries up to an instant. The index is only a hint: whoever works on an entry reloads its item. */
export interface Due {
  queue: string;
  by: number;
}

export const dueEntries = (store: Store, { queue, by }: Due, limit: number, cursor?: string): Promise<Position[]> =>
  scan(store, { ...during('sparse', queue, 0, by), cursor }, limit);

/** When the first entry of any of these queues is due, if that is no later than `by`. */
export async function firstDueAt(store: Store, queues: readonly string[], by = FOREVER): Promise<number | undefined> {
  const firsts = await Promise.all(queues.map((queue) => dueEntries(store, { queue, by }, 1)));
  const instants = firsts.flat().map((entry) => instantOf(sortKeyOf(entry, 'sparse')));
  return instants.length > 0 ? Math.min(...instants) : undefined;
}

/** Works through a queue a page at a time, oldest first, until it is empty or time is up. Failed items are postponed. */
export async function drain(
  store: Store,
  due: Due,
  { deadline = Number.POSITIVE_INFINITY, pageSize }: { deadline?: number; pageSize: number },
  work: (keys: readonly Key[]) => Promise<readonly PromiseSettledResult<unknown>[]>,
): Promise<void> {
  let cursor: string | undefined;
  while (store.clock.elapsed() < deadline) {
    const page = await dueEntries(store, due, pageSize, cursor);
    const last = page.at(-1);
    if (!last) return;
    const results = await work(page);
    await Promise.all(
      page.map((key, i) => {
        const result = results[i];
        if (result?.status !== 'rejected') return undefined;
        // A conflict with no time left to retry it is no failure: the item is still due at the next sweep.
        const ranOutOfTime = result.reason?.cause instanceof WriteConflict && store.clock.elapsed() >= deadline;
        return ranOutOfTime ? undefined : postpone(store, key, result.reason);
      }),
    );
    if (page.length < pageSize) return;
    cursor = sortKeyOf(last, 'sparse');
  }
}

/** For work that goes an item at a time, a few side by side. Nothing is begun after the deadline. */
export function drainEach(store: Store, due: Due, deadline: number, work: (key: Key) => Promise<void>): Promise<void> {
  const inParallel = pLimit(8);
  const inTime = (key: Key) => (store.clock.elapsed() < deadline ? work(key) : undefined);
  return drain(store, due, { deadline, pageSize: 100 }, (keys) =>
    Promise.allSettled(keys.map((key) => inParallel(inTime, key))),
  );
}

/** Moves a failing item back in its queue, without reading its contents, which may be what is wrong with it. */
export async function postpone(store: Store, { pk, sk }: Key, error: unknown): Promise<void> {
  const key = { pk, sk };
  store.metrics.add('SweepFailures');
  store.log.error('The sweep failed on an item', { key, error });
  // When the table is busy the item is not at fault, and keeps its place for the next sweep.
  if (error instanceof Refusal && error.status === 503) return;
  try {
    const item = await getItem(store, key);
    if (!item?.sparseKey || !isQueue(item.sparseKey)) return;
    const sparseSort = uniqueSort(sortable(store.clock.now() + POSTPONEMENT), key);
    await store.table.write([{ put: { ...item, rev: newRevision(store), sparseSort }, rev: revisionOf(item) }]);
  } catch (cause) {
    store.log.error('The item could not be postponed', { key, error: cause });
  }
}

/** The next sweep after a first failure, then 2, 4, 8 … minutes later, and at last every hour. */
export const retryAt = (now: number, earlierFailures: number): number =>
  now - (now % MINUTE) + Math.min(2 ** earlierFailures * MINUTE, HOUR);
