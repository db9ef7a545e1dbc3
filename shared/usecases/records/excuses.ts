import type { SwapAnswer } from '../../contract/maker-answers.ts';
import type { OrderAnswer } from '../../contract/order-answers.ts';
import { excuseOf } from '../../rules/checks/excuse.ts';
import type { Swap } from '../../rules/makers/swap.ts';
import { spanAt } from '../../rules/operator/incident.ts';
import { isCounted, type OpenedOrder } from '../../rules/orders/order.ts';
import { FOREVER } from '../../rules/time.ts';
import { touches } from '../../rules/unfilled/blackout.ts';
import { unlessDamaged } from '../../store/damage.ts';
import { incidents, incidentsInForce } from '../../store/kinds/incidents.ts';
import { blackoutHistories } from '../../store/kinds/pulses.ts';
import { during, getAll, scan } from '../../store/read.ts';
import { orderView } from '../../views/order.ts';
import { swapView } from '../../views/swap.ts';
import type { Context } from '../context.ts';
import { withLedger } from '../ledger/ledger.ts';

export const MOST_EXCUSED = 10_000;

/** How many of the orders and swaps on record an incident, or a chain's blackouts within a span, have excused. */
export async function countExcused(
  context: Context,
  partition: string,
  { from = 0, to = FOREVER } = {},
): Promise<number> {
  return (await scan(context, during('sparse', partition, from, to - 1), MOST_EXCUSED)).length;
}

/** An order keeps its incident or blackout as that stood when it was excused. This brings them up to date, where they are still known. */
async function withCurrentExcuses(context: Context, list: readonly OpenedOrder[]): Promise<OpenedOrder[]> {
  const chains = list.flatMap(
    ({ excusedBy, excusedFor }) => (excusedBy?.type === 'blackout' && excusedFor?.chain) || [],
  );
  const [histories, [inForce]] = await Promise.all([
    getAll(
      context,
      blackoutHistories,
      chains.map((chain) => ({ chain })),
    ),
    getAll(context, incidentsInForce, list.some(({ excusedBy }) => excusedBy?.type === 'incident') ? [{}] : []),
  ]);
  return list.map((order) => {
    const { excusedBy, excusedFor, opening, terms } = order;
    const exposure = { from: opening.at, to: terms.windowEndsAt ?? opening.at };
    const current =
      excusedBy?.type === 'incident'
        ? inForce?.incidents.find(({ id }) => id === excusedBy.id)
        : histories
            .find(({ chain }) => chain === excusedFor?.chain)
            ?.blackouts.find((blackout) => touches(blackout, exposure));
    return current ? { ...order, excusedFor: spanAt(current, context.clock.now()) } : order;
  });
}

/** What would excuse each order that is still pending, if it were judged now. The rule itself is asked. */
const coversOf = (context: Context, list: readonly OpenedOrder[]) =>
  withLedger(context, (ledger) =>
    list.map((order) =>
      isCounted(order) && order.verdict.outcome === 'pending' && !order.excusedBy
        ? unlessDamaged(() => excuseOf(ledger, order))
        : undefined,
    ),
  );

/** These orders, each with the incident or blackout that has excused it or covers it. */
export async function orderViews(context: Context, list: readonly OpenedOrder[]): Promise<OrderAnswer[]> {
  const [current, covers] = await Promise.all([withCurrentExcuses(context, list), coversOf(context, list)]);
  return current.map((order, i) => orderView(order, covers[i]));
}

/** Those of these swaps that have been offered, each with the incident that excuses it. */
export async function swapViews(context: Context, list: readonly Swap[]): Promise<SwapAnswer[]> {
  const offered = list.flatMap((swap) => (swap.offer ? swap : []));
  const named = offered.flatMap(({ excusedBy }) => (excusedBy?.type === 'incident' ? excusedBy : []));
  const found = await getAll(context, incidents, named);
  const spans = new Map(found.map((incident) => [incident.id, spanAt(incident, context.clock.now())]));
  return offered.map((swap) =>
    swapView(swap, swap.excusedBy?.type === 'incident' ? spans.get(swap.excusedBy.id) : undefined),
  );
}
