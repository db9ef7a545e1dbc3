import { FORMER_SPELLINGS } from '../../contract/spellings.ts';
import type { Chain } from '../../rules/ids.ts';
import type { Ledger } from '../../rules/ledger.ts';
import type { OpenedOrder } from '../../rules/orders/order.ts';
import { FOREVER } from '../../rules/time.ts';
import type { Tx } from '../../store/draft.ts';
import { dueEntries } from '../../store/drain.ts';
import { BACKLOG_PREFIX, backlogs } from '../../store/kinds/amendments.ts';
import { CHAINS } from '../../store/kinds/chains.ts';
import type { UpgradeStep } from '../../store/kinds/format.ts';
import { isOrderKey, orderIdOf, orders } from '../../store/kinds/orders.ts';
import { chainQueueOf, QUEUES } from '../../store/queues.ts';
import { itemsAt, scan, sortKeyOf, within } from '../../store/read.ts';
import type { Key } from '../../store/table.ts';
import type { Context } from '../context.ts';
import { onLedger, pastDamagedScopes } from '../ledger/ledger.ts';
import { endHold, noteWitness } from './orders.ts';
import { type Commit, stepsFor } from './step.ts';

const ENTRIES_AT_ONCE = 500;

/** 0.2.0 kept the orders that a blackout held in a queue for each chain. */
const BLACKOUT_QUEUE = 'held#blackout#';
export const blackoutQueueOf = (chain: Chain): string => BLACKOUT_QUEUE + chain;

/** The queues that are named after another spelling of their chain. */
export const RESPELLED_QUEUES = FORMER_SPELLINGS.flatMap((chain) => [
  chainQueueOf('indexer', chain),
  blackoutQueueOf(chain),
]);

/** No sweep looks at these any more, so their orders wait for the upgrade. */
export const isFormerQueue = (queue: string): boolean =>
  queue.startsWith(BLACKOUT_QUEUE) || RESPELLED_QUEUES.includes(queue);

/** The queues that are still in use, and that may hold witnesses or what belongs in another. */
export async function todaysQueues(context: Context): Promise<UpgradeStep[]> {
  const chains = await scan(context, within(CHAINS), Number.POSITIVE_INFINITY);
  return stepsFor(context, [
    QUEUES.timers,
    ...QUEUES.judge,
    ...chains.map(({ sk }) => chainQueueOf('indexer', sk as Chain)),
  ]);
}

export async function upgradeQueue(
  context: Context,
  { queue, cursor }: { queue: string; cursor?: string },
  commit: Commit,
): Promise<UpgradeStep[]> {
  const page = await dueEntries(context, { queue, by: FOREVER }, ENTRIES_AT_ONCE, cursor);
  // Later releases have given an order a higher version, and have done all this as they wrote it.
  const items = await itemsAt(context, 'sparse', page.filter(isOrderKey));
  const oldOrders = items.flatMap((item) => (item?.v === 1 ? item : []));
  const onEachOrder = (work: (ledger: Ledger, order: OpenedOrder) => void) =>
    oldOrders.map((key) =>
      onLedger(context, (ledger) => {
        const order = ledger.order(orderIdOf(key));
        if (order?.opening && order.verdict.outcome === 'pending') work(pastDamagedScopes(ledger), order);
      }),
    );
  await commit(onEachOrder(queue.startsWith(BLACKOUT_QUEUE) ? endHold : noteWitness));
  // In tasks of their own, so that an order reaches today's queue even if that work met a damaged item.
  await commit([
    ...onEachOrder((ledger, order) => {
      if (orders.sparse?.(order)?.partition !== queue) ledger.putOrder({ ...order });
    }),
    ...page.filter(({ pk }) => pk.startsWith(BACKLOG_PREFIX)).map((key) => (tx: Tx) => moveBacklog(tx, key)),
  ]);
  const last = page[ENTRIES_AT_ONCE - 1];
  return last ? [{ of: 'queue', queue, cursor: sortKeyOf(last, 'sparse') }] : [];
}

/** The history's backlogs used to share the timers' queue. Writing an item again puts it in today's. */
function moveBacklog(tx: Tx, { pk }: Key): void {
  const backlog = tx.get(backlogs, { id: pk.slice(BACKLOG_PREFIX.length) });
  if (backlog) tx.put(backlogs, { ...backlog });
}
