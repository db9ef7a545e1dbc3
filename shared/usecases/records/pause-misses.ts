import { MOST_AHEAD } from '../../contract/events.ts';
import type { OrderAnswer } from '../../contract/order-answers.ts';
import { type CountedOrder, isCounted, scopesOf, waitOverAt } from '../../rules/orders/order.ts';
import { isOwn } from '../../rules/orders/outcome.ts';
import type { OrderEvidence } from '../../rules/pauses/pause.ts';
import { isFrom } from '../../rules/scopes/scope.ts';
import { sortable, timeOf } from '../../rules/time.ts';
import { missesOf, orders } from '../../store/kinds/orders.ts';
import { type PauseRecord, pauses } from '../../store/kinds/pauses.ts';
import { getPage, type Page, type PageRequest } from '../../store/page.ts';
import { between, getOne } from '../../store/read.ts';
import { orderView, withoutRivalQuote } from '../../views/order.ts';
import type { Context } from '../context.ts';
import { unknownPause } from './records.ts';

/** A run that pauses is 50 long at most, unless a correction joined two. */
const LONGEST_RUN = 200;

/** When the first of the facts that make it a miss was recorded. */
function missedAt(order: CountedOrder): number {
  const { opening, terms, refund, fills, wait } = order;
  const lost = order.fills.filter(
    (fill) => !isOwn(fill, order) && (opening.exclusiveFor || fill.at > terms.windowEndsAt),
  );
  const lastFillAt = Math.max(...fills.map((fill) => fill.recordedAt));
  const endedAt = waitOverAt(order) ?? (wait?.state === 'indexer' ? undefined : refund?.recordedAt) ?? lastFillAt;
  const first = Math.min(endedAt, ...lost.map((fill) => fill.recordedAt));
  return Math.max(opening.recordedAt, first);
}

function numberIn({ scope }: PauseRecord, { opening, entries }: CountedOrder): number | undefined {
  return entries[scopesOf(opening).indexOf(scope)]?.number;
}

/** One sweep can find 30 misses in the same instant. It takes them as they fell due, and the sixth may start the pause. */
function wasMissedBy(pause: PauseRecord, tipping: CountedOrder | undefined, order: CountedOrder): boolean {
  const at = missedAt(order);
  if (at !== pause.startedAt || !tipping) return at <= pause.startedAt;
  const dueAt = (one: CountedOrder) => (waitOverAt(one) === at && !one.refund ? one.terms.dueAt : 0);
  return (dueAt(order) - dueAt(tipping) || (numberIn(pause, order) ?? 0) - (numberIn(pause, tipping) ?? 0)) <= 0;
}

/**
 * The misses that started a pause of orders, and those of its period that were still pending then. Those that
 * have since been corrected are left out.
 */
export async function listMissesBehind(
  context: Context,
  { solverId, id }: { solverId: string; id: string },
  request: PageRequest,
): Promise<Record<'causes' | 'later', Page<OrderAnswer>>> {
  const pause = await getOne(context, pauses, { solverId, id });
  if (!pause) throw unknownPause();
  const { orderId, from, missesInARow } = pause.evidence as OrderEvidence;
  const found = orderId === undefined ? undefined : await getOne(context, orders, { orderId });
  const tipping = isCounted(found) ? found : undefined;
  const isRun = pause.reason === 'misses_in_a_row';
  const start = pause.periodFrom ?? { at: isRun ? 0 : from, number: 0 };

  const list = async (keep: (order: CountedOrder) => boolean, request: PageRequest): Promise<Page<CountedOrder>> => {
    // The index goes by an opening's date, which may be a few minutes ahead of its recording.
    const span = between(missesOf(solverId), sortable(start.at), sortable(pause.startedAt + MOST_AHEAD));
    const page = await getPage(context, orders, { ...span, index: 'sparse' }, request, (order) => {
      if (!isCounted(order) || order.verdict.outcome !== 'missed' || order.opening.recordedAt > pause.startedAt)
        return false;
      const number = numberIn(pause, order);
      return number !== undefined && isFrom(start, { at: timeOf(order.opening), number }) && keep(order);
    });
    return { ...page, data: page.data.filter(isCounted) };
  };
  const isCause = (order: CountedOrder) =>
    pause.reason === 'trial_failed' ? order.orderId === orderId : wasMissedBy(pause, tipping, order);
  const [causes, later] = await Promise.all([
    list(isCause, isRun ? { limit: LONGEST_RUN } : request),
    list((order) => !wasMissedBy(pause, tipping, order), { limit: request.limit }),
  ]);
  const viewOf = (page: Page<CountedOrder>) => ({
    ...page,
    data: page.data.map((order) => withoutRivalQuote(orderView(order))),
  });
  return {
    causes: viewOf(isRun ? { data: runAmong(causes.data, pause, missesInARow) } : causes),
    later: viewOf(later),
  };
}

/** A pause keeps where its run begins, but not the fill that ends it. In format 1 it keeps neither. */
function runAmong(misses: readonly CountedOrder[], pause: PauseRecord, length: number): CountedOrder[] {
  const newestFirst = misses.toSorted((a, b) => (numberIn(pause, b) ?? 0) - (numberIn(pause, a) ?? 0));
  return pause.periodFrom ? newestFirst.slice(-length) : newestFirst.slice(0, length);
}
