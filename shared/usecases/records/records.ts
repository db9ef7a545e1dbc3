import type { OrdersQuery, SwapsQuery } from '../../contract/lists.ts';
import type { SwapAnswer } from '../../contract/maker-answers.ts';
import type { OrderAnswer } from '../../contract/order-answers.ts';
import type { PauseAnswer } from '../../contract/pause-answers.ts';
import { Refusal } from '../../errors.ts';
import type { Swap } from '../../rules/makers/swap.ts';
import { eraOf } from '../../rules/operator/shadow.ts';
import type { Order } from '../../rules/orders/order.ts';
import { solverPartition } from '../../store/kinds/fields.ts';
import { missesOf, orders, ordersOf } from '../../store/kinds/orders.ts';
import { PAUSE_PREFIX, pauses } from '../../store/kinds/pauses.ts';
import { swaps, swapsOf, unfilledOf } from '../../store/kinds/swaps.ts';
import { getPage, mapPage, type Page, type PageRequest } from '../../store/page.ts';
import { during, getOne, within } from '../../store/read.ts';
import { withoutRivalQuote } from '../../views/order.ts';
import { pauseView } from '../../views/pause.ts';
import type { Context } from '../context.ts';
import { readShadowSwitches } from '../restrictions.ts';
import { orderViews, swapViews } from './excuses.ts';
import { NotOnRecord } from './not-on-record.ts';

/** With `solverId`, another solver's order is as unknown as one that was never opened. */
export async function readOrder(context: Context, orderId: string, solverId?: string): Promise<OrderAnswer> {
  const order = await getOne(context, orders, { orderId });
  const [answer] = await orderViews(context, order?.opening ? [order] : []);
  if (!answer || (solverId !== undefined && answer.solverId !== solverId)) {
    throw new NotOnRecord('order', 'orderId: no such order has been opened, or its record has expired');
  }
  return solverId === undefined ? answer : withoutRivalQuote(answer);
}

export async function readSwap(context: Context, swapId: string, solverId?: string): Promise<SwapAnswer> {
  const swap = await getOne(context, swaps, { swapId });
  const [answer] = await swapViews(context, swap ? [swap] : []);
  if (!answer || (solverId !== undefined && answer.solverId !== solverId)) {
    throw new NotOnRecord('swap', 'swapId: no such swap has been offered, or its record has expired');
  }
  return answer;
}

/** Misses are few and are what people look for, so they have an index of their own. */
const rangeOf = (all: string, misses: string | false, { from = 0, to }: { from?: number; to?: number }) =>
  misses ? during('sparse', misses, from, to) : during('list', all, from, to);

export async function listOrders(context: Context, solverId: string, query: OrdersQuery): Promise<Page<OrderAnswer>> {
  const { outcome, reason, chain, segment } = query;
  const keep = (order: Order) =>
    order.opening !== undefined &&
    order.terms.solverId === solverId &&
    (!outcome || order.verdict.outcome === outcome) &&
    (!reason || order.verdict.reason === reason) &&
    (!segment || order.opening.segment === segment) &&
    (!chain || order.opening.outputs.some((output) => output.chain === chain));
  const range = rangeOf(ordersOf(solverId), outcome === 'missed' && missesOf(solverId), query);
  const page = await getPage(context, orders, range, query, keep);
  const answers = await orderViews(
    context,
    page.data.flatMap((order) => (order.opening ? order : [])),
  );
  return { ...page, data: answers.map(withoutRivalQuote) };
}

export async function listSwaps(context: Context, solverId: string, query: SwapsQuery): Promise<Page<SwapAnswer>> {
  const { outcome } = query;
  const keep = (swap: Swap) =>
    swap.offer !== undefined && swap.offer.solverId === solverId && (!outcome || swap.verdict.outcome === outcome);
  const range = rangeOf(swapsOf(solverId), outcome === 'unfilled' && unfilledOf(solverId), query);
  const page = await getPage(context, swaps, range, query, keep);
  return { ...page, data: await swapViews(context, page.data) };
}

export async function listPauses(context: Context, solverId: string, request: PageRequest): Promise<Page<PauseAnswer>> {
  const [page, shadow] = await Promise.all([
    getPage(context, pauses, within(solverPartition(solverId), PAUSE_PREFIX), request),
    readShadowSwitches(context),
  ]);
  return mapPage(page, (pause) => pauseView(pause, { now: context.clock.now(), era: eraOf(shadow, solverId) }));
}

export const unknownPause = () => new Refusal(404, 'pauseId: this solver has no such pause');

export async function readPause(context: Context, solverId: string, id: string): Promise<PauseAnswer> {
  const [pause, shadow] = await Promise.all([getOne(context, pauses, { solverId, id }), readShadowSwitches(context)]);
  if (!pause) throw unknownPause();
  return pauseView(pause, { now: context.clock.now(), era: eraOf(shadow, solverId) });
}
