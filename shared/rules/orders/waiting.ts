import type { Chain } from '../ids.ts';
import type { Ledger } from '../ledger.ts';
import { OLDEST_FACT, SECOND } from '../time.ts';
import { isInBlackout, LONGEST_HOLD, pulseOf, suspect } from '../unfilled/blackout.ts';
import { type CountedOrder, destinationsOf, isCounted, type Order, unfilledOutputs } from './order.ts';
import { rejudgeOrder } from './rejudge.ts';
import { overdueFrom } from './terms.ts';

/** What a pending order is waiting for next. */
export type NextStep =
  /** The time `at`, to be found overdue. A sweep takes all these first, since they are the evidence of a blackout. */
  | { awaits: 'overdue'; at: number }
  /** The time `at`, to be judged. */
  | { awaits: 'judgement'; at: number }
  /** Its chain to be read up to `at`. */
  | { awaits: 'indexer'; chain: Chain; at: number }
  /** `heldOrdersDueTo` of the chain that holds it to reach `at`, its opening. */
  | { awaits: 'fill'; chain: Chain; at: number };

export function nextStepOf(order: Order | undefined): NextStep | undefined {
  if (!isCounted(order) || order.verdict.outcome !== 'pending') return undefined;
  const { opening, terms, blackout, heldBy } = order;
  if (blackout?.releaseAt !== undefined)
    return { awaits: 'judgement', at: Math.min(blackout.releaseAt, opening.at + LONGEST_HOLD) };
  if (blackout) return { awaits: 'fill', chain: blackout.chain, at: opening.at };
  if (heldBy) return { awaits: 'indexer', chain: heldBy, at: terms.waitEndsAt };
  if (mayBecomeOverdue(order)) return { awaits: 'overdue', at: overdueFrom(terms, opening.recordedAt) };
  return { awaits: 'judgement', at: terms.dueAt };
}

const mayBecomeOverdue = (order: CountedOrder) =>
  order.overdueAt === undefined && !order.backfilled && !order.unreadable;

/** Takes a pending order one step on, if that step is due, and says which it took. */
export function sweepOrder(ledger: Ledger, orderId: string): NextStep | undefined {
  const order = ledger.order(orderId);
  const step = nextStepOf(order);
  if (!isCounted(order) || !step) return undefined;
  if (!('chain' in step) && ledger.now < step.at) return undefined;
  const next = step.awaits === 'overdue' ? foundOverdue(ledger, order) : afterWait(ledger, order);
  if (next !== order) rejudgeOrder(ledger, next, !order.backfilled);
  return step;
}

function foundOverdue(ledger: Ledger, order: CountedOrder): CountedOrder {
  if (isUnreadable(ledger, order)) return { ...order, unreadable: true };
  for (const chain of destinationsOf(order.opening)) suspect(ledger, chain, order.terms.solverId, order.opening.at);
  return { ...order, overdueAt: ledger.now };
}

/** The wait would be over. It is, unless a blackout holds the order or an indexer is behind. */
function afterWait(ledger: Ledger, order: CountedOrder): CountedOrder {
  const { now } = ledger;
  const { opening, terms } = order;
  if (order.blackout && now >= opening.at + LONGEST_HOLD) {
    return { ...order, blackout: undefined, waitOverAt: now, excusedBy: order.excusedBy ?? 'blackout' };
  }
  const unreadable = isUnreadable(ledger, order) || undefined;
  const blackout = stillHeld(ledger, order) ?? (unreadable ? undefined : newlyHeld(ledger, order));
  if (blackout) return blackout === order.blackout ? order : { ...order, blackout, heldBy: undefined };

  const isBehind = (chain: Chain) => (ledger.progress(chain)?.indexedTo ?? terms.waitEndsAt) < terms.waitEndsAt;
  const heldBy = destinationsOf(opening).find(isBehind);
  if (heldBy) return heldBy === order.heldBy ? order : { ...order, blackout, heldBy };
  return { ...order, blackout, heldBy, unreadable, waitOverAt: now };
}

/** A fill on the chain gives the order one more wait, for its own fill to be made or reported. */
function stillHeld(ledger: Ledger, { blackout, opening, terms }: CountedOrder): CountedOrder['blackout'] {
  if (!blackout) return undefined;
  const { latestFill, releasedTo = -1 } = pulseOf(ledger, blackout.chain);
  if (opening.at <= releasedTo) return undefined;
  if (blackout.releaseAt !== undefined) return ledger.now < blackout.releaseAt ? blackout : undefined;
  if (!latestFill || latestFill.at < opening.at) return blackout;
  const releaseAt = latestFill.recordedAt + ledger.momentOf(terms.solverId).policy.orders.lateFillWaitSeconds * SECOND;
  return ledger.now < releaseAt ? { ...blackout, releaseAt } : undefined;
}

function newlyHeld(ledger: Ledger, { opening, terms, overdueAt }: CountedOrder): CountedOrder['blackout'] {
  if (overdueAt === undefined || !ledger.momentOf(terms.solverId).policy.orders.holdInBlackouts) return undefined;
  const chain = destinationsOf(opening).find((candidate) =>
    isInBlackout(ledger, candidate, terms.solverId, opening.at),
  );
  return chain && { chain };
}

/** Whether an output could have been filled without Fillwatch hearing of it. */
const isUnreadable = (ledger: Ledger, order: CountedOrder): boolean =>
  unfilledOutputs(order).some(({ chain, hash, settler }) => {
    if (order.fillsDropped) return true;
    const { settlers, readFrom = 0 } = ledger.progress(chain) ?? {};
    if (!settlers) return false;
    // A reader that was down for longer than facts are taken finds the fill, and cannot record it.
    const isTooOld = order.opening.at < Math.max(readFrom, ledger.now - OLDEST_FACT);
    return hash === undefined || settler === undefined || !settlers.includes(settler) || isTooOld;
  });
