import type { Chain } from '../../rules/ids.ts';
import { destinationsOf } from '../../rules/orders/order.ts';
import { FOREVER } from '../../rules/time.ts';
import { readable } from '../../store/damage.ts';
import { isOrderKey, orders } from '../../store/kinds/orders.ts';
import { indexerQueueOf, QUEUES } from '../../store/queues.ts';
import { itemsAt, sortKeyOf } from '../../store/read.ts';
import { readChainProgress } from '../chains/progress.ts';
import type { Context } from '../context.ts';
import { dueEntries } from '../sweep/queue.ts';

const PAGE_SIZE = 1000;

/** Every pending order is in one of these. */
export async function pendingQueues(context: Context): Promise<string[]> {
  const chains = await readChainProgress(context);
  return [...QUEUES.overdue, ...QUEUES.judge, ...chains.map(({ chain }) => indexerQueueOf(chain))];
}

/** When the earliest pending order from or to a chain was opened; now, if there is none. */
export async function earliestPending(context: Context, chain: Chain): Promise<number> {
  let earliest = context.clock.now();
  async function search(queue: string, cursor?: string): Promise<void> {
    const page = await dueEntries(context, { queue, by: FOREVER }, PAGE_SIZE, cursor);
    const keys = page.filter(isOrderKey);
    for (const item of await itemsAt(context, 'sparse', keys)) {
      const opening = readable(context, orders, item)?.opening;
      if (opening && [opening.originChain, ...destinationsOf(opening)].includes(chain)) {
        earliest = Math.min(earliest, opening.at);
      }
    }
    const last = page[PAGE_SIZE - 1];
    if (last) await search(queue, sortKeyOf(last, 'sparse'));
  }
  await Promise.all((await pendingQueues(context)).map((queue) => search(queue)));
  return earliest;
}
