import type { Ledger } from '../ledger.ts';
import { BY_OPERATOR, type Excuse } from '../operator/excuse.ts';
import { type Exposure, excuses, spanAt } from '../operator/incident.ts';
import { type CountedOrder, destinationsOf, type OpenedOrder } from '../orders/order.ts';
import { touches } from '../unfilled/blackout.ts';
import { blackoutsFor } from '../unfilled/pulse.ts';

export const exposureOf = ({ terms, opening }: CountedOrder): Exposure => ({
  solverId: terms.solverId,
  chains: [opening.originChain, ...destinationsOf(opening)],
  from: opening.at,
  to: terms.windowEndsAt,
});

export type Cover = Required<Pick<OpenedOrder, 'excusedBy' | 'excusedFor'>>;

/** The incident or, failing that, the blackout that covers an order. */
export function excuseOf(ledger: Ledger, order: CountedOrder): Cover | undefined {
  const { opening } = order;
  const exposure = exposureOf(order);
  const incident = ledger.incidents().find((candidate) => excuses(candidate, exposure));
  if (incident) return { excusedBy: { type: 'incident', id: incident.id }, excusedFor: spanAt(incident, ledger.now) };
  if (!ledger.conditionsOf(exposure.solverId).policy.orders.holdInBlackouts) return undefined;
  const blackout = destinationsOf(opening)
    .flatMap((chain) => blackoutsFor(ledger, chain, order))
    .find((candidate) => touches(candidate, exposure));
  return blackout && { excusedBy: { type: 'blackout' }, excusedFor: spanAt(blackout, ledger.now) };
}

/** The excuse that is given by hand, or that a history carries. A blackout's holds only for a solver that has blackouts. */
export function excuseGiven(ledger: Ledger, { terms }: OpenedOrder, forBlackout: boolean): Excuse | undefined {
  if (!forBlackout) return BY_OPERATOR;
  return ledger.conditionsOf(terms.solverId).policy.orders.holdInBlackouts ? { type: 'blackout' } : undefined;
}
