import { compareFacts, type Recorded, type Repeat } from '../facts.ts';
import { narrowScopes } from '../ids.ts';
import { decide, type Ledger } from '../ledger.ts';
import { openOrder } from '../scopes/reputation.ts';
import { type Entry, nothingToTell } from '../scopes/scope.ts';
import { DAY, OLDEST_FACT, timeOf } from '../time.ts';
import { noteFills } from '../unfilled/pulse.ts';
import { admitScopes, hasRoomFor } from './chain-limit.ts';
import type { FilledEvent, Opening, OrderEvent } from './facts.ts';
import { withEarlyFills, withFill, withRefused } from './fills.ts';
import {
  destinationsOf,
  type EarlyOrder,
  keptOpening,
  type OpenedOrder,
  type Order,
  type RecordedFill,
  repeatOfOpening,
  scopesOf,
  segmentOfOrder,
} from './order.ts';
import { isOwn, WAITING } from './outcome.ts';
import { rejudgeOrder } from './rejudge.ts';
import { ownerOf, type Terms, termsOf } from './terms.ts';

const orderOf = (ledger: Ledger, orderId: string): Order => ledger.order(orderId) ?? { orderId, fills: [] };

/** Records a fact about an order, unless it is a repeat. */
export function applyOrderEvent(ledger: Ledger, event: OrderEvent, backfill: boolean): Repeat | undefined {
  const order = orderOf(ledger, event.orderId);
  const { next, repeat } = withFact(ledger, order, event, backfill);
  if (next === order) return repeat;
  // Fills are noted before the order is judged, since a fill may end a blackout that would have excused the order.
  if (next.opening) noteFills(ledger, next, next.fills.slice(order.opening ? order.fills.length : 0));
  keep(ledger, next, !backfill);
  return repeat;
}

const keep = (ledger: Ledger, order: Order, mayPause: boolean) =>
  order.opening ? rejudgeOrder(ledger, order, mayPause) : ledger.putOrder(order);

function withFact(
  ledger: Ledger,
  order: Order,
  event: OrderEvent,
  backfill: boolean,
): { next: Order; repeat?: Repeat } {
  const recordedAt = ledger.now;
  switch (event.type) {
    case 'order.opened': {
      const { type, orderId, quoteRequired, ...reported } = event;
      const opening = { recordedAt, ...reported };
      if (order.opening) return { next: order, repeat: repeatOfOpening(order.opening, opening) };
      return { next: open(ledger, order, opening, quoteRequired, backfill) };
    }
    case 'output.filled': {
      const fill = recordedFill(ledger, event);
      const { order: next, repeat, isStray } = withFill(order, fill);
      if (isStray && event.fromLog) return { next, repeat: { status: 'duplicate' } };
      return { next: isStray && next.opening ? withStray(next, fill) : next, repeat };
    }
    case 'order.deposited': {
      const { type, orderId, ...deposit } = event;
      const { deposits = [] } = order;
      if (deposits.some(({ chain, escrow }) => chain === deposit.chain && escrow === deposit.escrow))
        return { next: order, repeat: { status: 'duplicate' } };
      return { next: { ...order, deposits: [...deposits, { ...deposit, recordedAt }] } };
    }
    case 'order.refunded': {
      const { type, orderId, ...refund } = event;
      // An order with inputs on several chains is refunded on each, so a further refund contradicts nothing.
      if (order.refund) return { next: order, repeat: { status: 'duplicate' } };
      return { next: { ...order, refund: { ...refund, recordedAt } } };
    }
    case 'order.withdrawn': {
      const { type, orderId, ...withdrawal } = event;
      if (order.withdrawal)
        return { next: order, repeat: compareFacts('The withdrawal', order.withdrawal, withdrawal) };
      return { next: { ...order, withdrawal: { ...withdrawal, recordedAt } } };
    }
  }
}

/** Remembers a fill of the solver's own that is of none of the outputs, so that the solver can see why it did not count. */
const withStray = (order: OpenedOrder, fill: RecordedFill): OpenedOrder =>
  !order.strayFill && isOwn(fill, order) && withFill(order, fill).isStray ? { ...order, strayFill: fill } : order;

function recordedFill(ledger: Ledger, { type, orderId, fromLog, ...fill }: FilledEvent): RecordedFill {
  return { recordedAt: ledger.now, fillerSolverId: ledger.registrantOf(fill.filler), ...fill };
}

/**
 * A fill dated before anything that is kept cannot be of a recent order: its date is wrong, as when a node gives a block
 * time of 0. It is not recorded, but if it is the solver's own it keeps the order from being a miss.
 */
export function refuseOldFill(ledger: Ledger, event: FilledEvent): Repeat | undefined {
  const order = orderOf(ledger, event.orderId);
  if (order.opening && order.opening.at < ledger.now - OLDEST_FACT + DAY) return undefined;
  const next = withRefused(order, recordedFill(ledger, event));
  if (next !== order) keep(ledger, next, false);
  return (
    order.opening && { status: 'conflict', message: 'The fill is dated over 28 days back, before its order was opened' }
  );
}

function open(
  ledger: Ledger,
  early: EarlyOrder,
  reported: Recorded<Opening>,
  quoteRequired: boolean | undefined,
  backfill: boolean,
): OpenedOrder {
  const opening = keptOpening(reported);
  const destinations = destinationsOf(opening);
  const owner = ownerOf(reported, reported.exclusiveFor && ledger.registrantOf(reported.exclusiveFor));
  const isQuoted = owner !== undefined && ledger.scope(owner, 'solver')?.quotesReported === true;
  const fits = (segment?: string) =>
    owner === undefined || hasRoomFor(ledger, owner, narrowScopes(destinations, segment));
  const terms: Terms = termsOf(reported, ledger.conditionsOf(owner).policy, {
    solverId: owner,
    quotesReported: quoteRequired ?? isQuoted,
    hasRoom: fits(),
    hasRoomForSegment: fits(opening.segment),
  });
  // Imported orders do not show that the venue reports quotes now: they are old, and a CSV import invents their quotes.
  const isHistory = backfill || quoteRequired !== undefined;
  if (owner !== undefined && !isQuoted && !isHistory && reported.exclusiveFor && reported.quote?.solverId === owner) {
    decide(ledger, owner, 'solver', (scope) => nothingToTell({ ...scope, quotesReported: true }));
  }

  const entries: Entry[] = [];
  if (!terms.exclusion) {
    admitScopes(ledger, terms.solverId, narrowScopes(destinations, segmentOfOrder({ opening, terms })));
    for (const key of scopesOf({ opening, terms })) {
      decide(ledger, terms.solverId, key, (scope, conditions) => {
        const opened = openOrder(scope, timeOf(opening), terms.windowEndsAt, conditions);
        entries.push(opened.entry);
        return opened;
      });
    }
  }
  const opened = withEarlyFills({
    waiting: undefined,
    ...early,
    opening,
    terms,
    entries,
    verdict: WAITING,
    backfilled: backfill || undefined,
  } as OpenedOrder);
  return early.fills.reduce(withStray, opened);
}
