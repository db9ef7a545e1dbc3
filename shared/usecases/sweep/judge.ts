import { sweepSwap } from '../../rules/apply-swap.ts';
import { sweepOrder } from '../../rules/sweep-order.ts';
import { FOREVER } from '../../rules/time.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { ORDER_PREFIX } from '../../store/kinds/orders.ts';
import { SWAP_PREFIX } from '../../store/kinds/swaps.ts';
import { heldBy } from '../../store/queues.ts';
import { transactAll } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger.ts';
import { type Due, drain } from './queue.ts';

/** Orders that await an indexer have a queue of their own for each chain, so a stalled chain costs a sweep one empty query. */
export const releasedBy = ({ chain, indexedTo = FOREVER }: ChainProgress): Due => ({
  queue: heldBy(chain),
  by: indexedTo,
});

/** Takes the orders and swaps of one queue a step on. */
export const judgeDue = (context: Context, due: Due, deadline: number): Promise<void> =>
  drain(context, due, { deadline, pageSize: 500 }, (keys) => {
    const tasks = keys.map(({ pk }) =>
      onLedger(context, (ledger) =>
        pk.startsWith(ORDER_PREFIX)
          ? sweepOrder(ledger, pk.slice(ORDER_PREFIX.length))
          : sweepSwap(ledger, pk.slice(SWAP_PREFIX.length)),
      ),
    );
    return transactAll(context, tasks, deadline);
  });
