import { checkMiss, type Ruling } from '../checks/checks.ts';
import { excuseOf } from '../checks/excuse.ts';
import { chainOf, type ScopeKey } from '../ids.ts';
import { decide, type Ledger } from '../ledger.ts';
import { countOrder } from '../scopes/reputation.ts';
import { nothingToTell } from '../scopes/scope.ts';
import { timeOf } from '../time.ts';
import { withFilledOrder, withLateFill } from '../unfilled/giving-way.ts';
import { witnessByOutcome } from '../unfilled/witnesses.ts';
import { type CountedOrder, isCounted, type OpenedOrder, scopesOf } from './order.ts';
import { judgeOrder, type OrderOutcome, WAITING } from './outcome.ts';
import { nextWait } from './wait.ts';

/** Judges an order on what is now known of it, and carries what has changed into each of its scopes. */
export function rejudgeOrder(ledger: Ledger, known: OpenedOrder, mayPause: boolean): void {
  if (isCounted(known)) record(ledger, withWait(ledger, rulingOn(ledger, known)), known.verdict.outcome, mayPause);
  else ledger.putOrder({ ...known, verdict: judgeOrder(known) });
}

/**
 * The same, short of making a miss. That is left to the sweep's stage of judging, since what excuses a miss must be
 * known first. It returns the order as it then is.
 */
export function prepareOrder(ledger: Ledger, known: CountedOrder): CountedOrder {
  const ruling = rulingOn(ledger, known);
  const hold = { state: 'sweep', at: Math.min(ledger.now, known.terms.dueAt) } as const;
  const order = withWait(
    ledger,
    ruling.verdict.outcome === 'missed' ? { order: known, verdict: WAITING, hold } : ruling,
  );
  record(ledger, order, known.verdict.outcome, false);
  return order;
}

function rulingOn(ledger: Ledger, order: CountedOrder): Ruling {
  const verdict = judgeOrder(order);
  const ruling = verdict.outcome === 'missed' ? checkMiss(ledger, order, verdict) : { order, verdict };
  if (order.verdict.outcome !== 'pending' || ruling.verdict.outcome === 'pending') return ruling;
  // As a witness, it may complete the very blackout that excuses it.
  const isWitness = witnessByOutcome(ledger, ruling.order);
  return isWitness && ruling.verdict.outcome === 'missed' ? checkMiss(ledger, order, verdict) : ruling;
}

function withWait(ledger: Ledger, { order, verdict, hold }: Ruling): CountedOrder {
  const state = { verdict, waiting: verdict.outcome === 'pending' ? nextWait(ledger, order, hold) : undefined };
  return { ...order, ...state };
}

function record(ledger: Ledger, order: CountedOrder, from: OrderOutcome, mayPause: boolean): void {
  ledger.putOrder(order);
  const { orderId, terms, opening, entries, excusedBy, overdueAt, verdict } = order;
  const transition = { from, to: verdict.outcome, mayPause };
  const hasChanged = from !== verdict.outcome;
  const isLate = overdueAt !== undefined && judgeOrder(order).reason === 'filled_late';
  if (!hasChanged && !isLate) return;
  for (const [index, key] of scopesOf(order).entries()) {
    const entry = entries[index];
    if (!entry) throw new Error(`Order ${orderId} has no entry for the scope ${key}`);
    const counted = { id: orderId, at: timeOf(opening), windowEndsAt: terms.windowEndsAt, excusedBy, ...entry };
    decide(ledger, terms.solverId, key, (stored, conditions) => {
      // The scope that counted this order has been deleted, after 60 idle days, to make room for others.
      if (entry.number >= stored.nextNumber) return nothingToTell(stored);
      let scope = stored;
      if (chainOf(key) && verdict.outcome === 'filled' && hasChanged) {
        scope = withFilledOrder(scope, counted, overdueAt !== undefined, conditions.now);
      }
      if (isLate && wasUnfilledOn(order, key, overdueAt)) scope = withLateFill(scope, overdueAt);
      return hasChanged ? countOrder(scope, counted, transition, conditions) : nothingToTell(scope);
    });
  }
}

const wasUnfilledOn = ({ fills, opening }: CountedOrder, key: ScopeKey, at: number): boolean =>
  fills.some(({ outputIndex = 0, recordedAt }) => opening.outputs[outputIndex]?.chain === key && recordedAt >= at);

/** Excuses a missed order if an incident or a blackout now covers it, and says whether it did. */
export function reviewMissedOrder(ledger: Ledger, orderId: string): boolean {
  const order = ledger.order(orderId);
  if (!isCounted(order) || order.verdict.outcome !== 'missed' || !excuseOf(ledger, order)) return false;
  rejudgeOrder(ledger, order, false);
  return true;
}
