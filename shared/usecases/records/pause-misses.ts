import { MOST_AHEAD } from '../../contract/events.ts';
import type { SwapAnswer } from '../../contract/maker-answers.ts';
import type { OrderAnswer } from '../../contract/order-answers.ts';
import type { OfferedSwap, Swap } from '../../rules/makers/swap.ts';
import { type CountedOrder, isCounted, type Order, scopesOf } from '../../rules/orders/order.ts';
import type { OrderEvidence, SwapEvidence } from '../../rules/pauses/pause.ts';
import { isFrom } from '../../rules/scopes/scope.ts';
import { FOREVER, timeOf } from '../../rules/time.ts';
import { missesOf, orders } from '../../store/kinds/orders.ts';
import { type PauseRecord, pauses } from '../../store/kinds/pauses.ts';
import { swaps, unfilledOf } from '../../store/kinds/swaps.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { during, getOne } from '../../store/read.ts';
import { orderView, withoutRivalQuote } from '../../views/order.ts';
import type { Context } from '../context.ts';
import { swapViews } from './excuses.ts';
import { unknownPause } from './records.ts';

/** A run that pauses is 50 long at most, unless a correction joined two. */
const LONGEST_RUN = 200;

function numberIn({ scope }: PauseRecord, order: CountedOrder): number | undefined {
  return order.entries[scopesOf(order).indexOf(scope)]?.number;
}

/** When a miss was found, when it fell due if a sweep found it, and its number in the scope. */
interface Turn {
  at: number;
  dueAt: number;
  number: number;
}

function turnOfOrder(pause: PauseRecord, order: CountedOrder): Turn {
  const { passedChecksAt: at = FOREVER, waitOverAt, refund, terms } = order;
  const dueAt = at === pause.startedAt && waitOverAt !== undefined && !refund ? terms.dueAt : 0;
  return { at, dueAt, number: numberIn(pause, order) ?? 0 };
}

function turnOfSwap(pause: PauseRecord, swap: OfferedSwap): Turn {
  const { offer, submitted, expired, waitOverAt = FOREVER } = swap;
  const first = Math.min(submitted?.recordedAt ?? FOREVER, expired?.recordedAt ?? FOREVER, waitOverAt);
  const dueAt = waitOverAt === pause.startedAt ? swap.dueAt : 0;
  return { at: Math.max(offer.recordedAt, first), dueAt, number: swap.entry.number };
}

/** One sweep can find 30 misses in the same instant. It takes them as they fell due, and the sixth may start the pause. */
function cameBefore({ startedAt }: PauseRecord, tipping: Turn | undefined, miss: Turn): boolean {
  if (miss.at !== startedAt || !tipping) return miss.at <= startedAt;
  return (miss.dueAt - tipping.dueAt || miss.number - tipping.number) <= 0;
}

/** The misses of a pause's period, as they stand now: those that started it, and those that were found afterwards. */
export type Behind<Miss> = Record<'causes' | 'later', Page<Miss>>;

type PauseName = { solverId: string; id: string };

/** A pause's period runs from the first order or swap that its rule could count to its own end. */
async function periodOf(context: Context, name: PauseName) {
  const pause = await getOne(context, pauses, name);
  if (!pause) throw unknownPause();
  const until = Math.min(pause.endsAt, pause.voidedAt ?? FOREVER);
  const start = pause.periodFrom;
  // The indexes go by the date of an opening or an offer, which may be a few minutes ahead of its recording.
  const rangeIn = (partition: string) => during('sparse', partition, start.at, until + MOST_AHEAD);
  const holds = (fact: { at: number; recordedAt: number }, number: number | undefined) =>
    number !== undefined &&
    (fact.recordedAt < until || fact.recordedAt === pause.startedAt) &&
    isFrom(start, { at: timeOf(fact), number });
  return { pause, rangeIn, holds };
}

export async function listSwapsBehind(
  context: Context,
  name: PauseName,
  request: PageRequest,
): Promise<Behind<SwapAnswer>> {
  const { pause, rangeIn, holds } = await periodOf(context, name);
  const { swapId } = pause.evidence as SwapEvidence;
  const found = swapId === undefined ? undefined : await getOne(context, swaps, { swapId });
  // A filled swap can tip it too, by being the last that is needed to judge the rate.
  const tipping =
    found?.offer && found.confirmed?.recordedAt !== pause.startedAt ? turnOfSwap(pause, found) : undefined;
  async function list(areCauses: boolean, request: PageRequest) {
    const keep = (swap: Swap) =>
      swap.offer !== undefined &&
      swap.verdict.outcome === 'unfilled' &&
      holds(swap.offer, swap.entry.number) &&
      cameBefore(pause, tipping, turnOfSwap(pause, swap)) === areCauses;
    const page = await getPage(context, swaps, rangeIn(unfilledOf(name.solverId)), request, keep);
    return { ...page, data: await swapViews(context, page.data) };
  }
  const [causes, later] = await Promise.all([list(true, request), list(false, { limit: request.limit })]);
  return { causes, later };
}

export async function listMissesBehind(
  context: Context,
  name: PauseName,
  request: PageRequest,
): Promise<Behind<OrderAnswer>> {
  const { pause, rangeIn, holds } = await periodOf(context, name);
  const { orderId } = pause.evidence as OrderEvidence;
  const found = orderId === undefined ? undefined : await getOne(context, orders, { orderId });
  const tipping = isCounted(found) ? turnOfOrder(pause, found) : undefined;
  const isRun = pause.reason === 'misses_in_a_row';

  async function list(isWanted: (order: CountedOrder) => boolean, request: PageRequest): Promise<Page<CountedOrder>> {
    const keep = (order: Order) =>
      isCounted(order) &&
      order.verdict.outcome === 'missed' &&
      holds(order.opening, numberIn(pause, order)) &&
      isWanted(order);
    const page = await getPage(context, orders, rangeIn(missesOf(name.solverId)), request, keep);
    return { ...page, data: page.data.filter(isCounted) };
  }
  const isEarlier = (order: CountedOrder) => cameBefore(pause, tipping, turnOfOrder(pause, order));
  const isCause = (order: CountedOrder) =>
    pause.reason === 'trial_failed' ? order.orderId === orderId : isEarlier(order);
  const [causes, later] = await Promise.all([
    list(isCause, isRun ? { limit: LONGEST_RUN } : request),
    list((order) => !isEarlier(order), { limit: request.limit }),
  ]);
  const viewOf = (page: Page<CountedOrder>) => ({
    ...page,
    data: page.data.map((order) => withoutRivalQuote(orderView(order))),
  });
  return {
    causes: viewOf(isRun ? { data: runAmong(causes.data, pause) } : causes),
    later: viewOf(later),
  };
}

/** The earliest misses of the period that are as many as the run had, and that include the one which tipped it. */
function runAmong(misses: readonly CountedOrder[], pause: PauseRecord): CountedOrder[] {
  const { orderId, missesInARow } = pause.evidence as OrderEvidence;
  const inOrder = misses.toSorted((a, b) => (numberIn(pause, a) ?? 0) - (numberIn(pause, b) ?? 0));
  const end = Math.max(missesInARow, inOrder.findIndex((order) => order.orderId === orderId) + 1);
  return inOrder.slice(end - missesInARow, end).reverse();
}
