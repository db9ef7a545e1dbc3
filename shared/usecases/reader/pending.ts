import type { Chain } from '../../rules/ids.ts';
import { destinationsOf, originsOf } from '../../rules/orders/order.ts';
import { CHAIN_QUEUES } from '../../rules/orders/wait.ts';
import { FOREVER } from '../../rules/time.ts';
import { drain } from '../../store/drain.ts';
import { isOrderKey, orderIdOf, orders } from '../../store/kinds/orders.ts';
import { chainQueueOf, QUEUES } from '../../store/queues.ts';
import { getAll } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import { readChainProgress } from '../chains/progress.ts';
import type { Context } from '../context.ts';

/** Every pending order is in one of these. */
export async function pendingQueues(context: Context): Promise<string[]> {
  const chains = await readChainProgress(context);
  return [
    ...QUEUES.overdue,
    ...QUEUES.judge,
    ...chains.flatMap(({ chain }) => CHAIN_QUEUES.map((queue) => chainQueueOf(queue, chain))),
  ];
}

/** When the earliest pending order from or to a chain was opened; now, if there is none. */
export async function earliestPending(context: Context, chain: Chain): Promise<number> {
  let earliest = context.clock.now();
  async function search(keys: readonly Key[]) {
    const ids = keys.filter(isOrderKey).map((key) => ({ orderId: orderIdOf(key) }));
    for (const { opening } of await getAll(context, orders, ids)) {
      if (opening && [...originsOf(opening), ...destinationsOf(opening)].includes(chain)) {
        earliest = Math.min(earliest, opening.at);
      }
    }
    return [];
  }
  const queues = await pendingQueues(context);
  await Promise.all(queues.map((queue) => drain(context, { queue, by: FOREVER }, { pageSize: 1000 }, search)));
  return earliest;
}
