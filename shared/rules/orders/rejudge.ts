import type { ScopeKey } from '../ids.ts';
import { decide, type Ledger } from '../ledger.ts';
import { type Exposure, excuses, spanAt } from '../operator/incident.ts';
import { countOrder } from '../scopes/reputation.ts';
import { nothingToTell } from '../scopes/scope.ts';
import { timeOf } from '../time.ts';
import { touches } from '../unfilled/blackout.ts';
import { withFilledOrder, withLateFill } from '../unfilled/giving-way.ts';
import { blackoutsOn } from '../unfilled/pulse.ts';
import { type CountedOrder, destinationsOf, isCounted, type OpenedOrder, scopesOf } from './order.ts';
import { judgeOrder } from './outcome.ts';

/** Judges an order on what is now known of it, and carries what has changed into each of its scopes. */
export function rejudgeOrder(ledger: Ledger, known: OpenedOrder, mayPause: boolean): void {
  const judged = judgeOrder(known);
  const excuse = judged.outcome === 'missed' && isCounted(known) ? excuseOf(ledger, known) : undefined;
  const excused = excuse ? { ...known, ...excuse } : known;
  const verdict = excuse ? judgeOrder(excused) : judged;
  const order = verdict.reason === known.verdict.reason ? excused : { ...excused, verdict };
  ledger.putOrder(order);
  if (!isCounted(order)) return;

  const { orderId, terms, opening, entries, excusedBy } = order;
  const transition = { from: known.verdict.outcome, to: verdict.outcome, mayPause };
  const hasChanged = transition.from !== transition.to;
  const overdueAt = order.wait?.overdueAt;
  const isLate = overdueAt !== undefined && judgeOrder({ ...order, excusedBy: undefined }).reason === 'filled_late';
  if (!hasChanged && !isLate) return;
  for (const [index, key] of scopesOf(opening).entries()) {
    const entry = entries[index];
    if (!entry) throw new Error(`Order ${orderId} has no entry for the scope ${key}`);
    const { number, step, trial } = entry;
    const counted = {
      id: orderId,
      at: timeOf(opening),
      windowEndsAt: terms.windowEndsAt,
      excusedBy,
      number,
      step,
      trial,
    };
    decide(ledger, terms.solverId, key, (stored, conditions) => {
      // The scope that counted this order has been deleted, after 60 idle days, to make room for other chains.
      if (entry.number >= stored.nextNumber) return nothingToTell(stored);
      let scope = stored;
      if (key !== 'solver' && verdict.outcome === 'filled' && hasChanged) {
        scope = withFilledOrder(scope, counted, overdueAt !== undefined, conditions.now);
      }
      if (isLate && wasUnfilledOn(order, key, overdueAt)) scope = withLateFill(scope, overdueAt);
      return hasChanged ? countOrder(scope, counted, transition, conditions) : nothingToTell(scope);
    });
  }
}

const wasUnfilledOn = ({ fills, opening }: CountedOrder, key: ScopeKey, at: number): boolean =>
  fills.some(({ outputIndex = 0, recordedAt }) => opening.outputs[outputIndex]?.chain === key && recordedAt >= at);

export const exposureOf = ({ terms, opening }: CountedOrder): Exposure => ({
  solverId: terms.solverId,
  chains: [opening.originChain, ...destinationsOf(opening)],
  from: opening.at,
  to: terms.windowEndsAt,
});

/** The incident or, failing that, the blackout that covers an order. */
function excuseOf(ledger: Ledger, order: CountedOrder): Pick<OpenedOrder, 'excusedBy' | 'excusedFor'> | undefined {
  const exposure = exposureOf(order);
  const incident = ledger.incidents().find((candidate) => excuses(candidate, exposure));
  if (incident) return { excusedBy: { type: 'incident', id: incident.id }, excusedFor: spanAt(incident, ledger.now) };
  if (!ledger.conditionsOf(exposure.solverId).policy.orders.holdInBlackouts) return undefined;
  const blackouts = destinationsOf(order.opening).flatMap((chain) => blackoutsOn(ledger, ledger.pulse(chain)));
  const blackout = blackouts.find((candidate) => touches(candidate, exposure));
  return blackout && { excusedBy: { type: 'blackout' }, excusedFor: spanAt(blackout, ledger.now) };
}

/** Excuses a missed order if an incident or a blackout now covers it, and says whether it did. */
export function reviewMissedOrder(ledger: Ledger, orderId: string): boolean {
  const order = ledger.order(orderId);
  if (!isCounted(order) || order.verdict.outcome !== 'missed' || !excuseOf(ledger, order)) return false;
  rejudgeOrder(ledger, order, false);
  return true;
}
