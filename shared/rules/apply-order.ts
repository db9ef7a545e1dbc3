import { compareFacts, type Repeat } from './facts.ts';
import { excuses } from './incident.ts';
import { decide, type Ledger } from './ledger.ts';
import {
  destinationsOf,
  type EarlyOrder,
  keptOpening,
  type OpenedOrder,
  type Order,
  repeatOfFill,
  scopesOf,
} from './order.ts';
import type { Opening, OrderEvent } from './order-facts.ts';
import { judgeOrder } from './outcome.ts';
import { countOrder, openOrder } from './reputation.ts';
import type { Entry } from './scope.ts';
import { ownerOf, termsOf } from './terms.ts';

/** An order's time is its `at`, or when it was recorded if that is earlier. */
export const timeOf = (fact: { at: number; recordedAt: number }): number => Math.min(fact.at, fact.recordedAt);

/** Records a fact about an order, unless it is a repeat. */
export function applyOrderEvent(ledger: Ledger, event: OrderEvent, backfill: boolean): Repeat | undefined {
  const { orderId } = event;
  const order: Order = ledger.order(orderId) ?? { orderId, fills: [] };
  const recordedAt = ledger.now;
  let next: Order;

  if (event.type === 'order.opened') {
    const { type, orderId: _, ...opening } = event;
    if (order.opening) return compareFacts('The opening', order.opening, keptOpening(opening, recordedAt));
    next = open(ledger, order, opening, backfill);
  } else if (event.type === 'output.filled') {
    const { type, orderId: _, ...fill } = event;
    const fillerSolverId = ledger.registrantOf(fill.filler);
    const repeat = repeatOfFill(order, fill);
    if (repeat) return repeat;
    next = { ...order, fills: [...order.fills, { recordedAt, fillerSolverId, ...fill }] };
  } else {
    const { type, orderId: _, ...refund } = event;
    if (order.refund) return compareFacts('The refund', order.refund, refund);
    next = { ...order, refund: { ...refund, recordedAt } };
  }

  if (next.opening) rejudgeOrder(ledger, next, !backfill);
  else ledger.putOrder(next);
  return undefined;
}

function open(ledger: Ledger, early: EarlyOrder, reported: Opening, backfill: boolean): OpenedOrder {
  const recordedAt = ledger.now;
  const owner = ownerOf(reported, reported.exclusiveFor && ledger.registrantOf(reported.exclusiveFor));
  const terms = termsOf({ recordedAt, ...reported }, owner, ledger.momentOf(owner).policy);
  const opening = keptOpening(reported, recordedAt);
  const entries: Entry[] = [];
  if (!terms.exclusion) {
    for (const key of scopesOf(opening)) {
      decide(ledger, terms.solverId, key, (scope, moment) => {
        const opened = openOrder(scope, timeOf(opening), terms.windowEndsAt, moment);
        entries.push(opened.entry);
        return opened;
      });
    }
  }
  const verdict = { outcome: 'pending', reason: 'waiting' } as const;
  const { orderId, fills, refund } = early;
  return { orderId, fills, refund, opening, terms, entries, verdict, backfilled: backfill || undefined };
}

/** Judges an order on what is now known, and carries a changed outcome into each of its scopes. */
export function rejudgeOrder(ledger: Ledger, known: OpenedOrder, mayPause: boolean): void {
  const judged = judgeOrder(known);
  const excusedBy = judged.outcome === 'missed' ? incidentOver(ledger, known) : undefined;
  const order = excusedBy ? { ...known, excusedBy } : known;
  const verdict = excusedBy ? judgeOrder(order) : judged;
  ledger.putOrder({ ...order, verdict });

  const { terms, opening, entries } = order;
  const transition = { from: known.verdict.outcome, to: verdict.outcome, mayPause };
  if (terms.exclusion || transition.from === transition.to) return;
  for (const [index, key] of scopesOf(opening).entries()) {
    const entry = entries[index];
    if (!entry) throw new Error(`Order ${order.orderId} has no entry for the scope ${key}`);
    const counted = { id: order.orderId, at: timeOf(opening), windowEndsAt: terms.windowEndsAt, ...entry };
    decide(ledger, terms.solverId, key, (scope, moment) => countOrder(scope, counted, transition, moment));
  }
}

function incidentOver(ledger: Ledger, { terms, opening }: OpenedOrder): string | undefined {
  if (terms.exclusion) return undefined;
  const chains = [opening.originChain, ...destinationsOf(opening)];
  const exposure = { solverId: terms.solverId, chains, from: opening.at, to: terms.windowEndsAt };
  return ledger.incidents().find((incident) => excuses(incident, exposure))?.id;
}

/** What a sweep does to a pending order that is due: declares the wait over, unless an indexer is behind. */
export function sweepOrder(ledger: Ledger, orderId: string): void {
  const order = ledger.order(orderId);
  if (!order?.opening || order.verdict.outcome !== 'pending') return;
  const { terms } = order;
  if (terms.exclusion || ledger.now < terms.dueAt) return;

  const isBehind = (indexedTo: number | undefined) => indexedTo !== undefined && indexedTo < terms.waitEndsAt;
  const heldBy = destinationsOf(order.opening).find((chain) => isBehind(ledger.indexedTo(chain)));
  if (!heldBy) rejudgeOrder(ledger, { ...order, heldBy, waitOverAt: ledger.now }, !order.backfilled);
  else if (heldBy !== order.heldBy) ledger.putOrder({ ...order, heldBy });
}

/** Excuses a missed order if an incident now covers it, and says whether it did. */
export function reviewMissedOrder(ledger: Ledger, orderId: string): boolean {
  const order = ledger.order(orderId);
  if (!order?.opening || order.verdict.outcome !== 'missed' || !incidentOver(ledger, order)) return false;
  rejudgeOrder(ledger, order, false);
  return true;
}
