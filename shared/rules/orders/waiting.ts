import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { decide } from '../ledger.ts';
import { quietly } from '../scopes/scope.ts';
import { OLDEST_FACT, timeOf } from '../time.ts';
import { withOverdueOrder } from '../unfilled/giving-way.ts';
import { noteFailure } from '../unfilled/pulse.ts';
import type { CountedOrder, OpenedOrder, Order, Wait } from './order.ts';
import { destinationsOf, isCounted, unfilledOutputs } from './order.ts';
import { rejudgeOrder } from './rejudge.ts';
import { overdueFrom } from './terms.ts';

/** What a pending order is waiting for next. Each is a stage of the sweep. */
export type NextStep =
  /** The time `at`, to be found overdue. */
  | { awaits: 'overdue'; at: number }
  /** The time `at`, to be judged. */
  | { awaits: 'judgement'; at: number }
  /** Its chain to be read up to `at`. */
  | { awaits: 'indexer'; chain: Chain; at: number };

const isPending = (order: Order | undefined): order is CountedOrder =>
  isCounted(order) && order.verdict.outcome === 'pending';

/** How far an order's destinations must be read. After a refund, only a fill on time can still keep it from a miss. */
export const toBeReadTo = ({ refund, terms }: CountedOrder): number => (refund ? terms.windowEndsAt : terms.waitEndsAt);

export function nextStepOf(order: Order | undefined): NextStep | undefined {
  if (!isPending(order)) return undefined;
  const { opening, terms, wait } = order;
  if (wait?.overdueAt === undefined && !order.backfilled) {
    return { awaits: 'overdue', at: overdueFrom(terms, opening.recordedAt) };
  }
  if (wait?.state === 'indexer') return { awaits: 'indexer', chain: wait.chain, at: toBeReadTo(order) };
  return { awaits: 'judgement', at: terms.dueAt };
}

/** If the order has become overdue, it joins its solver's streak on each chain where it is unfilled. */
export function findOverdue(ledger: Ledger, orderId: string): void {
  const { now } = ledger;
  const order = ledger.order(orderId);
  const step = nextStepOf(order);
  if (!isPending(order) || step?.awaits !== 'overdue' || now < step.at) return;
  ledger.putOrder({ ...order, wait: { ...(order.wait ?? { state: 'overdue' }), overdueAt: now } });

  const { opening } = order;
  const { solverId, windowEndsAt } = order.terms;
  for (const chain of new Set(unfilledOutputs(order).map((output) => output.chain))) {
    const latestFillAt = ledger.pulse(chain)?.latestFillAt ?? 0;
    decide(ledger, solverId, chain, (before) => {
      const scope = withOverdueOrder(before, { at: timeOf(opening), windowEndsAt }, latestFillAt, now);
      noteFailure(ledger, chain, { solverId, from: opening.at, to: windowEndsAt }, scope.streak.firstAt);
      return quietly(scope);
    });
  }
}

/** Judges an order whose wait would be over, unless an indexer is behind. */
export function endWait(ledger: Ledger, orderId: string): void {
  const order = ledger.order(orderId);
  if (!isPending(order) || (!order.refund && ledger.now < order.terms.dueAt)) return;
  const [before, wait] = [order.wait, waitAtEnd(ledger, order)];
  if (wait.state === 'indexer' && before?.state === 'indexer' && wait.chain === before.chain) return;
  rejudgeOrder(ledger, { ...order, wait }, !order.backfilled);
}

/** A refund ends the wait at once, unless the order's fill could still be on its way from an indexer. */
export function withWaitOfRefund(ledger: Ledger, order: OpenedOrder): OpenedOrder {
  if (!order.refund || !isPending(order) || unfilledOutputs(order).length === 0) return order;
  return { ...order, wait: waitAtEnd(ledger, order) };
}

function waitAtEnd(ledger: Ledger, order: CountedOrder): Wait {
  const [overdueAt, readTo] = [order.wait?.overdueAt, toBeReadTo(order)];
  const chain = destinationsOf(order.opening).find((other) => (ledger.progress(other)?.indexedTo ?? readTo) < readTo);
  if (chain) return { state: 'indexer', chain, overdueAt };
  return { state: isUnseen(ledger, order) ? 'unseen' : 'over', at: ledger.now, overdueAt };
}

/** Whether an output could have been filled without Fillwatch hearing of it. */
const isUnseen = (ledger: Ledger, order: CountedOrder): boolean =>
  unfilledOutputs(order).some(({ chain, hash, settler }) => {
    if (order.fillsDropped) return true;
    const { settlers, readFrom = 0 } = ledger.progress(chain) ?? {};
    if (!settlers) return false;
    // A reader that was down for longer than facts are taken finds the fill, and cannot record it.
    const isTooOld = order.opening.at < Math.max(readFrom, ledger.now - OLDEST_FACT);
    return hash === undefined || settler === undefined || !settlers.includes(settler) || isTooOld;
  });
