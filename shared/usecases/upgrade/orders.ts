import type { Ledger } from '../../rules/ledger.ts';
import { isCounted, type OpenedOrder, unfilledOutputs } from '../../rules/orders/order.ts';
import { rejudgeOrder } from '../../rules/orders/rejudge.ts';
import { noteFailure } from '../../rules/unfilled/pulse.ts';
import { witnessOf } from '../../rules/unfilled/witnesses.ts';

// What becomes of the orders that 0.2.0 left pending.

/** Reading an order that 0.2.0 held marks it as excused, so ending its wait makes no miss. */
export const endHold = (ledger: Ledger, order: OpenedOrder) =>
  rejudgeOrder(ledger, { ...order, waitOverAt: ledger.now, passedChecksAt: ledger.now }, false);

/** An order that is overdue already joins no streak. It is still a witness, since its chain may be in the middle of a halt. */
export function noteWitness(ledger: Ledger, order: OpenedOrder): void {
  if (!isCounted(order) || order.overdueAt === undefined) return;
  for (const { chain } of unfilledOutputs(order)) noteFailure(ledger, chain, witnessOf(order), true);
}
