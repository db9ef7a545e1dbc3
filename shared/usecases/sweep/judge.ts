import { Refusal } from '../../errors.ts';
import { sweepSwap } from '../../rules/makers/apply-swap.ts';
import { sweepOrder } from '../../rules/orders/waiting.ts';
import { FOREVER } from '../../rules/time.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { ORDER_PREFIX } from '../../store/kinds/orders.ts';
import { SWAP_PREFIX } from '../../store/kinds/swaps.ts';
import { indexerQueueOf, QUEUES } from '../../store/queues.ts';
import { transactAll, valuesOf } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger/ledger.ts';
import { type Due, drain, firstDueAt } from './queue.ts';

/** Orders that await an indexer have a queue for each chain, so a stalled chain costs a sweep one empty query. */
export const releasedBy = ({ chain, indexedTo = FOREVER }: ChainProgress): Due => ({
  queue: indexerQueueOf(chain),
  by: indexedTo,
});

/** Takes the orders and swaps of one queue a step on. `isDone` if it got to all of them, bad items aside. */
async function stepDue(context: Context, due: Due, deadline: number) {
  let [wasBusy, foundOverdue] = [false, false];
  await drain(context, due, { deadline, pageSize: 500 }, async (keys) => {
    const tasks = keys.map(({ pk }) =>
      onLedger(context, (ledger) => {
        if (!pk.startsWith(ORDER_PREFIX)) sweepSwap(ledger, pk.slice(SWAP_PREFIX.length));
        else if (sweepOrder(ledger, pk.slice(ORDER_PREFIX.length))?.awaits === 'overdue') foundOverdue = true;
      }),
    );
    const results = await transactAll(context, tasks, deadline);
    wasBusy ||= results.some((result) => result.status === 'rejected' && result.reason instanceof Refusal);
    return results;
  });
  return { isDone: !wasBusy && context.clock.elapsed() < deadline, foundOverdue };
}

/** Format 1 queued orders for judgement alone. One pass finds those overdue, and a second judges them. */
export async function judgeDue(context: Context, queues: readonly Due[], deadline: number): Promise<void> {
  const passes = await Promise.allSettled(queues.map((due) => stepDue(context, due, deadline)));
  if (valuesOf(passes).some(({ foundOverdue }) => foundOverdue)) await judgeDue(context, queues, deadline);
}

/** Finds the orders that have become overdue, and returns the instant up to which it has found them all. */
export async function findOverdue(context: Context, deadline: number): Promise<number> {
  const by = context.clock.now();
  const shards = await Promise.allSettled(QUEUES.overdue.map((queue) => stepDue(context, { queue, by }, deadline)));
  if (valuesOf(shards).every(({ isDone }) => isDone)) return FOREVER;
  return (await firstDueAt(context, QUEUES.overdue, by)) ?? FOREVER;
}
