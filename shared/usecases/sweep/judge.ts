import { sweepOrder } from '../../rules/apply-order.ts';
import { sweepSwap } from '../../rules/apply-swap.ts';
import { FOREVER } from '../../rules/time.ts';
import type { ChainProgress } from '../../store/kinds/chains.ts';
import { ORDER_PREFIX } from '../../store/kinds/orders.ts';
import { SWAP_PREFIX } from '../../store/kinds/swaps.ts';
import { heldBy } from '../../store/queues.ts';
import { transactAll } from '../../store/transact.ts';
import type { Context } from '../context.ts';
import { onLedger } from '../ledger.ts';
import { type Due, drain } from './queue.ts';

/** Held orders wait in a queue of their own for each chain, so a stalled chain costs a sweep one empty query. */
export const releasedBy = ({ chain, indexedTo = FOREVER }: ChainProgress): Due => ({
  queue: heldBy(chain),
  by: indexedTo,
});

/** Declares the wait over for the orders and swaps of one queue. */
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
