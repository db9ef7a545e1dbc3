import { checkDeposit } from '../checks/deposit.ts';
import type { Chain } from '../ids.ts';
import { decide, type Ledger } from '../ledger.ts';
import { type CountedOrder, destinationsOf, unfilledOutputs } from '../orders/order.ts';
import { nothingToTell, type Scope } from '../scopes/scope.ts';
import { MINUTE, timeOf } from '../time.ts';
import { EVIDENCE_FOR, failingSince, WITNESS_FOR, type Witness } from './blackout.ts';
import { streakWith } from './giving-way.ts';
import { noteFailure, PULSES_AN_EVENT } from './pulse.ts';

// The two ways in which an order becomes evidence that a chain has stopped.

/** An output that was filled this soon after its window was only a little late. */
const LATE_AFTER = MINUTE;

export const witnessOf = ({ opening, terms }: CountedOrder): Witness => ({
  solverId: terms.solverId,
  from: opening.at,
  to: terms.windowEndsAt,
});

const unfilledChains = (order: Pick<CountedOrder, 'opening' | 'fills'>): Chain[] =>
  destinationsOf({ outputs: unfilledOutputs(order) });

/** A solver that has long been failing says nothing about the chain, and nor does an order from before the evidence. */
const isEvidence = ({ opening }: CountedOrder, failingFrom: number): boolean =>
  opening.at - failingFrom < WITNESS_FOR && opening.recordedAt - opening.at < EVIDENCE_FOR;

const streakOn = (ledger: Ledger, chain: Chain, order: CountedOrder, scope: Scope) =>
  streakWith(
    scope,
    { at: timeOf(order.opening), windowEndsAt: order.terms.windowEndsAt },
    ledger.pulse(chain)?.latestFillAt ?? 0,
    ledger.now,
  );

/** An overdue order joins its solver's streak, and is a witness, on each chain where it is unfilled. */
export function joinStreaks(ledger: Ledger, order: CountedOrder): void {
  for (const chain of unfilledChains(order)) {
    decide(ledger, order.terms.solverId, chain, (scope) => {
      const streak = streakOn(ledger, chain, order, scope);
      noteFailure(ledger, chain, witnessOf(order), isEvidence(order, streak.firstAt));
      return nothingToTell({ ...scope, streak });
    });
  }
}

const isFunded = (ledger: Ledger, order: CountedOrder): boolean =>
  order.finding?.check !== 'deposit' && checkDeposit(ledger, order).type === 'passed';

/**
 * An imported order that was refunded inside its window had its outcome then. One that came with an excuse may never have
 * been funded, and no reader is asked about it.
 */
const isSetAside = ({ refund, terms, excusedBy }: CountedOrder): boolean =>
  (refund !== undefined && refund.at <= terms.windowEndsAt) || excusedBy?.type === 'operator';

/**
 * An order that went unfilled through its window is a witness even if its outcome was reported before any sweep found
 * it overdue. This records such an order, and says whether it became a witness.
 */
export function witnessByOutcome(ledger: Ledger, order: CountedOrder): boolean {
  const { opening, terms, fills, withdrawal } = order;
  const { solverId, windowEndsAt } = terms;
  if (order.overdueAt !== undefined || ledger.now <= windowEndsAt) return false;
  const timely = fills.filter(({ at }) => at <= windowEndsAt + LATE_AFTER);
  const chains = unfilledChains({ opening, fills: timely }).slice(0, PULSES_AN_EVENT);
  if (chains.length === 0 || (withdrawal && withdrawal.at <= windowEndsAt)) return false;
  if (order.backfilled ? isSetAside(order) : !isFunded(ledger, order)) return false;

  const witness = witnessOf(order);
  for (const chain of chains) {
    const [scope, pulse] = [ledger.scope(solverId, chain), ledger.pulse(chain)];
    const streakFrom = scope ? streakOn(ledger, chain, order, scope).firstAt : opening.at;
    const failingFrom = Math.min(streakFrom, pulse ? failingSince(pulse, witness) : opening.at);
    noteFailure(ledger, chain, witness, isEvidence(order, failingFrom));
  }
  return true;
}
